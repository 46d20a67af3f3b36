#include "tactctl/run/exec.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The kernel's limit on a command and its environment is lower. */
#define MAX_LIST_SIZE (16 << 20)

int string_list_create(void)
{
	return memfd_create("tact-run-words", MFD_CLOEXEC);
}

/* The position stays at the start, for whoever reads the list next. */
bool string_list_add(int list, const char *const *strings)
{
	for (struct stat file; *strings; strings++)
		if (fstat(list, &file) < 0 ||
		    pwrite(list, *strings, strlen(*strings) + 1, file.st_size) < 0)
			return false;
	return true;
}

char **string_list_read(int list)
{
	struct stat file;

	if (fstat(list, &file) < 0 || file.st_size > MAX_LIST_SIZE)
		return NULL;

	/* There are no more strings than bytes. The text follows the pointers. */
	size_t size = (size_t)file.st_size, count = 0;
	char **strings = calloc(size + 1, sizeof(*strings) + 1);
	char *text = strings ? (char *)(strings + size + 1) : NULL;

	if (!strings || pread(list, text, size, 0) != file.st_size) {
		free(strings);
		return NULL;
	}
	for (char *string = text; string < text + size; string += strlen(string) + 1)
		strings[count++] = string;
	return strings;
}

const char *string_list_value(char *const *strings, const char *name)
{
	size_t length = strlen(name);

	for (; *strings; strings++)
		if (strncmp(*strings, name, length) == 0 && (*strings)[length] == '=' &&
		    (*strings)[length + 1])
			return *strings + length + 1;
	return NULL;
}
