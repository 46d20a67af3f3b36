#pragma once

#include <tact.h>

/* As tact_command_equal(), for commands of this many parts. */
bool command_equal(const struct tact_command *a, const struct tact_command *b, size_t part_count);
