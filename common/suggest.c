#include "common/suggest.h"

#include "common/util.h"

#define MAX_WORD 48

/* Edits between the words, where swapping two neighbours is one edit. */
static size_t edit_distance(const char *a, const char *b)
{
	size_t a_length = strnlen(a, MAX_WORD), b_length = strnlen(b, MAX_WORD);
	size_t cost[MAX_WORD + 1][MAX_WORD + 1];

	for (size_t i = 0; i <= a_length; i++) {
		for (size_t j = 0; j <= b_length; j++) {
			if (i == 0 || j == 0) {
				cost[i][j] = i + j;
				continue;
			}

			size_t differs = ascii_upper(a[i - 1]) != ascii_upper(b[j - 1]);
			size_t best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;

			best = MIN(best, cost[i - 1][j - 1] + differs);
			if (i > 1 && j > 1 && ascii_upper(a[i - 1]) == ascii_upper(b[j - 2]) &&
			    ascii_upper(a[i - 2]) == ascii_upper(b[j - 1]))
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = best;
		}
	}
	return cost[a_length][b_length];
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
	size_t word = strnlen(suggestion->word, MAX_WORD), other = strnlen(candidate, MAX_WORD);

	if (suggestion->best && MAX(word, other) - MIN(word, other) >= suggestion->distance)
		return;

	size_t distance = edit_distance(suggestion->word, candidate);

	if (!suggestion->best || distance < suggestion->distance) {
		suggestion->best = candidate;
		suggestion->distance = distance;
	}
}
