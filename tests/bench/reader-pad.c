/* A program that knows nothing of tact. It waits on a pad's node, and says when it read each press. */
#include <fcntl.h>
#include <linux/input.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/bench/row.h"

int main(int argc, char **argv)
{
	int fd = argc == 2 ? open(argv[1], O_RDONLY) : -1;
	struct input_event events[64];

	require(fd >= 0);
	setlinebuf(stdout);
	puts("= 0 0 ;");
	while (read(fd, events, sizeof(events)) > 0)
		if (events[0].type == EV_KEY && events[0].value == 1)
			printf("= %.1f 0 ;\n", read_ns(CLOCK_MONOTONIC));
}
