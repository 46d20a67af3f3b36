/* A compiled keyboard layout, as the core is handed it. Loading one is daemon/layout/'s job. */
#pragma once

#include <xkbcommon/xkbcommon-compose.h>
#include <xkbcommon/xkbcommon.h>

#include "protocol/event.h"

/* The core takes its own references to what it keeps. */
struct layout {
	struct layout_names names;
	struct xkb_keymap *keymap;
	struct xkb_compose_table *compose; /* or NULL */
	uint32_t locks; /* TACT_MOD_CAPS_LOCK and TACT_MOD_NUM_LOCK, to start with */
};
