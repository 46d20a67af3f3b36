/* The daemon under test, in the guest, and the ways to wait for it. */
#pragma once

#include <json.h>
#include <stdio.h>

#include "tests/kernel/gadget.h"
#include "tests/kernel/game.h"
#include "tests/support/scratch.h"

#define TACTCTL BUILD_DIR "/tactctl/tactctl"
#define RIG_FOLDER "/run/rig"
#define TACTD RIG_FOLDER "/tactd" /* a copy, since other users may not enter the build folder */

#define KERNEL_TEST(name) TEST_WITH(name, rig_set_up, rig_tear_down)

extern pid_t daemon_pid;

int rig_set_up(void **state);
int rig_tear_down(void **state);

/* Both return once the daemon answers. "before" is the start of its command, such as "env A=b". */
void daemon_start(const char *settings);
void daemon_start_under(const char *before, const char *settings);
void daemon_reload(const char *settings);
void daemon_stop(int signal);

/* Stops the daemon until SIGCONT, so that input piles up in the kernel. */
void daemon_freeze(void);
const char *daemon_log(void);

/* Writes a session as logind would, for a daemon that starts later and until the test ends. */
void pretend_x11_is_in_front(void);

/* Makes this udev rule, for event nodes, the only one of the test's own. */
void set_udev_rule(const char *rule);

/* One value of the status as text, such as "/console/vt". Valid until the next call. */
const char *status_of(const char *pointer);

/* One member of a node's entry in the status, or "unlisted". */
const char *node_status(const struct gadget *gadget, const char *key);
bool node_is(const struct gadget *gadget, const char *key, const char *value);

/* Waits until the daemon reads it, and has grabbed it if a game has the seat. */
struct gadget *await_gadget(struct gadget *gadget);
struct gadget *plug(struct design design);
void unplug(struct gadget *gadget);

/* Waits until every game has heard all that the gadgets have sent so far. */
void settle(void);

/* A shell command, in the background or to its end. shell() gives its output, and its status. */
PRINTF(1, 2) pid_t spawn(const char *format, ...);
PRINTF(1, 2) const char *shell(const char *format, ...);
extern int shell_status;

/* Ends a process from spawn() and returns its wait status. */
int finish(pid_t pid, int signal);

size_t count_of(const char *text, const char *part);
