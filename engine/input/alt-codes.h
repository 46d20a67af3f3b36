/*
 * A character typed as on Windows, by its number while Alt is held. Up to 255, a number that starts
 * with 0 is in code page 1252 and any other in code page 437. A larger one is Unicode's.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* All zeros has no digit yet. */
struct alt_code {
	uint32_t digits, number;
	bool has_leading_zero;
};

void alt_code_add_digit(struct alt_code *code, uint32_t digit);
uint32_t alt_code_character(const struct alt_code *code);
