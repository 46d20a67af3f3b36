#include "daemon/gamepad/convention.h"

#include <stdio.h>

#include "common/util.h"

#define ABS(code) (TACT_ABS + (code))
#define VENDOR_MICROSOFT 0x045e
#define VENDOR_SONY 0x054c
#define VENDOR_NINTENDO 0x057e
#define VENDOR_VALVE 0x28de

/* For each control, the first row that the pad has, and whose source is still free, wins. */
static const struct row {
	uint16_t control, source;
	int8_t half;
} rows[] = {
	{ TACT_PAD_SOUTH, BTN_SOUTH },
	{ TACT_PAD_EAST, BTN_EAST },
	{ TACT_PAD_WEST, BTN_WEST },
	{ TACT_PAD_NORTH, BTN_NORTH },
	{ TACT_PAD_BACK, BTN_SELECT },
	{ TACT_PAD_BACK, KEY_BACK },
	{ TACT_PAD_GUIDE, BTN_MODE },
	{ TACT_PAD_GUIDE, KEY_HOMEPAGE },
	{ TACT_PAD_START, BTN_START },
	{ TACT_PAD_MISC, KEY_RECORD },
	{ TACT_PAD_LEFT_STICK, BTN_THUMBL },
	{ TACT_PAD_RIGHT_STICK, BTN_THUMBR },
	{ TACT_PAD_LEFT_SHOULDER, BTN_TL },
	{ TACT_PAD_RIGHT_SHOULDER, BTN_TR },
	{ TACT_PAD_DPAD_UP, BTN_DPAD_UP },
	{ TACT_PAD_DPAD_DOWN, BTN_DPAD_DOWN },
	{ TACT_PAD_DPAD_LEFT, BTN_DPAD_LEFT },
	{ TACT_PAD_DPAD_RIGHT, BTN_DPAD_RIGHT },
	{ TACT_PAD_DPAD_UP, ABS(ABS_HAT0Y), -1 },
	{ TACT_PAD_DPAD_DOWN, ABS(ABS_HAT0Y), 1 },
	{ TACT_PAD_DPAD_LEFT, ABS(ABS_HAT0X), -1 },
	{ TACT_PAD_DPAD_RIGHT, ABS(ABS_HAT0X), 1 },
	{ TACT_PAD_LEFT_X, ABS(ABS_X) },
	{ TACT_PAD_LEFT_Y, ABS(ABS_Y) },
	{ TACT_PAD_LEFT_TRIGGER, ABS(ABS_HAT2Y) },
	{ TACT_PAD_RIGHT_TRIGGER, ABS(ABS_HAT2X) },
	{ TACT_PAD_LEFT_TRIGGER, ABS(ABS_BRAKE) },
	{ TACT_PAD_RIGHT_TRIGGER, ABS(ABS_GAS) },
};

/* Z and RZ are the triggers of an Xbox pad, and the right stick of one made for Android. */
static const struct row stick_on_rx[] = {
	{ TACT_PAD_RIGHT_X, ABS(ABS_RX) },
	{ TACT_PAD_RIGHT_Y, ABS(ABS_RY) },
	{ TACT_PAD_LEFT_TRIGGER, ABS(ABS_Z) },
	{ TACT_PAD_RIGHT_TRIGGER, ABS(ABS_RZ) },
};

static const struct row stick_on_z[] = {
	{ TACT_PAD_RIGHT_X, ABS(ABS_Z) },
	{ TACT_PAD_RIGHT_Y, ABS(ABS_RZ) },
	{ TACT_PAD_LEFT_TRIGGER, ABS(ABS_RX) },
	{ TACT_PAD_RIGHT_TRIGGER, ABS(ABS_RY) },
};

static const struct row digital_triggers[] = {
	{ TACT_PAD_LEFT_TRIGGER, BTN_TL2 },
	{ TACT_PAD_RIGHT_TRIGGER, BTN_TR2 },
};

/* xpad's codes for the cross of a wireless pad or a dance mat. */
static const struct row xpad_cross[] = {
	{ TACT_PAD_DPAD_LEFT, BTN_TRIGGER_HAPPY1 },
	{ TACT_PAD_DPAD_RIGHT, BTN_TRIGGER_HAPPY2 },
	{ TACT_PAD_DPAD_UP, BTN_TRIGGER_HAPPY3 },
	{ TACT_PAD_DPAD_DOWN, BTN_TRIGGER_HAPPY4 },
};

/* BTN_X is BTN_NORTH to the kernel, yet X is on the left of these pads. */
static const struct row lettered_buttons[] = {
	{ TACT_PAD_WEST, BTN_X },
	{ TACT_PAD_NORTH, BTN_Y },
};

struct builder {
	struct mapping *mapping;
	const struct control_set *controls;
	struct control_set used; /* pad controls that have a source, and whole sources taken */
};

static void take(struct builder *builder, const struct row *list, size_t count)
{
	for (const struct row *row = list; row < list + count; row++) {
		bool is_key = control_is_key(row->source);

		if (!control_set_has(builder->controls, row->source) ||
		    control_set_has(&builder->used, row->control) ||
		    control_set_has(&builder->used, row->source))
			continue;
		control_set_add(&builder->used, row->control);
		if (!row->half)
			control_set_add(&builder->used, row->source);
		builder->mapping->entries[builder->mapping->count++] = (struct mapping_entry){
			.control = row->control,
			.source = is_key ? SOURCE_KEY_CODE : SOURCE_ABS_CODE,
			.index = (uint16_t)(is_key ? row->source : row->source - TACT_ABS),
			.source_half = row->half,
		};
	}
}

static bool is_driver(const char *driver, const char *name)
{
	return driver && strcmp(driver, name) == 0;
}

/* Programs that pose as an Xbox pad through uinput have its name or ids but not its driver. */
static bool is_xbox_pad(const struct tact_device *device, const char *driver)
{
	return is_driver(driver, "xpad") || device->vendor == VENDOR_MICROSOFT ||
	       strcasestr(device->name, "xbox") || strcasestr(device->name, "x-box");
}

/* Plain HID numbers its buttons straight through A, B, C, X, Y, Z. */
static bool is_plain_hid(const struct control_set *controls, const struct tact_device *device)
{
	return control_set_has(controls, BTN_C) && control_set_has(controls, BTN_Z) &&
	       device->vendor != VENDOR_SONY && device->vendor != VENDOR_NINTENDO;
}

/* These drivers put the right stick on RX and RY, as the kernel's gamepad specification says. */
static bool follows_the_document(const char *driver)
{
	return is_driver(driver, "xpad") || is_driver(driver, "sony") ||
	       is_driver(driver, "playstation") || is_driver(driver, "nintendo") ||
	       is_driver(driver, "hid-steam");
}

static bool is_stick_likely_on_z(const struct control_set *controls,
				 const struct tact_device *device, const char *driver)
{
	bool has_other_triggers = control_set_has(controls, ABS(ABS_BRAKE)) &&
				  control_set_has(controls, ABS(ABS_GAS));

	if (!control_set_has(controls, ABS(ABS_Z)) || follows_the_document(driver))
		return false;
	return has_other_triggers ||
	       (!control_set_has(controls, ABS(ABS_RX)) &&
		(is_plain_hid(controls, device) || control_set_has(controls, ABS(ABS_HAT2X))));
}

static void build(struct mapping *mapping, const struct control_set *controls,
		  const struct tact_device *device, const char *driver, bool on_z)
{
	struct builder builder = { mapping, controls };
	bool xbox = is_xbox_pad(device, driver);
	bool lettered = xbox || is_plain_hid(controls, device) || device->vendor == VENDOR_VALVE ||
			is_driver(driver, "hid-steam");

	*mapping = (struct mapping){ 0 };
	snprintf(mapping->name, sizeof(mapping->name), "kernel convention%s",
		 lettered ? ", X on the left" : "");
	if (lettered)
		take(&builder, lettered_buttons, LENGTH(lettered_buttons));
	take(&builder, rows, LENGTH(rows));
	take(&builder, on_z ? stick_on_z : stick_on_rx, LENGTH(stick_on_z));
	take(&builder, digital_triggers, LENGTH(digital_triggers));
	if (xbox)
		take(&builder, xpad_cross, LENGTH(xpad_cross));
}

bool pad_convention_partial(struct mapping *mapping, const struct control_set *controls,
			    const struct tact_device *device, const char *driver)
{
	build(mapping, controls, device, driver, is_stick_likely_on_z(controls, device, driver));
	return mapping->count > 0;
}

bool pad_convention(struct mapping *mapping, const struct control_set *controls,
		    const struct tact_device *device, const char *driver)
{
	return control_set_has(controls, BTN_SOUTH) &&
	       pad_convention_partial(mapping, controls, device, driver);
}

bool pad_convention_alternative(struct mapping *mapping, const struct control_set *controls,
				const struct tact_device *device, const char *driver)
{
	if (!control_set_has(controls, ABS(ABS_Z)) || !control_set_has(controls, ABS(ABS_RZ)) ||
	    follows_the_document(driver))
		return false;
	build(mapping, controls, device, driver, !is_stick_likely_on_z(controls, device, driver));
	return true;
}
