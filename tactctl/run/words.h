/* Lists of strings in a memory file, each ended by a zero byte: what bubblewrap's --args reads. */
#pragma once

#include <stdbool.h>

/* Returns the descriptor of a new, empty list, or -1. */
int words_create(void);

/* Appends the words, which end with NULL. */
bool words_add(int list, const char *const *words);

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Returns the words and then NULL, in one block to free(), or NULL. */
char **words_read(int list);
