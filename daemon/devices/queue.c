#include "daemon/devices/queue.h"

#include "common/clock.h"
#include "engine/layout.h"

static void free_detail(const struct event *event)
{
	if (event->type == EVENT_LAYOUT)
		layout_finish((struct layout *)event->layout);
	if (event->type == EVENT_LAYOUT || event->type == EVENT_DEVICE)
		free((void *)event->info);
}

/* Returns the queued copy, or NULL if memory runs out. */
static struct event *insert(struct queue *queue, const struct event *event, uint64_t *latest_us)
{
	struct batch *batch = &queue->filling;
	struct event *events =
		array_grow(batch->events, batch->count, &batch->capacity, sizeof(*events));

	if (!events) {
		queue->broken = true;
		return NULL;
	}
	batch->events = events;
	*latest_us = MAX(*latest_us, event->time_us);

	size_t place = batch->count++;

	for (; place > 0 && events[place - 1].time_us > *latest_us; place--)
		events[place] = events[place - 1];
	events[place] = *event;
	events[place].time_us = *latest_us;
	return &events[place];
}

void queue_push(struct queue *queue, const struct event *event, uint64_t *latest_us)
{
	struct event copy = *event;

	if (!queue->divert || !queue->divert(queue->divert_data, &copy))
		insert(queue, &copy, latest_us);
}

/* Queues an event of the present time that owns a copy of its detail. False if memory runs out. */
static bool push_with_detail(struct queue *queue, struct event event, const void *detail,
			     size_t size, uint64_t *latest_us)
{
	event.time_us = clock_now_us();

	void *copy = malloc(size);
	struct event *queued = copy ? insert(queue, &event, latest_us) : NULL;

	if (!queued) {
		free(copy);
		queue->broken = true;
		return false;
	}
	queued->info = memcpy(copy, detail, size);
	queue->filling.has_details = true;
	return true;
}

void queue_push_device(struct queue *queue, const struct device_info *info, uint64_t *latest_us)
{
	push_with_detail(queue, (struct event){ .type = EVENT_DEVICE, .device = info->public.id },
			 info, sizeof(*info), latest_us);
}

void queue_push_layout(struct queue *queue, uint32_t number, const struct layout *layout)
{
	if (!push_with_detail(queue, (struct event){ .type = EVENT_LAYOUT, .number = number },
			      layout, sizeof(*layout), &(uint64_t){ 0 }))
		return;
	xkb_keymap_ref(layout->keymap);
	if (layout->compose)
		xkb_compose_table_ref(layout->compose);
}

static void empty(struct batch *batch)
{
	for (size_t i = 0; batch->has_details && i < batch->count; i++)
		free_detail(&batch->events[i]);
	batch->count = 0;
	batch->has_details = false;
}

size_t queue_take(struct queue *queue, const struct event **events)
{
	struct batch spare = queue->taken;

	empty(&spare);
	queue->taken = queue->filling;
	queue->filling = spare;
	*events = queue->taken.events;
	return queue->taken.count;
}

void queue_finish(struct queue *queue)
{
	empty(&queue->filling);
	empty(&queue->taken);
	free(queue->filling.events);
	free(queue->taken.events);
	*queue = (struct queue){ 0 };
}
