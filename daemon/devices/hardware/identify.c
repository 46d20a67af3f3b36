/* Learns what a node is from sysfs, which needs no permission, and decides what to do with it. */
#include <glob.h>

#include "common/utf8.h"
#include "daemon/config/keys.h"
#include "daemon/devices/hardware/node.h"
#include "daemon/gamepad/convention.h"

#define WORD_BITS (sizeof(unsigned long) * CHAR_BIT)

static const char *attribute(struct udev_device *device, const char *name)
{
	const char *value = udev_device_get_sysattr_value(device, name);

	return value ? value : "";
}

static uint16_t hex_attribute(struct udev_device *device, const char *name)
{
	return (uint16_t)strtoul(attribute(device, name), NULL, 16);
}

/* A bitmap in sysfs is a row of hex words, the highest first. */
static void add_bitmap(struct control_set *set, uint32_t first, uint32_t count, const char *text)
{
	size_t words = 1;

	for (const char *letter = text; *letter; letter++)
		words += *letter == ' ';
	while (words-- > 0) {
		char *end = NULL;
		unsigned long word = strtoul(text, &end, 16);

		for (size_t code = words * WORD_BITS; word && code < count; code++, word >>= 1)
			if (word & 1)
				control_set_add(set, first + (uint32_t)code);
		text = end;
	}
}

static void read_identity(struct device_info *info, struct udev_device *input)
{
	info->public.bus = hex_attribute(input, "id/bustype");
	info->public.vendor = hex_attribute(input, "id/vendor");
	info->public.product = hex_attribute(input, "id/product");
	info->public.version = hex_attribute(input, "id/version");
	utf8_sanitize(info->public.name, sizeof(info->public.name), attribute(input, "name"));
	utf8_sanitize(info->port, sizeof(info->port), attribute(input, "phys"));
	utf8_sanitize(info->serial, sizeof(info->serial), attribute(input, "uniq"));
}

bool node_identify(struct node *node, struct udev_device *device)
{
	struct udev_device *input = udev_device_get_parent(device);
	struct control_set *controls = &node->capabilities.controls;
	const char *seat = udev_device_get_property_value(device, "ID_SEAT");

	node->info = device_info_default(TACT_DEVICE_OTHER);
	if (!input || !udev_device_get_sysnum(input))
		return false;
	node->number = strtoull(udev_device_get_sysnum(input), NULL, 10);
	node->tagged = udev_device_get_is_initialized(device) > 0;
	read_identity(&node->info, input);
	add_bitmap(controls, 0, KEY_CNT, attribute(input, "capabilities/key"));
	add_bitmap(controls, TACT_REL, REL_CNT, attribute(input, "capabilities/rel"));
	add_bitmap(controls, TACT_ABS, ABS_CNT, attribute(input, "capabilities/abs"));
	node->capabilities.properties = hex_attribute(input, "properties");

	struct udev_device *parent = udev_device_get_parent(input);
	const char *driver = parent ? udev_device_get_driver(parent) : NULL;

	snprintf(node->driver, sizeof(node->driver), "%s", driver ? driver : "");
	node->class = classify(&node->capabilities, node->info.public.name);
	if (seat && seat[0] && strcmp(seat, "seat0") != 0)
		node->class.leave_alone = "it belongs to another seat";
	return udev_device_get_sysattr_value(input, "capabilities/ev");
}

/* udev announces the sticks of one adapter in any order, so their order is read from sysfs. */
uint32_t node_count_elders(const struct node *node)
{
	struct udev *udev = udev_new();
	glob_t found = { 0 };
	uint32_t elders = 0;

	if (udev && glob("/sys/class/input/input*", GLOB_NOSORT, NULL, &found) != 0)
		found.gl_pathc = 0;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *digits = strrchr(found.gl_pathv[i], '/') + strlen("/input");
		struct udev_device *input =
			strtoull(digits, NULL, 10) < node->number ?
				udev_device_new_from_syspath(udev, found.gl_pathv[i]) :
				NULL;
		struct device_info other = { 0 };

		if (input && hex_attribute(input, "id/product") == node->info.public.product) {
			read_identity(&other, input);
			elders += roster_alike(&other, &node->info);
		}
		udev_device_unref(input);
	}
	globfree(&found);
	udev_unref(udev);
	return elders;
}

static bool find_mapping(const struct node *node, struct mapping *mapping)
{
	return node->class.kind == TACT_DEVICE_JOYSTICK &&
	       (pad_database_find(&node->hardware->database, &node->info.public, mapping) ||
		pad_convention(mapping, &node->capabilities.controls, &node->info.public,
			       node->driver));
}

void node_plan(const struct node *node, struct plan *plan)
{
	struct device_info info = node->info;
	char unused[1];

	*plan = (struct plan){ .reader = node->class.reader };
	info.public.kind = find_mapping(node, &plan->mapping) ? TACT_DEVICE_PAD : node->class.kind;
	plan->kind = plan->matched_kind = info.public.kind;

	struct device_settings settings =
		settings_for_device(node->hardware->devices->settings, &info);
	/* A section for a port also matches the pad's own touchpad, which is no pad. */
	bool mappable =
		info.public.kind == TACT_DEVICE_KEYBOARD || info.public.kind >= TACT_DEVICE_PAD;

	if (mappable && settings.mapping[0] &&
	    mapping_parse(&plan->mapping, settings.mapping, unused, sizeof(unused))) {
		snprintf(plan->mapping.name, sizeof(plan->mapping.name), "settings");
		plan->kind = TACT_DEVICE_PAD;
		plan->reader = READER_LIBEVDEV;
	}

	if (settings.ignore)
		plan->ignored = "settings say to ignore it";
	else if (node->class.leave_alone && !key_is_given(&settings, "ignore"))
		plan->ignored = node->class.leave_alone;
	else if (hardware_is_guarded(node->hardware) && !device_kind_is_pad(plan->kind))
		plan->ignored = "a desktop session is in front, so only pads are read";
}
