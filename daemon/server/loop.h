/* tactd's start, its main loop and its end. */
#pragma once

#include "daemon/config/settings.h"

/* Runs until SIGTERM or SIGINT, and returns the exit status. */
int loop_run(const struct settings_source *source, bool hardware);
