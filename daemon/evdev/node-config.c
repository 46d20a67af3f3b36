#include "daemon/evdev/node-config.h"

#include "daemon/config/keys.h"
#include "daemon/gamepad/convention.h"
#include "daemon/gamepad/database.h"
#include "protocol/address.h"

/* One node on its way to a configuration. */
struct decision {
	struct node_config *config;
	const struct node_identity *identity;
	const struct node_circumstances *circumstances;
	struct classification class;
	struct device_settings settings;
	uint32_t missing_sources; /* that its mapping in the settings names, and that it lacks */
	bool mapping_refused;
};

static bool has_pad_buttons(const struct node_identity *identity)
{
	for (uint32_t key = BTN_JOYSTICK; key <= KEY_MAX; key++)
		if (control_set_has(&identity->capabilities.controls, key))
			return true;
	return false;
}

static bool has_all_buttons(const struct node_identity *identity, const struct mapping *mapping)
{
	uint32_t count = 0;

	for (uint32_t key = 1; key <= KEY_MAX; key++)
		count += control_set_has(&identity->capabilities.controls, key);
	for (size_t i = 0; i < mapping->count; i++)
		if (mapping->entries[i].source == SOURCE_BUTTON &&
		    mapping->entries[i].index >= count)
			return false;
	return true;
}

/*
 * A driver that was written for a pad names its buttons rightly, and SDL's lines may be for the
 * same pad under hid-generic, which only numbers them.
 */
static bool find_known_pad(const struct node_identity *identity, struct mapping *mapping)
{
	bool is_named = control_set_has(&identity->capabilities.controls, BTN_SOUTH) &&
			strcmp(identity->driver, "hid-generic") != 0;
	struct mapping known;

	if ((is_named && identity->driver[0]) ||
	    !known_pads_find(&identity->info.public, is_named, &known) ||
	    (is_named && !has_all_buttons(identity, &known)))
		return false;
	*mapping = known;
	return true;
}

/* Makes a joystick a pad, if the database or the kernel's convention has names for it. */
static void find_mapping(const struct decision *decision, bool may_be_partial)
{
	const struct node_identity *identity = decision->identity;
	const struct control_set *controls = &identity->capabilities.controls;
	const struct tact_device *device = &identity->info.public;
	struct node_config *config = decision->config;

	if (pad_database_find(&decision->circumstances->configuration->database, device,
			      &config->mapping) ||
	    find_known_pad(identity, &config->mapping))
		config->kind = TACT_DEVICE_PAD;
	else if (pad_convention(&config->mapping, controls, device, identity->driver))
		pad_convention_alternative(&config->alternative, controls, device,
					   identity->driver);
	else if (may_be_partial)
		pad_convention_partial(&config->mapping, controls, device, identity->driver);
	config->kind = config->mapping.count ? TACT_DEVICE_PAD : TACT_DEVICE_JOYSTICK;
}

/* A gun's buttons and hat get pad names. The axes of its aim do not. */
static void make_gun(const struct decision *decision)
{
	const struct node_identity *identity = decision->identity;
	struct control_set buttons = identity->capabilities.controls;
	struct node_config *config = decision->config;

	for (uint32_t axis = TACT_ABS + ABS_X; axis <= TACT_ABS + ABS_Y; axis++)
		buttons.words[axis / 64] &= ~(UINT64_C(1) << axis % 64);
	pad_convention_partial(&config->mapping, &buttons, &identity->info.public,
			       identity->driver);
	config->alternative.count = 0;
	config->form = FORM_GUN;
	config->kind = TACT_DEVICE_TABLET;
	config->reader = READER_LIBEVDEV;
}

static void apply_treat_as(struct decision *decision)
{
	struct node_config *config = decision->config;
	uint32_t kind = settings_treat_as(&decision->settings);

	if (!kind)
		return;
	config->reason = "the settings say so";
	config->form = settings_form(&decision->settings);
	config->is_accessory = config->form == FORM_PEDALS;
	decision->class.leave_alone = decision->class.doubt = NULL;
	config->needs_no_grab &= !decision->class.is_sensor;
	decision->class.is_sensor = false;
	if (config->form == FORM_GUN) {
		make_gun(decision);
		return;
	}
	if (kind == config->kind || (config->form == FORM_WHEEL && config->kind == TACT_DEVICE_PAD))
		return;
	/* libinput goes by udev's idea of a node, so it is tried only for what it alone does well. */
	config->reader = kind == TACT_DEVICE_MOUSE || kind == TACT_DEVICE_TOUCHPAD ?
				 READER_LIBINPUT :
				 READER_LIBEVDEV;
	config->kind = kind;
	config->mapping.count = config->alternative.count = 0;
	if (kind == TACT_DEVICE_PAD)
		find_mapping(decision, true);
}

/* Counts the keys and axes that a mapping names by their codes, and that the node has or lacks. */
static uint32_t count_sources(const struct mapping *mapping, const struct node_identity *identity,
			      enum mapping_source source, bool present)
{
	uint32_t count = 0, first = source == SOURCE_ABS_CODE ? TACT_ABS : 0;

	for (size_t i = 0; i < mapping->count; i++)
		count += mapping->entries[i].source == source &&
			 control_set_has(&identity->capabilities.controls,
					 first + mapping->entries[i].index) == present;
	return count;
}

static void apply_mapping(struct decision *decision)
{
	struct node_config *config = decision->config;
	struct mapping mapping;

	if (!decision->settings.mapping[0] ||
	    !mapping_parse(&mapping, decision->settings.mapping, NULL, 0))
		return;

	/* A section for a port also matches a pad's own touchpad, which must stay what it is. */
	bool points = config->kind != TACT_DEVICE_KEYBOARD && config->kind < TACT_DEVICE_PAD;
	bool names_its_keys = count_sources(&mapping, decision->identity, SOURCE_KEY_CODE, true);

	decision->mapping_refused = points && !names_its_keys && config->form != FORM_GUN;
	if (decision->mapping_refused)
		return;
	decision->missing_sources =
		count_sources(&mapping, decision->identity, SOURCE_KEY_CODE, false) +
		count_sources(&mapping, decision->identity, SOURCE_ABS_CODE, false);
	decision->class.doubt = NULL;
	config->mapping = mapping;
	snprintf(config->mapping.name, sizeof(config->mapping.name), "settings");
	config->alternative.count = 0;
	config->reason = "the settings give it a mapping";
	config->kind = config->form == FORM_GUN ? TACT_DEVICE_TABLET : TACT_DEVICE_PAD;
	config->reader = READER_LIBEVDEV;
}

/* An encoder's pads are made from its raw codes, so the node gets no mapping of its own. */
static void apply_pads(struct decision *decision)
{
	struct node_config *config = decision->config;

	if (!section_makes_pads(&decision->settings))
		return;
	decision->class.doubt = NULL;
	config->is_accessory = false;
	if (config->kind == TACT_DEVICE_PAD) {
		config->kind = TACT_DEVICE_JOYSTICK;
		config->mapping.count = config->alternative.count = 0;
	}
}

/*
 * A companion's axes would be taken for its host's own, so only an accessory with no axes joins
 * without a setting.
 */
static bool is_spare_buttons(const struct decision *decision)
{
	for (uint32_t axis = TACT_ABS; axis <= TACT_ABS + ABS_MAX; axis++)
		if (control_set_has(&decision->identity->capabilities.controls, axis))
			return false;
	return decision->config->is_accessory && !decision->settings.player;
}

static enum node_role possible_role(const struct decision *decision)
{
	if (decision->class.is_sensor)
		return ROLE_SENSORS;
	if (decision->config->kind == TACT_DEVICE_TOUCHPAD && !decision->settings.treat_as[0])
		return ROLE_TOUCHPAD;
	return decision->settings.join[0] || is_spare_buttons(decision) ? ROLE_CONTROLS :
									  ROLE_DEVICE;
}

static const char *reason_to_ignore(const struct decision *decision, enum node_role role)
{
	const struct udev_verdict *udev = &decision->identity->udev;
	bool is_pad = device_kind_is_pad(decision->config->kind) || role == ROLE_SENSORS ||
		      role == ROLE_TOUCHPAD;

	if (strncmp(decision->identity->info.port, RUN_PHYS_PREFIX, strlen(RUN_PHYS_PREFIX)) == 0)
		return "it is a virtual device of \"tactctl run\"";
	if (decision->settings.ignore)
		return "settings say to ignore it";
	if (!key_is_given(&decision->settings, "ignore")) {
		if (udev->on_other_seat)
			return "it belongs to another seat";
		/* People hide a pad from libinput so that it does not move the desktop's pointer. */
		if (udev->libinput_ignores && !is_pad)
			return "udev sets LIBINPUT_IGNORE_DEVICE for it";
		if (decision->class.leave_alone && role == ROLE_DEVICE)
			return decision->class.leave_alone;
	}
	if (decision->circumstances->desktop_active && !is_pad)
		return "a desktop session is in front, so only pads are read";
	return NULL;
}

static void add_notes(const struct decision *decision, struct messages *notes)
{
	const struct node_config *config = decision->config;
	const struct device_settings *settings = &decision->settings;
	bool is_read = !config->ignored;

	if (decision->class.doubt && !key_is_given(settings, "ignore") &&
	    (is_read || config->ignored == decision->class.leave_alone))
		messages_add(notes, "it is %s%s, since %s; %s in a [device] section",
			     is_read ? "read as the kind " : "left alone",
			     is_read ? device_kind_name(config->kind) : "", decision->class.reason,
			     decision->class.doubt);
	if (!is_read)
		return;
	if (decision->mapping_refused)
		messages_add(
			notes,
			"its section's mapping does not apply to a %s; if it should, give it \"treat-as = pad\"",
			device_kind_name(config->kind));
	if (decision->missing_sources)
		messages_add(
			notes,
			"it lacks %u of the keys and axes that its mapping names; \"tactctl watch\" shows those that it has",
			decision->missing_sources);
	if (settings_treat_as(settings) == TACT_DEVICE_PAD && config->kind != TACT_DEVICE_PAD)
		messages_add(
			notes,
			"\"treat-as = pad\" needs a \"mapping\" too, since its controls have no pad names");
	if (decision->identity->udev.has_calibration &&
	    (settings->rotation || key_is_given(settings, "calibration")))
		messages_add(
			notes,
			"both udev's LIBINPUT_CALIBRATION_MATRIX and the settings' rotation or calibration "
			"apply to it, in that order; if touches land wrong, remove one of them");
}

void node_config_init(struct node_config *config, const struct node_identity *identity,
		      const struct node_circumstances *circumstances, struct messages *notes)
{
	struct device_info info = identity->info;
	struct classification class = classify(&identity->capabilities, info.public.name);
	struct decision decision = { config, identity, circumstances, class };

	*config = (struct node_config){
		.reason = class.reason,
		.kind = class.kind,
		.is_accessory = class.is_accessory,
		.needs_no_grab = class.needs_no_grab,
		.reader = class.reader,
	};
	if (class.is_gun)
		make_gun(&decision);
	if (class.kind == TACT_DEVICE_JOYSTICK)
		find_mapping(&decision, class.is_accessory && has_pad_buttons(identity));
	info.public.kind = config->matched_kind = config->kind;
	decision.settings = settings_for_device(circumstances->configuration->settings, &info);
	apply_treat_as(&decision);
	apply_mapping(&decision);
	apply_pads(&decision);
	if (circumstances->libinput_unsafe)
		config->reader = READER_LIBEVDEV;
	config->ignored = reason_to_ignore(&decision, ROLE_DEVICE);
	config->possible_role = possible_role(&decision);
	config->ignored_as_companion = reason_to_ignore(&decision, config->possible_role);
	/* A G920 takes 200 commands a second, and a Switch pad one after each fourth report or so. */
	config->feedback_ms = info.public.vendor == 0x057e ? 80 : 6;
	config->touchpad_is_still = !decision.settings.touchpad_pointer;
	memcpy(config->join, decision.settings.join, sizeof(config->join));
	if (notes)
		add_notes(&decision, notes);
}

void node_config_make_companion(struct node_config *config)
{
	config->role = config->possible_role;
	config->ignored = config->ignored_as_companion;
	if (config->role == ROLE_CONTROLS)
		return;
	config->reader = READER_LIBEVDEV;
	config->mapping.count = config->alternative.count = 0;
	config->kind = config->role == ROLE_SENSORS ? TACT_DEVICE_OTHER : TACT_DEVICE_TOUCHPAD;
}

bool node_config_equal(const struct node_config *a, const struct node_config *b)
{
	return a->ignored == b->ignored && a->kind == b->kind && a->reader == b->reader &&
	       a->is_accessory == b->is_accessory && a->form == b->form && a->role == b->role &&
	       a->possible_role == b->possible_role && strcmp(a->join, b->join) == 0 &&
	       (a->role != ROLE_TOUCHPAD || a->touchpad_is_still == b->touchpad_is_still) &&
	       mapping_equal(&a->mapping, &b->mapping) &&
	       mapping_equal(&a->alternative, &b->alternative);
}
