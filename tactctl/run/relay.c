#include "tactctl/run/relay.h"

#include "common/clock.h"
#include "libclient/api/connection.h"
#include "tactctl/base/connection.h"
#include "tactctl/run/joystick.h"

/* A bit for each player who has a pad, or whom the profile names. */
static uint32_t players_present(const struct relay *relay)
{
	uint32_t players = relay->profile.players;

	for (size_t i = 0; i < relay->machine.count; i++) {
		const struct real_device *device = &relay->machine.devices[i];

		if (device_kind_is_pad(device->kind) || device->flags & TACT_DEVICE_IS_GUN)
			players |= 1U << device->player;
	}
	return players;
}

static void warn_of_players_left_out(struct relay *relay, uint32_t players)
{
	for (uint32_t player = relay->outputs.players + 1; player <= TACT_MAX_PLAYERS; player++)
		if ((players & ~relay->warned_players) >> player & 1)
			cli_note(
				"warning: player %u has no virtual pad; leave --players out, or give "
				"that pad another player with \"tactctl assign\"",
				player);
	relay->warned_players |= players;
}

/* Gives the program what the machine and the profile need now. Prints the cause of a failure. */
static bool follow_machine(struct relay *relay, bool profile_is_new)
{
	struct outputs *outputs = &relay->outputs;
	uint32_t players = players_present(relay);

	outputs->plan.mouse |= relay->profile.needs_mouse;
	if (!outputs_follow(outputs, &relay->machine, highest_player(players)) && !outputs->sandbox)
		return false;
	warn_of_players_left_out(relay, players);
	for (size_t i = 0; i < outputs->count; i++) {
		struct output *output = outputs->all[i];

		if (output->joystick && joystick_follow(output->joystick, &relay->machine)) {
			forces_restart(&output->forces);
			wiring_forget_positions(&relay->forwarder.wiring);
		}
	}
	/* The layout is compiled now, so that the first scan does not wait for it. */
	for (size_t i = 0; i < relay->machine.count; i++)
		if (relay->machine.devices[i].is_retyped)
			typist_finder(&outputs->keyboard->typist);
	return wiring_update(&relay->forwarder.wiring, profile_is_new);
}

static bool take_seat(struct relay *relay)
{
	struct tact *tact = relay->tact;
	uint32_t channels =
		TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT | TACT_CAPTURE_EDGES | TACT_CAPTURE_SCANS;

	if (tact_capture(tact, channels).id &&
	    tact_set_viewport(tact, POSITION_RANGE, POSITION_RANGE) == 0 &&
	    tact_request_seat(tact, &(struct tact_seat_options){ .vt = relay->console.vt }) == 0 &&
	    tact_sync(tact, DAEMON_TIMEOUT_MS) == 0)
		return true;
	cli_fail("%s", tact_error());
	return false;
}

bool relay_start(struct relay *relay, struct outputs_plan plan)
{
	if (!machine_read(&relay->machine, relay->tact))
		return false;
	if (relay->console.fd < 0 && relay->machine.has_console) {
		cli_fail(
			"this is not on a virtual terminal, so the one in front would also get the "
			"program's keys; start it from that terminal, from a unit with TTYPath= and "
			"StandardInput=tty, or as root");
		return false;
	}
	relay->outputs = (struct outputs){ plan, &relay->console, relay->tact };
	relay->forwarder.wiring =
		(struct wiring){ relay->tact, &relay->outputs, &relay->profile, &relay->machine };
	if (!follow_machine(relay, true))
		return false;
	relay->forwarder.retyper.keyboard = relay->outputs.keyboard;
	return take_seat(relay);
}

/* Keys come up before the seat goes, and the slow removal of the devices comes after. */
void relay_finish(struct relay *relay)
{
	wiring_finish(&relay->forwarder.wiring);
	outputs_clear(&relay->outputs);
	tact_disconnect(relay->tact);
	outputs_destroy(&relay->outputs);
	profile_finish(&relay->profile);
}

/* Sends the daemon what the program asks of its devices. Returns when to do so again, or NEVER. */
static uint64_t pass_back(struct relay *relay, bool regained_seat, uint64_t now_us)
{
	const struct output *keyboard = relay->outputs.keyboard;
	uint64_t wake_us = NEVER;
	bool reads_sensors = false;

	for (size_t i = 0; i < relay->outputs.count; i++) {
		struct output *output = relay->outputs.all[i];

		if (regained_seat)
			forces_restart(&output->forces);
		if (output->forces.wake_us <= now_us)
			forces_update(&output->forces, relay->tact, output->player,
				      output->joystick ? &output->joystick->device : NULL, now_us);
		wake_us = MIN(wake_us, output->forces.wake_us);
		reads_sensors |= output->shape == &motion_shape && output->reading.open_count;
	}
	if (reads_sensors != (relay->sensors.id != 0)) {
		tact_release(relay->tact, relay->sensors);
		relay->sensors = reads_sensors ? tact_capture(relay->tact, TACT_CAPTURE_SENSORS) :
						 (tact_lease){ 0 };
	}
	connection_set_leds(relay->tact, (uint16_t)keyboard->own_lights,
			    (uint16_t)keyboard->lights);
	return wake_us;
}

static uint64_t write_what_is_due(struct relay *relay)
{
	for (;;) {
		uint64_t wake_us = outputs_flush(&relay->outputs);

		if (!wiring_advance(&relay->forwarder.wiring, &wake_us))
			return wake_us;
	}
}

uint64_t relay_frame(struct relay *relay, const struct tact_frame *frame)
{
	struct tact_frame_info info = tact_frame_info(frame);
	bool regained_seat = info.focused && !relay->has_seat;

	relay->has_seat = info.focused;
	if (!relay->console.vt)
		relay->console.vt = machine_terminal_of(relay->tact);
	if (regained_seat) {
		outputs_resume(&relay->outputs, info.time_us);
		wiring_forget_positions(&relay->forwarder.wiring);
	}
	if (info.devices_changed) {
		machine_follow(&relay->machine, relay->tact);
		follow_machine(relay, false);
	}
	forward_frame(&relay->forwarder, frame);

	/* The last input of a daemon that has gone is good, and the next one goes on from there. */
	bool lost_seat = !info.focused && !relay->outputs.paused_us &&
			 tact_status(relay->tact) != TACT_STATUS_NO_DAEMON &&
			 tact_status(relay->tact) != TACT_STATUS_CONNECTING &&
			 tact_status(relay->tact) != TACT_STATUS_RESTORING;

	/* Records that were dropped in a long stall may include a release, so all is let go. */
	if (lost_seat || info.dropped)
		forward_let_go(&relay->forwarder);
	if (lost_seat) {
		outputs_flush(&relay->outputs);
		outputs_pause(&relay->outputs, info.time_us);
	}

	uint64_t wake_us = write_what_is_due(relay);
	uint64_t forces_us = pass_back(relay, regained_seat, info.time_us);

	return MIN(wake_us, forces_us);
}

void relay_use_profile(struct relay *relay)
{
	follow_machine(relay, true);
}

bool relay_ask_to_quit(struct relay *relay)
{
	const struct profile *profile = &relay->profile;

	if (!relay->has_seat || !profile->quit_count)
		return false;
	/* What is still held of the exit chord would turn a quit key into something else. */
	forward_let_go(&relay->forwarder);
	outputs_clear(&relay->outputs);
	for (const struct chord *chord = profile->quit; chord < profile->quit + profile->quit_count;
	     chord++) {
		for (size_t i = 0; i < 2 * (size_t)chord->length; i++) {
			bool down = i < chord->length;
			uint16_t control = chord->controls[down ? i : 2U * chord->length - 1 - i];

			output_add(outputs_for(&relay->outputs, control, 1),
				   (struct change){ CHANGE_BUTTON, control, down });
		}
	}
	return true;
}
