/* What its shape, udev, the settings, the pad database and the desktop make of a node. No I/O. */
#pragma once

#include "daemon/config/configuration.h"
#include "daemon/config/match.h"
#include "daemon/evdev/identity.h"

/*
 * A node is a device of its own, or a companion: it adds to the device of another node, its host.
 */
enum node_role {
	ROLE_DEVICE,
	ROLE_SENSORS,
	ROLE_TOUCHPAD,
	ROLE_CONTROLS, /* more buttons or axes, read as they would be without a host */
};

struct node_config {
	const char *ignored; /* why, or NULL */
	const char *reason; /* for its kind */
	uint32_t kind;
	uint32_t matched_kind; /* its kind before the settings changed it */
	bool is_accessory; /* it is not given a player of its own */
	bool needs_no_grab;
	enum device_form form;
	enum node_role role;
	enum node_role possible_role; /* the one that it has if a host is found for it */
	const char *ignored_as_companion;
	bool touchpad_is_still;
	uint32_t feedback_ms; /* that it needs for each command of a rumble or a force */
	char join[sizeof(((struct device_settings *)NULL)->join)];
	enum reader reader;
	struct mapping mapping; /* empty if it has none */
	struct mapping alternative; /* with Z and RZ in their other role, if that is in doubt */
};

struct node_circumstances {
	const struct configuration *configuration;
	bool desktop_active; /* a desktop is in front, and the settings do not opt in to that */
	bool libinput_unsafe; /* the daemon cannot see what libinput reads */
};

/* "notes" gets what the operator should know of the outcome. It may be NULL. */
void node_config_init(struct node_config *config, const struct node_identity *identity,
		      const struct node_circumstances *circumstances, struct messages *notes);

/* Gives the node its possible role. */
void node_config_make_companion(struct node_config *config);

/* A node whose configuration differs has to be opened again. */
bool node_config_equal(const struct node_config *a, const struct node_config *b);
