#include "tests/kernel/gadget.h"

#include <evemu.h>
#include <fcntl.h>
#include <linux/uinput.h>
#include <unistd.h>

#include "common/clock.h"
#include "protocol/control.h"
#include "tests/support/test.h"

#define XY ABS(ABS_X), ABS(ABS_Y)

const struct design keyboard = { "Keyboard", .all_keys = true, .repeats = true, .leds = true };
const struct design mouse = {
	"Mouse",
	.controls = CONTROLS(REL(REL_X), REL(REL_Y), REL(REL_WHEEL), BTN_LEFT, BTN_RIGHT),
};
const struct design pad = {
	"Pad",
	.vendor = 0x1209,
	.product = 1,
	.minimum = -32768,
	.maximum = 32767,
	.controls = CONTROLS(BTN_SOUTH, BTN_EAST, BTN_NORTH, BTN_START, BTN_SELECT, XY, ABS(ABS_Z),
			     ABS(ABS_RZ), ABS(ABS_HAT0X), ABS(ABS_HAT0Y)),
};
const struct design pad_sensors = {
	"Pad Motion Sensors",
	.vendor = 0x1209,
	.product = 1,
	.controls = CONTROLS(XY, ABS(ABS_Z), ABS(ABS_RX), ABS(ABS_RY), ABS(ABS_RZ)),
	.ranges = RANGES({ ABS_X, -999, 999, 100 }, { ABS_Y, -999, 999, 100 },
			 { ABS_Z, -999, 999, 100 }, { ABS_RX, -9999, 9999, 10 },
			 { ABS_RY, -9999, 9999, 10 }, { ABS_RZ, -9999, 9999, 10 }),
	.properties = 1 << INPUT_PROP_ACCELEROMETER,
	.timestamps = true,
};
const struct design joystick = {
	"Stick",
	.vendor = 0x1209,
	.product = 2,
	.maximum = 255,
	.controls = CONTROLS(BTN_TRIGGER, BTN_THUMB, XY),
};
const struct design single_touch = {
	"Panel",
	.controls = CONTROLS(BTN_TOUCH, XY),
	.maximum = 4095,
	.direct = true,
};
const struct design multitouch = {
	"Panel",
	.maximum = 4095,
	.direct = true,
	.controls = CONTROLS(BTN_TOUCH, XY, ABS(ABS_MT_SLOT), ABS(ABS_MT_TRACKING_ID),
			     ABS(ABS_MT_POSITION_X), ABS(ABS_MT_POSITION_Y)),
};

static struct gadget gadgets[64];

static struct gadget *create(const struct libevdev *evdev, const char *port)
{
	struct gadget *gadget = gadgets;

	while (gadget->uinput)
		assert_true(++gadget < gadgets + LENGTH(gadgets));
	gadget->fd = open("/dev/uinput", O_RDWR | O_NONBLOCK | O_CLOEXEC);
	assert_true(!port || ioctl(gadget->fd, UI_SET_PHYS, port) == 0);
	assert_int_equal(libevdev_uinput_create_from_device(evdev, gadget->fd, &gadget->uinput), 0);
	snprintf(gadget->node, sizeof(gadget->node), "%s",
		 libevdev_uinput_get_devnode(gadget->uinput));
	return gadget;
}

static struct input_absinfo range_of(const struct design *design, uint32_t code)
{
	for (const struct range *range = design->ranges; range && range->maximum; range++)
		if (range->code == code)
			return (struct input_absinfo){ .minimum = range->minimum,
						       .maximum = range->maximum,
						       .resolution = range->resolution };
	if (code == ABS_HAT0X || code == ABS_HAT0Y)
		return (struct input_absinfo){ .minimum = -1, .maximum = 1 };
	if (code == ABS_Z || code == ABS_RZ || code == ABS_MT_TRACKING_ID)
		return (struct input_absinfo){ .maximum = 255 };
	if (code == ABS_MT_SLOT)
		return (struct input_absinfo){ .maximum = 9 };
	return (struct input_absinfo){ .minimum = design->minimum, .maximum = design->maximum };
}

static uint16_t type_of(uint32_t control)
{
	if (control_is_switch(control))
		return EV_SW;
	return control >= TACT_ABS ? EV_ABS : control >= TACT_REL ? EV_REL : EV_KEY;
}

static uint16_t code_of(uint32_t control)
{
	if (control_is_switch(control))
		return (uint16_t)(control - TACT_SW);
	return (uint16_t)(control - (control >= TACT_ABS ? TACT_ABS :
				     control >= TACT_REL ? TACT_REL :
							   0));
}

struct gadget *gadget_create(struct design design)
{
	struct libevdev *evdev = libevdev_new();

	libevdev_set_name(evdev, design.name);
	libevdev_set_id_bustype(evdev, BUS_USB);
	libevdev_set_id_vendor(evdev, design.vendor);
	libevdev_set_id_product(evdev, design.product);
	for (const uint16_t *control = design.controls; control && *control; control++) {
		struct input_absinfo range = range_of(&design, code_of(*control));

		libevdev_enable_event_code(evdev, type_of(*control), code_of(*control),
					   type_of(*control) == EV_ABS ? &range : NULL);
	}
	for (uint32_t key = KEY_ESC; design.all_keys && key <= KEY_COMPOSE; key++)
		libevdev_enable_event_code(evdev, EV_KEY, key, NULL);
	for (uint32_t led = LED_NUML; design.leds && led <= LED_SCROLLL; led++)
		libevdev_enable_event_code(evdev, EV_LED, led, NULL);
	if (design.repeats)
		libevdev_enable_event_type(evdev, EV_REP);
	if (design.rumbles)
		libevdev_enable_event_code(evdev, EV_FF, FF_RUMBLE, NULL);
	for (const uint16_t *force = design.forces; force && *force; force++)
		libevdev_enable_event_code(evdev, EV_FF, *force, NULL);
	if (design.timestamps)
		libevdev_enable_event_code(evdev, EV_MSC, MSC_TIMESTAMP, NULL);
	if (design.scan_codes)
		libevdev_enable_event_code(evdev, EV_MSC, MSC_SCAN, NULL);
	for (uint32_t property = 0; property <= INPUT_PROP_MAX; property++)
		if (design.properties >> property & 1)
			libevdev_enable_property(evdev, property);
	if (design.direct)
		libevdev_enable_property(evdev, INPUT_PROP_DIRECT);

	struct gadget *gadget = create(evdev, design.port);

	libevdev_free(evdev);
	return gadget;
}

static void copy_codes(struct libevdev *evdev, const struct evemu_device *recorded, int type)
{
	for (int code = 0; code <= libevdev_event_type_get_max((unsigned)type); code++) {
		struct input_absinfo range = { 0 };

		if (!evemu_has_event(recorded, type, code))
			continue;
		if (type == EV_ABS)
			range = (struct input_absinfo){
				.minimum = evemu_get_abs_minimum(recorded, code),
				.maximum = evemu_get_abs_maximum(recorded, code),
				.fuzz = evemu_get_abs_fuzz(recorded, code),
				.flat = evemu_get_abs_flat(recorded, code),
				.resolution = evemu_get_abs_resolution(recorded, code),
			};
		libevdev_enable_event_code(evdev, (unsigned)type, (unsigned)code,
					   type == EV_ABS ? &range : NULL);
	}
}

struct gadget *gadget_from_recording(const char *path)
{
	struct evemu_device *recorded = evemu_new(NULL);
	struct libevdev *evdev = libevdev_new();
	FILE *file = fopen(path, "re");

	assert_non_null(file);
	assert_true(evemu_read(recorded, file) > 0);
	fclose(file);
	libevdev_set_name(evdev, evemu_get_name(recorded));
	libevdev_set_id_bustype(evdev, (int)evemu_get_id_bustype(recorded));
	libevdev_set_id_vendor(evdev, (int)evemu_get_id_vendor(recorded));
	libevdev_set_id_product(evdev, (int)evemu_get_id_product(recorded));
	libevdev_set_id_version(evdev, (int)evemu_get_id_version(recorded));
	for (int type = EV_KEY; type <= EV_MSC; type++)
		copy_codes(evdev, recorded, type);
	/* uinput refuses a pad whose many axes run on into the code for slots. */
	if (libevdev_has_event_code(evdev, EV_ABS, ABS_RESERVED))
		libevdev_disable_event_code(evdev, EV_ABS, ABS_MT_SLOT);
	for (int property = 0; property <= INPUT_PROP_MAX; property++)
		if (evemu_has_prop(recorded, property))
			libevdev_enable_property(evdev, (unsigned)property);

	struct gadget *gadget = create(evdev, NULL);

	libevdev_free(evdev);
	evemu_delete(recorded);
	return gadget;
}

struct gadget *gadget_after(struct gadget *gadget)
{
	for (gadget = gadget ? gadget + 1 : gadgets; gadget < gadgets + LENGTH(gadgets); gadget++)
		if (gadget->uinput)
			return gadget;
	return NULL;
}

void gadget_destroy(struct gadget *gadget)
{
	if (!gadget->uinput)
		return;
	libevdev_uinput_destroy(gadget->uinput);
	close(gadget->fd);
	gadget->uinput = NULL;
}

void gadgets_destroy(void)
{
	for (size_t i = 0; i < LENGTH(gadgets); i++)
		gadget_destroy(&gadgets[i]);
}

void put_event(struct gadget *gadget, uint16_t type, uint16_t code, int32_t value)
{
	assert_int_equal(libevdev_uinput_write_event(gadget->uinput, type, code, value), 0);
}

void put(struct gadget *gadget, uint32_t control, int32_t value)
{
	put_event(gadget, type_of(control), code_of(control), value);
}

void end(struct gadget *gadget)
{
	put_event(gadget, EV_SYN, SYN_REPORT, 0);
}

void set(struct gadget *gadget, uint32_t control, int32_t value)
{
	put(gadget, control, value);
	end(gadget);
}

/* In one write, so that no stall between the two can turn a tap into a key that repeats. */
void tap(struct gadget *gadget, uint32_t control)
{
	const struct input_event events[] = {
		{ .type = EV_KEY, .code = (uint16_t)control, .value = 1 },
		{ .type = EV_SYN },
		{ .type = EV_KEY, .code = (uint16_t)control },
		{ .type = EV_SYN },
	};

	assert_int_equal(write(gadget->fd, events, sizeof(events)), sizeof(events));
}

void tap_with(struct gadget *gadget, uint32_t modifier, uint32_t key)
{
	set(gadget, modifier, 1);
	tap(gadget, key);
	set(gadget, modifier, 0);
}

void press_hotkey(struct gadget *gadget, uint32_t key)
{
	set(gadget, KEY_LEFTCTRL, 1);
	tap_with(gadget, KEY_LEFTALT, key);
	set(gadget, KEY_LEFTCTRL, 0);
}

void touch(struct gadget *gadget, int32_t slot, int32_t x, int32_t y)
{
	static uint8_t last_id;

	put(gadget, ABS(ABS_MT_SLOT), slot);
	put(gadget, ABS(ABS_MT_TRACKING_ID), x < 0 ? -1 : ++last_id);
	if (x >= 0) {
		put(gadget, ABS(ABS_MT_POSITION_X), x);
		put(gadget, ABS(ABS_MT_POSITION_Y), y);
	}
	set(gadget, BTN_TOUCH, x >= 0);
}

void pause_ms(uint32_t ms)
{
	struct timespec length = timespec_from_us(ms * US_PER_MS);

	nanosleep(&length, NULL);
}
