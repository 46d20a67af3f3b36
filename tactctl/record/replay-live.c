/* Plays a recording into the daemon in real time, through virtual copies of its devices. */
#include "common/clock.h"
#include "libclient/api/connection.h"
#include "tactctl/base/connection.h"
#include "tactctl/record/replay.h"

struct device_copy {
	uint32_t device;
	int handle;
};

struct playback {
	struct tact *tact;
	struct layout_names layouts[MAX_LAYOUTS];
	struct device_copy copies[MAX_VIRTUAL_DEVICES];
	size_t copy_count;
	struct event report[MAX_VIRTUAL_EVENTS];
	size_t report_length;
	uint32_t first_vt;
	bool other_vt; /* another terminal was in front, so the game did not hear this */
};

static size_t find_copy(const struct playback *playback, uint32_t device)
{
	size_t i = 0;

	while (i < playback->copy_count && playback->copies[i].device != device)
		i++;
	return i;
}

static int unplug(struct playback *playback, uint32_t device)
{
	size_t i = find_copy(playback, device);

	if (i == playback->copy_count)
		return 0;

	int handle = playback->copies[i].handle;

	array_remove(playback->copies, &playback->copy_count, i, sizeof(struct device_copy));
	return tact_virtual_remove(playback->tact, handle);
}

/* A device whose settings or player changed is unplugged and plugged in again. */
static int plug(struct playback *playback, const struct whole_event *line)
{
	struct request_virtual_add request = {
		.recorded = true,
		.info = line->info,
		.layout = playback->layouts[line->info.layout],
	};
	int result = unplug(playback, line->event.device);

	if (result >= 0)
		result = virtual_add(playback->tact, &request);
	if (result >= 0)
		playback->copies[playback->copy_count++] =
			(struct device_copy){ line->event.device, result };
	return result;
}

static int send_report(struct playback *playback)
{
	size_t length = playback->report_length;

	playback->report_length = 0;
	return length ? virtual_send(playback->tact, playback->report, length) : 0;
}

static int add_input(struct playback *playback, struct event event)
{
	size_t i = find_copy(playback, event.device);
	bool is_touch = event.type == EVENT_TOUCH || event.type == EVENT_FINGER;
	bool lets_go = (event.type == EVENT_CONTROL && event.value == 0) ||
		       (is_touch && event.control != TACT_PHASE_PRESS);

	if (i < playback->copy_count && (!playback->other_vt || lets_go)) {
		event.device = (uint32_t)playback->copies[i].handle;
		playback->report[playback->report_length++] = event;
	}
	if (event.flags & EVENT_MORE && playback->report_length < MAX_VIRTUAL_EVENTS)
		return 0;
	return send_report(playback);
}

static int play_line(struct playback *playback, const struct whole_event *line)
{
	const struct event *event = &line->event;

	if (event_spec(event->type) && event_spec(event->type)->is_input)
		return add_input(playback, *event);
	if (send_report(playback) < 0)
		return -1;
	if (event->type == EVENT_DEVICE)
		return plug(playback, line);
	if (event->type == EVENT_UNPLUG)
		return unplug(playback, event->device);
	if (event->type == EVENT_LAYOUT)
		playback->layouts[event->number] = line->layout;
	if (event->type == EVENT_CONSOLE) {
		playback->first_vt = playback->first_vt ? playback->first_vt : event->number;
		playback->other_vt = event->number != playback->first_vt;
	}
	return 0;
}

enum recording_result replay_live(struct recording_reader *reader)
{
	CLEANUP(connection_close) struct tact *tact = connection_open("tactctl replay");
	struct playback playback = { .tact = tact };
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
		if (result == RECORDING_OK && play_line(&playback, &reader->line) < 0) {
			cli_fail("%s", tact_error());
			return RECORDING_BAD;
		}
	}
	if (tact && (send_report(&playback) < 0 || connection_confirm(tact) != EXIT_SUCCESS))
		return RECORDING_BAD;
	return result;
}
