/* Where the PAD_* names of a node's controls come from. No I/O. */
#pragma once

#include "daemon/config/configuration.h"
#include "daemon/evdev/identity.h"

struct naming {
	struct mapping mapping; /* empty if it has none */
	struct mapping alternative; /* with Z and RZ in their other role, if that is in doubt */
	bool is_guessed; /* it may be no pad at all */
	bool is_operators; /* a line or a section of theirs gave it, so the data adds nothing */
	const char *source; /* in words, for the operator */
};

enum naming_effort {
	NAME_BY_USERS_LINES, /* the data says that it is no pad */
	NAME_IF_KNOWN, /* it is no pad that could be guessed at, such as a wheel */
	NAME_IF_PAD,
	NAME_WHAT_IT_HAS, /* however few of a pad's controls those are */
};

/*
 * "settings" has what the data and the settings say of the node, and "known_mapping" is the data's
 * own mapping, or NULL.
 */
void naming_find(struct naming *naming, const struct node_identity *identity,
		 const struct configuration *configuration, const struct device_settings *settings,
		 const struct mapping *known_mapping, enum naming_effort effort);

/* A gun's buttons and hat get pad names. The axes of its aim do not. */
void naming_for_gun(struct naming *naming, const struct node_identity *identity,
		    const struct device_settings *settings);

void naming_add_extras(struct naming *naming, const struct node_identity *identity,
		       const struct mapping *extras);

/* For a further node of a pad: adds the keys that the pad's mapping names, and that only it has. */
void naming_follow_host(struct naming *naming, const struct node_identity *identity,
			const struct naming *host, const struct node_identity *host_identity);
