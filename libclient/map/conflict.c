/* Which actions a binding would also fire, for a controls screen. */
#include "libclient/map/map.h"

static bool controls_overlap(uint16_t a, uint16_t b)
{
	uint16_t synonyms[MAX_SYNONYMS];

	if (control_whole(a) == control_whole(b))
		return a == b || !control_is_half(a) || !control_is_half(b);

	/* A notch also turns the wheel's axis, so each fires what is bound to the other. */
	if (control_is_notch(a))
		SWAP(a, b);
	control_synonyms(b, 1, synonyms);
	return control_is_relative(a) && (a == synonyms[0] || a == synonyms[1]);
}

static bool places_overlap(const struct binding *a, size_t i, const struct binding *b, size_t j)
{
	return controls_overlap(a->chord.controls[i], b->chord.controls[j]) &&
	       (!a->models[i] || !b->models[j] || a->models[i] == b->models[j]);
}

bool bindings_overlap(const struct binding *a, const struct binding *b)
{
	size_t length = a->chord.length;

	if (length != b->chord.length)
		return false;
	for (size_t i = 0; i < length; i++) {
		size_t j = 0;

		while (j < length && !places_overlap(a, i, b, j))
			j++;
		if (j == length)
			return false;
	}
	return chord_is_unordered(&a->chord) || places_overlap(a, length - 1, b, length - 1);
}

const char *tact_map_conflict(const struct tact_map *map, const char *binding, const char *after)
{
	struct binding wanted;

	if (binding_parse(&wanted, binding, NULL, 0) < 0)
		return NULL;
	for (size_t place = 0; place < map->names.count; place++) {
		const char *name = tact_map_action(map, place);
		const struct map_action *action = &map->actions[map->by_name[place]];

		if (after && strcmp(name, after) <= 0)
			continue;
		for (size_t i = 0; i < action->binding_count; i++)
			if (bindings_overlap(&action->bindings[i], &wanted))
				return name;
	}
	return NULL;
}
