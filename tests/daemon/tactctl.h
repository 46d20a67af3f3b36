/* For tests that run tactctl and the examples: a private daemon with a German layout for each. */
#pragma once

#include <signal.h>

#include "tests/support/daemon.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#define SAMPLE_BINDINGS (SOURCE_DIR "/tests/samples/bindings-1.json")
#define FOCUSED "{\"type\":\"focus\",\"focused\":true}\n"
#define UNFOCUSED "{\"type\":\"focus\",\"focused\":false}\n"

static inline int start_german_daemon(UNUSED void **state)
{
	daemon_start("--layout", "de", NULL);
	return 0;
}

static inline int stop_german_daemon(UNUSED void **state)
{
	return daemon_stop();
}

#define german_test(function) \
	cmocka_unit_test_setup_teardown(function, start_german_daemon, stop_german_daemon)
