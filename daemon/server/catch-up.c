#include "daemon/server/catch-up.h"

#include <errno.h>

#include "common/clock.h"
#include "daemon/session/process.h"

/* A game may be loading. But no key works meanwhile, so one that hangs cannot be waited for. */
#define HOLDER_WAIT_US (10 * US_PER_S)

/* A launcher that listens for its chords is back within a few of its updates. */
#define LAUNCHER_WAIT_US (500 * US_PER_MS)

static void on_holder_exit(struct loop_watch *watch)
{
	CONTAINER_OF(watch, struct catch_up, holder_exit)->holder_is_gone = true;
	loop_watch_finish(watch);
}

/* It only ends the main loop's sleep. */
static void on_timer(UNUSED struct loop_timer *timer)
{
}

int catch_up_begin(struct catch_up *catch_up, struct loop *loop, struct engine *engine,
		   struct last_clients last)
{
	*catch_up = (struct catch_up){ true, last, .since_us = clock_now_us() };
	catch_up->holder_is_gone = last.holder_pid <= 0 ||
				   process_start_ticks(last.holder_pid) != last.holder_start_ticks;
	/* A kernel before 5.3 cannot tell of an exit, and then the wait runs its course. */
	if (!catch_up->holder_is_gone)
		catch_up->holder_is_gone =
			process_watch_exit(&catch_up->holder_exit, loop, last.holder_pid,
					   on_holder_exit) == -ESRCH;
	engine_keep_seat_for(engine, catch_up->holder_is_gone ? NO_PROCESS : last.holder_pid);
	return loop_timer_init(&catch_up->timer, loop, on_timer);
}

bool catch_up_is_due(struct catch_up *catch_up, const struct engine *engine, uint64_t now_us)
{
	uint64_t due_us = catch_up->since_us;

	if (!catch_up->holder_is_gone && !engine_kept_seat_is_claimed(engine))
		due_us += HOLDER_WAIT_US;
	else if (engine_count_reservers(engine) < catch_up->last.reserver_count)
		due_us += LAUNCHER_WAIT_US;
	loop_timer_set(&catch_up->timer, due_us);
	return now_us >= due_us;
}

void catch_up_finish(struct catch_up *catch_up)
{
	catch_up->is_waiting = false;
	loop_watch_finish(&catch_up->holder_exit);
	loop_timer_finish(&catch_up->timer);
}
