/* SPDX-License-Identifier: MIT */
#ifndef TACT_SDL_H
#define TACT_SDL_H

/* ---- tact-sdl -------------------------------------------------------------------------------- */

/*
 * One binary for a bare console and for a desktop. A host gives a game a connection to tactd where
 * that serves, and otherwise an engine in its own process, which it feeds with SDL's events.
 *
 * Link tact-sdl2 or tact-sdl3 in place of tact. Both have this header, and bring every call of
 * <tact.h>. Use a host on the thread that takes SDL's events.
 */

#include <tact.h>

#ifdef __cplusplus
extern "C" {
#endif

struct SDL_Window;
union SDL_Event;
struct tact_sdl;

enum tact_sdl_source {
	TACT_SDL_AUTO, /* tactd if it is running and the window is not on a desktop, else SDL */
	TACT_SDL_FROM_TACTD, /* also if it has yet to start */
	TACT_SDL_FROM_SDL
};

enum tact_sdl_flags {
	TACT_SDL_OWN_VIEWPORT =
		1 << 0, /* the game sets the viewport; else it is the window's size */
	TACT_SDL_OWN_TEXT_INPUT = 1 << 1 /* the game starts and stops SDL's text input itself */
};

struct tact_sdl_options {
	const char
		*layout; /* for labels and keysyms without tactd, as in struct tact_local_options */
	const char *variant;
	uint32_t flags; /* enum tact_sdl_flags */
	uint32_t source; /* enum tact_sdl_source */
	uint32_t reserved[6];
};

/*
 * Opens a game's input, and asks for the seat. Call it once the window exists. The window must
 * outlive the host, and is NULL for a game that has only pads. "options" may be NULL. In place of
 * TACT_SDL_AUTO, $TACT_SDL_SOURCE may say "tactd" or "sdl". It waits up to a quarter of a second
 * for tactd. Returns the host, or NULL with the cause in SDL_GetError().
 */
struct tact_sdl *tact_sdl_open(const char *name, struct SDL_Window *window,
			       const struct tact_sdl_options *options);

/* Frees a host and ends its connection. Call it before SDL_Quit(). NULL is allowed. */
void tact_sdl_close(struct tact_sdl *host);

/* Returns the host's connection, for the calls of <tact.h>. Do not disconnect it yourself. */
struct tact *tact_sdl_connection(const struct tact_sdl *host);

/* Returns where the input comes from, which is never TACT_SDL_AUTO and never changes. */
enum tact_sdl_source tact_sdl_source(const struct tact_sdl *host);

/* Returns where the input comes from and why, as a sentence that lasts as long as the host. */
const char *tact_sdl_source_text(const struct tact_sdl *host);

/* Hands over one of SDL's events. Pass them all, in order; it ignores those that it does not need. */
void tact_sdl_event(struct tact_sdl *host, const union SDL_Event *event);

/*
 * Takes the place of tact_update(), after the last of a frame's events. It also moves the clock, and
 * plays the rumble and lights that the game has asked for. Returns the frame.
 */
const struct tact_frame *tact_sdl_update(struct tact_sdl *host);

#ifdef __cplusplus
}
#endif

#endif
