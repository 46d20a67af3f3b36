/* Finds the known word nearest to a misspelt one, for "did you mean". */
#pragma once

#include <stddef.h>

/* Set word, zero the rest, offer every candidate, and read best. */
struct suggestion {
	const char *word;
	const char *best;
	size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);
