/* Plays a recording into the daemon in real time, through virtual twins of its devices. */
#include "libclient/virtual.h"
#include "protocol/clock.h"
#include "tools/tactctl/connection.h"
#include "tools/tactctl/replay.h"

struct twin {
	uint32_t device;
	int handle;
};

struct player {
	struct tact *tact;
	struct layout_names layouts[MAX_LAYOUTS];
	struct twin twins[MAX_VIRTUAL_DEVICES];
	size_t twin_count;
	struct event report[MAX_VIRTUAL_EVENTS];
	size_t report_length;
	uint32_t first_vt;
	bool away; /* another terminal was in front, so the game did not hear this */
};

static size_t find_twin(const struct player *player, uint32_t device)
{
	size_t i = 0;

	while (i < player->twin_count && player->twins[i].device != device)
		i++;
	return i;
}

static int unplug(struct player *player, uint32_t device)
{
	size_t i = find_twin(player, device);

	if (i == player->twin_count)
		return 0;

	int handle = player->twins[i].handle;

	array_remove(player->twins, &player->twin_count, i, sizeof(struct twin));
	return tact_virtual_remove(player->tact, handle);
}

/* A device whose settings or player changed is plugged in anew. */
static int plug(struct player *player, const struct line *line)
{
	struct request_virtual_add request = {
		.recorded = true,
		.info = line->info,
		.layout = player->layouts[line->info.layout],
	};
	int result = unplug(player, line->event.device);

	if (result >= 0)
		result = virtual_add(player->tact, &request);
	if (result >= 0)
		player->twins[player->twin_count++] = (struct twin){ line->event.device, result };
	return result;
}

static int send_report(struct player *player)
{
	size_t length = player->report_length;

	player->report_length = 0;
	return length ? virtual_send(player->tact, player->report, length) : 0;
}

static int add_input(struct player *player, struct event event)
{
	size_t i = find_twin(player, event.device);
	bool lets_go = (event.type == EVENT_CONTROL && event.value == 0) ||
		       (event.type == EVENT_TOUCH && event.control != TACT_PHASE_PRESS);

	if (i < player->twin_count && (!player->away || lets_go)) {
		event.device = (uint32_t)player->twins[i].handle;
		player->report[player->report_length++] = event;
	}
	return event.flags & EVENT_MORE && player->report_length < MAX_VIRTUAL_EVENTS ?
		       0 :
		       send_report(player);
}

static int play_line(struct player *player, const struct line *line)
{
	const struct event *event = &line->event;

	if (event->type <= EVENT_OVERFLOW)
		return add_input(player, *event);
	if (send_report(player) < 0)
		return -1;
	if (event->type == EVENT_DEVICE)
		return plug(player, line);
	if (event->type == EVENT_UNPLUG)
		return unplug(player, event->device);
	if (event->type == EVENT_LAYOUT)
		player->layouts[event->number] = line->layout.names;
	if (event->type == EVENT_CONSOLE) {
		player->first_vt = player->first_vt ? player->first_vt : event->number;
		player->away = event->number != player->first_vt;
	}
	return 0;
}

enum recording_result replay_live(struct recording_reader *reader)
{
	CLEANUP(connection_close) struct tact *tact = connection_open("tactctl replay");
	struct player player = { .tact = tact };
	enum recording_result result = tact ? RECORDING_OK : RECORDING_BAD;
	uint64_t begun_us = 0;

	while (result == RECORDING_OK) {
		result = recording_read(reader);

		/* The clock starts once the daemon has compiled the layouts of the opening lines. */
		if (!begun_us && reader->last_us > reader->start_us) {
			if (connection_confirm(tact) != EXIT_SUCCESS)
				return RECORDING_BAD;
			begun_us = clock_now_us();
		}

		struct timespec due =
			timespec_from_us(begun_us + reader->last_us - reader->start_us);

		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
		if (result == RECORDING_OK && play_line(&player, &reader->line) < 0) {
			cli_fail("%s", tact_error());
			return RECORDING_BAD;
		}
	}
	if (tact && (send_report(&player) < 0 || connection_confirm(tact) != EXIT_SUCCESS))
		return RECORDING_BAD;
	return result;
}
