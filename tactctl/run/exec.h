/*
 * What one of run's processes leaves for the next across exec: open descriptors, blocked signals,
 * and lists of strings.
 */
#pragma once

#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>

#include "tactctl/base/cli.h"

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

#define SIGNALS(...) ((const int[]){ __VA_ARGS__, 0 })

/* Blocks a list of SIGNALS(), and returns them as a set for signalfd(). */
static inline sigset_t signals_block(const int *list)
{
	sigset_t set;

	sigemptyset(&set);
	for (; *list; list++)
		sigaddset(&set, *list);
	sigprocmask(SIG_BLOCK, &set, NULL);
	return set;
}

/* Lists of strings in a memory file, each ended by a zero byte: what bubblewrap's --args reads. */

/* Returns the descriptor of a new, empty list, or -1. */
int string_list_create(void);

/* Appends the strings, which end with NULL. */
bool string_list_add(int list, const char *const *strings);

#define STRINGS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* What follows "NAME=" in a list such as the environment, or NULL if that is absent or empty. */
const char *string_list_value(char *const *strings, const char *name);

/* Returns the strings and then NULL, in one block to free(), or NULL. */
char **string_list_read(int list);
