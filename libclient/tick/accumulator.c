#include "libclient/tick/accumulator.h"

#include <math.h>

#include "libclient/command/command.h"

#define QUEUE_SIZE 16384

struct queued_change {
	uint32_t context; /* 0 for the pointer */
	uint16_t number; /* of the action, or the player of the pointer */
	bool during_pause;
	bool is_switch; /* the context is hidden if "number" is 1, and shown if it is 0 */
	union {
		struct action_change change;
		struct pointer_step pointer;
	};
};

void accumulator_init(struct accumulator *accumulator, uint64_t now_us)
{
	*accumulator = (struct accumulator){ .start_us = now_us };
	list_init(&accumulator->contexts);
}

void accumulator_finish(struct accumulator *accumulator)
{
	free(accumulator->queue);
}

bool accumulator_allocate_queue(struct accumulator *accumulator)
{
	if (!accumulator->queue)
		accumulator->queue = reallocarray(NULL, QUEUE_SIZE, sizeof(*accumulator->queue));
	return accumulator->queue;
}

void tick_context_init(struct tick_context *context, const struct desired_context *desired,
		       const struct frame_context *frame)
{
	*context = (struct tick_context){ .desired = desired, .frame = frame, .view[3] = 1 };
}

void tick_context_finish(struct tick_context *context)
{
	list_remove(&context->link);
	free(context->actions);
}

static size_t action_count(const struct tick_context *context)
{
	return context->frame->action_count;
}

void accumulator_set_storage(struct accumulator *accumulator, struct tick_context *context,
			     struct action_change *actions)
{
	if (context->actions)
		memcpy(actions, context->actions, action_count(context) * sizeof(*actions));
	else
		list_append(&accumulator->contexts, &context->link);
	free(context->actions);
	context->actions = actions;
}

static void fold_in_action(const struct accumulator *accumulator, struct tick_context *context,
			   uint32_t action, const struct action_change *change, bool during_pause)
{
	context->changed |= fold_bit(action);
	fold_action(&context->actions[action], change, accumulator->start_us);
	if (during_pause)
		fold_drop_edges(&context->actions[action]);
}

static struct pointer_change pointer_of(const struct accumulator *accumulator,
					const struct tick_context *context)
{
	return pointer_set_get(&accumulator->pointers, context->frame->player,
			       frame_context_is_host(context->frame));
}

static void fold_in_pointer(struct accumulator *accumulator, uint32_t player,
			    const struct pointer_step *step, bool during_pause)
{
	struct pointer_change change = step->change;

	if (during_pause)
		fold_restart_pointer(&change);
	pointer_set_add(&accumulator->pointers, player, &change, step->host_only);
}

static void switch_now(const struct accumulator *accumulator, struct tick_context *context,
		       bool is_hidden)
{
	if (!context->has_balance)
		context->balance = (struct pointer_change){ 0 };
	pointer_balance(&context->balance, pointer_of(accumulator, context), is_hidden);
	context->is_hidden = is_hidden;
	context->has_balance = true;
}

static struct tick_context *find_context(const struct accumulator *accumulator, uint32_t id)
{
	LIST_FOR_EACH(struct tick_context, context, &accumulator->contexts, link)
		if (context->frame->id == id)
			return context;
	return NULL;
}

static void dequeue(struct accumulator *accumulator)
{
	const struct queued_change *item = &accumulator->queue[accumulator->first];
	struct tick_context *context =
		item->context ? find_context(accumulator, item->context) : NULL;

	if (!item->context)
		fold_in_pointer(accumulator, item->number, &item->pointer, item->during_pause);
	else if (context && item->is_switch)
		switch_now(accumulator, context, item->number);
	else if (context)
		fold_in_action(accumulator, context, item->number, &item->change,
			       item->during_pause);
	if (context)
		list_move_to_front(&accumulator->contexts, &context->link);

	/* An empty queue starts again at the front, so that its later pages are never touched. */
	accumulator->first = --accumulator->count ? (accumulator->first + 1) % QUEUE_SIZE : 0;
}

static struct queued_change *enqueue(struct accumulator *accumulator)
{
	if (accumulator->count == QUEUE_SIZE) {
		dequeue(accumulator);
		accumulator->overflowed = true;
	}
	return &accumulator->queue[(accumulator->first + accumulator->count++) % QUEUE_SIZE];
}

void accumulator_add_action(struct accumulator *accumulator, struct tick_context *context,
			    uint32_t action, const struct action_change *change, bool during_pause)
{
	if (accumulator->queueing)
		*enqueue(accumulator) = (struct queued_change){ .context = context->frame->id,
								.number = (uint16_t)action,
								.during_pause = during_pause,
								.change = *change };
	else
		fold_in_action(accumulator, context, action, change, during_pause);
}

void accumulator_add_pointer(struct accumulator *accumulator, uint32_t player,
			     const struct pointer_step *step, bool during_pause)
{
	if (accumulator->queueing)
		*enqueue(accumulator) = (struct queued_change){ .number = (uint16_t)player,
								.during_pause = during_pause,
								.pointer = *step };
	else
		fold_in_pointer(accumulator, player, step, during_pause);
}

/* It needs no time, only its place after the motion that came before it. */
void accumulator_set_hidden(struct accumulator *accumulator, struct tick_context *context,
			    bool is_hidden)
{
	if (accumulator->queueing)
		*enqueue(accumulator) = (struct queued_change){ .context = context->frame->id,
								.number = is_hidden,
								.is_switch = true };
	else
		switch_now(accumulator, context, is_hidden);
}

static uint64_t oldest_time_us(const struct accumulator *accumulator)
{
	const struct queued_change *item = &accumulator->queue[accumulator->first];

	return item->context ? item->change.last_us : item->pointer.last_us;
}

void accumulator_drain(struct accumulator *accumulator, uint64_t end_us)
{
	while (accumulator->count && (end_us == NEVER || oldest_time_us(accumulator) < end_us))
		dequeue(accumulator);
}

void accumulator_restart(struct accumulator *accumulator, uint64_t start_us, bool queueing)
{
	accumulator_drain(accumulator, NEVER);
	accumulator->start_us = start_us;
	accumulator->queueing = queueing;
}

NOINLINE void accumulator_drop_edges(struct accumulator *accumulator, uint64_t start_us)
{
	LIST_FOR_EACH(struct tick_context, context, &accumulator->contexts, link) {
		for (size_t i = 0; context->changed && i < action_count(context); i++)
			fold_drop_edges(&context->actions[i]);
		context->has_balance = false;
	}
	pointer_set_restart(&accumulator->pointers);
	accumulator->start_us = MAX(accumulator->start_us, start_us);
}

/* From 1 at the start of the tick to 255 at its end. */
static uint8_t place_in_tick(const struct action_change *change, struct window window)
{
	uint64_t time_us = change->last_us - MIN(change->press_age_us, change->last_us);
	uint64_t length_us = MAX(window.end_us - window.start_us, 1);

	time_us = CLAMP(time_us, window.start_us, window.end_us);
	return (uint8_t)(1 + (time_us - window.start_us) * PRESS_TIME_STEPS / length_us);
}

/* Replaces the slot's contents from the tick before. */
static void fill_slot(struct tact_command *part, size_t index, const struct action_change *change,
		      const struct action_table *table, struct window window)
{
	struct tact_action_state state = fold_read(change, table->stretch, window);
	struct tact_slot *slot = &part->slots[index];
	bool is_delta = change->delta != 0;

	if (table->axis_steps && !is_delta)
		state.value = round_level(state.value, slot->value, state.held, table->axis_steps);
	*slot = (struct tact_slot){
		.value = state.value,
		.presses = state.presses,
		.releases = state.releases,
		.cancels = state.cancels,
		.down = (uint16_t)lrintf(state.down_fraction * UINT16_MAX),
		.held = state.held,
		.press_time =
			table->press_times && state.presses ? place_in_tick(change, window) : 0,
	};
	command_mark_slot(part, index, is_delta, state.negative);
}

static void fill_slots(struct tick_context *context, struct window window)
{
	static const struct action_change idle;
	const struct action_table *table = context->desired->table;
	struct tact_command *later_parts = context->desired->later_parts;

	/* Under another fingerprint, the old slots were those of other actions. */
	if (context->command.fingerprint != table->fingerprint) {
		context->command = (struct tact_command){ .fingerprint = table->fingerprint };
		if (later_parts)
			memset(later_parts, 0, (TACT_WIDE_PARTS - 1) * sizeof(*later_parts));
	}
	context->later_part_count = (table->slot_count - 1) / TACT_SLOTS;
	for (size_t slot = 0; slot < table->slot_count; slot++) {
		uint16_t number = table->slots[slot];

		fill_slot(slot < TACT_SLOTS ? &context->command :
					      &later_parts[slot / TACT_SLOTS - 1],
			  slot % TACT_SLOTS,
			  number < action_count(context) ? &context->actions[number] : &idle, table,
			  window);
	}
}

/* The game reads commands with the newest map that it gave, so the slots are that map's. */
static void make_command(const struct accumulator *accumulator, struct tick_context *context,
			 const struct tick *tick)
{
	const struct action_table *table = context->desired->table;
	struct pointer_change pointer = pointer_of(accumulator, context);
	struct tact_command *command = &context->command;

	if (context->is_hidden)
		fold_restart_pointer(&pointer);
	if (UNLIKELY(context->has_balance))
		pointer_add_balance(&pointer, context->balance);
	context->has_balance = false;
	fill_slots(context,
		   (struct window){ MIN(accumulator->start_us, tick->end_us), tick->end_us });
	command->tick = tick->number;
	command->sequence = tick->sequence;
	command->flags = tick->flags;
	command->pointer =
		table->omit_pointer ? (struct tact_pointer){ 0 } : fold_read_pointer(&pointer);
	context->changed = fold_restart_all(context->actions, action_count(context),
					    context->changed, table->stretch);
}

void accumulator_end_tick(struct accumulator *accumulator, const struct tick *tick)
{
	LIST_FOR_EACH(struct tick_context, context, &accumulator->contexts, link)
		make_command(accumulator, context, tick);
	pointer_set_restart(&accumulator->pointers);
	accumulator->last_start_us = MIN(accumulator->start_us, tick->end_us);
	accumulator->start_us = tick->end_us;
	accumulator->overflowed = false;
}
