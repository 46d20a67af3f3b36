/* Devices made through uinput, which the kernel, udev and the daemon take for real ones. */
#pragma once

#include <libevdev/libevdev-uinput.h>
#include <tact.h>

#define ABS(code) (TACT_ABS + (code))
#define REL(code) (TACT_REL + (code))
#define CONTROLS(...) ((const uint16_t[]){ __VA_ARGS__, 0 })
#define RANGES(...) ((const struct range[]){ __VA_ARGS__, { 0 } })

struct range {
	uint16_t code;
	int32_t minimum, maximum, resolution;
};

struct design {
	const char *name;
	const char *port;
	const uint16_t *controls;
	uint16_t vendor, product;
	int32_t minimum, maximum; /* of every axis but hats, triggers, slots and tracking ids */
	const struct range
		*ranges; /* for the axes that differ from that; it ends with a maximum of 0 */
	const uint16_t *forces; /* FF_* codes */
	uint32_t properties; /* a bit for each INPUT_PROP_* */
	bool all_keys, repeats, leds, direct, rumbles, scan_codes, timestamps;
};

struct gadget {
	int fd;
	char node[32];
	struct libevdev_uinput *uinput;
};

extern const struct design keyboard, mouse, pad, pad_sensors, joystick, single_touch, multitouch;

static inline struct design in_port(struct design design, const char *port)
{
	design.port = port;
	return design;
}

/* Neither waits for the daemon. A gadget lasts until it is unplugged or the test ends. */
struct gadget *gadget_create(struct design design);
struct gadget *gadget_from_recording(const char *path);

/* Walks those that are plugged in, from NULL to NULL. */
struct gadget *gadget_after(struct gadget *gadget);

void gadget_destroy(struct gadget *gadget);
void gadgets_destroy(void);

/* put() adds to a report, and end() ends it. set() is both, and tap() a press and a release. */
void put_event(struct gadget *gadget, uint16_t type, uint16_t code, int32_t value);
void put(struct gadget *gadget, uint32_t control, int32_t value);
void end(struct gadget *gadget);
void set(struct gadget *gadget, uint32_t control, int32_t value);
void tap(struct gadget *gadget, uint32_t control);

/* Taps a key with a modifier down, or with Ctrl and Alt. */
void tap_with(struct gadget *gadget, uint32_t modifier, uint32_t key);
void press_hotkey(struct gadget *gadget, uint32_t key);

/* Puts a finger of a multitouch gadget down, or with a negative x lifts it. */
void touch(struct gadget *gadget, int32_t slot, int32_t x, int32_t y);

/* Spaces events out as a hand would. It never stands in for waiting on the daemon. */
void pause_ms(uint32_t ms);
