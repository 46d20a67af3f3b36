/* What its shape, the settings, the pad database and the desktop make of a node. No I/O. */
#pragma once

#include "daemon/config/settings.h"
#include "daemon/evdev/identity.h"
#include "daemon/gamepad/database.h"

struct node_config {
	const char *ignored; /* why, or NULL */
	const char *reason; /* for its kind */
	uint32_t kind;
	uint32_t matched_kind; /* its kind before a mapping in settings made it a pad */
	enum reader reader;
	struct mapping mapping; /* empty if it has none */
};

void node_config_init(struct node_config *config, const struct node_identity *identity,
		      const struct settings *settings, const struct pad_database *database,
		      bool desktop_active);

/* A node whose configuration differs has to be opened again. */
bool node_config_equal(const struct node_config *a, const struct node_config *b);
