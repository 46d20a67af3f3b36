#include "tests/unit/made-nodes.h"

#include "tests/support/scratch.h"

static struct configuration *configuration;
static struct made_node nodes[16];
static size_t node_count;
static struct list plans;

int finish_nodes(UNUSED void **state)
{
	configuration_destroy(configuration);
	configuration = NULL;
	return 0;
}

const struct configuration *start_with(const char *settings)
{
	char error[200];

	node_count = 0;
	list_init(&plans);
	if (!settings)
		return configuration;
	configuration_destroy(configuration);
	configuration = configuration_load(
		&(struct settings_source){ .path = scratch_write("tactd.ini", settings) }, NULL, 0,
		error, sizeof(error));
	assert_non_null(configuration);
	assert_int_equal(configuration->settings->faults.count, 0);
	return configuration;
}

/* Takes the next name, or range of names. */
static bool take_range(const char **list, uint32_t *first, uint32_t *last)
{
	char names[2][CONTROL_NAME_SIZE] = { "" };
	int length = 0;

	if (sscanf(*list, " %31[^ .]%n..%31[^ ]%n", names[0], &length, names[1], &length) < 1)
		return false;
	*list += length;
	*first = control_from_name(names[0]);
	*last = names[1][0] ? control_from_name(names[1]) : *first;
	if (!*first || !*last)
		fail_msg("unknown control in %s..%s", names[0], names[1]);
	return true;
}

struct made_node *add_node(struct shape shape)
{
	struct made_node *node = &nodes[node_count++];
	struct node_identity *identity = &node->identity;
	struct tact_device *device = &identity->info.public;
	const char *ids = shape.ids ? shape.ids : "1209:0001";

	*node = (struct made_node){ { .number = node_count },
				    { .identity = identity, .is_stale = true } };
	snprintf(device->name, sizeof(device->name), "%s", shape.name ? shape.name : "Device");
	snprintf(identity->driver, sizeof(identity->driver), "%s",
		 shape.driver ? shape.driver : "hid-generic");
	snprintf(identity->parent, sizeof(identity->parent), "%s",
		 shape.parent ? shape.parent : "1");
	snprintf(identity->info.port, sizeof(identity->info.port), "usb-%c/input0",
		 identity->parent[0]);
	snprintf(identity->info.serial, sizeof(identity->info.serial), "%s",
		 shape.serial ? shape.serial : "");
	identity->is_hid = identity->driver[0] && strcmp(identity->driver, "xpad") != 0;
	device->vendor = (uint16_t)strtoul(ids, NULL, 16);
	device->product = (uint16_t)strtoul(ids + strlen("0000:"), NULL, 16);
	device->version = shape.version;
	device->bus = identity->capabilities.bus =
		shape.bus || !device->vendor ? shape.bus : BUS_USB;
	identity->capabilities.properties = shape.properties;
	for (uint32_t first = 0, last = 0; take_range(&shape.controls, &first, &last);)
		while (first <= last)
			control_set_add(&identity->capabilities.controls, first++);
	identity->class = classify(&identity->capabilities, device->name);
	list_append(&plans, &node->plan.link);
	plans_update(&plans, &(struct node_circumstances){ configuration });
	return node;
}

struct libevdev *view_of(const struct made_node *node)
{
	const struct control_set *controls = &node->identity.capabilities.controls;
	struct libevdev *evdev = libevdev_new();

	for (uint32_t key = 1; key <= KEY_MAX; key++)
		if (control_set_has(controls, key))
			libevdev_enable_event_code(evdev, EV_KEY, key, NULL);
	for (uint32_t axis = 0; axis <= ABS_MAX; axis++) {
		bool is_hat = axis >= ABS_HAT0X && axis <= ABS_HAT3Y;

		if (control_set_has(controls, TACT_ABS + axis))
			libevdev_enable_event_code(
				evdev, EV_ABS, axis,
				&(struct input_absinfo){ .minimum = is_hat ? -1 : 0,
							 .maximum = is_hat ? 1 : 255 });
	}
	return evdev;
}

void move_source(struct pad *pad, uint32_t source, int32_t raw, float values[CONTROL_COUNT])
{
	struct queue queue = { 0 };
	struct report report = { .queue = &queue, .latest_us = &(uint64_t){ 0 } };
	const struct event *events = NULL;

	pad_change(pad, &report, source, raw);
	report_end(&report);
	for (size_t i = 0, count = queue_take(&queue, &events); i < count; i++)
		if (control_traits(events[i].control)->family == FAMILY_OWN)
			values[events[i].control] = events[i].value;
	queue_finish(&queue);
}

const char *names_of(const struct made_node *node, const char *controls)
{
	static char text[512];
	struct libevdev *evdev = view_of(node);
	FILE *out = fmemopen(text, sizeof(text), "w");
	struct pad pad;

	for (uint32_t source = 0, last = 0; take_range(&controls, &source, &last);) {
		for (; source <= last; source++) {
			float values[CONTROL_COUNT] = { 0 };
			long before = ftell(out);

			pad_init(&pad, evdev, &node->plan.config.naming.mapping);
			move_source(&pad, source, 255, values);
			for (uint32_t control = 0; control < CONTROL_COUNT; control++)
				if (values[control] != 0)
					fprintf(out, " %s%s", values[control] < 0 ? "-" : "",
						control_name(control) + strlen("PAD_"));
			if (ftell(out) == before)
				fputs(" none", out);
		}
	}
	fclose(out);
	libevdev_free(evdev);
	return text + 1;
}
