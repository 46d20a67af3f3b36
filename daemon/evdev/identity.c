#include "daemon/evdev/identity.h"

#include <glob.h>
#include <linux/input.h>
#include <math.h>

#include "common/utf8.h"
#include "daemon/devices/registry.h"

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

static void read_info(struct device_info *info, struct udev_device *input)
{
	info->public.bus = hex_attribute(input, "id/bustype");
	info->public.vendor = hex_attribute(input, "id/vendor");
	info->public.product = hex_attribute(input, "id/product");
	info->public.version = hex_attribute(input, "id/version");
	utf8_sanitize(info->public.name, sizeof(info->public.name), attribute(input, "name"));
	utf8_sanitize(info->port, sizeof(info->port), attribute(input, "phys"));
	utf8_sanitize(info->serial, sizeof(info->serial), attribute(input, "uniq"));
}

static const char *property(struct udev_device *device, const char *name)
{
	const char *value = udev_device_get_property_value(device, name);

	return value ? value : "";
}

static bool is_set(struct udev_device *device, const char *name)
{
	return *property(device, name) && strcmp(property(device, name), "0") != 0;
}

static bool parse_matrix(float matrix[6], const char *text)
{
	for (size_t i = 0; i < 6; i++) {
		char *end = NULL;

		matrix[i] = strtof(text, &end);
		if (end == text || !isfinite(matrix[i]))
			return false;
		text = end;
	}
	return true;
}

static struct udev_verdict read_verdict(struct udev_device *device)
{
	const char *seat = property(device, "ID_SEAT");
	struct udev_verdict verdict = {
		.is_done = udev_device_get_is_initialized(device) > 0,
		.on_other_seat = *seat && strcmp(seat, "seat0") != 0,
		.libinput_ignores = is_set(device, "LIBINPUT_IGNORE_DEVICE"),
	};

	verdict.has_calibration =
		parse_matrix(verdict.calibration, property(device, "LIBINPUT_CALIBRATION_MATRIX"));
	return verdict;
}

bool identity_is_outdated(const struct node_identity *identity, struct udev_device *device)
{
	struct udev_verdict now = read_verdict(device);
	const struct udev_verdict *before = &identity->udev;
	bool differs =
		now.on_other_seat != before->on_other_seat ||
		now.libinput_ignores != before->libinput_ignores ||
		now.has_calibration != before->has_calibration ||
		is_set(device, "ID_INPUT_JOYSTICK") != identity->capabilities.udev_says_joystick;

	for (size_t i = 0; now.has_calibration && i < LENGTH(now.calibration); i++)
		differs |= now.calibration[i] != before->calibration[i];
	return differs;
}

/* A path that is too long counts as none, since the start of it could be another device's too. */
static void read_parent(struct node_identity *identity, struct udev_device *parent)
{
	const char *path = udev_device_get_syspath(parent);
	const char *subsystem = udev_device_get_subsystem(parent);

	if (strlen(path) >= sizeof(identity->parent))
		return;
	snprintf(identity->parent, sizeof(identity->parent), "%s", path);
	identity->is_hid = subsystem && strcmp(subsystem, "hid") == 0;
}

bool identity_read(struct node_identity *identity, struct udev_device *device)
{
	struct udev_device *input = udev_device_get_parent(device);
	struct control_set *controls = &identity->capabilities.controls;

	*identity = (struct node_identity){ .info = device_info_default(TACT_DEVICE_OTHER) };
	snprintf(identity->path, sizeof(identity->path), "/dev/input/%s",
		 udev_device_get_sysname(device));
	if (!input || !udev_device_get_sysnum(input))
		return false;
	identity->number = strtoull(udev_device_get_sysnum(input), NULL, 10);
	identity->udev = read_verdict(device);
	read_info(&identity->info, input);
	identity->info.node =
		(uint32_t)strtoul(identity->path + strlen("/dev/input/event"), NULL, 10) + 1;
	add_bitmap(controls, 0, KEY_CNT, attribute(input, "capabilities/key"));
	add_bitmap(controls, TACT_REL, REL_CNT, attribute(input, "capabilities/rel"));
	add_bitmap(controls, TACT_SW, LAST_SWITCH + 1 - TACT_SW,
		   attribute(input, "capabilities/sw"));
	add_bitmap(controls, TACT_ABS, ABS_CNT, attribute(input, "capabilities/abs"));
	identity->capabilities.properties = hex_attribute(input, "properties");
	identity->capabilities.is_sound_card = strcmp(identity->info.port, "ALSA") == 0;
	identity->capabilities.bus = identity->info.public.bus;
	identity->capabilities.udev_says_joystick = is_set(device, "ID_INPUT_JOYSTICK");
	identity->class = classify(&identity->capabilities, identity->info.public.name);

	struct udev_device *parent = udev_device_get_parent(input);
	const char *driver = parent ? udev_device_get_driver(parent) : NULL;

	snprintf(identity->driver, sizeof(identity->driver), "%s", driver ? driver : "");
	if (parent)
		read_parent(identity, parent);
	return udev_device_get_sysattr_value(input, "capabilities/ev");
}

/* A port less its "/input0", which differs between the nodes in one socket. */
static bool share_socket(const char *a, const char *b)
{
	size_t length = strcspn(a, "/");

	return length == strcspn(b, "/") && strncmp(a, b, length) == 0;
}

static bool extends_name(const char *longer, const char *shorter)
{
	size_t length = strlen(shorter);

	return strncmp(longer, shorter, length) == 0 && longer[length] == ' ';
}

/*
 * Over Bluetooth the port is the adapter's address and the same for every pad, and clones share a
 * serial, so the parent decides where there is one. Nodes from uinput may have only their names.
 */
bool identities_are_one_device(const struct node_identity *a, const struct node_identity *b)
{
	const struct device_info *first = &a->info, *second = &b->info;

	if (first->public.vendor != second->public.vendor ||
	    first->public.product != second->public.product)
		return false;
	if (a->parent[0] && strcmp(a->parent, b->parent) == 0)
		return true;
	if (strcmp(first->serial, second->serial) != 0 || !share_socket(first->port, second->port))
		return false;
	if (a->parent[0] || b->parent[0])
		return first->public.bus == BUS_USB ? first->port[0] :
						      first->serial[0] && a->is_hid;
	return first->port[0] || first->serial[0] ||
	       extends_name(first->public.name, second->public.name) ||
	       extends_name(second->public.name, first->public.name);
}

/* udev announces the sticks of one adapter in any order, so their order is read from sysfs. */
uint32_t identity_instance_index(const struct node_identity *identity)
{
	struct udev *udev = udev_new();
	glob_t found = { 0 };
	uint32_t older = 0;

	if (udev && glob("/sys/class/input/input*", GLOB_NOSORT, NULL, &found) != 0)
		found.gl_pathc = 0;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *digits = strrchr(found.gl_pathv[i], '/') + strlen("/input");
		struct udev_device *input =
			strtoull(digits, NULL, 10) < identity->number ?
				udev_device_new_from_syspath(udev, found.gl_pathv[i]) :
				NULL;
		struct device_info other = { 0 };

		if (input && hex_attribute(input, "id/product") == identity->info.public.product) {
			read_info(&other, input);
			older += devices_are_identical(&other, &identity->info);
		}
		udev_device_unref(input);
	}
	globfree(&found);
	udev_unref(udev);
	return older;
}
