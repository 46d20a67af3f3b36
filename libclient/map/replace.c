#include "libclient/map/replace.h"

#include <errno.h>
#include <math.h>

#include "libclient/map/map.h"

/* ---- Which actions a binding would also fire ------------------------------------------------- */

static bool controls_overlap(uint16_t a, uint16_t b)
{
	uint16_t synonyms[MAX_SYNONYMS];

	if (control_either_side(a) == b || control_either_side(b) == a)
		return true;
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

	/* A sequence takes nothing from its controls' other uses. */
	if (length != b->chord.length || memcmp(&a->lead, &b->lead, sizeof(a->lead)) != 0)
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

/* ---- Putting a choice in its place ----------------------------------------------------------- */

/* For a stick or a key that joins a relative action which has no rate to copy. */
#define DEFAULT_RATE 180

/* An action's bindings while they are edited, with room for two more. */
struct draft {
	struct binding *items;
	size_t count;
};

static uint16_t *last_control(struct binding *binding)
{
	return &binding->chord.controls[binding->chord.length - 1];
}

static bool goes_both_ways(const struct binding *binding)
{
	uint16_t last = chord_last(&binding->chord);

	return control_is_relative(last) || (control_is_axis(last) && !control_is_one_sided(last));
}

static bool is_whole_axis(const struct binding *binding)
{
	return goes_both_ways(binding) && control_is_axis(chord_last(&binding->chord));
}

/* The half of a whole axis that drives its action in this direction. */
static struct binding half_of(struct binding whole, bool negative)
{
	uint16_t *last = last_control(&whole);

	*last = control_part(*last, negative == (whole.scale < 0) ? PART_POS : PART_NEG);
	whole.scale = copysignf(whole.scale, negative ? -1.0F : 1.0F);
	return whole;
}

bool binding_drives(const struct binding *binding, bool negative)
{
	return goes_both_ways(binding) || (binding->scale < 0) == negative;
}

struct binding binding_in_direction(const struct binding *binding, bool negative)
{
	return is_whole_axis(binding) ? half_of(*binding, negative) : *binding;
}

static struct binding whole_of(struct binding half)
{
	uint16_t *last = last_control(&half);

	if (control_which_part(*last) == PART_NEG)
		half.scale = -half.scale;
	*last = control_whole(*last);
	return half;
}

static struct binding with_controls(struct binding place, const struct binding *controls)
{
	place.chord = controls->chord;
	place.lead = controls->lead;
	memcpy(place.models, controls->models, sizeof(place.models));
	return place;
}

void choice_keep_direction(const struct tact_map *map, struct choice *choice)
{
	const struct map_action *action = &map->actions[choice->action];

	if (choice->place && choice->place <= action->binding_count &&
	    !goes_both_ways(&action->bindings[choice->place - 1]))
		choice->negative = action->bindings[choice->place - 1].scale < 0;
}

static bool is_motion(const struct binding *binding)
{
	return control_is_relative(chord_last(&binding->chord));
}

/* The binding that the choice replaces, or the count. */
static size_t find_place(const struct draft *draft, const struct choice *choice)
{
	const struct binding *heard = &choice->heard;
	size_t i = 0;

	if (choice->place)
		return MIN(choice->place - 1, draft->count);
	for (; i < draft->count; i++) {
		const struct binding *old = &draft->items[i];

		if (binding_is_for_pad(old) == binding_is_for_pad(heard) && !old->lead.length &&
		    is_motion(old) == is_motion(heard) && binding_drives(old, choice->negative))
			break;
	}
	return i;
}

/* Gives one direction of a binding new controls, or none for NULL. Returns what it had before. */
static struct binding replace_at(struct draft *draft, size_t index, bool negative,
				 const struct binding *controls)
{
	struct binding *place = &draft->items[index], old = binding_in_direction(place, negative);
	bool is_axis = chord_last(&old.chord) != chord_last(&place->chord);
	uint16_t last = controls ? chord_last(&controls->chord) : 0;

	if (controls && control_is_relative(last)) {
		*place = with_controls(old, controls);
		place->scale = copysignf(old.scale, negative ? -controls->scale : controls->scale);
	} else if (controls && is_axis && control_is_half(last)) {
		*place = whole_of(with_controls(old, controls));
	} else if (is_axis) {
		/* A button can take only one direction, so the stick keeps the other. */
		*place = half_of(*place, !negative);
		if (controls)
			draft->items[draft->count++] = with_controls(old, controls);
	} else if (controls) {
		*place = with_controls(old, controls);
	} else {
		array_remove(draft->items, &draft->count, index, sizeof(*place));
	}
	return old;
}

static struct binding new_binding(const struct draft *draft, const struct choice *choice,
				  bool relative)
{
	struct binding binding = choice->heard;
	float size = 1;

	binding.is_rate = relative && !control_is_relative(chord_last(&binding.chord));
	if (binding.is_rate)
		size = DEFAULT_RATE;
	for (size_t i = draft->count; relative && i-- > 0;)
		if (draft->items[i].is_rate == binding.is_rate)
			size = fabsf(draft->items[i].scale);
	binding.scale *= choice->negative ? -size : size;
	return relative && control_is_half(chord_last(&binding.chord)) ? whole_of(binding) :
									 binding;
}

static bool draft_init(struct draft *draft, const struct map_action *action)
{
	*draft = (struct draft){ calloc(2 * action->binding_count + 2, sizeof(*draft->items)),
				 action->binding_count };
	if (draft->items)
		memcpy(draft->items, action->bindings, draft->count * sizeof(*draft->items));
	return draft->items;
}

static int draft_commit(struct draft *draft, struct tact_map *map, size_t action)
{
	int result = map_put(map, map->names.list[action], draft->items, draft->count);

	free(draft->items);
	return result;
}

/* The direction in which this control drives a binding that it overlaps. */
static bool drives_negative(const struct binding *binding, const struct binding *control)
{
	uint16_t last = chord_last(&control->chord);
	bool is_lower_half = control_is_half(last) && control_which_part(last) == PART_NEG;

	return (binding->scale < 0) != (goes_both_ways(binding) && is_lower_half);
}

/* Hands the chosen control's uses, in bindings other than "except", over to the one it replaced. */
static void hand_over(struct draft *draft, size_t except, const struct binding *chosen,
		      const struct binding *replaced)
{
	for (size_t i = draft->count; i-- > 0;) {
		const struct binding *binding = &draft->items[i];
		bool fits = replaced &&
			    control_is_relative(chord_last(&replaced->chord)) ==
				    control_is_relative(chord_last(&binding->chord)) &&
			    !(binding->is_rate && control_is_notch(chord_last(&replaced->chord)));

		if (i != except && bindings_overlap(binding, chosen))
			replace_at(draft, i, drives_negative(binding, chosen),
				   fits ? replaced : NULL);
	}
}

static bool already_has(const struct draft *draft, const struct choice *choice)
{
	for (size_t i = 0; i < draft->count; i++) {
		const struct binding *binding = &draft->items[i];

		if (bindings_overlap(binding, &choice->heard) &&
		    !control_is_relative(chord_last(&binding->chord)) &&
		    drives_negative(binding, &choice->heard) == choice->negative)
			return true;
	}
	return false;
}

/* "replaced" has a chord of length 0 if nothing was. */
static int put_choice(struct tact_map *map, const struct choice *choice, struct binding *replaced)
{
	const struct map_action *action = &map->actions[choice->action];
	struct draft draft;

	if (!draft_init(&draft, action))
		return map_fail(map, -ENOMEM, "out of memory");
	if (already_has(&draft, choice) && (!choice->place || choice->place > draft.count))
		return draft_commit(&draft, map, choice->action);

	size_t place = find_place(&draft, choice), count = draft.count;

	if (place < count && is_motion(&draft.items[place]) != is_motion(&choice->heard))
		draft.items[place] = new_binding(&draft, choice, map_action_is_relative(action));
	else if (place < count)
		*replaced = replace_at(&draft, place, choice->negative, &choice->heard);
	else
		draft.items[draft.count++] =
			new_binding(&draft, choice, map_action_is_relative(action));

	/* If the action's other direction had this control, the two change places. */
	hand_over(&draft, draft.count > count ? count : place, &choice->heard,
		  replaced->chord.length ? replaced : NULL);
	return draft_commit(&draft, map, choice->action);
}

static bool action_has(const struct map_action *action, const struct binding *control)
{
	for (size_t i = 0; i < action->binding_count; i++)
		if (bindings_overlap(&action->bindings[i], control))
			return true;
	return false;
}

static struct binding other_half(struct binding half)
{
	uint16_t *last = last_control(&half);

	*last = control_part(control_whole(*last),
			     control_which_part(*last) == PART_NEG ? PART_POS : PART_NEG);
	return half;
}

/* Whether put_choice() binds the whole axis, though only one half of it was heard. */
static bool takes_whole_axis(const struct map_action *action, const struct choice *choice)
{
	const struct draft old = { action->bindings, action->binding_count };
	size_t place = find_place(&old, choice);

	if (!control_is_half(chord_last(&choice->heard.chord)) || already_has(&old, choice))
		return false;
	return place < old.count ? is_whole_axis(&old.items[place]) :
				   map_action_is_relative(action);
}

/* The controls that a choice adds to its action. Only those can make a new conflict. */
struct gains {
	bool heard, other_half;
};

static struct gains gains_of(const struct tact_map *map, const struct choice *choice)
{
	const struct map_action *action = &map->actions[choice->action];
	struct gains gains = { .heard = !action_has(action, &choice->heard) };

	if (takes_whole_axis(action, choice)) {
		struct binding other = other_half(choice->heard);

		gains.other_half = !action_has(action, &other);
	}
	return gains;
}

static bool needs_what_forbids(const struct action_options *a, const struct action_options *b)
{
	return option_is_set(a, OPTION_WHEN) && option_is_set(b, OPTION_UNLESS) &&
	       a->values[OPTION_WHEN] == b->values[OPTION_UNLESS];
}

/* Whether a mode keeps one press from ever firing both. */
static bool are_in_other_modes(const struct map_action *a, const struct map_action *b)
{
	return needs_what_forbids(&a->options, &b->options) ||
	       needs_what_forbids(&b->options, &a->options);
}

/* The first action from this number on that has the control, other than the choice's own, or -1. */
static int find_user(const struct tact_map *map, size_t from, const struct choice *choice,
		     const struct binding *control)
{
	/* UI/Click shares its control with play by design, and so does what it is rebound to. */
	for (size_t action = MAX(from, 1); choice->action && action < map->names.count; action++)
		if (action != choice->action && action_has(&map->actions[action], control) &&
		    !are_in_other_modes(&map->actions[action], &map->actions[choice->action]))
			return (int)action;
	return -1;
}

int choice_find_conflict(const struct tact_map *map, const struct choice *choice)
{
	struct gains gains = gains_of(map, choice);
	int action = gains.heard ? find_user(map, 0, choice, &choice->heard) : -1;

	if (action < 0 && gains.other_half) {
		struct binding other = other_half(choice->heard);

		action = find_user(map, 0, choice, &other);
	}
	return action;
}

/* Gives the other actions "replaced" for "taken", or nothing if its chord is empty. */
static int swap_control(struct tact_map *map, const struct choice *choice, struct binding taken,
			struct binding replaced)
{
	int result = 0;

	for (int action = find_user(map, 0, choice, &taken); result == 0 && action >= 0;
	     action = find_user(map, (size_t)action + 1, choice, &taken)) {
		struct draft draft;

		if (!draft_init(&draft, &map->actions[action]))
			return map_fail(map, -ENOMEM, "out of memory");
		hand_over(&draft, SIZE_MAX, &taken, replaced.chord.length ? &replaced : NULL);
		result = draft_commit(&draft, map, (size_t)action);
	}
	return result;
}

static bool can_drive(const struct map_action *action, bool by_pad, bool negative)
{
	for (size_t i = 0; i < action->binding_count; i++)
		if (binding_is_for_pad(&action->bindings[i]) == by_pad &&
		    binding_drives(&action->bindings[i], negative))
			return true;
	return false;
}

/* Fails if a swap has put a direction of another action out of reach of the family that was heard. */
static int check_none_stranded(struct tact_map *after, const struct tact_map *before,
			       const struct choice *choice)
{
	bool by_pad = binding_is_for_pad(&choice->heard);

	for (size_t i = 0; i < before->names.count; i++)
		for (int negative = 0; i != choice->action && negative < 2; negative++)
			if (can_drive(&before->actions[i], by_pad, negative) &&
			    !can_drive(&after->actions[i], by_pad, negative))
				return map_fail(
					after, -EBUSY,
					"a swap would take the last %s control from \"%s\"; rebind that first, or keep both",
					by_pad ? "pad" : "keyboard or mouse",
					before->names.list[i]);
	return 0;
}

int choice_apply(struct tact_map *map, const struct choice *choice, bool swap)
{
	struct gains gains = gains_of(map, choice);
	struct tact_map *copy = tact_map_copy(map);
	struct binding replaced = { 0 };

	if (!copy)
		return map_fail(map, -ENOMEM, "out of memory");

	int result = put_choice(copy, choice, &replaced);

	if (result == 0 && swap && gains.heard)
		result = swap_control(copy, choice, choice->heard, replaced);
	if (result == 0 && swap && gains.other_half)
		result = swap_control(copy, choice, other_half(choice->heard),
				      replaced.chord.length ? other_half(replaced) : replaced);
	if (result == 0 && swap)
		result = check_none_stranded(copy, map, choice);
	return map_commit(map, copy, result);
}
