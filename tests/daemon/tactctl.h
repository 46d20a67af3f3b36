/* For tests that run tactctl and the examples: a private daemon with a German layout for each. */
#pragma once

#include <json.h>
#include <signal.h>

#include "tests/support/daemon.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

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

#define GERMAN_TEST(name) TEST_WITH(name, start_german_daemon, stop_german_daemon)

/* Adds up a number, or joins a text, over the lines of one type. Every line must be JSON. */
static inline double gather(const char *output, const char *type, const char *pointer, char *joined)
{
	char *copy = strdup(output);
	double sum = 0;

	for (char *rest = copy, *line; *(line = strsep(&rest, "\n"));) {
		json_object *object = json_tokener_parse(line), *value;

		assert_string_equal(object ? "JSON" : line, "JSON");
		if (strcmp(json_object_get_string(json_object_object_get(object, "type")), type) ==
		    0) {
			assert_int_equal(json_pointer_get(object, pointer, &value), 0);
			sum += json_object_get_double(value);
			if (joined)
				joined = stpcpy(joined, json_object_get_string(value));
		}
		json_object_put(object);
	}
	free(copy);
	return sum;
}

static inline double total(const char *output, const char *type, const char *pointer)
{
	return gather(output, type, pointer, NULL);
}

static inline const char *joined_text(const char *output)
{
	static char text[256];

	text[0] = '\0';
	gather(output, "frame", "/text", text);
	return text;
}
