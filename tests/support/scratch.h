/* A directory of the test program's own, which goes when the program ends. */
#pragma once

#include <stddef.h>

/* The path of a file in it. The last eight results stay valid. */
const char *scratch_path(const char *name);

/* Each returns the path. */
const char *scratch_write(const char *name, const char *text);
const char *scratch_write_bytes(const char *name, const void *bytes, size_t size);

/* A file's contents, valid until the next call. */
const char *read_text(const char *path);
