#include "tactctl/run/words.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The kernel's limit on a command and its environment is lower. */
#define MAX_LIST_SIZE (16 << 20)

int words_create(void)
{
	return memfd_create("tact-run-words", MFD_CLOEXEC);
}

/* The position stays at the start, for whoever reads the list next. */
bool words_add(int list, const char *const *words)
{
	for (struct stat file; *words; words++)
		if (fstat(list, &file) < 0 ||
		    pwrite(list, *words, strlen(*words) + 1, file.st_size) < 0)
			return false;
	return true;
}

char **words_read(int list)
{
	struct stat file;

	if (fstat(list, &file) < 0 || file.st_size > MAX_LIST_SIZE)
		return NULL;

	/* There are no more words than bytes. The text follows the pointers. */
	size_t size = (size_t)file.st_size, count = 0;
	char **words = calloc(size + 1, sizeof(*words) + 1);
	char *text = words ? (char *)(words + size + 1) : NULL;

	if (!words || pread(list, text, size, 0) != file.st_size) {
		free(words);
		return NULL;
	}
	for (char *word = text; word < text + size; word += strlen(word) + 1)
		words[count++] = word;
	return words;
}
