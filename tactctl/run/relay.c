#include "tactctl/run/relay.h"

#include "common/clock.h"
#include "tactctl/base/connection.h"

static uint32_t players_present(const struct relay *relay)
{
	uint32_t players = 0;

	for (size_t i = 0; i < relay->machine.count; i++)
		if (device_kind_is_pad(relay->machine.devices[i].kind))
			players |= 1U << relay->machine.devices[i].player;
	return players;
}

static uint32_t highest_of(uint32_t players)
{
	return 31 - (uint32_t)__builtin_clz(players | 1U << 1);
}

static void warn_of_players_left_out(struct relay *relay)
{
	uint32_t players = players_present(relay) | relay->profile.players;

	for (uint32_t player = relay->outputs.players + 1; player <= TACT_MAX_PLAYERS; player++)
		if ((players & ~relay->warned_players) >> player & 1)
			cli_note(
				"warning: player %u has no virtual pad; start with --players %u, or "
				"give that pad another player with \"tactctl assign\"",
				player, player);
	relay->warned_players |= players;
}

/*
 * An unmapped stick's Back and Start reach the program but cannot fire the exit chord, which would
 * be puzzling.
 */
static void warn_of_guess(struct relay *relay, uint32_t player)
{
	if (!(relay->guessed_players >> player & 1))
		cli_note(
			"warning: player %u's joystick has no mapping, so its controls are guessed, "
			"and have no PAD_* names for --exit or a profile; run \"tactctl map\"",
			player);
	relay->guessed_players |= 1U << player;
}

static void prepare_for_machine(struct relay *relay)
{
	warn_of_players_left_out(relay);
	for (size_t i = 0; i < relay->machine.count; i++) {
		const struct real_device *device = &relay->machine.devices[i];

		if (device->is_retyped)
			retyper_use_layout(&relay->forwarder.retyper, &relay->machine.layout);
		if (device->kind == TACT_DEVICE_JOYSTICK && device->player)
			warn_of_guess(relay, device->player);
	}
}

static bool take_seat(struct relay *relay)
{
	struct tact *tact = relay->tact;
	uint32_t channels =
		TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT | TACT_CAPTURE_EDGES | TACT_CAPTURE_SCANS;

	if (!wiring_attach(&relay->forwarder.wiring))
		return false;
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
	if (!plan.players)
		plan.players = highest_of(players_present(relay) | relay->profile.players);
	if (!outputs_create(&relay->outputs, plan, &relay->machine, &relay->console))
		return false;
	if (relay->console.fd < 0 && relay->machine.has_console)
		cli_note(
			"warning: this is not on a virtual terminal, so the one in front also gets "
			"the program's keys; start it from that terminal, from a unit with TTYPath=, "
			"or as root");
	for (size_t i = 0; i < LENGTH(relay->motors); i++)
		motors_init(&relay->motors[i]);
	relay->forwarder.retyper.keyboard = relay->outputs.keyboard;
	relay->forwarder.wiring =
		(struct wiring){ relay->tact, &relay->outputs, &relay->profile, &relay->machine };
	prepare_for_machine(relay);
	return take_seat(relay);
}

/* Keys come up before the seat goes, and the slow removal of the devices comes after. */
void relay_finish(struct relay *relay)
{
	outputs_reset(&relay->outputs, clock_now_us());
	wiring_detach(&relay->forwarder.wiring);
	tact_disconnect(relay->tact);
	outputs_destroy(&relay->outputs);
	retyper_finish(&relay->forwarder.retyper);
	profile_finish(&relay->profile);
}

static void follow_machine(struct relay *relay)
{
	machine_follow(&relay->machine, relay->tact);
	prepare_for_machine(relay);
	wiring_follow_machine(&relay->forwarder.wiring);
}

static uint64_t play_rumble(struct relay *relay, bool regained_seat, uint64_t now_us)
{
	uint64_t wake_us = NEVER;

	for (uint32_t i = 0; i < relay->outputs.players; i++) {
		if (regained_seat || relay->motors[i].wake_us <= now_us)
			motors_update(&relay->motors[i], relay->tact, i + 1, now_us);
		wake_us = MIN(wake_us, relay->motors[i].wake_us);
	}
	return wake_us;
}

uint64_t relay_frame(struct relay *relay, const struct tact_frame *frame)
{
	struct tact_frame_info info = tact_frame_info(frame);
	bool had_seat = relay->has_seat;
	/* The last input of a daemon that has gone is good, and its frame ends with cancels. */
	bool lost_daemon = had_seat && tact_status(relay->tact) == TACT_STATUS_NO_DAEMON;

	relay->has_seat = info.focused;
	if (!relay->console.vt)
		relay->console.vt = machine_terminal_of(relay->tact);
	if (info.focused && info.devices_changed)
		follow_machine(relay);
	if (info.focused || lost_daemon)
		forward_frame(&relay->forwarder, frame);

	uint64_t wake_us = outputs_flush(&relay->outputs, info.time_us);

	/*
	 * Records that were dropped in a long stall may include a release, so everything is let go.
	 */
	if ((had_seat && !info.focused && !lost_daemon) || info.dropped)
		forward_reset(&relay->forwarder, info.time_us);

	uint64_t rumble_us = play_rumble(relay, info.focused && !had_seat, info.time_us);

	return MIN(wake_us, rumble_us);
}

void relay_use_profile(struct relay *relay)
{
	forward_reset(&relay->forwarder, clock_now_us());
	wiring_detach(&relay->forwarder.wiring);
	wiring_attach(&relay->forwarder.wiring);
	warn_of_players_left_out(relay);
}

bool relay_ask_to_quit(struct relay *relay)
{
	const struct profile *profile = &relay->profile;

	if (!relay->has_seat || !profile->quit_count)
		return false;
	/* What is still held of the exit chord would turn a quit key into something else. */
	forward_reset(&relay->forwarder, clock_now_us());
	for (const struct chord *chord = profile->quit; chord < profile->quit + profile->quit_count;
	     chord++) {
		for (size_t i = 0; i < chord->length; i++)
			output_set_button(outputs_for(&relay->outputs, chord->controls[i], 1),
					  chord->controls[i], true);
		for (size_t i = chord->length; i-- > 0;)
			output_set_button(outputs_for(&relay->outputs, chord->controls[i], 1),
					  chord->controls[i], false);
	}
	return true;
}
