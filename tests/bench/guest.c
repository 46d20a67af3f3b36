/*
 * The rows that need a kernel. Each side has twins of the same devices and its own processes, and
 * all stay up throughout, so that their samples can take turns.
 */
#include <stdio.h>
#include <unistd.h>

#include "tests/bench/reader.h"
#include "tests/kernel/gadget.h"
#include "tests/support/daemon.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"
#include "tests/support/usage.h"

#define READER(name) (BUILD_DIR "/tests/bench/reader-" name)
#define ROUNDS 9
#define PRESSES 600
#define STREAM_NS 1e9
#define REPORT_NS 125e3
#define HALF_PERIOD_US 500

struct side {
	const char *name, *program;
	const char *settings; /* of its daemon, or NULL if it has none */
	struct gadget *gadgets[NODE_COUNT];
	struct program daemon, reader;
	double sent, received, sending_ns;
};

struct answer {
	double figure;
	double motion;
};

static struct side grid = { "grid", READER("tact"), "" },
		   eager = { "eager", READER("tact"), "eager = yes" },
		   sdl = { "sdl", READER("sdl") }, loop = { "loop", READER("libinput") };

static struct answer await_answer(struct side *side)
{
	const char *text = program_expect(&side->reader, "= ");
	char *rest;

	program_expect(&side->reader, ";");

	double figure = strtod(text + 2, &rest);

	return (struct answer){ figure, strtod(rest, NULL) };
}

static void order(struct side *side, const char *what)
{
	dprintf(side->reader.input, "%s\n", what);
	await_answer(side);
}

static void start(struct side *side)
{
	char settings[256];

	if (side->settings) {
		snprintf(settings, sizeof(settings),
			 "%s\n[device others]\nname = *\nignore = yes\n"
			 "[device own]\nport = %s\nignore = no\n",
			 side->settings, side->name);
		setenv("TACT_SOCKET", scratch_path(side->name), true);
		program_start(&side->daemon, TACTD, "--config", scratch_write("ini", settings));
		program_expect(&side->daemon, "listening on");
	}
	program_start(&side->reader, side->program, side->gadgets[NODE_KEYBOARD]->node,
		      side->gadgets[NODE_MOUSE]->node, side->gadgets[NODE_PAD]->node);
	await_answer(side);
}

static void start_all(void)
{
	struct side *const sides[] = { &grid, &eager, &sdl, &loop };

	daemon_set_environment();
	setenv("LC_ALL", "C.UTF-8", true);
	for (size_t i = 0; i < LENGTH(sides); i++) {
		sides[i]->gadgets[NODE_KEYBOARD] = gadget_create(in_port(keyboard, sides[i]->name));
		sides[i]->gadgets[NODE_MOUSE] = gadget_create(in_port(mouse, sides[i]->name));
		sides[i]->gadgets[NODE_PAD] = gadget_create(in_port(pad, sides[i]->name));
	}
	program_run(0, (const char *[]){ "/bin/udevadm", "settle", NULL });
	for (size_t i = 0; i < LENGTH(sides); i++)
		start(sides[i]);
}

/* Returns the reader's answer to the order that the press ends, and the time of the write. */
static struct answer jump(struct side *side, double *written_ns)
{
	const struct input_event press[] = {
		{ .type = EV_KEY, .code = KEY_SPACE, .value = 1 },
		{ .type = EV_SYN },
	};

	*written_ns = read_ns(CLOCK_MONOTONIC);
	require(write(side->gadgets[NODE_KEYBOARD]->fd, press, sizeof(press)) == sizeof(press));

	struct answer answer = await_answer(side);

	set(side->gadgets[NODE_KEYBOARD], KEY_SPACE, 0);
	return answer;
}

static double idle_ns(struct side *side)
{
	order(side, "idle");
	return await_answer(side).figure;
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

/* A second of motion. It spins, since the guest cannot sleep so briefly, and never bursts. */
static struct answer stream(struct side *side, const char *what)
{
	const struct input_event report[] = {
		{ .type = EV_REL, .code = REL_X, .value = 1 },
		{ .type = EV_REL, .code = REL_Y, .value = 1 },
		{ .type = EV_SYN },
	};

	order(side, what);

	double start_ns = read_ns(CLOCK_MONOTONIC), due_ns = start_ns, now_ns = start_ns;
	double sent = 0;

	for (; now_ns < start_ns + STREAM_NS; sent++) {
		while ((now_ns = read_ns(CLOCK_MONOTONIC)) < due_ns)
			continue;
		require(write(side->gadgets[NODE_MOUSE]->fd, report, sizeof(report)) > 0);
		due_ns = MAX(due_ns + REPORT_NS, now_ns);
	}
	side->sending_ns += now_ns - start_ns;
	pause_ms(20);

	struct answer answer = jump(side, &now_ns);

	require(answer.motion > 0 && answer.motion <= sent);
	side->sent += sent;
	side->received += answer.motion;
	return answer;
}

static double share_of(const struct side *side)
{
	return 100 * side->received / side->sent;
}

static void print_with_shares(struct row *row, struct side *peer)
{
	snprintf(row->note, sizeof(row->note),
		 "At %.0f Hz tact received %.1f%% of the motion; at %.0f Hz the peer, %.1f%%.",
		 grid.sent / grid.sending_ns * 1e9, share_of(&grid),
		 peer->sent / peer->sending_ns * 1e9, share_of(peer));
	row_print(row);
	grid.sent = grid.received = grid.sending_ns = 0;
	peer->sent = peer->received = peer->sending_ns = 0;
}

static void measure_frames(const char *name, const char *peer, const char *peers_order)
{
	struct row row = { name, "us", peer, 1.0 / 20 };

	if (!row_wanted(name))
		return;
	for (int i = 0; i < ROUNDS; i++) {
		samples_add(&row.tact, stream(&grid, "frames 1").figure / 1e3);
		samples_add(&row.baseline, stream(&sdl, peers_order).figure / 1e3);
	}
	print_with_shares(&row, &sdl);
}

static double us_per_report(struct side *side, pid_t pid, const char *what)
{
	double before_ns = process_ns(pid), received = stream(side, what).motion;

	return (process_ns(pid) - before_ns) / received / 1e3;
}

/* Memory comes after the streams, when the ring has been round and the heaps have grown. */
static void measure_daemon(void)
{
	struct row cpu = { "daemon_cpu", "us", "libinput loop", 1.3 };
	struct row memory = { "daemon_memory", "KiB", "libinput loop", 1.5 };

	for (int i = 0; i < ROUNDS; i++) {
		samples_add(&cpu.tact, us_per_report(&grid, grid.daemon.pid, "frames 1"));
		samples_add(&cpu.baseline, us_per_report(&loop, loop.reader.pid, "wait"));
	}
	print_with_shares(&cpu, &loop);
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

	order(side, "wait");
	usleep(3000 + arc4random_uniform(2000));

	double arrived_ns = jump(side, &written_ns).figure;

	require(arrived_ns > written_ns);
	pause_ms(3);
	return (arrived_ns - written_ns) / 1e3;
}

static void measure_latency(void)
{
	struct row early = {
		"latency_eager", "us", "libinput loop", 2, true, "From the write to a waiting game."
	};
	struct row usual = { "latency", "us", "latency_eager plus half a period", 1.1, true };
	const char *path = getenv("TACT_BENCH_LATENCIES");
	FILE *file = fopen(path ? path : "/dev/null", "we");

	require(file);
	for (size_t i = 0; i < PRESSES; i++) {
		samples_add(&early.baseline, latency_us(&loop));
		samples_add(&early.tact, latency_us(&eager));
		samples_add(&usual.tact, latency_us(&grid));
		samples_add(&usual.baseline, early.tact.values[i] + HALF_PERIOD_US);
		fprintf(file, "%.0f %.0f %.0f\n", early.baseline.values[i], early.tact.values[i],
			usual.tact.values[i]);
	}
	fclose(file);
	row_print(&early);
	row_print(&usual);
}

int main(UNUSED int argc, char **argv)
{
	/* Outside the guest, this would type into whatever has the focus. */
	if (access("/etc/vm-job", F_OK) < 0)
		errx(EXIT_FAILURE, "run this through tools/bench");
	rows_init(argv);
	start_all();
	if (row_wanted("update_idle"))
		measure_idle();
	measure_frames("update_8khz", "SDL2", "frames 1");
	measure_frames("update_8khz_lossless", "SDL2, pumped four times a frame", "frames 4");
	if (row_wanted("latency_eager") || row_wanted("latency"))
		measure_latency();
	if (row_wanted("daemon_cpu") || row_wanted("daemon_memory"))
		measure_daemon();
}
