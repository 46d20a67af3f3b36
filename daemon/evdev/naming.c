#include "daemon/evdev/naming.h"

#include "daemon/gamepad/convention.h"
#include "daemon/gamepad/database.h"

/* HID's fourth and fifth buttons become BTN_X and BTN_Y, and pads put them left and top. */
static bool has_x_on_the_left(const struct node_identity *identity,
			      const struct device_settings *settings)
{
	const struct control_set *controls = &identity->capabilities.controls;

	if (key_is_given(settings, "x-is-west") || settings->trusts_driver)
		return settings->x_is_west;
	return identity->is_hid ||
	       (control_set_has(controls, BTN_C) && control_set_has(controls, BTN_Z));
}

static bool has_z_and_rz(const struct control_set *controls)
{
	return control_set_has(controls, TACT_ABS + ABS_Z) &&
	       control_set_has(controls, TACT_ABS + ABS_RZ);
}

static void name_by_convention(struct naming *naming, const struct node_identity *identity,
			       const struct device_settings *settings,
			       const struct control_set *controls)
{
	bool x_is_west = has_x_on_the_left(identity, settings);
	enum right_stick_axes likely =
		settings->trusts_driver ? STICK_ON_RX : pad_likely_right_stick(controls);

	pad_convention(&naming->mapping, controls, x_is_west, likely);
	if (has_z_and_rz(controls) && !settings->trusts_driver)
		pad_convention(&naming->alternative, controls, x_is_west, !likely);
	naming->source = "the kernel's names for its controls";
}

static bool name_by_guess(struct naming *naming, const struct capabilities *node)
{
	const struct control_set *controls = &node->controls;
	enum right_stick_axes likely = pad_likely_right_stick(controls);
	bool is_joystick = control_set_has(controls, BTN_TRIGGER);

	if ((is_joystick && node->is_instrument) || !pad_guess(&naming->mapping, controls, likely))
		return false;
	/* With only four axes, Z and RZ are the right stick wherever they seem to rest. */
	if (has_z_and_rz(controls) && control_set_has(controls, TACT_ABS + ABS_RY))
		pad_guess(&naming->alternative, controls, !likely);
	naming->is_guessed = is_joystick;
	naming->source = "a guess from the number of its buttons; \"tactctl map\" corrects it";
	return true;
}

/*
 * A line for another version may be for the same pad under another driver. So where somebody has
 * named the node's buttons, it counts only if it agrees with them.
 */
static bool line_suits(const struct mapping *line, const struct node_identity *identity)
{
	const struct control_set *controls = &identity->capabilities.controls;
	bool is_named = control_set_has(controls, BTN_SOUTH) && !pad_numbered_buttons(controls);

	return mapping_fits(line, controls) &&
	       (!is_named || mapping_is_for_version(line, &identity->info.public) ||
		mapping_agrees_with_names(line, controls));
}

/* As in SDL, a line for the very version beats one of the operator's for another. */
static bool find_operators_line(struct mapping *line, const struct node_identity *identity,
				const struct configuration *configuration)
{
	const struct tact_device *device = &identity->info.public;
	struct mapping sdls;

	return pad_database_find(&configuration->database, device, line) &&
	       line_suits(line, identity) &&
	       (mapping_is_for_version(line, device) || !known_pads_find(device, &sdls) ||
		!mapping_is_for_version(&sdls, device));
}

static bool find_line(struct naming *naming, const struct node_identity *identity,
		      const struct configuration *configuration,
		      const struct device_settings *settings, const struct mapping *known_mapping,
		      enum naming_effort effort)
{
	const struct control_set *controls = &identity->capabilities.controls;
	struct mapping *mapping = &naming->mapping;

	naming->source = "a line of the operator's, in SDL's format";
	naming->is_operators = find_operators_line(mapping, identity, configuration);
	if (naming->is_operators || effort == NAME_BY_USERS_LINES)
		return naming->is_operators;
	naming->source = "the device data";
	if (known_mapping && mapping_fits(known_mapping, controls)) {
		*mapping = *known_mapping;
		snprintf(mapping->name, sizeof(mapping->name), "known device");
		return true;
	}
	naming->source = "SDL's line for it";
	return !settings->trusts_driver && known_pads_find(&identity->info.public, mapping) &&
	       line_suits(mapping, identity);
}

void naming_find(struct naming *naming, const struct node_identity *identity,
		 const struct configuration *configuration, const struct device_settings *settings,
		 const struct mapping *known_mapping, enum naming_effort effort)
{
	const struct control_set *controls = &identity->capabilities.controls;
	bool may_guess = effort >= NAME_IF_PAD && !settings->trusts_driver;

	*naming = (struct naming){ 0 };
	if (!find_line(naming, identity, configuration, settings, known_mapping, effort) &&
	    !(may_guess && name_by_guess(naming, &identity->capabilities))) {
		naming->mapping.count = 0;
		if (effort != NAME_BY_USERS_LINES &&
		    (control_set_has(controls, BTN_SOUTH) || settings->trusts_driver ||
		     effort == NAME_WHAT_IT_HAS))
			name_by_convention(naming, identity, settings, controls);
	}
	if (naming->mapping.count)
		pad_add_menu_keys(&naming->mapping, controls);
	if (naming->alternative.count)
		pad_add_menu_keys(&naming->alternative, controls);
}

void naming_for_gun(struct naming *naming, const struct node_identity *identity,
		    const struct device_settings *settings)
{
	struct control_set buttons = identity->capabilities.controls;

	for (uint32_t axis = TACT_ABS + ABS_X; axis <= TACT_ABS + ABS_Y; axis++)
		buttons.words[axis / 64] &= ~(UINT64_C(1) << axis % 64);
	*naming = (struct naming){ 0 };
	name_by_convention(naming, identity, settings, &buttons);
	naming->alternative.count = 0;
}

void naming_add_extras(struct naming *naming, const struct node_identity *identity,
		       const struct mapping *extras)
{
	const struct control_set *controls = &identity->capabilities.controls;

	for (size_t i = 0; i < extras->count; i++) {
		mapping_add(&naming->mapping, extras->entries[i], controls);
		if (naming->alternative.count)
			mapping_add(&naming->alternative, extras->entries[i], controls);
	}
}

void naming_follow_host(struct naming *naming, const struct node_identity *identity,
			const struct naming *host, const struct node_identity *host_identity)
{
	const struct control_set *controls = &identity->capabilities.controls;

	for (size_t i = 0; i < host->mapping.count; i++) {
		static const uint16_t arrows[] = { KEY_UP, KEY_DOWN, KEY_LEFT, KEY_RIGHT };
		struct mapping_entry entry = host->mapping.entries[i];
		uint32_t direction = entry.control - (uint32_t)TACT_PAD_DPAD_UP;

		if (mapping_key(&entry, &host_identity->capabilities.controls))
			continue;
		/* A line from when a pad had one node counts on into its keyboard, for the arrows. */
		if (entry.source == SOURCE_BUTTON && direction < LENGTH(arrows))
			entry = (struct mapping_entry){ entry.control, .source = SOURCE_KEY_CODE,
							.index = arrows[direction] };
		if (entry.source == SOURCE_KEY_CODE && mapping_key(&entry, controls))
			mapping_add(&naming->mapping, entry, controls);
	}
	/* A node with a mapping is read without libinput, which a mouse needs for its acceleration. */
	if (!control_set_has(controls, TACT_REL + REL_X))
		pad_add_menu_keys(&naming->mapping, controls);
	if (naming->mapping.count && !naming->mapping.name[0]) {
		snprintf(naming->mapping.name, sizeof(naming->mapping.name), "keys of its pad");
		naming->source = "the pad that it is a part of";
	}
}
