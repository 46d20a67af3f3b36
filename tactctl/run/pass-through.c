#include "tactctl/run/pass-through.h"

#include "tactctl/cli.h"
#include "tactctl/run/outputs.h"

/* A stick that has no mapping is taken for the commonest wiring. */
static const struct {
	const char *output, *raw;
} joystick_guesses[] = {
	{ "PAD_LEFT_X", "ABS_X" },
	{ "PAD_LEFT_Y", "ABS_Y" },
	{ "PAD_DPAD_LEFT", "ABS_HAT0X.NEG" },
	{ "PAD_DPAD_RIGHT", "ABS_HAT0X.POS" },
	{ "PAD_DPAD_UP", "ABS_HAT0Y.NEG" },
	{ "PAD_DPAD_DOWN", "ABS_HAT0Y.POS" },
	{ "PAD_SOUTH", "BTN_TRIGGER" },
	{ "PAD_EAST", "BTN_THUMB" },
	{ "PAD_WEST", "BTN_THUMB2" },
	{ "PAD_NORTH", "BTN_TOP" },
	{ "PAD_LEFT_SHOULDER", "BTN_TOP2" },
	{ "PAD_RIGHT_SHOULDER", "BTN_PINKIE" },
	{ "PAD_LEFT_TRIGGER", "BTN_BASE" },
	{ "PAD_RIGHT_TRIGGER", "BTN_BASE2" },
	{ "PAD_BACK", "BTN_BASE3" },
	{ "PAD_START", "BTN_BASE4" },
	{ "PAD_LEFT_STICK", "BTN_BASE5" },
	{ "PAD_RIGHT_STICK", "BTN_BASE6" },
};

bool pass_through_has(const struct profile *profile, uint32_t control)
{
	if (!(control_traits(control)->flags & CONTROL_WHEEL))
		return control_set_has(&profile->sources, control);

	/* A turn of a wheel has several names, and a profile may take it by any. */
	for (uint32_t other = TACT_REL; other <= TACT_WHEEL_RIGHT; other++)
		if (control_traits(other)->flags & CONTROL_WHEEL &&
		    control_set_has(&profile->sources, other))
			return true;
	return false;
}

static int add_joystick(struct tact_map *map, const struct real_device *device)
{
	bool has_model = strcmp(device->model, "0000:0000") != 0;
	int result = 0;

	for (size_t i = 0; result == 0 && i < LENGTH(joystick_guesses); i++) {
		char binding[TACT_BINDING_SIZE];

		snprintf(binding, sizeof(binding), has_model ? "%s@%s" : "%s",
			 joystick_guesses[i].raw, device->model);
		if (!tact_map_conflict(map, binding, NULL))
			result = tact_map_add_binding(map, joystick_guesses[i].output, binding);
	}
	return result;
}

static int add_controls(struct tact_map *map, const struct profile *profile, bool has_dead_zone)
{
	int result = tact_map_clear_bindings(map, TACT_UI_CLICK);

	/* A pad's touchpad moves the mouse, so its click is the mouse's too. */
	if (result == 0)
		result = tact_map_define(map, "BTN_LEFT/touchpad", "PAD_TOUCHPAD");
	for (uint32_t control = 1; result == 0 && control < FIRST_PART; control++) {
		const struct shape *shape = outputs_shape_of(control);
		const char *name = tact_control_name(control);

		if (!shape || !name || control_is_notch(control) ||
		    (shape != &pad_shape && !pass_through_has(profile, control)))
			continue;
		result = tact_map_define(map, name, name);
		/* The program has a dead zone of its own, and tact's default would add to it. */
		if (result == 0 && control_is_axis(control) && !has_dead_zone)
			result = tact_map_set_option(map, name, "dead_zone", 0);
	}
	return result;
}

struct tact_map *pass_through_map(const struct profile *profile, const struct machine *machine,
				  uint32_t player)
{
	const struct real_device *end = machine->devices + machine->count;
	struct tact_map *map = tact_map_create();
	bool has_dead_zone = false;

	for (const struct real_device *device = machine->devices; device < end; device++)
		has_dead_zone |= device->player == player && device->has_dead_zone;

	int result = map ? add_controls(map, profile, has_dead_zone) : -1;

	for (const struct real_device *device = machine->devices; device < end; device++)
		if (result == 0 && device->player == player && device->kind == TACT_DEVICE_JOYSTICK)
			result = add_joystick(map, device);
	if (result == 0)
		return map;
	tact_map_destroy(map);
	return NULL;
}
