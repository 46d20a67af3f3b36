/* Prompts: an action's binding on the device that its player is using, in that device's words. */
#include <stdio.h>

#include "libclient/api/connection.h"
#include "libclient/map/label.h"
#include "libclient/map/replace.h"

/* The one last used, else the first pad that the context hears, else NULL for the keyboard. */
static const struct tact_device *device_in_use(const struct tact *tact,
					       const struct frame_context *context)
{
	const struct tact_device *device = tact_device_by_id(
		tact, tact_context_last_device(tact->shown_frame, (tact_context){ context->id }));

	if (device && hears_player(context->player, context->flags, device->player))
		return device;
	for (size_t i = 0; (device = tact_device(tact, i)); i++)
		if (device_kind_is_pad(device->kind) &&
		    hears_player(context->player, context->flags, device->player))
			return device;
	return NULL;
}

/* 0 if the device cannot make the binding. A higher number is a better prompt. */
static int suitability(const struct binding *binding, const struct tact_device *device)
{
	bool is_pad = device && device_kind_is_pad(device->kind);
	size_t last = binding->chord.length - 1U;
	uint32_t model = device ? (uint32_t)device->vendor << 16 | device->product : 0;
	bool is_named =
		control_traits(control_whole(chord_last(&binding->chord)))->family == FAMILY_OWN;

	if (binding->models[last])
		return binding->models[last] == model ? 3 : 0;
	if (binding_is_for_pad(binding) != is_pad)
		return device && device->kind == TACT_DEVICE_OTHER;
	if (is_pad && is_named != (device->kind == TACT_DEVICE_PAD))
		return !is_named;
	return 2;
}

/* The best binding so far. Its score is 0 until there is one. */
struct pick {
	const struct tact_device *device;
	bool negative;
	int score;
	struct binding binding;
};

static void consider(struct pick *pick, const struct binding *binding)
{
	int score = suitability(binding, pick->device);

	if (score > pick->score && binding_drives(binding, pick->negative)) {
		pick->binding = *binding;
		pick->score = score;
	}
}

/* What will really fire the action is in the context. False if that has no such action. */
static bool pick_from_context(struct tact *tact, uint32_t id, const char *action, struct pick *pick)
{
	LOCKED(&tact->lock);
	const struct desired_context *context = desired_contexts_find(&tact->desired.contexts, id);

	if (!context || !context->table)
		return false;

	int number = names_find(&context->table->names, action), owner;
	struct binding binding;

	if (number < 0)
		warnings_add_mistakes(&tact->warnings, 1U << MISTAKE_OTHER_PROMPT);
	for (size_t at = 0; (owner = desired_context_next_binding(context, &at, &binding)) >= 0;)
		if (owner == number)
			consider(pick, &binding);
	return number >= 0;
}

int tact_action_prompt(const struct tact *tact, tact_context context, const struct tact_map *map,
		       const char *action, uint32_t flags, struct tact_prompt *prompt)
{
	const struct frame_context *attached = frame_find_context(tact->shown_frame, context.id);
	const struct map_action *found = map_find(map, action);

	*prompt = (struct tact_prompt){ 0 };
	if (flags & ~((uint32_t)TACT_PROMPT_POSITIVE | TACT_PROMPT_NEGATIVE))
		return fail(-EINVAL, "unknown prompt flags %#x", flags);
	if (!found)
		return fail(-ENOENT, "the action \"%s\" is not defined", action ? action : "");

	const struct tact_device *device =
		device_in_use(tact, attached ? attached : &tact->shown_frame->whole);
	struct pick pick = { device, flags & TACT_PROMPT_NEGATIVE };
	const struct binding *best = &pick.binding;

	if (!pick_from_context((struct tact *)tact, context.id, action, &pick))
		for (size_t i = 0; i < found->binding_count; i++)
			consider(&pick, &found->bindings[i]);
	prompt->device = device ? device->id : 0;
	if (!pick.score)
		return 0;

	struct binding shown =
		flags ? binding_in_direction(best, flags & TACT_PROMPT_NEGATIVE) : *best;

	shown.scale = 1; /* a prompt does not say that an axis is inverted */
	binding_format(best, prompt->binding);
	binding_glyph(&shown, pad_style_of(device), prompt->glyph);
	if (binding_label(&shown, tact->shown_devices->key_labels, pad_style_of(device),
			  prompt->label, sizeof(prompt->label)) < 0)
		return -ENOSPC;
	return 1;
}
