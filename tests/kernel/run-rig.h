/* "tactctl run" as an ordinary user on terminal 5, and what its virtual devices send. */
#pragma once

#include <linux/input.h>

#include "tests/kernel/terminal.h"

#define AS_USER "setpriv --reuid=kiosk --regid=kiosk --init-groups env HOME=/home/kiosk"
#define USERS_TACTCTL RIG_FOLDER "/tactctl"
#define RUN_OUTPUT RIG_FOLDER "/run-output"
#define PROFILE RIG_FOLDER "/profile.json"
#define EXIT "--exit PAD_BACK+PAD_START"

/* Settings. */
#define NO_REPEAT "repeat-rate = 0\n"
#define US_SCANNER "[device]\nport = usb-1\nscanner = yes\nscan-pause = 10000\nlayout = us\n"

/* Gives a command a process group of its own. Unlike timeout, it leaves the shell as its parent. */
#define IN_BACKGROUND "perl -e \"setpgrp; exec @ARGV\" "

/* A script that lists the fixed paths under a title, runs its other arguments, and then waits. */
#define LISTER RIG_FOLDER "/lister"

/* A program's script waits here until the test calls give_cue(). */
#define CUE RIG_FOLDER "/cue"
#define AWAIT_CUE "read cue <" CUE "; "

#define RUN_TEST(name) TEST_WITH(name, run_set_up, run_tear_down)

/* One virtual device, opened as a program would. */
struct listener {
	int fd;
	struct input_event events[1024]; /* all so far but the ends of reports */
	size_t count;
};

int run_set_up(void **state);
int run_tear_down(void **state);

void users_daemon_start(const char *settings);
void write_profile(const char *actions);
void write_script(const char *name, const char *text);

/* Starts "tactctl run" with these arguments. Its output is run_output(). */
pid_t run_spawn(const char *arguments);
pid_t run_spawn_with_no_terminal(bool as_root, const char *arguments);
const char *run_output(void);

/* Starts a script of the user's, which leads the terminal's session as a login shell would. */
pid_t login_spawn(const char *script);

/* Runs the lister, titled "game", and returns once the real devices are grabbed. */
pid_t run_start(const char *options, const char *script);
void await_grabs(void);

void give_cue(void);
void press_exit_chord(struct gadget *stick);

/* Waits for it to end, and returns its exit status. */
int run_status(pid_t pid);

/* "path" is a title and a label, such as "game/pad1". */
struct listener *listen_to(const char *path);

/* Its events so far as text: "BTN_SOUTH=1 BTN_SOUTH=0 ". */
const char *sent(struct listener *listener);

/* Waits for exactly these events, and then forgets them. */
void assert_sent(struct listener *listener, const char *expected);

int32_t total_of(struct listener *listener, uint16_t type, uint16_t code);

bool any_virtual_device_exists(void);
bool process_exists(const char *name);
bool process_is_stopped(const char *name);
void assert_nothing_is_left(void);
