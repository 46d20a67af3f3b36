#include "daemon/evdev/node-config.h"

#include "daemon/config/keys.h"
#include "daemon/config/match.h"
#include "daemon/gamepad/convention.h"

static bool find_mapping(const struct node_identity *identity, const struct pad_database *database,
			 struct mapping *mapping)
{
	return pad_database_find(database, &identity->info.public, mapping) ||
	       pad_convention(mapping, &identity->capabilities.controls, &identity->info.public,
			      identity->driver);
}

void node_config_init(struct node_config *config, const struct node_identity *identity,
		      const struct settings *all_settings, const struct pad_database *database,
		      bool desktop_active)
{
	struct device_info info = identity->info;
	struct classification class = classify(&identity->capabilities, info.public.name);
	const char *leave_alone =
		identity->on_other_seat ? "it belongs to another seat" : class.leave_alone;
	char unused[1];

	*config = (struct node_config){
		.reason = class.reason,
		.kind = class.kind,
		.reader = class.reader,
	};
	if (class.kind == TACT_DEVICE_JOYSTICK &&
	    find_mapping(identity, database, &config->mapping))
		config->kind = TACT_DEVICE_PAD;
	info.public.kind = config->matched_kind = config->kind;

	struct device_settings settings = settings_for_device(all_settings, &info);
	/* A section for a port also matches the pad's own touchpad, which is no pad. */
	bool mappable = config->kind == TACT_DEVICE_KEYBOARD || config->kind >= TACT_DEVICE_PAD;

	if (mappable && settings.mapping[0] &&
	    mapping_parse(&config->mapping, settings.mapping, unused, sizeof(unused))) {
		snprintf(config->mapping.name, sizeof(config->mapping.name), "settings");
		config->reason = "the settings give it a mapping";
		config->kind = TACT_DEVICE_PAD;
		config->reader = READER_LIBEVDEV;
	}

	if (settings.ignore)
		config->ignored = "settings say to ignore it";
	else if (leave_alone && !key_is_given(&settings, "ignore"))
		config->ignored = leave_alone;
	else if (desktop_active && !device_kind_is_pad(config->kind))
		config->ignored = "a desktop session is in front, so only pads are read";
}

bool node_config_equal(const struct node_config *a, const struct node_config *b)
{
	return a->ignored == b->ignored && a->kind == b->kind && a->reader == b->reader &&
	       mapping_equal(&a->mapping, &b->mapping);
}
