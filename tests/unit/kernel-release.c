/* Telling the releases that the kernel makes at a suspend from those that a player makes. */
#include "daemon/evdev/kernel-release.h"

#include <time.h>

#include "tests/support/test.h"

static time_t slept_s;
static unsigned cancels, reads, reads_a_microsecond;

/* Defined and not wrapped, since the linker knows it by another name on some 32-bit systems. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's are reserved
int clock_gettime(clockid_t clock, struct timespec *now)
{
	now->tv_sec = 1 + (clock == CLOCK_BOOTTIME ? slept_s : 0);
	now->tv_nsec = reads_a_microsecond ? (long)(reads++ / reads_a_microsecond) * 1000 : 0;
	return 0;
}

static void count_cancel(UNUSED struct kernel_release *release)
{
	cancels++;
}

/* A report with one key, which ends as one that has filled the kernel's buffer does. */
static void report_key(struct kernel_release *release, int32_t value, time_t second)
{
	struct input_event key = { .type = EV_KEY, .code = KEY_A, .value = value };
	struct input_event end = { .type = EV_SYN, .code = SYN_REPORT, .value = 1 };

	end.input_event_sec = (__typeof__(end.input_event_sec))second;
	kernel_release_observe(release, &key);
	kernel_release_observe(release, &end);
	kernel_release_begin_report(release, (uint64_t)second * US_PER_S);
}

TEST(only_a_suspend_since_the_press_makes_its_release_a_cancel)
{
	struct node node = { .syspath = (char[]){ "/nonexistent" } };
	struct kernel_release release;
	struct queue queue = { 0 };
	struct loop *loop;

	assert_int_equal(loop_create(&loop), 0);
	assert_int_equal(kernel_release_init(&release, &node, loop, NULL, count_cancel), 0);
	kernel_release_set_output(&release, (struct report){ .queue = &queue });
	slept_s += 3600;
	report_key(&release, 1, 1);
	report_key(&release, 0, 2);
	report_key(&release, 1, 3);
	assert_int_equal(cancels, 0);

	slept_s += 3600;
	report_key(&release, 0, 4);
	report_key(&release, 1, 5);
	assert_int_equal(cancels, 1);
	kernel_release_finish(&release);
	loop_destroy(loop);
}

TEST(microsecond_that_passes_between_two_reads_of_the_clock_is_no_suspend)
{
	struct node node = { .syspath = (char[]){ "/nonexistent" } };
	struct kernel_release release;
	struct loop *loop;

	assert_int_equal(loop_create(&loop), 0);
	slept_s = 0;
	for (reads_a_microsecond = 8; reads_a_microsecond; reads_a_microsecond--) {
		reads = 0;
		assert_int_equal(kernel_release_init(&release, &node, loop, NULL, count_cancel), 0);
		assert_int_equal(release.slept_us, 0);
		kernel_release_finish(&release);
	}
	loop_destroy(loop);
}
