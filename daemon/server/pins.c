#include "daemon/server/pins.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "common/file.h"
#include "common/json-put.h"
#include "common/utf8.h"
#include "daemon/base/log.h"
#include "daemon/session/process.h"

#define MAX_SAVED_PINS 16

/* A client of the engine that only pins. Nobody reads its ring, and little is written there. */
struct stand_in {
	struct list link;
	struct saved_pin pin;
	struct client *client;
	struct loop_watch exit;
	struct ring_cursor cursor;
	struct ring ring;
};

void pins_init(struct pins *pins)
{
	list_init(&pins->stand_ins);
}

static void destroy(struct stand_in *stand_in)
{
	list_remove(&stand_in->link);
	if (stand_in->client)
		engine_remove_client(stand_in->client);
	loop_watch_finish(&stand_in->exit);
	free(stand_in);
}

static void on_exit_of_launcher(struct loop_watch *watch)
{
	destroy(CONTAINER_OF(watch, struct stand_in, exit));
}

/* The requests that the launcher itself would send. The first only names its terminal. */
static bool send_requests(const struct stand_in *stand_in)
{
	const struct saved_pin *pin = &stand_in->pin;
	struct request_seat seat = { .header.type = REQUEST_SEAT, .vt = pin->vt };
	struct request_hand hand = { .header.type = REQUEST_HAND,
				     .pid = pin->handover_pid,
				     .since_us = pin->handover_since_us };
	struct request_state state = { .header.type = REQUEST_STATE,
				       .width = DEFAULT_WIDTH,
				       .height = DEFAULT_HEIGHT,
				       .pinned = true };

	return (!pin->vt || engine_request(stand_in->client, &seat.header, sizeof(seat)) == 0) &&
	       (!hand.pid || engine_request(stand_in->client, &hand.header, sizeof(hand)) == 0) &&
	       engine_request(stand_in->client, &state.header, sizeof(state)) == 0;
}

static bool is_alive(const struct saved_pin *pin)
{
	return pin->pid > 0 && pin->start_ticks && pin->vt <= MAX_VT &&
	       utf8_is_printable(pin->name, sizeof(pin->name)) &&
	       process_start_ticks(pin->pid) == pin->start_ticks;
}

static void stand_in_for(struct pins *pins, const struct saved_pin *pin, struct loop *loop,
			 struct engine *engine)
{
	if (!is_alive(pin))
		return;

	struct stand_in *stand_in = calloc(1, sizeof(*stand_in));

	if (!stand_in) {
		log_warning("cannot keep the pin of pid %d: out of memory", pin->pid);
		return;
	}
	stand_in->pin = *pin;
	list_append(&pins->stand_ins, &stand_in->link);
	if (process_watch_exit(&stand_in->exit, loop, pin->pid, on_exit_of_launcher) >= 0)
		stand_in->client = engine_add_client(
			engine, &(struct client_options){ .pid = pin->pid,
							  .control = true,
							  .ring = &stand_in->ring,
							  .cursor = &stand_in->cursor });
	if (stand_in->client && send_requests(stand_in)) {
		log_info("the seat stays pinned for \"%s\" (pid %d)", pin->name, pin->pid);
		return;
	}
	log_warning("cannot keep the pin of \"%s\" (pid %d)", pin->name, pin->pid);
	destroy(stand_in);
}

/* The file that earlier releases wrote, as these very bytes. */
struct old_pin_file {
	uint32_t version, count;
	char boot[40];
	struct old_pin {
		uint64_t start_ticks, handover_since_us;
		int32_t pid, handover_pid;
		uint32_t vt, unused;
		char name[TACT_MAX_NAME + 1];
	} pins[MAX_SAVED_PINS];
};

static void restore_old_file(struct pins *pins, const char *path, struct loop *loop,
			     struct engine *engine)
{
	CLEANUP(close_file) int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
	struct old_pin_file file;

	if (fd < 0 || read(fd, &file, sizeof(file)) != sizeof(file) || file.version != 1 ||
	    strncmp(file.boot, pins->resume->boot, sizeof(file.boot)) != 0)
		return;
	for (size_t i = 0; i < MIN(file.count, MAX_SAVED_PINS); i++) {
		const struct old_pin *old = &file.pins[i];
		struct saved_pin pin = { old->start_ticks, old->handover_since_us, old->pid,
					 old->handover_pid, old->vt };

		memcpy(pin.name, old->name, sizeof(pin.name));
		stand_in_for(pins, &pin, loop, engine);
	}
	unlink(path);
}

static struct saved_pin decode_pin(json_object *object)
{
	const char *name = json_object_get_string(json_object_object_get(object, "name"));
	struct saved_pin pin = {
		.start_ticks =
			json_object_get_uint64(json_object_object_get(object, "start_ticks")),
		.handover_since_us =
			json_object_get_uint64(json_object_object_get(object, "handover_since_us")),
		.pid = json_object_get_int(json_object_object_get(object, "pid")),
		.handover_pid = json_object_get_int(json_object_object_get(object, "handover_pid")),
		.vt = (uint32_t)json_object_get_int(json_object_object_get(object, "vt")),
	};

	snprintf(pin.name, sizeof(pin.name), "%s", name ? name : "");
	return pin;
}

void pins_restore(struct pins *pins, struct resume *resume, const char *old_path, struct loop *loop,
		  struct engine *engine)
{
	json_object *list = resume_pins(resume);

	pins->resume = resume;
	for (size_t i = 0; list && i < MIN(json_object_array_length(list), MAX_SAVED_PINS); i++) {
		struct saved_pin pin = decode_pin(json_object_array_get_idx(list, i));

		stand_in_for(pins, &pin, loop, engine);
	}
	restore_old_file(pins, old_path, loop, engine);
}

void pins_relieve(struct pins *pins, pid_t pid, const char *name)
{
	LIST_FOR_EACH_SAFE(struct stand_in, stand_in, &pins->stand_ins, link)
		if (stand_in->pin.pid == pid && strcmp(stand_in->pin.name, name) == 0)
			destroy(stand_in);
}

const struct saved_pin *pins_kept(const struct pins *pins, size_t index)
{
	LIST_FOR_EACH(const struct stand_in, stand_in, &pins->stand_ins, link)
		if (index-- == 0)
			return &stand_in->pin;
	return NULL;
}

void pins_begin_saving(struct pins *pins)
{
	pins->draft = json_object_new_array();
	LIST_FOR_EACH(struct stand_in, stand_in, &pins->stand_ins, link)
		pins_offer(pins, stand_in->client, stand_in->pin.pid, stand_in->pin.name);
}

void pins_offer(struct pins *pins, struct client *client, pid_t pid, const char *name)
{
	struct client_summary summary = engine_summarize_client(client);

	if (!summary.state.pinned || !pins->draft ||
	    json_object_array_length(pins->draft) == MAX_SAVED_PINS)
		return;

	json_object *pin = json_append(pins->draft, json_object_new_object());

	json_put_text(pin, "name", name);
	json_put_whole(pin, "pid", pid);
	json_put_whole(pin, "start_ticks", (int64_t)process_start_ticks(pid));
	json_put_whole(pin, "vt", summary.vt);
	json_put_whole(pin, "handover_pid", summary.handover_pid);
	json_put_whole(pin, "handover_since_us", (int64_t)summary.handover_since_us);
}

void pins_end_saving(struct pins *pins)
{
	if (pins->draft && !resume_set_pins(pins->resume, pins->draft))
		log_warning("cannot write the resume file, and --verbose says why; a pin will not "
			    "outlive a restart until its launcher updates");
	pins->draft = NULL;
}

void pins_finish(struct pins *pins)
{
	LIST_FOR_EACH_SAFE(struct stand_in, stand_in, &pins->stand_ins, link)
		destroy(stand_in);
}
