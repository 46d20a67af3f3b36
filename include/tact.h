/* SPDX-License-Identifier: MIT */
#ifndef TACT_H
#define TACT_H

/*
 * tact: input for Linux games and kiosks that have no window system.
 *
 * Code that runs once a frame reads the frame. Code that runs on a fixed step reads the command.
 *
 * - A control is a physical key, button or axis, such as KEY_SPACE, BTN_LEFT or PAD_SOUTH.
 * - A map holds named actions and the controls bound to them. It is plain data.
 * - A context is a copy of a map, attached to a connection for one player, with its own state.
 * - A poll is one sample that the daemon, tactd, publishes.
 * - A frame is all the input since the last tact_update().
 * - A command is one context's input for one tick of the simulation.
 * - A record is one event, in order: a key, a character, a touch or a new device.
 * - The seat is the input focus. Only the client that has it receives input.
 * - A lease is anything that lasts until tact_release(), such as a text field's keyboard focus.
 *
 * A game's loop looks like this:
 *
 *	struct tact_map *map = tact_map_create();
 *	tact_map_define(map, "Jump", "KEY_SPACE, PAD_SOUTH");
 *	tact_map_define(map, "Quit", "KEY_ESC");
 *
 *	struct tact *input = tact_connect("my-game", 0);
 *	tact_context player = tact_attach(input, map, NULL);
 *	tact_set_tick_rate(input, 60, 1);
 *
 *	for (;;) {
 *		const struct tact_frame *frame = tact_update(input);
 *
 *		if (tact_pressed(frame, player, "Quit"))
 *			break;
 *		while (tact_next_tick(input)) {
 *			struct tact_command command = tact_command(input, player);
 *			step(tact_command_pressed(&command, map, "Jump"));
 *		}
 *		draw();
 *	}
 *
 * Errors. A function that returns int gives zero or more on success. On failure it gives a negative
 * errno and changes nothing. One that allocates may give -ENOMEM. The message is in tact_error(),
 * or in tact_map_error() for a call on a map. The library never aborts, prints, installs a signal
 * handler, starts a thread or calls you back.
 *
 * Threads. One thread at a time may use a connection, but other threads may meanwhile call the
 * functions marked "Any thread". Many threads at once can read frames, commands and const maps.
 *
 * Structs. Zero a struct before you fill it in, because later versions may use its reserved fields.
 * Times are microseconds on CLOCK_MONOTONIC, unless the name says "ms". Strings are UTF-8.
 *
 * Headers. This one includes those below. Each is for one reader, and may be included alone.
 */

/* clang-format off */
#include <tact/base.h> /* handles, limits and controls */
#include <tact/map.h> /* actions and their bindings */
#include <tact/game.h> /* a game's loop: connections, frames and ticks */
#include <tact/ui.h> /* its menus: the pointer, text, prompts and rebinding */
#include <tact/devices.h> /* its players, and their lights, rumble and forces */
#include <tact/network.h> /* its network code: encoding, queues and rollback */
#include <tact/recording.h> /* its bug reports: recording itself, and playing that back */
#include <tact/launcher.h> /* a launcher: handing over the seat, and reserved chords */
#include <tact/virtual.h> /* tests and tools: virtual devices */
/* clang-format on */

#endif
