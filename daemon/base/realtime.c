#include "daemon/base/realtime.h"

#include <errno.h>
#include <link.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/util.h"
#include "daemon/base/log.h"
#include "daemon/base/systemd.h"

/* ---- Priority ---- */

/* Below audio and the kernel's interrupt threads, and within what rtkit allows. */
#define PRIORITY 10

#define LONGEST_RUN_US (100 * US_PER_MS)
#define RTKIT_LONGEST_RUN_US (200 * US_PER_MS)
#define RTKIT_RETRY_US (5 * US_PER_S)

#define WINDOW_US (250 * US_PER_MS)
#define PAUSE_ABOVE_PERCENT 80
#define RESUME_BELOW_PERCENT 60

/* The main thread's id is the process's. musl has no calls for a thread's policy by its id. */
static bool set_policy(int policy, int priority)
{
	return syscall(SYS_sched_setscheduler, getpid(), policy | SCHED_RESET_ON_FORK,
		       &(struct sched_param){ .sched_priority = priority }) == 0;
}

static bool is_realtime(void)
{
	return (syscall(SYS_sched_getscheduler, getpid()) & ~SCHED_RESET_ON_FORK) != SCHED_OTHER;
}

static void on_long_run(UNUSED int signal_number)
{
	int saved_errno = errno;

	set_policy(SCHED_OTHER, 0);
	errno = saved_errno;
}

/*
 * The kernel raises the soft RLIMIT_RTTIME each time that it sends SIGXCPU, so it is set again
 * here. Past the hard limit the kernel kills the process.
 */
static void limit_runs(rlim_t hard_us)
{
	struct rlimit limit = { 0, RLIM_INFINITY };

	getrlimit(RLIMIT_RTTIME, &limit);
	limit.rlim_max = MIN(limit.rlim_max, hard_us);
	limit.rlim_cur = MIN(limit.rlim_max / 2, LONGEST_RUN_US);
	setrlimit(RLIMIT_RTTIME, &limit);
}

static void limit_runs_for_rtkit(void)
{
	limit_runs(RTKIT_LONGEST_RUN_US);
}

static void ask_rtkit(struct job *job)
{
	struct realtime *realtime = CONTAINER_OF(job, struct realtime, rtkit_job);

	realtime->rtkit_status = rtkit_make_realtime(getpid(), PRIORITY, limit_runs_for_rtkit);
}

static void on_rtkit_answer(struct job *job)
{
	struct realtime *realtime = CONTAINER_OF(job, struct realtime, rtkit_job);

	realtime->is_refused = realtime->rtkit_status < 0;
	realtime->is_granted |= !realtime->is_refused;
	/* rtkit can be slow to start, and for a while it refuses a user who has asked too often. */
	if (realtime->is_granted || realtime->rtkit_status == -ETIMEDOUT)
		realtime->retry_us = clock_now_us() + RTKIT_RETRY_US;
	else
		realtime->retry_us = NEVER;
	if (realtime->is_refused)
		log_debug("no real-time priority: the limit forbids it, and rtkit: %s",
			  strerror(-realtime->rtkit_status));
	else if (!realtime->is_wanted)
		set_policy(SCHED_OTHER, 0);
}

static void raise_priority(struct realtime *realtime)
{
	limit_runs(RLIM_INFINITY);
	if (is_realtime() || set_policy(SCHED_FIFO, PRIORITY))
		realtime->is_granted = true;
	else if (!job_is_pending(&realtime->rtkit_job))
		worker_add(&realtime->worker, &realtime->rtkit_job, ask_rtkit, on_rtkit_answer);
}

void realtime_init(struct realtime *realtime, struct worker_pool *pool)
{
	*realtime = (struct realtime){ 0 };
	worker_init(&realtime->worker, pool);
	sigaction(SIGXCPU, &(struct sigaction){ .sa_handler = on_long_run, .sa_flags = SA_RESTART },
		  NULL);
}

void realtime_set_wanted(struct realtime *realtime, bool wanted)
{
	if (!wanted && realtime->is_wanted)
		set_policy(SCHED_OTHER, 0);
	realtime->is_wanted = wanted;
	realtime->is_refused = false;
	realtime->window_us = clock_now_us();
	realtime->window_cpu_us = clock_read_us(CLOCK_THREAD_CPUTIME_ID);
	if (wanted)
		raise_priority(realtime);
}

void realtime_guard(struct realtime *realtime, uint64_t now_us)
{
	if (now_us < realtime->window_us + WINDOW_US || !realtime->is_wanted)
		return;

	uint64_t cpu_us = clock_read_us(CLOCK_THREAD_CPUTIME_ID);
	uint64_t percent =
		100 * (cpu_us - realtime->window_cpu_us) / (now_us - realtime->window_us);
	bool may_ask = !realtime->is_refused || now_us >= realtime->retry_us;

	realtime->window_us = now_us;
	realtime->window_cpu_us = cpu_us;
	if (percent > PAUSE_ABOVE_PERCENT)
		set_policy(SCHED_OTHER, 0);
	else if (percent < RESUME_BELOW_PERCENT && may_ask && !is_realtime())
		raise_priority(realtime);
}

const char *realtime_state(const struct realtime *realtime)
{
	if (is_realtime())
		return "yes";
	if (!realtime->is_wanted)
		return "off";
	return realtime->is_granted && !realtime->is_refused ? "paused" : "refused";
}

/* ---- Memory ---- */

/*
 * A read-only segment is the same as its file, so the kernel reads a page back in if it is needed
 * again.
 */
static int unmap_read_only_pages(struct dl_phdr_info *library, UNUSED size_t size,
				 UNUSED void *data)
{
	uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);

	for (size_t i = 0; i < library->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
		uintptr_t first = library->dlpi_addr + segment->p_vaddr;
		uintptr_t start = (first + page - 1) & -page,
			  end = (first + segment->p_filesz) & -page;

		if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W) && start < end)
			/* NOLINTNEXTLINE(performance-no-int-to-ptr): ELF gives numbers */
			madvise((void *)start, end - start, MADV_DONTNEED);
	}
	return 0;
}

void memory_release_start_up(void)
{
	memory_trim();
	dl_iterate_phdr(unmap_read_only_pages, NULL);
}

/* With MCL_FUTURE, a limit would make later allocations fail, and the heap could not shrink. */
bool memory_lock(void)
{
	return mlockall(MCL_CURRENT | MCL_ONFAULT) == 0;
}

void memory_unlock(void)
{
	munlockall();
}
