#include "tests/support/scratch.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>

#include "common/file.h"
#include "tests/support/test.h"

static char directory[] = "/tmp/tact-test-XXXXXX";

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int type,
			UNUSED struct FTW *place)
{
	return remove(path);
}

static void remove_directory(void)
{
	nftw(directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
	static char paths[8][PATH_MAX];
	static size_t count;

	if (count == 0) {
		assert_non_null(mkdtemp(directory));
		atexit(remove_directory);
	}

	char *path = paths[count++ % LENGTH(paths)];

	snprintf(path, PATH_MAX, "%s/%s", directory, name);
	return path;
}

const char *scratch_write_bytes(const char *name, const void *bytes, size_t size)
{
	const char *path = scratch_path(name);
	FILE *file = fopen(path, "we");

	assert_non_null(file);
	assert_int_equal(fwrite(bytes, 1, size, file), size);
	assert_int_equal(fclose(file), 0);
	return path;
}

const char *scratch_write(const char *name, const char *text)
{
	return scratch_write_bytes(name, text, strlen(text));
}

const char *read_text(const char *path)
{
	static char *text;
	size_t size;

	free(text);
	text = NULL;
	assert_int_equal(file_read(path, SIZE_MAX, &text, &size), 0);
	return text;
}
