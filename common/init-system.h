/* A cure may name systemd's commands only where they exist and tact has units. */
#pragma once

#include <stdbool.h>
#include <unistd.h>

/* The folder is how sd_booted(3) tells. */
static inline bool init_is_systemd(void)
{
	return HAVE_SYSTEMD && access("/run/systemd/system", F_OK) == 0;
}
