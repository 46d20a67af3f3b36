/* The descriptors that one of run's processes leaves open for the next, across exec. */
#pragma once

#include <fcntl.h>
#include <stdio.h>

#include "tactctl/cli.h"

struct descriptor_name {
	char text[16];
};

/* Lets a descriptor outlive exec, and gives its number for the command line. */
static inline struct descriptor_name descriptor_pass(int fd)
{
	struct descriptor_name name;

	fcntl(fd, F_SETFD, 0);
	snprintf(name.text, sizeof(name.text), "%d", fd);
	return name;
}

/* The other end of descriptor_pass(). */
static inline int descriptor_take(const char *name)
{
	int fd = (int)cli_number("a descriptor", name, 0, INT32_MAX);

	fcntl(fd, F_SETFD, FD_CLOEXEC);
	return fd;
}
