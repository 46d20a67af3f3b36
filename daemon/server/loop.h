/* tactd's start, its main loop and its end. */
#pragma once

#include "daemon/config/settings.h"

/* Runs until SIGTERM or SIGINT, and returns the exit status. */
int serve(const struct settings_source *source, bool hardware);
