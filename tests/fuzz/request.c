/*
 * Requests, through their check and into the engine, from two clients and with input between them.
 * Each step is a size byte, a byte that says who sends and how much time passes, and the message.
 */
#include <tact-local.h>

#include "protocol/request.h"
#include "tests/fuzz/game.h"

static void apply(struct tact *sender, const struct request *request, size_t size)
{
	const struct request_virtual_input *input = (const void *)request;

	if (request->type == REQUEST_VIRTUAL_INPUT) {
		for (size_t i = 0; i < request_items(size, sizeof(struct event)); i++) {
			struct event event = input->events[i];

			event.time_us = 0;
			event.device = 1 + event.device % 2;
			internal_feed(sender, &event);
		}
	} else if (request->type > REQUEST_QUERY && request->type <= REQUEST_LIST_DEVICES) {
		internal_request(sender, request, size);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct tact *game =
		start_game((struct internal_options){ .rate_hz = 1000, .eager = size % 2 });
	struct tact *other = internal_join(game, 2, false);

	tact_virtual_add(game, TACT_DEVICE_KEYBOARD, NULL);
	tact_virtual_add(game, TACT_DEVICE_PAD, NULL);
	for (size_t length; size >= 2 && (length = data[0]) <= size - 2;
	     data += 2 + length, size -= 2 + length) {
		struct request *request = calloc(length + !length, 1);
		bool control = data[1] % 2;

		memcpy(request, data + 2, length);
		if (!request_fault(request, length, control))
			apply(control ? game : other, request, length);
		free(request);
		tact_local_advance(game, data[1] / 2 * UINT64_C(300));
	}
	read_everything(game);
	read_everything(other);
	tact_disconnect(other);
	tact_disconnect(game);
	return 0;
}
