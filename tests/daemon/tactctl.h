/* For tests that run tactctl and the examples: a private daemon with a German layout for each. */
#pragma once

#include <signal.h>

#include "tests/support/program.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#define TACTD (BUILD_DIR "/daemon/server/tactd")
#define SAMPLE_BINDINGS (SOURCE_DIR "/tests/samples/bindings-1.json")
#define FOCUSED "{\"type\":\"focus\",\"focused\":true}\n"
#define UNFOCUSED "{\"type\":\"focus\",\"focused\":false}\n"

static inline int start_german_daemon(void **state)
{
	static struct program daemon;

	setenv("TACT_SOCKET", scratch_path("seat0"), 1);
	setenv("XDG_CONFIG_HOME", scratch_path("config"), 1);
	setenv("XDG_STATE_HOME", scratch_path("state"), 1);
	program_start(&daemon, TACTD, "--no-devices", "--layout", "de");
	program_expect(&daemon, "seat0");
	*state = &daemon;
	return 0;
}

static inline int stop_german_daemon(void **state)
{
	return program_finish(*state, SIGTERM);
}

#define german_test(function) \
	cmocka_unit_test_setup_teardown(function, start_german_daemon, stop_german_daemon)
