#include "tests/support/usage.h"

#include <dirent.h>
#include <poll.h>
#include <stdio.h>
#include <sys/wait.h>

#include "tests/support/daemon.h"

long count_descriptors(pid_t pid)
{
	char path[32];
	long count = 0;

	snprintf(path, sizeof(path), "/proc/%d/fd", pid);

	DIR *directory = opendir(path);

	assert_non_null(directory);
	for (const struct dirent *entry; (entry = readdir(directory));)
		count += entry->d_name[0] != '.';
	closedir(directory);
	return count;
}

long count_shared_mappings(pid_t pid)
{
	char path[32], access[5];
	long count = 0;

	snprintf(path, sizeof(path), "/proc/%d/maps", pid);

	FILE *file = fopen(path, "re");

	assert_non_null(file);
	while (fscanf(file, "%*s %4s%*[^\n]", access) == 1)
		count += access[3] == 's';
	fclose(file);
	return count;
}

long status_number(pid_t pid, const char *label)
{
	char line[256];
	long number = -1;

	snprintf(line, sizeof(line), "/proc/%d/status", pid);

	FILE *file = fopen(line, "re");

	assert_non_null(file);
	while (fgets(line, sizeof(line), file))
		if (strncmp(line, label, strlen(label)) == 0)
			number = strtol(line + strlen(label), NULL, 10);
	fclose(file);
	assert_true(number >= 0);
	return number;
}

void await_descriptors(pid_t pid, long count)
{
	uint64_t until_us = clock_deadline_us(TEST_TIMEOUT_MS);

	for (long open; (open = count_descriptors(pid)) != count; poll(NULL, 0, 1))
		if (!clock_remaining_ms(until_us))
			assert_int_equal(open, count);
}

unsigned rounds(unsigned usual, unsigned full)
{
	return getenv("TACT_LONG") ? full : usual;
}

void assert_memory_near(UNUSED pid_t pid, UNUSED long kib)
{
#ifndef __SANITIZE_ADDRESS__
	assert_in_range(status_number(pid, "RssAnon:"), 0, kib + 512);
#endif
}

bool has_exited(pid_t pid)
{
	siginfo_t info = { 0 };

	waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT);
	return info.si_pid;
}
