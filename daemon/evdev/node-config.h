/*
 * What a node is taken for: by its shape, then by the other nodes of its physical device, then by
 * the data on known devices, and last by the settings.
 */
#pragma once

#include "daemon/evdev/naming.h"
#include "engine/players.h"

#define MAX_SIBLINGS 16

/*
 * A node is a device of its own, or a companion: it adds to the device of another node, its host.
 */
enum node_role {
	ROLE_DEVICE,
	ROLE_SENSORS,
	ROLE_TOUCHPAD,
	ROLE_CONTROLS, /* more keys, buttons or axes, read as they would be without a host */
};

/* What the search for hosts goes by. Becoming a companion changes none of it. */
struct node_standing {
	uint32_t kind;
	enum node_role role; /* the one that it has if a host is found for it */
	bool is_read, is_read_as_companion;
	bool is_part; /* the data or the settings say that it only adds to another node */
	bool has_own_player; /* somebody once assigned it one, when it was a device of its own */
	bool stands_alone; /* it is a scanner, an encoder or a lone switch */
	char join[136];
	uint64_t sections[MAX_SECTIONS /
			  64]; /* those that set up its device, and not just the node */
};

struct node_config {
	const char *ignored; /* why, or NULL */
	const char *ignored_as_companion;
	const char *reason; /* for its kind */
	uint32_t kind;
	uint32_t found_kind; /* before the settings changed it */
	bool was_guessed; /* the same */
	bool is_accessory; /* it is not given a player of its own */
	bool needs_no_grab;
	enum device_form form;
	enum node_role role;
	struct node_standing standing;
	bool touchpad_is_still;
	uint32_t feedback_ms; /* that it needs for each command of a rumble or a force */
	struct sensor_axis sensor_axes[3];
	bool sensor_clock_jumps;
	enum reader reader;
	struct naming naming;
};

struct node_circumstances {
	const struct configuration *configuration;
	const struct players *players; /* may be NULL */
	bool desktop_active; /* a desktop is in front, and the settings do not opt in to that */
	bool libinput_unsafe; /* the daemon cannot see what libinput reads */
};

/* A node, and the others of its physical device. */
struct node_family {
	const struct node_identity *node;
	const struct node_identity *siblings[MAX_SIBLINGS];
	size_t sibling_count;
};

/* What the operator should know of the outcome. All zeros is empty. */
struct node_account {
	struct messages notes; /* what may be wrong */
	struct messages
		decisions; /* which entry of the data or section of the settings gave what */
};

/* "account" may be NULL. With one, it also reads a driver's parameters in sysfs. */
void node_config_init(struct node_config *config, const struct node_family *family,
		      const struct node_circumstances *circumstances, struct node_account *account);

/* Gives the node the role of its standing. */
void node_config_make_companion(struct node_config *config, const struct node_identity *identity,
				const struct node_config *host,
				const struct node_identity *host_identity);

/* A node whose configuration differs has to be opened again. */
bool node_config_equal(const struct node_config *a, const struct node_config *b);

/* The node as the sections of the settings see it. */
struct subject node_subject(const struct node_identity *identity, const struct node_config *config);
