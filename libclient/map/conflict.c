/* Which actions a binding would also fire, for a controls screen. */
#include "libclient/map/map.h"

/* A notch also turns the wheel's axis, so each fires what is bound to the other. */
static struct chord with_wheel_axis(struct chord chord)
{
	uint16_t *last = &chord.controls[chord.length - 1];

	if (control_is_notch(*last))
		*last = *last <= TACT_WHEEL_DOWN ? TACT_REL + REL_WHEEL : TACT_REL + REL_HWHEEL;
	return chord;
}

static bool fire_together(const struct chord *a, const struct chord *b)
{
	struct chord a_axis = with_wheel_axis(*a), b_axis = with_wheel_axis(*b);

	return chord_equal(a, b) || chord_equal(&a_axis, b) || chord_equal(a, &b_axis);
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
			if (fire_together(&action->bindings[i].chord, &wanted.chord))
				return name;
	}
	return NULL;
}
