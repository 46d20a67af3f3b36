/*
 * The system's keyboard layout. systemd-localed keeps it in the files read here, so there is no need
 * to wait for the bus to start that service.
 */
#pragma once

#include "protocol/event.h"

/*
 * The layout that the environment or the system's keyboard files name. If they name only a console
 * keymap with no known layout, its name goes to "unknown_keymap", which may be NULL.
 */
struct layout_names settings_system_layout(char unknown_keymap[64]);
