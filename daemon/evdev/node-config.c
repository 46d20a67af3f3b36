#include "daemon/evdev/node-config.h"

#include "daemon/base/files.h"
#include "daemon/gamepad/convention.h"
#include "protocol/address.h"

#define DEFAULT_FEEDBACK_MS 6 /* a G920 takes 200 commands a second */

/* One node on its way to a configuration. */
struct decision {
	struct node_config *config;
	const struct node_family *family;
	const struct node_identity *identity;
	const struct node_circumstances *circumstances;
	struct classification class;
	struct device_settings settings; /* the data, with the operator's sections laid over it */
	const struct mapping *known_mapping, *known_extras; /* the data's, or NULL */

	/* The operator's sections that give these, or NULL. */
	const struct device_settings *treat_as_from, *mapping_from, *extras_from, *ignore_from,
		*join_from;
	uint32_t missing_sources; /* that its mapping in the settings names, and that it lacks */
	bool mapping_refused;
};

static bool has(const struct node_identity *identity, uint32_t control)
{
	return control_set_has(&identity->capabilities.controls, control);
}

static bool has_any(const struct node_identity *identity, uint32_t first, uint32_t last)
{
	while (first <= last && !has(identity, first))
		first++;
	return first <= last;
}

static struct subject subject_of(const struct node_identity *identity, uint32_t kind,
				 bool is_guessed)
{
	struct device_marks marks = { kind, is_guessed,
				      .controls = identity->capabilities.controls };
	struct subject subject;

	memcpy(marks.driver, identity->driver, sizeof(marks.driver));
	subject_init(&subject, &identity->info, &marks);
	return subject;
}

struct subject node_subject(const struct node_identity *identity, const struct node_config *config)
{
	return subject_of(identity, config->found_kind, config->was_guessed);
}

/* ---- A setting for a whole device goes to the nodes that it suits ---- */

/* A sibling's mapping is not known here, so a joystick counts as a pad too. */
static bool is_for_sibling(const struct device_settings *section,
			   const struct node_identity *sibling)
{
	bool plays = sibling->class.kind == TACT_DEVICE_JOYSTICK;
	struct subject subject =
		subject_of(sibling, plays ? TACT_DEVICE_PAD : sibling->class.kind, plays);

	return section_matches(section, &subject);
}

/* 0 if the node cannot work as that kind, 1 if it can be made to, and 2 if it has what that takes. */
static int aptitude(const struct node_identity *node, uint32_t kind, enum device_form form)
{
	bool has_axes = has_any(node, TACT_ABS + ABS_X, TACT_ABS + ABS_HAT3Y);
	bool has_position = has(node, TACT_ABS + ABS_MT_POSITION_X) ||
			    (has(node, TACT_ABS + ABS_X) && has(node, TACT_ABS + ABS_Y));
	bool is_senses = node->class.is_sensor || node->class.kind == TACT_DEVICE_TOUCHPAD;

	switch (kind) {
	case TACT_DEVICE_KEYBOARD:
		return 1 + has_any(node, KEY_ESC, BTN_MISC - 1);
	case TACT_DEVICE_MOUSE:
		return 1 + has_any(node, TACT_REL + REL_X, TACT_REL + REL_Y);
	case TACT_DEVICE_TOUCHPAD:
	case TACT_DEVICE_TOUCHSCREEN:
	case TACT_DEVICE_TABLET:
		return has_position ? 2 - node->class.is_sensor : 0;
	case TACT_DEVICE_PAD:
	case TACT_DEVICE_JOYSTICK:
		if (form > FORM_PLAIN && !has_axes)
			return 0;
		return 1 + (!is_senses && (has_axes || node->class.kind == TACT_DEVICE_JOYSTICK));
	default:
		return 2;
	}
}

static bool treat_as_suits(const struct decision *decision)
{
	uint32_t kind = settings_treat_as(&decision->settings);
	enum device_form form = settings_form(&decision->settings);
	int own = aptitude(decision->identity, kind, form);

	if (!decision->treat_as_from)
		return own == 2;
	for (size_t i = 0; i < decision->family->sibling_count; i++)
		if (aptitude(decision->family->siblings[i], kind, form) > own &&
		    is_for_sibling(decision->treat_as_from, decision->family->siblings[i]))
			return false;
	return own;
}

/* How much of a mapping the node has. Numbers count only on what looks like a controller. */
static size_t count_sources(const struct mapping *mapping, const struct node_identity *node)
{
	bool plays = node->class.kind == TACT_DEVICE_JOYSTICK;
	size_t count = 0;

	for (size_t i = 0; i < mapping->count; i++) {
		const struct mapping_entry *entry = &mapping->entries[i];

		if (entry->source == SOURCE_KEY_CODE)
			count += has(node, entry->index);
		else if (entry->source == SOURCE_ABS_CODE)
			count += plays && has(node, TACT_ABS + entry->index);
		else
			count += plays && !node->class.is_accessory;
	}
	return count;
}

/* The node that has the most of it is the pad. The others get their keys as its companions. */
static bool mapping_suits(const struct decision *decision, const struct mapping *mapping)
{
	size_t own = count_sources(mapping, decision->identity);

	for (size_t i = 0; i < decision->family->sibling_count; i++)
		if (count_sources(mapping, decision->family->siblings[i]) > own &&
		    is_for_sibling(decision->mapping_from, decision->family->siblings[i]))
			return own && decision->class.kind == TACT_DEVICE_JOYSTICK &&
			       !decision->class.is_accessory;
	return true;
}

static uint32_t count_missing_sources(const struct mapping *mapping,
				      const struct node_family *family)
{
	uint32_t count = 0;

	for (size_t i = 0; i < mapping->count; i++) {
		const struct mapping_entry *entry = &mapping->entries[i];
		bool is_key = entry->source == SOURCE_KEY_CODE;
		bool is_there = is_key ? has(family->node, entry->index) :
					 entry->source != SOURCE_ABS_CODE ||
						 has(family->node, TACT_ABS + entry->index);

		for (size_t j = 0; is_key && j < family->sibling_count; j++)
			is_there |= has(family->siblings[j], entry->index);
		count += !is_there;
	}
	return count;
}

/* ---- Its kind and its names ---- */

/* An absolute mouse with a joystick beside it is how most guns offer both of their modes. */
static bool is_gun_by_its_siblings(const struct decision *decision)
{
	const struct node_identity *node = decision->identity;
	size_t sticks = 0;

	if (node->class.kind != TACT_DEVICE_TABLET || has_any(node, BTN_DIGI, BTN_WHEEL - 1))
		return false;
	for (size_t i = 0; i < decision->family->sibling_count; i++) {
		const struct node_identity *sibling = decision->family->siblings[i];

		if (has(sibling, BTN_SOUTH))
			return false;
		sticks += sibling->class.kind == TACT_DEVICE_JOYSTICK;
	}
	return sticks == 1;
}

static void apply_treat_as(struct decision *decision)
{
	struct node_config *config = decision->config;
	uint32_t kind = settings_treat_as(&decision->settings);

	config->reason =
		decision->treat_as_from ? "the settings say so" : "the device data says so";
	config->form = settings_form(&decision->settings);
	config->is_accessory = config->form == FORM_PEDALS;
	decision->class.leave_alone = decision->class.doubt = NULL;
	config->needs_no_grab &= !decision->class.is_sensor;
	decision->class.is_sensor = false;
	/* libinput goes by udev's idea of a node, so it is tried only for what it alone does well. */
	if (kind != config->kind)
		config->reader = kind == TACT_DEVICE_MOUSE || kind == TACT_DEVICE_TOUCHPAD ?
					 READER_LIBINPUT :
					 READER_LIBEVDEV;
	config->kind = kind;
}

/* Makes a joystick a pad, if there are names for its controls. */
static void find_names(struct decision *decision)
{
	struct node_config *config = decision->config;
	enum naming_effort effort = NAME_IF_PAD;

	if (config->kind == TACT_DEVICE_PAD || (!config->form && config->is_accessory &&
						has_any(decision->identity, BTN_JOYSTICK, KEY_MAX)))
		effort = NAME_WHAT_IT_HAS;
	else if (config->form == FORM_WHEEL && decision->class.kind == TACT_DEVICE_JOYSTICK)
		effort = NAME_IF_KNOWN;
	else if (config->form && decision->treat_as_from)
		return;
	else if (config->form)
		effort = NAME_BY_USERS_LINES;
	naming_find(&config->naming, decision->identity, decision->circumstances->configuration,
		    &decision->settings, decision->known_mapping, effort);
	config->kind = config->naming.mapping.count ? TACT_DEVICE_PAD : TACT_DEVICE_JOYSTICK;
}

static void apply_mapping(struct decision *decision)
{
	struct node_config *config = decision->config;
	struct mapping mapping;

	if (!decision->mapping_from ||
	    !mapping_parse(&mapping, decision->settings.mapping, NULL, 0) ||
	    (config->form != FORM_GUN && !mapping_suits(decision, &mapping)))
		return;

	bool points = config->kind != TACT_DEVICE_KEYBOARD && config->kind < TACT_DEVICE_PAD;

	decision->mapping_refused =
		points && !count_sources(&mapping, decision->identity) && config->form != FORM_GUN;
	if (decision->mapping_refused)
		return;
	decision->missing_sources = count_missing_sources(&mapping, decision->family);
	decision->class.doubt = NULL;
	config->naming = (struct naming){ mapping, .is_operators = true, .source = "the settings" };
	snprintf(config->naming.mapping.name, sizeof(mapping.name), "settings");
	config->reason = "the settings give it a mapping";
	config->kind = config->form == FORM_GUN ? TACT_DEVICE_TABLET : TACT_DEVICE_PAD;
	config->reader = READER_LIBEVDEV;
}

static void add_extras(const struct decision *decision)
{
	struct naming *naming = &decision->config->naming;
	struct mapping extras;

	if (decision->known_extras && !naming->is_operators)
		naming_add_extras(naming, decision->identity, decision->known_extras);
	if (decision->extras_from &&
	    mapping_parse(&extras, decision->extras_from->extra_mapping, NULL, 0))
		naming_add_extras(naming, decision->identity, &extras);
}

static void find_kind(struct decision *decision)
{
	struct node_config *config = decision->config;
	const struct classification *class = &decision->class;

	decision->class = decision->identity->class;
	config->reason = class->reason;
	config->kind = class->kind;
	config->form = class->is_gun ? FORM_GUN : FORM_UNKNOWN;
	config->is_accessory = class->is_accessory;
	config->needs_no_grab = class->needs_no_grab;
	config->reader = class->reader;
	config->naming = (struct naming){ 0 };
	if (decision->settings.treat_as[0] && treat_as_suits(decision)) {
		apply_treat_as(decision);
	} else if (!class->is_gun && is_gun_by_its_siblings(decision)) {
		config->form = FORM_GUN;
		config->reason = "it has a position and a trigger, and a joystick beside it";
	}
	if (config->form == FORM_GUN) {
		naming_for_gun(&config->naming, decision->identity, &decision->settings);
		config->kind = TACT_DEVICE_TABLET;
		config->reader = READER_LIBEVDEV;
	} else if (device_kind_is_pad(config->kind)) {
		find_names(decision);
	}
	apply_mapping(decision);
	if (config->kind == TACT_DEVICE_PAD || config->form == FORM_GUN)
		add_extras(decision);
}

/* An encoder's pads are made from its raw codes, so a node that they read gets no mapping. */
static void apply_pads(struct decision *decision)
{
	struct node_config *config = decision->config;
	bool is_read = config->naming.is_guessed;
	struct mapping mapping;

	if (!section_makes_pads(&decision->settings))
		return;
	decision->class.doubt = NULL;
	config->is_accessory = false;
	for (size_t i = 0; config->kind == TACT_DEVICE_PAD && i < TACT_MAX_PLAYERS; i++)
		is_read |= decision->settings.pads[i] &&
			   mapping_parse(&mapping, decision->settings.pads[i], NULL, 0) &&
			   count_sources(&mapping, decision->identity);
	if (is_read) {
		config->kind = TACT_DEVICE_JOYSTICK;
		config->naming = (struct naming){ 0 };
	}
}

/* ---- Whether it is read, and as a part of what ---- */

static const char *reason_to_ignore(const struct decision *decision, enum node_role role)
{
	const struct udev_verdict *udev = &decision->identity->udev;
	uint32_t kind = decision->config->kind;
	bool is_pad = device_kind_is_pad(kind) || role == ROLE_SENSORS || role == ROLE_TOUCHPAD;

	if (strncmp(decision->identity->info.port, RUN_PHYS_PREFIX, strlen(RUN_PHYS_PREFIX)) == 0)
		return "it is a virtual device of \"tactctl run\"";
	if (decision->settings.ignore)
		return decision->ignore_from ? "settings say to ignore it" :
					       "the device data says to ignore it";
	if (!key_is_given(&decision->settings, "ignore")) {
		if (udev->on_other_seat)
			return "it belongs to another seat";
		/* People hide a pad from libinput so that it does not move the desktop's pointer. */
		if (udev->libinput_ignores && !is_pad)
			return "udev sets LIBINPUT_IGNORE_DEVICE for it";
		if (decision->class.leave_alone && role != ROLE_SENSORS &&
		    (role == ROLE_DEVICE || !decision->settings.join[0]))
			return decision->class.leave_alone;
	}
	/* A pad's menu keys may have a node of their own, of which only they are then heard. */
	for (size_t i = 0; role == ROLE_CONTROLS && i < decision->family->sibling_count; i++)
		is_pad |= kind == TACT_DEVICE_OTHER && !has(decision->identity, TACT_REL + REL_X) &&
			  has(decision->family->siblings[i], BTN_SOUTH);
	if (decision->circumstances->desktop_active && !is_pad)
		return "a desktop session is in front, so only pads are read";
	return NULL;
}

static void find_standing(const struct decision *decision)
{
	const struct device_settings *settings = &decision->settings;
	const char *port = decision->identity->info.port;
	struct node_config *config = decision->config;
	struct node_standing *standing = &config->standing;

	standing->kind = config->kind;
	standing->role = ROLE_CONTROLS;
	if (decision->class.is_sensor)
		standing->role = ROLE_SENSORS;
	else if (config->kind == TACT_DEVICE_TOUCHPAD && !config->form)
		standing->role = ROLE_TOUCHPAD;
	config->ignored = reason_to_ignore(decision, ROLE_DEVICE);
	config->ignored_as_companion = reason_to_ignore(decision, standing->role);
	standing->is_read = !config->ignored;
	standing->is_read_as_companion = !config->ignored_as_companion;
	standing->is_part = settings->is_part;
	standing->has_own_player =
		decision->circumstances->players &&
		players_has_assigned(decision->circumstances->players, &decision->identity->info);
	standing->stands_alone =
		standing->role == ROLE_CONTROLS &&
		(settings->scanner || section_makes_pads(settings) || config->needs_no_grab ||
		 (key_is_given(settings, "part") && !settings->is_part));
	/* The data's word is for every device of a model, so it joins only what shares a socket. */
	if (settings->join[0])
		snprintf(standing->join, sizeof(standing->join), "%s%.*s", settings->join,
			 decision->join_from ? 0 : (int)strcspn(port, "/"), port);
}

/* ---- Telling the operator ---- */

/* The setting is such as "hid_steam.lizard_mode=N". */
static bool driver_has_setting(const char *setting)
{
	char module[64], parameter[64], wanted[64], path[PATH_MAX];

	if (sscanf(setting, "%63[^./].%63[^=/]=%63s", module, parameter, wanted) != 3)
		return false;
	snprintf(path, sizeof(path), "/sys/module/%s/parameters/%s", module, parameter);

	AUTO_FREE char *text = file_read_text(path, 1, NULL, 0);

	return text && strncmp(text, wanted, strlen(wanted)) == 0;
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
	if (settings->note[0] && !driver_has_setting(settings->note_unless))
		messages_add(notes, "%s", settings->note);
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
	if (settings_treat_as(settings) == TACT_DEVICE_PAD && config->kind == TACT_DEVICE_JOYSTICK)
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

/* Names the keys of a section that say what a node is. */
static void tell_section(struct messages *decisions, const char *origin,
			 const struct device_settings *section)
{
	char keys[256] = "";

	for (const struct key *key = settings_keys; key->name; key++)
		if (key->scope == SCOPE_MODEL && section_gives(section, key) &&
		    strcmp(key->name, "tried") != 0 && strcmp(key->name, "differs") != 0)
			snprintf(keys + strlen(keys), sizeof(keys) - strlen(keys), "%s%s",
				 *keys ? ", " : " gives ", key->name);
	messages_add(decisions, "%s%s", origin, *keys ? keys : " matches it");
}

/* ---- The whole decision ---- */

static void take_data(struct decision *decision, struct messages *decisions)
{
	const struct models *models = &decision->circumstances->configuration->models;
	struct subject subject =
		subject_of(decision->identity, decision->identity->class.kind, false);

	for (size_t i = 0; i < models->count; i++) {
		const struct model *model = models->list[i];

		if (!model_matches(model, &subject))
			continue;
		model_apply(model, &decision->settings);
		if (model->mapping)
			decision->known_mapping = model->mapping;
		if (model->extras)
			decision->known_extras = model->extras;
		if (decisions) {
			struct device_settings alone = { 0 };

			model_apply(model, &alone);
			tell_section(decisions, model->origin, &alone);
		}
	}
}

static void take_section(struct decision *decision, const struct device_settings *section)
{
	section_apply(section, &decision->settings);
	if (section->treat_as[0])
		decision->treat_as_from = section;
	if (section->mapping[0])
		decision->mapping_from = section;
	if (section->extra_mapping[0])
		decision->extras_from = section;
	if (section->join[0])
		decision->join_from = section;
	if (key_is_given(section, "ignore"))
		decision->ignore_from = section;
}

/* Returns whether any of them says what the node is. */
static bool take_settings(struct decision *decision, struct messages *decisions)
{
	const struct settings *settings = decision->circumstances->configuration->settings;
	struct subject subject = node_subject(decision->identity, decision->config);
	char origin[PATH_MAX + 16];
	bool changes_node = false;

	for (size_t i = 0; i < settings->section_count; i++) {
		const struct device_settings *section = &settings->sections[i];

		if (!section_matches(section, &subject))
			continue;
		take_section(decision, section);
		changes_node |= section_gives_any(section, SCOPE_MODEL);
		if (section_gives_any(section, SCOPE_DEVICE) ||
		    section_gives_any(section, SCOPE_BOTH))
			decision->config->standing.sections[i / 64] |= UINT64_C(1) << i % 64;
		if (decisions) {
			snprintf(origin, sizeof(origin), "%s:%u", settings->path, section->line);
			tell_section(decisions, origin, section);
		}
	}
	return changes_node;
}

void node_config_init(struct node_config *config, const struct node_family *family,
		      const struct node_circumstances *circumstances, struct node_account *account)
{
	struct messages *decisions = account ? &account->decisions : NULL;
	struct decision decision = {
		config,
		family,
		family->node,
		circumstances,
		.settings = circumstances->configuration->settings->defaults,
	};
	const struct device_settings *settings = &decision.settings;

	*config = (struct node_config){ .sensor_axes = { { 0, 1 }, { 1, 1 }, { 2, 1 } } };
	take_data(&decision, decisions);
	find_kind(&decision);
	config->found_kind = config->kind;
	config->was_guessed = config->naming.is_guessed;
	if (take_settings(&decision, decisions))
		find_kind(&decision);
	apply_pads(&decision);
	if (circumstances->libinput_unsafe)
		config->reader = READER_LIBEVDEV;
	find_standing(&decision);
	config->feedback_ms = settings->feedback_ms ? settings->feedback_ms : DEFAULT_FEEDBACK_MS;
	config->touchpad_is_still = !settings->touchpad_pointer;
	config->sensor_clock_jumps = settings->sensor_clock_jumps;
	if (settings->sensor_axes[0])
		settings_parse_axes(settings->sensor_axes, config->sensor_axes);
	if (account)
		add_notes(&decision, &account->notes);
}

void node_config_make_companion(struct node_config *config, const struct node_identity *identity,
				const struct node_config *host,
				const struct node_identity *host_identity)
{
	config->role = config->standing.role;
	config->ignored = config->ignored_as_companion;
	if (config->role != ROLE_CONTROLS) {
		config->naming = (struct naming){ 0 };
		config->kind =
			config->role == ROLE_SENSORS ? TACT_DEVICE_OTHER : TACT_DEVICE_TOUCHPAD;
	} else if (config->naming.is_guessed && !config->standing.join[0]) {
		config->naming = (struct naming){ 0 };
		config->kind = TACT_DEVICE_JOYSTICK;
	}
	if (config->role == ROLE_CONTROLS && host->standing.kind == TACT_DEVICE_PAD)
		naming_follow_host(&config->naming, identity, &host->naming, host_identity);
	if (config->role != ROLE_CONTROLS || config->naming.mapping.count)
		config->reader = READER_LIBEVDEV;
}

bool node_config_equal(const struct node_config *a, const struct node_config *b)
{
	return a->ignored == b->ignored && a->kind == b->kind && a->reader == b->reader &&
	       a->is_accessory == b->is_accessory && a->form == b->form && a->role == b->role &&
	       a->found_kind == b->found_kind && a->feedback_ms == b->feedback_ms &&
	       a->sensor_clock_jumps == b->sensor_clock_jumps &&
	       memcmp(a->sensor_axes, b->sensor_axes, sizeof(a->sensor_axes)) == 0 &&
	       (a->role != ROLE_TOUCHPAD || a->touchpad_is_still == b->touchpad_is_still) &&
	       mapping_equal(&a->naming.mapping, &b->naming.mapping) &&
	       mapping_equal(&a->naming.alternative, &b->naming.alternative);
}
