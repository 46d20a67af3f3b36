#include "tests/support/internals.h"

#include "engine/layout.h"
#include "libclient/api/connection.h"
#include "libclient/backend/local.h"
#include "libclient/backend/socket.h"
#include "tactctl/inspect/diagnose.h"
#include "tactctl/record/recording.h"

struct tact *internal_create(struct internal_options options)
{
	struct engine_options engine = {
		.rate_hz = options.rate_hz,
		.eager = options.eager,
		.locked = options.locked,
	};

	return local_create(&engine, options.start_us, options.on_grid);
}

struct tact *internal_join(struct tact *first, int32_t pid, bool control)
{
	return local_join(first, pid, control);
}

void internal_feed(struct tact *tact, const struct event *event)
{
	engine_feed(local_engine(tact), event);
}

void internal_request(struct tact *tact, const struct request *request, size_t size)
{
	engine_request(local_client(tact), request, size);
}

void internal_set_poll_rate(struct tact *tact, uint32_t rate_hz)
{
	engine_configure(local_engine(tact), &(struct engine_options){ .rate_hz = rate_hz });
}

uint64_t internal_now_us(struct tact *tact)
{
	return engine_now_us(local_engine(tact));
}

uint64_t internal_deadline_us(struct tact *tact)
{
	return engine_deadline_us(local_engine(tact));
}

bool internal_seat_is_held(struct tact *tact)
{
	return engine_seat_is_held(local_engine(tact));
}

void internal_fill_ring(struct tact *tact)
{
	for (size_t i = 0; i < RING_SIZE / sizeof(struct entry_text); i++)
		engine_warn(local_client(tact), "");
}

struct ring_reader *internal_reader(struct tact *tact)
{
	return &tact->session.reader;
}

uint32_t internal_last_serial(const struct tact *tact)
{
	return tact->desired.serial;
}

struct grid internal_tick_grid(const struct tact *tact)
{
	return tact->clock.grid;
}

int internal_send(struct tact *tact, struct request *request, size_t size)
{
	return connection_send_blocking(tact, request, size);
}

int raw_connect(bool control)
{
	char cause[MESSAGE_SIZE];

	return socket_connect(control, cause, sizeof(cause));
}

enum raw_message raw_receive(int fd, struct reply *reply, int fds[RAW_REPLY_FDS])
{
	static const enum raw_message messages[] = {
		[RECEIVED_NOTHING] = RAW_NOTHING,
		[RECEIVED_WAKE] = RAW_WAKE,
		[RECEIVED_REPLY] = RAW_REPLY,
		[RECEIVED_HANGUP] = RAW_HANGUP,
	};

	return messages[socket_receive(fd, reply, fds)];
}

void raw_close_fds(int fds[RAW_REPLY_FDS])
{
	socket_close_fds(fds);
}

struct internal_replay {
	struct recording_reader reader;
	struct tact *game;
};

struct internal_replay *internal_replay_open(const char *path, uint64_t start_us)
{
	struct internal_replay *replay = calloc(1, sizeof(*replay));

	if (!replay)
		return NULL;
	replay->reader.file = fopen(path, "re");
	if (replay->reader.file && recording_open(&replay->reader) == RECORDING_OK)
		replay->game = local_create(&replay->reader.options, start_us, true);
	if (replay->game)
		return replay;
	internal_replay_close(replay);
	return NULL;
}

struct tact *internal_replay_game(const struct internal_replay *replay)
{
	return replay->game;
}

static bool feed_layout(struct tact *game, struct recording_reader *reader)
{
	struct layout layout;
	char warning[256];
	bool loaded = recording_load_layout(reader, &layout, warning, sizeof(warning)) && !*warning;

	if (loaded)
		internal_feed(game, &reader->line.event);
	layout_finish(&layout);
	return loaded;
}

uint64_t internal_replay_feed(struct internal_replay *replay)
{
	struct recording_reader *reader = &replay->reader;
	enum recording_result result;

	while ((result = recording_read(reader)) == RECORDING_OK) {
		if (reader->line.event.type != EVENT_LAYOUT)
			internal_feed(replay->game, &reader->line.event);
		else if (!feed_layout(replay->game, reader))
			return 0;
	}
	engine_advance(local_engine(replay->game), reader->last_us + US_PER_S);
	return result == RECORDING_ENDED ? reader->last_us : 0;
}

void internal_replay_close(struct internal_replay *replay)
{
	tact_disconnect(replay->game);
	recording_close(&replay->reader);
	free(replay);
}

char *internal_diagnose(json_object *status)
{
	json_object *findings = json_object_new_array();

	diagnose_status(findings, status);

	char *text = strdup(json_object_to_json_string_ext(findings, JSON_C_TO_STRING_PLAIN));

	json_object_put(findings);
	return text;
}
