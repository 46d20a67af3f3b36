/* A press is a control that is away from zero, whether or not anybody hears it. */
#pragma once

#include <assert.h>

#include "common/list.h"
#include "protocol/control.h"

/* A control or an action goes down at this value, and an analogue one comes up below the other. */
#define DOWN_FROM 0.5F
#define ANALOGUE_UP_BELOW 0.4F

/* How far a control has moved. A key goes straight to the end. */
enum travel { TRAVEL_REST, TRAVEL_MOVED, TRAVEL_DOWN };

enum owner {
	OWNER_NOBODY, /* swallowed until it comes up */
	OWNER_HOST,
	OWNER_LEASE,
	OWNER_UI,
	OWNER_GAME,
};

/* In an editor, the game's contexts and the host's consume controls independently. */
enum side { SIDE_GAME, SIDE_HOST, SIDE_COUNT };

/* Some controls only say how a device is held. They reach no listener, and do not end idleness. */
enum press_role { PRESS_ORDINARY, PRESS_PEN_STATE, PRESS_GUN_AIM };

/* Written in route/. */
struct press_route {
	enum owner owner;
	uint32_t reserver; /* the id of a client whose chord it has completed, or 0 */
	bool lent; /* a reservation has it, and gives it back if it turns out to be a short tap */
	uint64_t lent_until_us; /* held to this time, it is no tap, even if nothing has fired */
	int64_t lowest_rank
		[SIDE_COUNT]; /* a consuming or modal context hides it from those below */
};

/* Written by outbox/record.c. */
struct press_record {
	bool heard; /* the focus under which it began still stands */
	bool captured; /* records were being captured when it began */
	bool deflected; /* the last record of this axis was not 0 */
	struct tact_record first; /* its release and its repeats copy this */
};

struct press {
	struct list link; /* in its device */
	struct device *device;
	uint16_t control;
	uint16_t alias; /* its other name, such as the raw code of a pad's button, or 0 */
	/* Other controls that are the same movement, and so share its owner. See control_synonyms(). */
	uint16_t synonyms[2 * MAX_SYNONYMS];
	uint16_t synonym_count;
	uint64_t order; /* higher went down later */
	float value, alias_sign;
	float used_value; /* when it last counted as use of its device */
	enum travel travel;
	enum press_role role;
	struct press_route route;
	struct press_record record;
};

static inline bool press_is(const struct press *press, uint32_t control)
{
	return press->control == control || press->alias == control;
}

/* Whether any of its names or synonyms is in the set. */
static inline bool press_is_in(const struct press *press, const struct control_set *set)
{
	for (size_t i = 0; i < press->synonym_count; i++)
		if (control_set_has(set, press->synonyms[i]))
			return true;
	return control_set_has(set, press->control) || control_set_has(set, press->alias);
}

/* Call this whenever the direction may have changed. */
static inline void press_find_synonyms(struct press *press, double value)
{
	uint16_t found[2][MAX_SYNONYMS];

	press->synonym_count = 0;
	if (!control_has_synonyms(press->control) && !control_has_synonyms(press->alias))
		return;
	control_synonyms(press->control, value, found[0]);
	control_synonyms(press->alias, value * press->alias_sign, found[1]);
	for (size_t name = 0; name < 2; name++)
		for (size_t i = 0; i < MAX_SYNONYMS && found[name][i]; i++)
			press->synonyms[press->synonym_count++] = found[name][i];
}

/* The press's value under one of its two names. */
static inline float press_value(const struct press *press, uint32_t control)
{
	return control == press->control ? press->value : press->value * press->alias_sign;
}

/* A pointer button means something only where it was pressed, so nobody inherits it. */
static inline bool press_is_inheritable(const struct press *press)
{
	return control_class(press->control) != CLASS_POINTER || press->role == PRESS_PEN_STATE;
}
