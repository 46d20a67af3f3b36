#include "daemon/server/pins.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <systemd/sd-id128.h>
#include <unistd.h>

#include "common/utf8.h"
#include "daemon/base/log.h"
#include "daemon/session/process.h"

#define FILE_VERSION 1

/* A client of the engine that only pins. Nobody reads its ring, and little is written there. */
struct stand_in {
	struct list link;
	struct saved_pin pin;
	struct client *client;
	sd_event_source *exit;
	struct ring_cursor cursor;
	struct ring ring;
};

void pins_init(struct pins *pins)
{
	sd_id128_t boot = SD_ID128_NULL;

	list_init(&pins->stand_ins);
	sd_id128_get_boot(&boot);
	pins->saved.version = FILE_VERSION;
	sd_id128_to_string(boot, pins->saved.boot_id);
}

static void destroy(struct stand_in *stand_in)
{
	list_remove(&stand_in->link);
	if (stand_in->client)
		engine_remove_client(stand_in->client);
	sd_event_source_disable_unref(stand_in->exit);
	free(stand_in);
}

static int on_exit_of_launcher(UNUSED sd_event_source *source, UNUSED int fd,
			       UNUSED uint32_t events, void *stand_in)
{
	destroy(stand_in);
	return 0;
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

static void stand_in_for(struct pins *pins, const struct saved_pin *pin, sd_event *loop,
			 struct engine *engine)
{
	struct stand_in *stand_in = calloc(1, sizeof(*stand_in));

	if (!stand_in) {
		log_warning("cannot keep the pin of pid %d: out of memory", pin->pid);
		return;
	}
	stand_in->pin = *pin;
	list_append(&pins->stand_ins, &stand_in->link);
	if (process_watch_exit(loop, &stand_in->exit, pin->pid, on_exit_of_launcher, stand_in) >= 0)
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

static bool is_alive(const struct saved_pin *pin)
{
	return pin->pid > 0 && pin->start_ticks && pin->vt <= MAX_VT &&
	       utf8_is_printable(pin->name, sizeof(pin->name)) &&
	       process_start_ticks(pin->pid) == pin->start_ticks;
}

void pins_restore(struct pins *pins, const char *path, sd_event *loop, struct engine *engine)
{
	struct pin_file *file = &pins->draft;

	pins->path = strdup(path);
	if (!pins->path)
		return;

	int fd = open(pins->path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);

	if (fd < 0)
		return;
	if (read(fd, file, sizeof(*file)) == sizeof(*file) && file->version == FILE_VERSION &&
	    memcmp(file->boot_id, pins->saved.boot_id, sizeof(file->boot_id)) == 0) {
		for (size_t i = 0; i < MIN(file->count, MAX_SAVED_PINS); i++)
			if (is_alive(&file->pins[i]))
				stand_in_for(pins, &file->pins[i], loop, engine);
		pins->saved = *file;
	}
	close(fd);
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
	pins->draft.version = FILE_VERSION;
	pins->draft.count = 0;
	memcpy(pins->draft.boot_id, pins->saved.boot_id, sizeof(pins->draft.boot_id));
	LIST_FOR_EACH(struct stand_in, stand_in, &pins->stand_ins, link)
		pins_offer(pins, stand_in->client, stand_in->pin.pid, stand_in->pin.name);
}

void pins_offer(struct pins *pins, struct client *client, pid_t pid, const char *name)
{
	struct client_summary summary = engine_summarize_client(client);

	if (!summary.state.pinned || pins->draft.count == MAX_SAVED_PINS)
		return;

	struct saved_pin *pin = &pins->draft.pins[pins->draft.count++];

	*pin = (struct saved_pin){
		.start_ticks = process_start_ticks(pid),
		.handover_since_us = summary.handover_since_us,
		.pid = pid,
		.handover_pid = summary.handover_pid,
		.vt = summary.vt,
	};
	snprintf(pin->name, sizeof(pin->name), "%s", name);
}

/*
 * The file's folder is in memory, so this is quick, and it must be done before the launcher hears
 * that its pin is in force. It need not survive a power cut, as the launcher would not either.
 */
static int write_file(const struct pins *pins)
{
	if (!pins->saved.count)
		return unlink(pins->path) < 0 && errno != ENOENT ? -errno : 0;

	int fd = open(pins->path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
	int result = fd < 0 || write(fd, &pins->saved, sizeof(pins->saved)) < 0 ? -errno : 0;

	if (fd >= 0)
		close(fd);
	return result;
}

void pins_end_saving(struct pins *pins)
{
	if (!pins->path || (pins->draft.count == pins->saved.count &&
			    memcmp(pins->draft.pins, pins->saved.pins,
				   pins->saved.count * sizeof(struct saved_pin)) == 0))
		return;
	pins->saved = pins->draft;

	int result = write_file(pins);

	if (result < 0)
		log_warning("%s: %s; a pin will not outlive a restart until its launcher updates",
			    pins->path, strerror(-result));
}

void pins_finish(struct pins *pins)
{
	LIST_FOR_EACH_SAFE(struct stand_in, stand_in, &pins->stand_ins, link)
		destroy(stand_in);
	free(pins->path);
}
