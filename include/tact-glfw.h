/* SPDX-License-Identifier: MIT */
#ifndef TACT_GLFW_H
#define TACT_GLFW_H

/* ---- tact-glfw ------------------------------------------------------------------------------- */

/*
 * One binary for a window and for tactd. A host gives a game a connection to tactd where that
 * serves, and otherwise an engine in its own process, which it feeds from GLFW.
 *
 * Link tact-glfw in place of tact. It brings every call of <tact.h>. Use a host on GLFW's main
 * thread. The game's own callbacks and its window's user pointer go on working.
 */

#include <tact-local.h>

#ifdef __cplusplus
extern "C" {
#endif

struct GLFWwindow;
struct tact_glfw;

/*
 * Opens a game's input, and asks for the seat. The window must outlive the host, and is NULL for a
 * game that has none. "options" may be NULL. The source is chosen as by tact_local_open(), with
 * $TACT_GLFW_SOURCE. Returns the host, or NULL with the cause in tact_error().
 */
struct tact_glfw *tact_glfw_open(const char *name, struct GLFWwindow *window,
				 const struct tact_host_options *options);

/* Frees a host and ends its connection. Call it before the window is destroyed. NULL is allowed. */
void tact_glfw_close(struct tact_glfw *host);

/* Returns the host's connection, for the calls of <tact.h>. Do not disconnect it yourself. */
struct tact *tact_glfw_connection(const struct tact_glfw *host);

/* Returns where the input comes from, which is never TACT_SOURCE_AUTO and never changes. */
enum tact_source tact_glfw_source(const struct tact_glfw *host);

/* Returns where the input comes from and why, as a sentence that lasts as long as the host. */
const char *tact_glfw_source_text(const struct tact_glfw *host);

/*
 * Reads the pads and follows the cursor. Call it after glfwPollEvents() if another thread runs the
 * simulation, which then calls tact_update().
 */
void tact_glfw_poll(struct tact_glfw *host);

/* Does tact_glfw_poll() and then tact_update(). Call it after glfwPollEvents(). Returns the frame. */
const struct tact_frame *tact_glfw_update(struct tact_glfw *host);

#ifdef __cplusplus
}
#endif

#endif
