/* Puts a client together from its parts, and takes it apart. */
#include "engine/action/attach.h"
#include "engine/input/kinds.h"
#include "engine/outbox/monitor.h"
#include "engine/outbox/outbox.h"
#include "engine/requests.h"
#include "engine/route/idle.h"
#include "engine/route/last-used.h"
#include "engine/route/listen.h"
#include "engine/route/reserve.h"
#include "engine/seat/seat.h"

/* One allocation holds them all. */
struct client_parts {
	struct client client;
	struct outbox outbox;
	struct monitor monitor;
	struct context_set contexts;
	struct idle_watch idle_watch;
	struct last_used last_used;
	struct listeners listeners;
	struct reservations reservations;
	struct claim claim;
	struct request_queue requests;
};

struct client *engine_add_client(struct engine *engine, const struct client_options *options)
{
	struct client_parts *parts = calloc(1, sizeof(*parts));

	if (!parts)
		return NULL;

	struct client *client = &parts->client;

	*client = (struct client){
		.engine = engine,
		.options = *options,
		.state = { .width = DEFAULT_WIDTH, .height = DEFAULT_HEIGHT },
		.outbox = &parts->outbox,
		.monitor = &parts->monitor,
		.contexts = &parts->contexts,
		.idle_watch = &parts->idle_watch,
		.last_used = &parts->last_used,
		.listeners = &parts->listeners,
		.reservations = &parts->reservations,
		.claim = &parts->claim,
		.requests = &parts->requests,
	};
	if (!inputs_add_client_state(client)) {
		blocks_finish(&client->input_state);
		free(parts);
		return NULL;
	}
	pointers_init(&client->pointers);
	outbox_init(client->outbox, client);
	contexts_init(client->contexts, client);
	listeners_init(client->listeners, client);
	reservations_init(client->reservations, client);
	request_queue_init(client->requests, client);
	list_insert_after(&engine->clients, &client->link);
	outbox_open(client);
	seat_add_client(client);
	return client;
}

void engine_remove_client(struct client *client)
{
	seat_remove_client(client);
	list_remove(&client->link);
	request_queue_finish(client->requests);
	listeners_finish(client->listeners);
	reservations_finish(client->reservations);
	contexts_finish(client->contexts);
	monitor_stop(client);
	outbox_finish(client->outbox);
	pointers_finish(&client->pointers);
	lobby_finish(&client->lobby);
	blocks_finish(&client->input_state);
	free(CONTAINER_OF(client, struct client_parts, client));
}

void engine_warn(struct client *client, const char *text)
{
	outbox_warn(client, text);
}
