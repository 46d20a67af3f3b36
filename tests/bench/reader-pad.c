/* A program that knows nothing of tact. It waits on a node, and says when it read each press. With a second
 * argument it does not say that it has started. */
#include <fcntl.h>
#include <linux/input.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "tests/bench/row.h"

int main(int argc, char **argv)
{
	int fd = argc >= 2 ? open(argv[1], O_RDONLY) : -1;
	struct input_event events[64];

	require(fd >= 0);
	setlinebuf(stdout);

	/* So that the console's share of a key is counted on no side. */
	ioctl(fd, EVIOCGRAB, 1);
	if (argc == 2)
		puts("= 0 0 ;");
	for (ssize_t size; (size = read(fd, events, sizeof(events))) > 0;)
		for (size_t i = 0; i < (size_t)size / sizeof(*events); i++)
			if (events[i].type == EV_KEY && events[i].value == 1)
				printf("= %.1f 0 ;\n", read_ns(CLOCK_MONOTONIC));
}
