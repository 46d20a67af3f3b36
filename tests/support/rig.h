/*
 * A game with a keyboard, a mouse, a pad and a panel, on either back end, so that a test reads as
 * a timeline. Calls take effect in the order in which they are made.
 */
#pragma once

#include <linux/input-event-codes.h>
#include <tact-local.h>

#include "protocol/control.h"
#include "tests/support/daemon.h"

struct rig {
	struct tact *game; /* also owns the devices */
	struct tact_map *map;
	tact_context player;
	const struct tact_frame *frame;
	int keyboard, mouse, pad, panel;
};

extern struct rig rig;

/* A test's state is its layout, or NULL for "us". */
int rig_start_local(void **state);
int rig_start_daemon(void **state);
int rig_stop(void **state);

#define LOCAL_CASE(name, layout) CASE(name, "", rig_start_local, rig_stop, layout)
#define DAEMON_CASE(name, layout) CASE(name, " (daemon)", rig_start_daemon, rig_stop, layout)

/* A test that runs in-process, against the real tactd, or once each way. */
#define LOCAL_TEST_IN(name, layout) DEFINE_TEST(name, LOCAL_CASE(name, layout))
#define DAEMON_TEST_IN(name, layout) DEFINE_TEST(name, DAEMON_CASE(name, layout))
#define BOTH_TESTS_IN(name, layout) \
	DEFINE_TEST(name, LOCAL_CASE(name, layout), DAEMON_CASE(name, layout))
#define LOCAL_TEST(name) LOCAL_TEST_IN(name, NULL)
#define DAEMON_TEST(name) DAEMON_TEST_IN(name, NULL)
#define BOTH_TESTS(name) BOTH_TESTS_IN(name, NULL)

#define PLAIN_CONTEXT ((struct tact_context_options){ 0 })
#define WHOLE_GAME ((tact_context){ 0 })

/* Another client, which has not asked for the seat. The rig disconnects it. */
struct tact *join(bool control);
void leave(struct tact *client);

/* Waits until all that was asked and fed so far has been published. */
void settle(void);

/* Defines an action in the rig's map, and gives that map to the rig's context. */
void define(const char *action, const char *bindings);
void define_with(const char *action, const char *bindings, struct tact_action_options options);

/* The same from the text after "bindings": in a file, with ' for each quotation mark. */
void define_json(const char *action, const char *json);

/* Attaches a context whose map has one action. */
tact_context attach_one(struct tact *client, const char *action, const char *bindings,
			struct tact_context_options options);

int plug(enum tact_device_kind kind);
void unplug(int device);
void set_on(int device, uint32_t control, float value);
void touch(uint32_t finger, enum tact_phase phase, float x, float y);

/* These pick the rig's device that has the control. */
void set(uint32_t control, float value);
void press(uint32_t control);
void release(uint32_t control);
void tap(uint32_t control);

/* Steps the local clock, a millisecond at a time so that it is no stall. */
void pass_ms(unsigned ms);

/* Settles, and then updates the game or another client. */
const struct tact_frame *update(void);
const struct tact_frame *update_of(struct tact *client);

/* An action as the frame has it, and as the command of the current tick does. */
struct tact_action_state action(const char *name);
struct tact_action_state commanded(const char *name);

/* The frame's text as UTF-8. Valid until the next call. */
const char *text_of(tact_context context);

/* The frame's records in short, such as "+KEY_A 'a' -KEY_A". Valid until the next call. */
const char *records(void);

/* A state in short: "held", "+2" presses, "-1" releases, "!1" cancels; "" if nothing. */
const char *edges_of(struct tact_action_state state);

#define assert_action(name, expected) assert_string_equal(edges_of(action(name)), expected)
#define assert_commanded(name, expected) assert_string_equal(edges_of(commanded(name)), expected)
#define assert_in(frame, context, name, expected) \
	assert_string_equal(edges_of(tact_action(frame, context, name)), expected)
#define assert_near(value, expected) assert_float_equal((float)(value), (float)(expected), 0.001F)
