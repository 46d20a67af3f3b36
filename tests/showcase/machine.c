#include "tests/showcase/machine.h"

#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/clock.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

/* Only a failure waits this long. Software emulation on a busy machine needs much of it. */
#define PATIENCE_MS 480000
#define TABLET_RANGE 32767

static struct program guest;
static FILE *monitor;
static unsigned jobs;

PRINTF(1, 2) static void qmp(const char *format, ...)
{
	char reply[1024];
	va_list arguments;

	va_start(arguments, format);
	vdprintf(fileno(monitor), format, arguments);
	va_end(arguments);
	do {
		assert_non_null(fgets(reply, sizeof(reply), monitor));
		if (strstr(reply, "\"error\""))
			fail_msg("QEMU says %s", reply);
	} while (!strstr(reply, "\"return\""));
}

void machine_boot(const char *display)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

	snprintf(address.sun_path, sizeof(address.sun_path), "%s", scratch_path("qmp"));
	assert_int_equal(chdir(SOURCE_DIR), 0);
	program_start(&guest, "tests/kernel/vm-run", "--systemd", "--display", display, "--timeout",
		      "1800", "--qmp", address.sun_path, "--share", BUILD_DIR, "--mailbox",
		      scratch_path(""), "tests/showcase/guest-jobs", scratch_path(""));
	guest.patience_ms = PATIENCE_MS;
	machine_expect("waiting for jobs\n");
	assert_int_equal(connect(fd, (struct sockaddr *)&address, sizeof(address)), 0);
	monitor = fdopen(fd, "r");
	qmp("{'execute':'qmp_capabilities'}");
	/* Without it every case would wait out its patience. */
	machine_run("ls /dev/dri/card0");
}

int machine_halt(UNUSED void **state)
{
	if (monitor) {
		dprintf(fileno(monitor), "{'execute':'quit'}");
		program_finish(&guest, 0);
		fclose(monitor);
	}
	return 0;
}

void machine_start(const char *command)
{
	char name[32];

	snprintf(name, sizeof(name), "job-%u", ++jobs);
	assert_int_equal(rename(scratch_write("job", command), scratch_path(name)), 0);
}

void machine_run(const char *command)
{
	char ended[64];
	size_t seen = guest.seen;

	machine_start(command);
	snprintf(ended, sizeof(ended), "job %u ended ", jobs);
	program_expect(&guest, ended);
	if (program_expect(&guest, "\n")[-1] != '0')
		assert_string_equal(guest.text + seen, command);
	guest.seen = seen;
}

const char *machine_expect(const char *text)
{
	const char *unseen = guest.text + guest.seen;

	program_expect(&guest, text);
	return unseen;
}

static void send_switch(const char *type, const char *which, bool down)
{
	qmp("{'execute':'input-send-event','arguments':{'events':"
	    "[{'type':'%s','data':{'down':%s,%s}}]}}",
	    type, down ? "true" : "false", which);
}

void machine_keys(const char *keys)
{
	AUTO_FREE char *copy = strdup(keys);
	char which[64];
	unsigned count = 0;

	for (char *rest = copy, *key; (key = strsep(&rest, " "));) {
		/* QEMU's keyboard drops what a busy guest has not read after 16 bytes. */
		if (++count % 3 == 0)
			machine_run("true");
		snprintf(which, sizeof(which), "'key':{'type':'qcode','data':'%s'}",
			 key + strspn(key, "+-"));
		if (*key != '-')
			send_switch("key", which, true);
		if (*key != '+')
			send_switch("key", which, false);
	}
}

void machine_click(int x, int y)
{
	qmp("{'execute':'input-send-event','arguments':{'events':["
	    "{'type':'abs','data':{'axis':'x','value':%d}},"
	    "{'type':'abs','data':{'axis':'y','value':%d}}]}}",
	    x * TABLET_RANGE / SCREEN_WIDTH, y * TABLET_RANGE / SCREEN_HEIGHT);
	send_switch("btn", "'button':'left'", true);
	send_switch("btn", "'button':'left'", false);
}

static void dump_screen(const char *path, const char *format)
{
	qmp("{'execute':'screendump','arguments':{'filename':'%s','format':'%s'}}", path, format);
}

void machine_screenshot(const char *name)
{
	char path[4096];

	snprintf(path, sizeof(path), BUILD_DIR "/tests/showcase/%s.png", name);
	dump_screen(path, "png");
}

static long count_pixels(uint32_t colour, int x, int y, int radius)
{
	static unsigned char pixels[SCREEN_HEIGHT][SCREEN_WIDTH][3];
	long count = 0;

	dump_screen(scratch_path("screen.ppm"), "ppm");

	FILE *file = fopen(scratch_path("screen.ppm"), "re");

	assert_non_null(file);
	assert_int_equal(fseek(file, -(long)sizeof(pixels), SEEK_END), 0);
	assert_int_equal(fread(pixels, sizeof(pixels), 1, file), 1);
	fclose(file);
	for (int row = MAX(y - radius, 0); row < MIN(y + radius, SCREEN_HEIGHT); row++) {
		for (int column = MAX(x - radius, 0); column < MIN(x + radius, SCREEN_WIDTH);
		     column++) {
			const unsigned char *pixel = pixels[row][column];

			count += (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]) == colour;
		}
	}
	return count;
}

void machine_await_pixels(uint32_t colour, int x, int y, int radius, long least, long most)
{
	uint64_t until_us = clock_deadline_us(PATIENCE_MS / 8);

	for (long count; (count = count_pixels(colour, x, y, radius)) < least || count > most;) {
		if (!clock_remaining_ms(until_us)) {
			machine_screenshot("failure");
			assert_in_range(count, least, most);
		}
		usleep(100000);
	}
}
