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

void queue_push(struct queue *queue, const struct event *event, uint64_t *latest_us)
{
	struct batch *batch = &queue->filling;
	struct event *events =
		array_grow(batch->events, batch->count, &batch->capacity, sizeof(*events));

	if (!events) {
		free_detail(event);
		queue->broken = true;
		return;
	}
	batch->events = events;
	*latest_us = MAX(*latest_us, event->time_us);

	size_t place = batch->count++;

	for (; place > 0 && events[place - 1].time_us > *latest_us; place--)
		events[place] = events[place - 1];
	events[place] = *event;
	events[place].time_us = *latest_us;
}

static void push_detail(struct queue *queue, struct event event, uint64_t *latest_us)
{
	event.time_us = clock_now_us();
	queue->filling.has_details = true;
	queue_push(queue, &event, latest_us);
}

void queue_push_device(struct queue *queue, const struct device_info *info, uint64_t *latest_us)
{
	struct device_info *copy = malloc(sizeof(*copy));

	queue->broken |= !copy;
	if (!copy)
		return;
	*copy = *info;
	push_detail(queue,
		    (struct event){ .type = EVENT_DEVICE, .device = info->public.id, .info = copy },
		    latest_us);
}

void queue_push_layout(struct queue *queue, uint32_t number, const struct layout *layout)
{
	struct layout *copy = malloc(sizeof(*copy));

	queue->broken |= !copy;
	if (!copy)
		return;
	*copy = *layout;
	xkb_keymap_ref(copy->keymap);
	if (copy->compose)
		xkb_compose_table_ref(copy->compose);
	push_detail(queue, (struct event){ .type = EVENT_LAYOUT, .number = number, .layout = copy },
		    &(uint64_t){ 0 });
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
