/*
 * The rebinding flow: a listener, a check for conflicts, and a change to the map and its context.
 *
 *   LISTENING --heard--> DONE
 *       |   \--heard, and another action has it--> CONFLICT --resolve--> DONE or CANCELLED
 *       \--Escape, the cancel button, the timeout, an unplug--> CANCELLED
 */
#include <stdio.h>

#include "libclient/api/connection.h"
#include "libclient/map/replace.h"

#define DEFAULT_TIMEOUT_MS 10000
#define ALL_FLAGS (2U * TACT_REBIND_OTHER_MAPS - 1)

struct tact_rebinding {
	struct tact *tact;
	struct tact_map *map;
	tact_context context, conflict_context;
	uint32_t flags; /* enum tact_rebind_flags */
	tact_lease listener;
	uint64_t start_poll; /* its frame has only input from before the rebinding */
	uint64_t deadline_us;
	enum tact_rebind_state state;
	struct choice choice;
	char action[TACT_MAX_NAME + 1], conflict[TACT_MAX_NAME + 1];
	char binding[TACT_BINDING_SIZE];
};

static int listen_options_for(struct tact *tact, tact_context handle, const char *action,
			      struct tact_listen_options *listen)
{
	LOCKED(&tact->lock);
	const struct desired_context *context =
		desired_contexts_find(&tact->desired.contexts, handle.id);

	if (!context || !context->table)
		return fail(-ENOENT, "context %u is not attached", handle.id);
	/* With another context's map, the flow would end by taking all of this one's actions away. */
	if (names_find(&context->table->names, action) < 0)
		return fail(-ENOENT, "the action \"%s\" is not defined in context %u",
			    action ? action : "", handle.id);
	listen->player = context->options.player;
	if (listen->player && !(context->options.flags & TACT_CONTEXT_SHARED))
		listen->flags |= TACT_LISTEN_OWN_DEVICES;
	return 0;
}

struct tact_rebinding *tact_rebind_begin(struct tact *tact, tact_context context,
					 struct tact_map *map, const char *action,
					 const struct tact_rebind_options *options)
{
	struct tact_rebind_options wanted = options ? *options : (struct tact_rebind_options){ 0 };
	struct tact_listen_options listen = {
		.flags = TACT_LISTEN_PARTS | TACT_LISTEN_MODELS |
			 (wanted.flags & TACT_REBIND_CHORDS ? TACT_LISTEN_CHORDS : 0) |
			 (wanted.flags & TACT_REBIND_ESCAPE ? TACT_LISTEN_ESCAPE : 0) |
			 (wanted.flags & TACT_REBIND_CLICKS ? TACT_LISTEN_CLICKS : 0) |
			 (tact_map_relative(map, action) ? TACT_LISTEN_MOTION : 0),
		.timeout_ms = wanted.timeout_ms ? wanted.timeout_ms : DEFAULT_TIMEOUT_MS,
		.cancel = wanted.cancel ? wanted.cancel : TACT_PAD_BACK,
	};
	int error = listen_options_for(tact, context, action, &listen);

	if (!error && tact_map_slot(map, action) < 0)
		error = fail(-ENOENT, "the action \"%s\" is not defined", action ? action : "");
	if (!error && wanted.flags & ~ALL_FLAGS)
		error = fail(-EINVAL, "unknown rebinding flags %#x", wanted.flags);
	if (!error && wanted.binding > map_find(map, action)->binding_count + 1)
		error = fail(-ERANGE, "action \"%s\": there is no binding %u; it has %zu", action,
			     wanted.binding, map_find(map, action)->binding_count);
	if (error)
		return NULL;

	/* A recording has only the times of updates. */
	uint64_t now_us =
		tact->recording ? tact->shown_frame->info.time_us : tact->backend->now_us(tact);

	struct tact_rebinding *rebinding = malloc(sizeof(*rebinding));

	if (!rebinding) {
		fail(-ENOMEM, "out of memory");
		return NULL;
	}
	*rebinding = (struct tact_rebinding){
		.tact = tact,
		.map = map,
		.context = context,
		.listener = tact_listen_with(tact, &listen),
		.flags = wanted.flags,
		.start_poll = tact->shown_frame->info.poll,
		.deadline_us = now_us + listen.timeout_ms * US_PER_MS,
		.choice.negative = wanted.flags & TACT_REBIND_NEGATIVE,
		.choice.place = wanted.binding,
	};
	snprintf(rebinding->action, sizeof(rebinding->action), "%s", action);
	if (rebinding->listener.id)
		return rebinding;
	free(rebinding);
	return NULL;
}

/* The game may have edited the map since the flow began, so the action is looked up each time. */
static bool find_action(struct tact_rebinding *rebinding)
{
	int slot = tact_map_slot(rebinding->map, rebinding->action);

	rebinding->choice.action = (size_t)slot;
	if (slot < 0)
		fail(-ENOENT, "the action \"%s\" is no longer defined", rebinding->action);
	return slot >= 0;
}

static int apply(struct tact_rebinding *rebinding, bool swap)
{
	if (!find_action(rebinding))
		return -ENOENT;

	int error = choice_apply(rebinding->map, &rebinding->choice, swap);

	if (error)
		return fail(error, "%s", tact_map_error(rebinding->map));
	return tact_remap(rebinding->tact, rebinding->context, rebinding->map);
}

static enum tact_rebind_state state_after(int error)
{
	return error < 0 ? TACT_REBIND_FAILED : TACT_REBIND_DONE;
}

/* A raw code means something else on another model. Keys and PAD_* names mean the same on all. */
static void keep_models_of_raw_codes(struct binding *binding)
{
	for (size_t i = 0; i < binding->chord.length; i++) {
		const struct control_traits *traits =
			control_traits(control_whole(binding->chord.controls[i]));

		if (traits->class != CLASS_PAD || traits->family == FAMILY_OWN)
			binding->models[i] = 0;
	}
}

/* Whether one press of a pad's control, or of another, could reach both contexts. */
static bool hear_together(const struct tact_context_options *a,
			  const struct tact_context_options *b, bool is_pad)
{
	return !((a->flags ^ b->flags) & TACT_CONTEXT_HOST) &&
	       !((a->flags | b->flags) & TACT_CONTEXT_MODAL) &&
	       (!a->player || !b->player || a->player == b->player ||
		(!is_pad && a->flags & b->flags & TACT_CONTEXT_SHARED));
}

static bool find_conflict_elsewhere(struct tact_rebinding *rebinding)
{
	LOCKED(&rebinding->tact->lock);
	const struct desired_contexts *contexts = &rebinding->tact->desired.contexts;
	const struct desired_context *own = desired_contexts_find(contexts, rebinding->context.id);
	const struct binding *heard = &rebinding->choice.heard;
	struct binding binding;

	LIST_FOR_EACH(const struct desired_context, other, &contexts->list, link) {
		if (!own || other == own || !other->table || other->state == TACT_CONTEXT_GONE ||
		    !hear_together(&own->options, &other->options, binding_is_for_pad(heard)))
			continue;

		size_t at = 0;

		for (int action;
		     (action = desired_context_next_binding(other, &at, &binding)) >= 0;) {
			if (action <= COMMAND_CLICK || !bindings_overlap(&binding, heard))
				continue;
			snprintf(rebinding->conflict, sizeof(rebinding->conflict), "%s",
				 other->table->names.list[action]);
			rebinding->conflict_context.id = other->id;
			return true;
		}
	}
	return false;
}

static enum tact_rebind_state take_heard(struct tact_rebinding *rebinding)
{
	struct binding *heard = &rebinding->choice.heard;

	if (!find_action(rebinding) || binding_parse(heard, rebinding->binding, NULL, 0) < 0)
		return TACT_REBIND_FAILED;
	keep_models_of_raw_codes(heard);

	/* To a relative action, a notch is a turn of the wheel's axis. */
	uint16_t *last = &heard->chord.controls[heard->chord.length - 1], synonyms[MAX_SYNONYMS];

	if (control_is_notch(*last) && tact_map_relative(rebinding->map, rebinding->action)) {
		heard->scale = *last == TACT_WHEEL_UP || *last == TACT_WHEEL_RIGHT ? 1 : -1;
		control_synonyms(*last, 1, synonyms);
		*last = synonyms[0];
	}
	binding_format(heard, rebinding->binding);
	choice_keep_direction(rebinding->map, &rebinding->choice);

	int conflict = choice_find_conflict(rebinding->map, &rebinding->choice);

	if (conflict < 0)
		return rebinding->flags & TACT_REBIND_OTHER_MAPS &&
				       find_conflict_elsewhere(rebinding) ?
			       TACT_REBIND_CONFLICT :
			       state_after(apply(rebinding, false));
	rebinding->conflict_context = rebinding->context;
	snprintf(rebinding->conflict, sizeof(rebinding->conflict), "%s",
		 rebinding->map->names.list[conflict]);
	return TACT_REBIND_CONFLICT;
}

/*
 * Two ends that the listener cannot see: a timeout while there is no daemon, and, if it hears only
 * a player's own devices, Escape on a keyboard that has no player.
 */
static bool is_abandoned(const struct tact_rebinding *rebinding, const struct tact_frame *frame)
{
	bool is_new = frame->info.poll != rebinding->start_poll &&
		      !(rebinding->flags & TACT_REBIND_ESCAPE);

	for (size_t i = 0; is_new && i < frame->typed_count; i++) {
		const struct typed_key *typed = &frame->typed[i];

		/* Bit 0 stands for the keyboards that have no player. */
		if (typed->key == KEY_ESC && (typed->game_players | typed->host_players) & 1)
			return true;
	}
	return frame->info.time_us >= rebinding->deadline_us;
}

enum tact_rebind_state tact_rebind_update(struct tact_rebinding *rebinding,
					  const struct tact_frame *frame)
{
	if (rebinding->state != TACT_REBIND_LISTENING)
		return rebinding->state;

	enum tact_listen_state heard = tact_heard(frame, rebinding->listener, rebinding->binding);

	if (heard == TACT_LISTEN_HEARD) {
		rebinding->state = take_heard(rebinding);
	} else if (heard == TACT_LISTEN_CANCELLED || is_abandoned(rebinding, frame)) {
		tact_release(rebinding->tact, rebinding->listener);
		rebinding->state = TACT_REBIND_CANCELLED;
	}
	return rebinding->state;
}

const char *tact_rebind_binding(const struct tact_rebinding *rebinding)
{
	return rebinding->binding;
}

const char *tact_rebind_conflict(const struct tact_rebinding *rebinding)
{
	return rebinding->state == TACT_REBIND_CONFLICT ? rebinding->conflict : NULL;
}

tact_context tact_rebind_conflict_context(const struct tact_rebinding *rebinding)
{
	return rebinding->state == TACT_REBIND_CONFLICT ? rebinding->conflict_context :
							  (tact_context){ 0 };
}

enum tact_rebind_state tact_rebind_resolve(struct tact_rebinding *rebinding,
					   enum tact_rebind_answer answer)
{
	if (rebinding->state != TACT_REBIND_CONFLICT)
		return rebinding->state;
	if (answer != TACT_REBIND_SWAP && answer != TACT_REBIND_KEEP_BOTH)
		return rebinding->state = TACT_REBIND_CANCELLED;

	int error = apply(rebinding, answer == TACT_REBIND_SWAP);

	/* A swap that would strand the other action leaves the conflict open to another answer. */
	if (error != -EBUSY)
		rebinding->state = state_after(error);
	return state_after(error);
}

void tact_rebind_end(struct tact_rebinding *rebinding)
{
	if (!rebinding)
		return;
	tact_release(rebinding->tact, rebinding->listener);
	free(rebinding);
}
