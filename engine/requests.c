#include "engine/requests.h"

#include <errno.h>

#include "engine/handlers.h"
#include "engine/outbox/outbox.h"

#define MAX_WAITING 128

struct waiting_request {
	struct list link;
	size_t size;
	alignas(8) unsigned char bytes[];
};

void request_queue_init(struct request_queue *queue, struct client *client)
{
	*queue = (struct request_queue){ .client = client };
	list_init(&queue->waiting);
}

void request_queue_finish(struct request_queue *queue)
{
	list_remove(&queue->link);
	LIST_FOR_EACH_SAFE(struct waiting_request, waiting, &queue->waiting, link)
		free(waiting);
}

/* A poll begins with its first input. The ring must also have room for a refusal. */
static bool is_between_polls(struct outbox *outbox)
{
	return (!outbox_is_open(outbox) || (outbox->input_us == NEVER && !outbox->stalled)) &&
	       ring_has_room(&outbox->ring, sizeof(struct entry_text), sizeof(struct entry_text));
}

static void apply_waiting(struct request_queue *queue)
{
	struct client *client = queue->client;

	client->engine->poll_grid->applying_requests = true;
	LIST_FOR_EACH_SAFE(struct waiting_request, waiting, &queue->waiting, link) {
		const struct request *request = (const struct request *)waiting->bytes;
		bool can_apply = is_between_polls(client->outbox);

		outbox_open(client);
		if (!can_apply)
			break;
		queue->serial = request->serial;
		handle_at_poll(client, request, waiting->size);
		list_remove(&waiting->link);
		queue->count--;
		free(waiting);
	}
	client->engine->poll_grid->applying_requests = false;
	list_set_member(&client->engine->request_queues->list, &queue->link, queue->count > 0);
}

void requests_apply_waiting(struct engine *engine)
{
	LIST_FOR_EACH_SAFE(struct request_queue, queue, &engine->request_queues->list, link)
		apply_waiting(queue);
}

bool engine_accepts_requests(const struct client *client)
{
	return !client->outbox->stalled && client->requests->count < MAX_WAITING;
}

int engine_request(struct client *client, const struct request *request, size_t size)
{
	struct waiting_request *waiting = malloc(sizeof(*waiting) + size);

	if (!waiting)
		return -ENOMEM;
	waiting->size = size;
	memcpy(waiting->bytes, request, size);
	list_append(&client->requests->waiting, &waiting->link);
	client->requests->count++;
	apply_waiting(client->requests);
	return 0;
}
