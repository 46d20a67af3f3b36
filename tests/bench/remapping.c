#include "tests/bench/remapping.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/bench/side.h"
#include "tests/support/usage.h"

#define PRESSES 300
#define PAD_READER (BUILD_DIR "/tests/bench/reader-pad")

/* Longer than the time for which run makes a press last, so that no press waits for another. */
#define PAUSE_MS 40

static struct side run = { "run", .settings = "eager = yes" }, relay = { "relay" };

static void start(void)
{
	run.gadgets[NODE_PAD] = gadget_create(in_port(pad, run.name));
	relay.gadgets[NODE_PAD] = gadget_create(in_port(pad, relay.name));
	program_run(0, (const char *[]){ "/bin/udevadm", "settle", NULL });
	side_use_cpu(READERS_CPU);
	side_start_daemon(&run);
	program_start(&run.reader, TACTCTL, "run", "--", PAD_READER, "/dev/input/tact-pad1");
	side_answer(&run);
	program_start(&relay.daemon, (BUILD_DIR "/tests/bench/relay"),
		      relay.gadgets[NODE_PAD]->node);
	program_expect(&relay.daemon, "\n");
	program_start(&relay.reader, PAD_READER, strtok(relay.daemon.text, "\n"));
	side_answer(&relay);
	side_use_cpu(WRITERS_CPU);
}

static double latency_us(struct side *side)
{
	const struct input_event press[] = {
		{ .type = EV_KEY, .code = BTN_SOUTH, .value = 1 },
		{ .type = EV_SYN },
	};

	usleep(PAUSE_MS * 1000 + arc4random_uniform(1000));

	double written_ns = read_ns(CLOCK_MONOTONIC);

	require(write(side->gadgets[NODE_PAD]->fd, press, sizeof(press)) == sizeof(press));

	double arrived_ns = side_answer(side).figure;

	pause_ms(PAUSE_MS);
	set(side->gadgets[NODE_PAD], BTN_SOUTH, 0);
	return (arrived_ns - written_ns) / 1e3;
}

void measure_remapping(void)
{
	struct row latency = { "latency_run",
			       "us",
			       "evdev-to-uinput relay",
			       2,
			       true,
			       "From a real pad's write to the program's read." };
	struct row memory = { "run_memory", "KiB", .target = 5e6 / 1024 };

	start();
	for (size_t i = 0; i < PRESSES; i++) {
		samples_add(&latency.baseline, latency_us(&relay));
		samples_add(&latency.tact, latency_us(&run));
	}
	row_print(&latency);
	samples_add(&memory.tact, (double)status_number(run.reader.pid, "VmRSS:"));
	snprintf(memory.note, sizeof(memory.note), "Of these, %ld KiB are mapped files.",
		 status_number(run.reader.pid, "RssFile:"));
	row_print(&memory);
	program_finish(&run.reader, SIGTERM);
}
