/* The least that a game can do for four gyros by itself: one read of each node, and the sums. */
#include <fcntl.h>
#include <glob.h>
#include <linux/input.h>
#include <unistd.h>

#include "tests/bench/gyro.h"
#include "tests/bench/reader.h"

struct sensor {
	int fd;
	int32_t values[ABS_RZ + 1];
	uint32_t clock_us;
	double pitch, yaw;
};

static struct sensor sensors[GYRO_PADS];
static struct input_event events[512];
static struct intake brought;
static int keyboard;

static bool is_own_sensor(int fd)
{
	char port[32] = "", own[32] = "";
	uint8_t properties = 0;

	ioctl(fd, EVIOCGPHYS(sizeof(port) - 1), port);
	ioctl(keyboard, EVIOCGPHYS(sizeof(own) - 1), own);
	ioctl(fd, EVIOCGPROP(sizeof(properties)), &properties);
	return strcmp(port, own) == 0 && properties >> INPUT_PROP_ACCELEROMETER & 1;
}

void reader_open(char **nodes)
{
	glob_t found = { 0 };
	size_t count = 0;

	keyboard = open(nodes[NODE_KEYBOARD], O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	require(keyboard >= 0 && ioctl(keyboard, EVIOCGRAB, 1) == 0);
	require(glob("/dev/input/event*", 0, NULL, &found) == 0);
	for (size_t i = 0; i < found.gl_pathc && count < GYRO_PADS; i++) {
		int fd = open(found.gl_pathv[i], O_RDONLY | O_NONBLOCK | O_CLOEXEC);

		if (is_own_sensor(fd))
			sensors[count++].fd = fd;
		else
			close(fd);
	}
	globfree(&found);
	require(count == GYRO_PADS);
}

static size_t read_events(int fd)
{
	ssize_t size = read(fd, events, sizeof(events));

	return size > 0 ? (size_t)size / sizeof(*events) : 0;
}

static void take(struct sensor *sensor, const struct input_event *event)
{
	if (event->type == EV_ABS && event->code <= ABS_RZ)
		sensor->values[event->code] = event->value;
	if (event->type != EV_MSC)
		return;

	double seconds = ((uint32_t)event->value - sensor->clock_us) / 1e6;

	sensor->clock_us = (uint32_t)event->value;
	sensor->pitch += sensor->values[ABS_RX] * seconds;
	sensor->yaw += sensor->values[ABS_RY] * seconds;
	brought.motion++;
}

void reader_pump(void)
{
	brought = (struct intake){ 0 };
	for (size_t i = 0, count = read_events(keyboard); i < count; i++)
		brought.jumped |= events[i].type == EV_KEY && events[i].value == 1;
	for (struct sensor *sensor = sensors; sensor < sensors + GYRO_PADS; sensor++)
		for (size_t i = 0, count = read_events(sensor->fd); i < count; i++)
			take(sensor, &events[i]);
}

void reader_look(struct intake *intake)
{
	intake->motion += brought.motion;
	intake->jumped |= brought.jumped;
}

void reader_wait(void)
{
	errx(EXIT_FAILURE, "this reader runs only in frames");
}
