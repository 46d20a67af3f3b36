/* The threads behind the daemon's slow work. */
#include <poll.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

#include "common/clock.h"
#include "daemon/base/worker.h"
#include "tests/support/test.h"

#define PATIENCE_MS 10000

static struct loop *loop;
static struct worker_pool pool;

struct errand {
	struct worker worker;
	struct job job;
	sem_t may_end;
	pid_t thread;
	bool is_done;
};

static int start_pool(UNUSED void **state)
{
	return loop_create(&loop) < 0 || worker_pool_init(&pool, loop) < 0;
}

static int finish_pool(UNUSED void **state)
{
	worker_pool_finish(&pool);
	loop_destroy(loop);
	return 0;
}

#define WORKER_TEST(name) TEST_WITH(name, start_pool, finish_pool)

static void run_errand(struct job *job)
{
	struct errand *errand = CONTAINER_OF(job, struct errand, job);

	errand->thread = gettid();
	sem_wait(&errand->may_end);
}

static void on_errand_done(struct job *job)
{
	CONTAINER_OF(job, struct errand, job)->is_done = true;
}

/* It blocks until complete(). */
static void begin(struct errand *errand)
{
	*errand = (struct errand){ 0 };
	sem_init(&errand->may_end, 0, 0);
	worker_init(&errand->worker, &pool);
	worker_add(&errand->worker, &errand->job, run_errand, on_errand_done);
}

/* Returns the thread that ran it. */
static pid_t complete(struct errand *errand)
{
	struct pollfd ready = { .fd = loop_fd(loop), .events = POLLIN };

	sem_post(&errand->may_end);
	while (!errand->is_done)
		if (!loop_dispatch(loop))
			assert_int_equal(poll(&ready, 1, PATIENCE_MS), 1);
	return errand->thread;
}

static pid_t run_one(void)
{
	struct errand errand;

	begin(&errand);
	return complete(&errand);
}

static bool is_running(pid_t thread)
{
	return tgkill(getpid(), thread, 0) == 0;
}

/* A busy machine can keep this test waiting for longer than a thread lingers, but not often. */
WORKER_TEST(jobs_in_quick_succession_share_a_thread)
{
	pid_t last = run_one();
	size_t changes = 0;

	assert_int_not_equal(last, gettid());
	for (int frame = 0; frame < 200; frame++) {
		pid_t thread = run_one();

		changes += thread != last;
		last = thread;
	}
	assert_in_range(changes, 0, 5);
}

WORKER_TEST(job_that_blocks_keeps_no_other_worker_waiting)
{
	struct errand stuck;

	run_one();
	begin(&stuck);

	pid_t other = run_one();

	assert_false(stuck.is_done);
	assert_int_not_equal(complete(&stuck), other);
}

WORKER_TEST(idle_thread_ends_without_the_loop_and_the_next_job_still_runs)
{
	pid_t thread = run_one();
	uint64_t deadline_us = clock_deadline_us(PATIENCE_MS);

	while (is_running(thread) && clock_remaining_ms(deadline_us))
		poll(NULL, 0, 5);
	assert_false(is_running(thread));
	assert_int_not_equal(run_one(), thread);
}
