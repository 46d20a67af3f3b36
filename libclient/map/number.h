/* Decimal numbers with a point, whatever locale the game has set. */
#pragma once

#include <stdbool.h>

#define NUMBER_SIZE 24

/* Whether the whole text is a finite number. */
bool number_parse(float *number, const char *text);

/* A short form that parses back to the same bits. */
void number_format(float number, char text[NUMBER_SIZE]);
