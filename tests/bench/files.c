/* Large files: the community's pad mappings, many bindings, and long recordings. */
#include <stdio.h>
#include <unistd.h>

#include "daemon/gamepad/database.h"
#include "tests/bench/row.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"
#include "tests/support/usage.h"

#define HOUR_MS 3600000U
#define JUMP_MS 400

/* As many lines as the real file has, of which a third are for Linux. */
static const char *generate_mappings(void)
{
	const char *path = scratch_path("gamecontrollerdb.txt");
	FILE *file = fopen(path, "we");

	require(file);
	for (unsigned i = 0; i < 2250; i++)
		fprintf(file,
			"0300000009120000%04x000011010000,Pad %u,a:b0,b:b1,back:b6,dpdown:h0.4,"
			"dpleft:h0.8,dpright:h0.2,dpup:h0.1,guide:b8,leftshoulder:b4,leftstick:b9,"
			"lefttrigger:a2,leftx:a0,lefty:a1,rightshoulder:b5,rightstick:b10,"
			"righttrigger:a5,rightx:a3,righty:a4,start:b7,x:b2,y:b3,platform:%s,\n",
			i, i, i % 3 ? "Windows" : "Linux");
	fclose(file);
	return path;
}

static void measure_mappings(void)
{
	struct row row = { "pad_mappings", "ms", .target = 20 };
	const char *real = getenv("TACT_BENCH_MAPPINGS"), *path = real ? real : generate_mappings();

	for (int i = 0; i < 21; i++) {
		struct pad_database database = { 0 };
		double start_ns = read_ns(CLOCK_MONOTONIC);

		pad_database_add_file(&database, path);
		samples_add(&row.tact, (read_ns(CLOCK_MONOTONIC) - start_ns) / 1e6);
		require(database.count > 0 && database.skipped == 0);
		snprintf(row.note, sizeof(row.note), "Loading the %zu Linux lines of %s.",
			 database.count,
			 real ? "gamecontrollerdb.txt" :
				"a generated file, for want of the real one");
		pad_database_finish(&database);
	}
	row_print(&row);
}

/* A mouse that never rests, and a jump every 400 ms. */
static void write_play(FILE *file, unsigned hours, unsigned mouse_hz)
{
	fputs("{\"format\":\"tact-recording\",\"version\":1,\"start_us\":5000000,\"rate\":1000}\n"
	      "{\"t\":0,\"type\":\"layout\",\"layout\":\"us\"}\n"
	      "{\"t\":0,\"type\":\"device\",\"device\":1,\"name\":\"Keys\",\"kind\":\"keyboard\"}\n"
	      "{\"t\":0,\"type\":\"device\",\"device\":2,\"name\":\"Mouse\",\"kind\":\"mouse\"}\n",
	      file);
	for (unsigned ms = 1; ms <= hours * HOUR_MS; ms++) {
		int dx = ms / 500 % 2 ? 3 : -3;

		if (ms % (1000 / mouse_hz) == 0)
			fprintf(file,
				"{\"t\":%u000,\"type\":\"motion\",\"device\":2,"
				"\"dx\":%d,\"dy\":1,\"x\":%d.25,\"y\":1.5}\n",
				ms, dx, dx);
		if (ms % JUMP_MS == 100 || ms % JUMP_MS == 200)
			fprintf(file,
				"{\"t\":%u000,\"type\":\"control\",\"device\":1,"
				"\"control\":\"KEY_SPACE\"%s}\n",
				ms, ms % JUMP_MS == 100 ? ",\"value\":1" : "");
	}
	fflush(file);
}

struct cost {
	double seconds, peak_kib;
};

/* The game runs at 60 Hz with ticks, and prints JSON, in which each jump must come twice. */
static struct cost replay(unsigned hours, unsigned mouse_hz)
{
	static struct program program;
	const char *script =
		"exec \"$0\" replay /dev/stdin --json --fps 60 --tick-rate 60 --bindings \"$1\" "
		"> >(grep -cF '\"Jump\":{\"held\":true,\"presses\":1')";
	const char *bindings = scratch_write(
		"bindings.json",
		"{\"version\":1,\"actions\":{\"Jump\":[\"KEY_SPACE\"],\"Look\":[\"REL_X\"]}}");

	program_start(&program, "/bin/bash", "-c", script, TACTCTL, bindings);

	FILE *file = fdopen(dup(program.input), "w");

	require(file);
	write_play(file, hours, mouse_hz);

	/* It still waits for the last line, and is behind by no more than the pipe holds. */
	struct cost cost = { process_ns(program.pid) / 1e9,
			     (double)status_number(program.pid, "VmHWM:") };

	fprintf(file, "{\"t\":%u000,\"type\":\"end\"}\n", hours * HOUR_MS);
	fclose(file);
	require(program_finish(&program, 0) == 0);
	require(strtoul(program.text, NULL, 10) == 2 * hours * (HOUR_MS / JUMP_MS));
	return cost;
}

static void measure_replay(void)
{
	struct row row = { "replay", "s", .target = 36 };

	for (int i = 0; i < 3; i++)
		samples_add(&row.tact, replay(1, 1000).seconds);
	snprintf(row.note, sizeof(row.note),
		 "CPU time for an hour with a 1000 Hz mouse: %.0f times real time.",
		 3600 / samples_percentile(&row.tact, 50));
	row_print(&row);
}

static void measure_replay_memory(void)
{
	struct row row = { "replay_memory", "KiB", "one hour", 1.1,
			   .note = "The peak over ten hours with a 125 Hz mouse." };

	samples_add(&row.tact, replay(10, 125).peak_kib);
	samples_add(&row.baseline, replay(1, 125).peak_kib);
	row_print(&row);
}

static double check_ms(unsigned actions)
{
	const char *path = scratch_path("check.json");
	FILE *file = fopen(path, "we");

	require(file);
	fputs("{\"version\":2,\"actions\":{\"Jump\":[\"KEY_SPACE\"]", file);
	for (unsigned i = 1; i < actions; i++)
		fprintf(file, ",\"Slot/%u\":[\"KEY_F%u\"]", i, i % 12 + 1);
	fputs("}}", file);
	fclose(file);

	double start_ns = read_ns(CLOCK_MONOTONIC);

	run_tactctl(0, "check", path);
	return (read_ns(CLOCK_MONOTONIC) - start_ns) / 1e6;
}

static void measure_check(void)
{
	struct row row = { "growth_check", "ms", "32 actions",
			   .note = "A whole tactctl check of a file with 320." };

	for (int i = 0; i < 21; i++) {
		samples_add(&row.tact, check_ms(320));
		samples_add(&row.baseline, check_ms(32));
	}
	row_print(&row);
}

int main(UNUSED int argc, char **argv)
{
	rows_init(argv);
	if (row_wanted("pad_mappings"))
		measure_mappings();
	if (row_wanted("growth_check"))
		measure_check();
	if (row_wanted("replay"))
		measure_replay();
	if (row_wanted("replay_memory"))
		measure_replay_memory();
}
