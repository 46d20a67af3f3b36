#include "tests/bench/remapping.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/bench/side.h"
#include "tests/support/scratch.h"
#include "tests/support/usage.h"

#define PRESSES 300
#define KEY_PRESSES 200
#define STARTS 9
#define PAD_READER (BUILD_DIR "/tests/bench/reader-pad")

/* Longer than the time for which run makes a press last, so that no press waits for another. */
#define PAUSE_MS 40

static struct side run = { "run", .settings = "" }, relay = { "relay" };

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

static double latency_us(struct side *side, enum node node, uint16_t key)
{
	const struct input_event press[] = {
		{ .type = EV_KEY, .code = key, .value = 1 },
		{ .type = EV_SYN },
	};

	usleep(PAUSE_MS * 1000 + arc4random_uniform(1000));

	double written_ns = read_ns(CLOCK_MONOTONIC);

	require(write(side->gadgets[node]->fd, press, sizeof(press)) == sizeof(press));

	double arrived_ns = side_answer(side).figure;

	pause_ms(PAUSE_MS);
	set(side->gadgets[node], key, 0);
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
		samples_add(&latency.baseline, latency_us(&relay, NODE_PAD, BTN_SOUTH));
		samples_add(&latency.tact, latency_us(&run, NODE_PAD, BTN_SOUTH));
	}
	row_print(&latency);
	samples_add(&memory.tact, (double)status_number(run.reader.pid, "VmRSS:"));
	snprintf(memory.note, sizeof(memory.note), "Of these, %ld KiB are mapped files.",
		 status_number(run.reader.pid, "RssFile:"));
	row_print(&memory);
	program_finish(&run.reader, SIGTERM);
}

/* Starts a reader on the newest node with this name, once that is not the side's own. */
static void read_twin(struct side *side, const char *name)
{
	static const char script[] =
		"until file=$(grep -lx \"$0\" /sys/class/input/event*/device/name | grep -v \"/${1##*/}/\");"
		"do sleep 0.2; done; file=${file%/device/name}; udevadm settle;"
		"exec \"$2\" /dev/input/${file##*/}";

	program_start(&side->reader, "/bin/sh", "-c", script, name,
		      side->gadgets[NODE_KEYBOARD]->node, PAD_READER);
	side->reader.patience_ms = 120000;
	side_answer(side);
}

static void plug_keyboard(struct side *side)
{
	struct design design = in_port(keyboard, side->name);

	design.name = side->name;
	side->gadgets[NODE_KEYBOARD] = gadget_create(design);
	program_run(0, (const char *[]){ "/bin/udevadm", "settle", NULL });
}

/* tact and input-remapper turn A into B. interception-tools has no plug-in, which is its quickest. */
void measure_key_remapping(void)
{
	static struct side ours = { "keys", .settings = "" }, tools = { "interception" },
			   remapper = { "remapper" };
	static struct row
		beside_tools = { "latency_key",
				 "us",
				 "interception-tools",
				 1,
				 true,
				 "From a real key's write to the read of a program under run." },
		beside_remapper = {
			"latency_key_remapper", "us", "input-remapper", 0.5, true, "The same."
		};

	plug_keyboard(&ours);
	plug_keyboard(&tools);
	plug_keyboard(&remapper);
	side_use_cpu(READERS_CPU);
	program_start(&tools.daemon, "/bin/sh", "-c", "interception -g $0 | uinput -d $0",
		      tools.gadgets[NODE_KEYBOARD]->node);
	read_twin(&tools, tools.name);
	program_start(&remapper.daemon, "/usr/bin/python3", "tests/bench/input-remapper.py",
		      remapper.gadgets[NODE_KEYBOARD]->node);
	remapper.daemon.patience_ms = 120000;
	program_expect(&remapper.daemon, "injecting\n");
	read_twin(&remapper, "input-remapper keyboard");
	side_start_daemon(&ours);
	program_start(&ours.reader, TACTCTL, "run", "--profile",
		      scratch_write("keys.json", "{\"actions\": {\"KEY_B\": \"KEY_A\"}}"), "--",
		      PAD_READER, "/dev/input/tact-keyboard");
	side_answer(&ours);
	side_use_cpu(WRITERS_CPU);
	for (size_t i = 0; i < KEY_PRESSES; i++) {
		samples_add(&beside_tools.baseline, latency_us(&tools, NODE_KEYBOARD, KEY_A));
		samples_add(&beside_remapper.baseline, latency_us(&remapper, NODE_KEYBOARD, KEY_A));
		samples_add(&beside_tools.tact, latency_us(&ours, NODE_KEYBOARD, KEY_A));
	}
	beside_remapper.tact = beside_tools.tact;
	row_print(&beside_tools);
	row_print(&beside_remapper);
	program_finish(&ours.reader, SIGTERM);
}

void measure_run_start(void)
{
	static struct side side = { "start", .settings = "" };
	struct row row = { "start_run", "ms",
			   .note = "From starting run to its program's read of the first press." };

	side.gadgets[NODE_PAD] = gadget_create(in_port(pad, side.name));
	side_use_cpu(READERS_CPU);
	side_start_daemon(&side);
	for (int i = 0; i < STARTS; i++) {
		program_run(0, (const char *[]){ "/bin/udevadm", "settle", NULL });
		side_use_cpu(READERS_CPU);

		double start_ns = read_ns(CLOCK_MONOTONIC);

		program_start(&side.reader, TACTCTL, "run", "--", PAD_READER,
			      "/dev/input/tact-pad1", "quiet");
		side_use_cpu(WRITERS_CPU);
		samples_add(&row.tact,
			    (side_tap_until_answered(&side, side.gadgets[NODE_PAD], BTN_SOUTH) -
			     start_ns) /
				    1e6);
		program_finish(&side.reader, SIGTERM);
	}
	row_print(&row);
}
