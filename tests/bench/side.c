#include "tests/bench/side.h"

#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/support/daemon.h"
#include "tests/support/scratch.h"

#define KEEPER (BUILD_DIR "/init/tactd-keeper")

struct side grid = { "grid", READER("tact"), "" },
	    eager = { "eager", READER("tact"), "eager = yes" }, sdl = { "sdl", READER("sdl") },
	    loop = { "loop", READER("libinput") };

struct answer side_answer(struct side *side)
{
	const char *text = program_expect(&side->reader, "= ");
	char *rest;

	program_expect(&side->reader, ";");

	double figure = strtod(text + 2, &rest);

	return (struct answer){ figure, strtod(rest, NULL) };
}

void side_order(struct side *side, const char *what)
{
	dprintf(side->reader.input, "%s\n", what);
	side_answer(side);
}

void side_spawn_daemon(struct side *side)
{
	char settings[256];

	snprintf(settings, sizeof(settings),
		 "%s\n[device others]\nname = *\nignore = yes\n"
		 "[device own]\nport = %s\nignore = no\n",
		 side->settings, side->name);
	setenv("TACT_SOCKET", scratch_path(side->name), true);
	if (side->has_keeper)
		program_start(&side->daemon, KEEPER, TACTD, "--config",
			      scratch_write("kept.ini", settings));
	else
		program_start(&side->daemon, TACTD, "--config", scratch_write("ini", settings));
}

void side_start_daemon(struct side *side)
{
	side_spawn_daemon(side);
	program_expect(&side->daemon, "listening on");
}

void side_start(struct side *side)
{
	if (side->settings)
		side_start_daemon(side);
	program_start(&side->reader, side->program, side->gadgets[NODE_KEYBOARD]->node,
		      side->gadgets[NODE_MOUSE]->node, side->gadgets[NODE_PAD]->node);
	side_answer(side);
}

void side_use_cpu(size_t cpu)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	require(sched_setaffinity(0, sizeof(cpus), &cpus) == 0);
}

static void plug_in(struct side *side)
{
	side->gadgets[NODE_KEYBOARD] = gadget_create(in_port(keyboard, side->name));
	side->gadgets[NODE_MOUSE] = gadget_create(in_port(mouse, side->name));
	side->gadgets[NODE_PAD] = gadget_create(in_port(pad, side->name));
}

void side_add(struct side *side)
{
	plug_in(side);
	program_run(0, (const char *[]){ "/bin/udevadm", "settle", NULL });
	side_use_cpu(READERS_CPU);
	side_start(side);
	side_use_cpu(WRITERS_CPU);
}

void sides_start(void)
{
	struct side *const sides[] = { &grid, &eager, &sdl, &loop };

	daemon_set_environment();
	setenv("LC_ALL", "C.UTF-8", true);
	for (size_t i = 0; i < LENGTH(sides); i++)
		plug_in(sides[i]);
	program_run(0, (const char *[]){ "/bin/udevadm", "settle", NULL });
	side_use_cpu(READERS_CPU);
	for (size_t i = 0; i < LENGTH(sides); i++)
		side_start(sides[i]);
	side_use_cpu(WRITERS_CPU);
}

/* Returns the time of the write. */
static double press_jump(struct side *side)
{
	const struct input_event press[] = {
		{ .type = EV_KEY, .code = KEY_SPACE, .value = 1 },
		{ .type = EV_SYN },
	};
	double written_ns = read_ns(CLOCK_MONOTONIC);

	require(write(side->gadgets[NODE_KEYBOARD]->fd, press, sizeof(press)) == sizeof(press));
	return written_ns;
}

static struct answer release_jump_once_answered(struct side *side)
{
	struct answer answer = side_answer(side);

	set(side->gadgets[NODE_KEYBOARD], KEY_SPACE, 0);
	return answer;
}

struct answer side_jump(struct side *side, double *written_ns)
{
	*written_ns = press_jump(side);
	return release_jump_once_answered(side);
}

double side_tap_until_answered(struct side *side, struct gadget *gadget, uint32_t control)
{
	for (int taps = 0; poll(&(struct pollfd){ side->reader.output, POLLIN }, 1, 2) == 0;
	     taps++) {
		require(taps < 10000);
		tap(gadget, control);
	}
	return side_answer(side).figure;
}

/*
 * Returns how many reports it sent. It spins, since the guest cannot sleep so briefly, and makes up
 * at most 1 ms of a stall.
 */
static double move_for(struct side *side, double length_ns, double rate_hz)
{
	const struct input_event report[] = {
		{ .type = EV_REL, .code = REL_X, .value = 1 },
		{ .type = EV_REL, .code = REL_Y, .value = 1 },
		{ .type = EV_SYN },
	};
	double start_ns = read_ns(CLOCK_MONOTONIC), due_ns = start_ns, now_ns = start_ns;
	double sent = 0;

	while (now_ns < start_ns + length_ns) {
		while ((now_ns = read_ns(CLOCK_MONOTONIC)) < due_ns)
			continue;
		require(write(side->gadgets[NODE_MOUSE]->fd, report, sizeof(report)) > 0);
		sent++;
		due_ns = MAX(due_ns + 1e9 / rate_hz, now_ns - 1e6);
	}
	return sent;
}

double side_jump_while_moving(struct side *side, double rate_hz)
{
	side_order(side, "wait");
	move_for(side, 1e6 * (20 + arc4random_uniform(20)), rate_hz);

	double written_ns = press_jump(side);

	while (poll(&(struct pollfd){ side->reader.output, POLLIN }, 1, 0) == 0)
		move_for(side, 1e6, rate_hz);
	return release_jump_once_answered(side).figure - written_ns;
}

struct answer side_stream(struct side *side, const char *what, double rate_hz)
{
	side_order(side, what);

	double start_ns = read_ns(CLOCK_MONOTONIC), sent = move_for(side, 1e9, rate_hz);
	double now_ns = read_ns(CLOCK_MONOTONIC);

	side->tally.seconds += (now_ns - start_ns) / 1e9;
	pause_ms(20);

	struct answer answer = side_jump(side, &now_ns);

	require(answer.motion > 0 && answer.motion <= sent);
	side->tally.sent += sent;
	side->tally.received += answer.motion;
	return answer;
}
