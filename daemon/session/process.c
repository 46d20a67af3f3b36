#include "daemon/session/process.h"

#include <linux/major.h>
#include <linux/vt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>

uint32_t process_vt(pid_t pid)
{
	char path[32], stat[256] = "";

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);

	FILE *file = fopen(path, "re");

	if (!file)
		return 0;
	stat[fread(stat, 1, sizeof(stat) - 1, file)] = '\0';
	fclose(file);

	/* The terminal is the fifth field after the name, which may itself hold anything. */
	const char *field = strrchr(stat, ')');

	for (int i = 0; field && i < 5; i++)
		field = strchr(field + 1, ' ');

	dev_t terminal = field ? strtoul(field, NULL, 10) : 0;

	return major(terminal) == TTY_MAJOR && minor(terminal) <= MAX_NR_CONSOLES ?
		       minor(terminal) :
		       0;
}
