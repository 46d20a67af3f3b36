/* The rows that need a kernel. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "common/clock.h"
#include "tests/bench/busy.h"
#include "tests/bench/gyro.h"
#include "tests/bench/remapping.h"
#include "tests/bench/side.h"
#include "tests/support/scratch.h"
#include "tests/support/usage.h"

#define ROUNDS 9
#define PRESSES 600

static double idle_ns(struct side *side)
{
	side_order(side, "idle");
	return side_answer(side).figure;
}

static void measure_idle(void)
{
	struct row row = { "update_idle", "ns", "SDL2", 1.0 / 30,
			   .note = "With a keyboard, a mouse and a pad." };

	for (int i = 0; i < 3 * ROUNDS; i++) {
		samples_add(&row.tact, idle_ns(&grid));
		samples_add(&row.baseline, idle_ns(&sdl));
	}
	row_print(&row);
}

static double quiet_frame_us(struct side *side)
{
	side_order(side, "frames 1");
	pause_ms(300);
	return side_jump(side, &(double){ 0 }).figure / 1e3;
}

static void measure_quiet_frames(void)
{
	struct row row = { "update_idle_cold", "us", "SDL2",
			   .note = "The same after a frame's sleep, with cold caches." };

	for (int i = 0; i < ROUNDS; i++) {
		samples_add(&row.tact, quiet_frame_us(&grid));
		samples_add(&row.baseline, quiet_frame_us(&sdl));
	}
	row_print(&row);
}

static double share_of(struct tally tally)
{
	return 100 * tally.received / tally.sent;
}

static double rate_of(struct tally tally)
{
	return tally.sent / tally.seconds;
}

static bool sustains(double rate_hz)
{
	for (int attempt = 0; attempt < 2; attempt++) {
		loop.tally = (struct tally){ 0 };
		side_stream(&loop, "wait", rate_hz);
		if (rate_of(loop.tally) > 0.95 * rate_hz && share_of(loop.tally) > 98)
			return true;
	}
	return false;
}

/* The highest rate that the writer holds and the libinput loop receives, down to 2 kHz. */
static double mouse_hz(void)
{
	static double rate_hz;

	if (rate_hz == 0)
		for (rate_hz = 8000; rate_hz > 2000 && !sustains(rate_hz);)
			rate_hz -= 1000;
	return rate_hz;
}

static void print_with_shares(struct row *row, const struct side *ours, const struct side *peer)
{
	snprintf(row->note, sizeof(row->note),
		 "At %.0f Hz tact received %.1f%% of the motion; at %.0f Hz the peer, %.1f%%.",
		 rate_of(ours->tally), share_of(ours->tally), rate_of(peer->tally),
		 share_of(peer->tally));
	row_print(row);
}

static void measure_frames(struct row *row, struct side *ours, struct side *peer,
			   const char *peers_order, double rate_hz)
{
	ours->tally = peer->tally = (struct tally){ 0 };
	for (int i = 0; i < ROUNDS; i++) {
		samples_add(&row->tact, side_stream(ours, "frames 1", rate_hz).figure / 1e3);
		samples_add(&row->baseline, side_stream(peer, peers_order, rate_hz).figure / 1e3);
	}
	print_with_shares(row, ours, peer);
}

static void measure_sdl_host(const char *name, double rate_hz)
{
	static struct side host = { "host", READER("sdl-host") },
			   events = { "events", READER("sdl-events") };

	if (!host.reader.pid) {
		side_add(&host);
		side_add(&events);
	}
	measure_frames(&(struct row){ name, "us", "SDL2's event loop", 1.3 }, &host, &events,
		       "frames 1", rate_hz);
}

static double us_per_report(struct side *side, pid_t pid, const char *what, double rate_hz)
{
	double before_ns = process_ns(pid), received = side_stream(side, what, rate_hz).motion;

	return (process_ns(pid) - before_ns) / received / 1e3;
}

static void measure_cpu(struct row *row, double rate_hz)
{
	grid.tally = loop.tally = (struct tally){ 0 };
	for (int i = 0; i < ROUNDS; i++) {
		samples_add(&row->tact, us_per_report(&grid, grid.daemon.pid, "frames 1", rate_hz));
		samples_add(&row->baseline, us_per_report(&loop, loop.reader.pid, "wait", rate_hz));
	}
	print_with_shares(row, &grid, &loop);
}

/* Memory comes after the streams, when the ring has been round and the heaps have grown. */
static void measure_daemon(void)
{
	struct row memory = { "daemon_memory", "KiB", "libinput loop", 1.3 };

	measure_cpu(&(struct row){ "daemon_cpu", "us", "libinput loop", 0.4 }, mouse_hz());
	samples_add(&memory.tact, (double)status_number(grid.daemon.pid, "VmRSS:"));
	samples_add(&memory.baseline, (double)status_number(loop.reader.pid, "VmRSS:"));
	snprintf(memory.note, sizeof(memory.note), "Of these, %ld and %ld KiB are mapped files.",
		 status_number(grid.daemon.pid, "RssFile:"),
		 status_number(loop.reader.pid, "RssFile:"));
	row_print(&memory);
}

/* The pause puts each press in a slot of its own, and at any phase of it. */
static double latency_us(struct side *side)
{
	double written_ns;

	side_order(side, "wait");
	usleep(3000 + arc4random_uniform(2000));

	double arrived_ns = side_jump(side, &written_ns).figure;

	require(arrived_ns > written_ns);
	pause_ms(3);
	return (arrived_ns - written_ns) / 1e3;
}

static void measure_latency(void)
{
	struct row early = {
		"latency_eager", "us", "libinput loop", 2, true, "From the write to a waiting game."
	};
	struct row usual = { "latency", "us", "libinput loop",
			     2,		true, "The same with default settings." };
	const char *path = getenv("TACT_BENCH_LATENCIES");
	FILE *file = fopen(path ? path : "/dev/null", "we");

	require(file);
	for (size_t i = 0; i < PRESSES; i++) {
		/* They alternate, so that neither always finds the same code warm from the other. */
		samples_add(&early.baseline, latency_us(&loop));
		if (i % 2)
			samples_add(&usual.tact, latency_us(&grid));
		samples_add(&early.tact, latency_us(&eager));
		if (i % 2 == 0)
			samples_add(&usual.tact, latency_us(&grid));
		samples_add(&usual.baseline, early.baseline.values[i]);
		fprintf(file, "%.0f %.0f %.0f\n", early.baseline.values[i], early.tact.values[i],
			usual.tact.values[i]);
	}
	fclose(file);
	row_print(&early);
	row_print(&usual);
}

/* A daemon that is up has written a word and its pid to this file. */
static pid_t await_daemon_after(pid_t old, const char *path)
{
	for (uint64_t give_up_us = clock_deadline_us(60000);; pause_ms(10)) {
		const char *space = access(path, F_OK) == 0 ? strchr(read_text(path), ' ') : NULL;
		pid_t pid = space ? (pid_t)strtol(space, NULL, 10) : old;

		if (pid != old)
			return pid;
		require(clock_now_us() < give_up_us);
	}
}

static void measure_restart(void)
{
	static struct side kept = { "kept", READER("tact"), "", .has_keeper = true };
	struct row row = {
		"latency_restart", "ms",
		.note = "From a SIGKILL under tactd-keeper to a waiting game's next press."
	};
	pid_t daemon = 0;

	side_add(&kept);
	for (int i = 0; i < 3 * ROUNDS; i++) {
		daemon = await_daemon_after(daemon, scratch_path("kept.keeper"));
		pause_ms(300);
		side_order(&kept, "wait");

		double killed_ns = read_ns(CLOCK_MONOTONIC);

		require(kill(daemon, SIGKILL) == 0);
		samples_add(&row.tact, (side_jump(&kept, &(double){ 0 }).figure - killed_ns) / 1e6);
		program_expect(&kept.daemon, "listening on");
	}
	row_print(&row);
}

static void measure_starts(void)
{
	static struct side fresh = { "fresh", READER("tact"), "" };
	struct row daemon = { "start_daemon", "ms",
			      .note = "From starting tactd to a waiting game's first press." };
	struct row hotplug = {
		"start_hotplug", "ms",
		.note = "From a keyboard's arrival in the kernel to its first press."
	};
	struct gadget **keys = &fresh.gadgets[NODE_KEYBOARD];

	side_add(&fresh);
	for (int i = 0; i < ROUNDS && row_wanted(hotplug.name); i++) {
		gadget_destroy(*keys);
		program_run(0, (const char *[]){ "/bin/udevadm", "settle", NULL });
		side_order(&fresh, "wait");

		double start_ns = read_ns(CLOCK_MONOTONIC);

		*keys = gadget_create(in_port(keyboard, fresh.name));
		samples_add(&hotplug.tact,
			    (side_tap_until_answered(&fresh, *keys, KEY_SPACE) - start_ns) / 1e6);
	}
	for (int i = 0; i < ROUNDS && row_wanted(daemon.name); i++) {
		program_finish(&fresh.daemon, SIGTERM);
		side_order(&fresh, "wait");
		side_use_cpu(READERS_CPU);

		double start_ns = read_ns(CLOCK_MONOTONIC);

		side_spawn_daemon(&fresh);
		side_use_cpu(WRITERS_CPU);
		samples_add(&daemon.tact,
			    (side_tap_until_answered(&fresh, *keys, KEY_SPACE) - start_ns) / 1e6);
	}
	row_print(&daemon);
	row_print(&hotplug);
}

/* Under the profile script, perf waits for this, so that start-up is left out. */
static void start_profile(void)
{
	const char *path = getenv("TACT_BENCH_PERF");
	FILE *control = fopen(path ? path : "/dev/null", "we");

	require(control && fputs("enable\n", control) >= 0 && fclose(control) == 0);
}

int main(UNUSED int argc, char **argv)
{
	/* Outside the guest, this would type into whatever has the focus. */
	if (access("/etc/vm-job", F_OK) < 0)
		errx(EXIT_FAILURE, "run this through tools/bench");
	rows_init(argv);
	sides_start();
	start_profile();
	if (row_wanted("update_idle"))
		measure_idle();
	if (row_wanted("update_idle_cold"))
		measure_quiet_frames();
	if (row_wanted("update_125hz"))
		measure_frames(&(struct row){ "update_125hz", "us", "SDL2" }, &grid, &sdl,
			       "frames 1", 125);
	if (row_wanted("update_8khz"))
		measure_frames(&(struct row){ "update_8khz", "us", "SDL2", 0.25 }, &grid, &sdl,
			       "frames 1", mouse_hz());
	if (row_wanted("update_8khz_lossless"))
		measure_frames(&(struct row){ "update_8khz_lossless", "us",
					      "SDL2, pumped four times a frame" },
			       &grid, &sdl, "frames 4", mouse_hz());
	if (row_wanted("latency_eager") || row_wanted("latency"))
		measure_latency();
	if (row_wanted("daemon_cpu") || row_wanted("daemon_memory"))
		measure_daemon();
	if (row_wanted("daemon_cpu_125hz"))
		measure_cpu(&(struct row){ "daemon_cpu_125hz", "us", "libinput loop", 1.3 }, 125);
	if (row_wanted("loss_busy") || row_wanted("latency_busy"))
		measure_busy(mouse_hz());
	if (row_wanted("update_sdl_host"))
		measure_sdl_host("update_sdl_host", 1000);
	if (row_wanted("update_sdl_host_8khz"))
		measure_sdl_host("update_sdl_host_8khz", mouse_hz());
	if (row_wanted("latency_run") || row_wanted("run_memory"))
		measure_remapping();
	if (row_wanted("latency_key") || row_wanted("latency_key_remapper"))
		measure_key_remapping();
	if (row_wanted("start_run"))
		measure_run_start();
	if (row_wanted("start_daemon") || row_wanted("start_hotplug"))
		measure_starts();
	if (row_wanted("update_gyro"))
		measure_gyro();
	if (row_wanted("latency_restart"))
		measure_restart();
}
