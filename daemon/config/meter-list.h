/* The value of a section's "meter", such as "coin1:KEY_5, coin2:KEY_6". */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define MAX_DEVICE_METERS 8
#define METER_NAME_SIZE 32

struct meter_list {
	size_t count;
	struct meter_switch {
		char name[METER_NAME_SIZE];
		uint32_t control;
	} items[MAX_DEVICE_METERS];
};

/* A failure changes nothing, and puts its cause in "error". */
bool meter_list_parse(struct meter_list *list, const char *text, char *error, size_t size);
void meter_list_print(const struct meter_list *list, FILE *out);

/* Whether it has only lower-case letters, digits, "-" and "_", and fits. */
bool meter_name_is_valid(const char *name);
