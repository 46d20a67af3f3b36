#include "daemon/devices/encoders.h"

#include "common/clock.h"
#include "daemon/base/log.h"
#include "daemon/devices/pad.h"
#include "daemon/devices/zones.h"

struct players_pad {
	struct device_entry *device;
	struct pad pad;
};

/* A control that is away from its rest, and the device that has heard so. */
struct held {
	uint16_t control;
	float value;
	uint32_t owner;
};

struct encoder {
	struct list link;
	struct device_entry *device;
	const struct libevdev *evdev;
	struct libevdev *pretended; /* a virtual device's, made when it is first needed */
	struct players_pad *pads[TACT_MAX_PLAYERS];
	bool has_pads;
	struct held held[128];
	size_t held_count;
	struct zones zones;
};

void encoders_init(struct encoders *encoders, struct device_registry *registry)
{
	encoders->registry = registry;
	list_init(&encoders->list);
	registry->encoders = encoders;
	registry->queue->divert = encoders_divert;
	registry->queue->divert_data = encoders;
}

static void destroy(struct encoder *encoder)
{
	for (size_t i = 0; i < LENGTH(encoder->pads); i++)
		free(encoder->pads[i]);
	libevdev_free(encoder->pretended);
	list_remove(&encoder->link);
	free(encoder);
}

void encoders_finish(struct encoders *encoders)
{
	if (!encoders->registry)
		return;
	LIST_FOR_EACH_SAFE(struct encoder, encoder, &encoders->list, link)
		destroy(encoder);
}

/* A virtual keyboard has every key, and a virtual joystick every button and axis. */
static struct libevdev *pretend_controls(uint32_t kind)
{
	struct libevdev *evdev = libevdev_new();
	enum control_class class = kind == TACT_DEVICE_JOYSTICK ? CLASS_PAD : CLASS_KEYBOARD;
	struct input_absinfo range = { .minimum = -1, .maximum = 1 };

	for (uint32_t key = 1; evdev && key <= KEY_MAX; key++)
		if (control_class(key) == class)
			libevdev_enable_event_code(evdev, EV_KEY, key, NULL);
	for (uint32_t axis = 0; evdev && class == CLASS_PAD && axis <= ABS_HAT3Y; axis++)
		libevdev_enable_event_code(evdev, EV_ABS, axis, &range);
	return evdev;
}

/*
 * The pad gets no bindings if the device has none of the mapping's controls, as on the mouse node
 * of an encoder.
 */
static void map_pad(struct pad *pad, struct encoder *encoder, const char *text)
{
	struct mapping mapping;

	*pad = (struct pad){ 0 };
	if (!text || !device_kind_can_be_split(encoder->device->info.public.kind))
		return;
	if (!encoder->evdev)
		encoder->evdev = encoder->pretended =
			pretend_controls(encoder->device->info.public.kind);
	if (encoder->evdev && mapping_parse(&mapping, text, NULL, 0))
		pad_init(pad, encoder->evdev, &mapping);
}

static void remove_pad(struct encoders *encoders, struct players_pad **place)
{
	if (*place)
		registry_remove(encoders->registry, (*place)->device);
	free(*place);
	*place = NULL;
}

static struct players_pad *add_pad(struct encoders *encoders, const struct encoder *encoder,
				   uint32_t player, const struct pad *pad)
{
	struct players_pad *added = malloc(sizeof(*added));

	if (added &&
	    registry_add_pad(encoders->registry, encoder->device, player, &added->device) == 0) {
		added->pad = *pad;
		return added;
	}
	log_warning("\"%s\": there is no room for player %u's pad; the limit is %d devices",
		    encoder->device->info.public.name, player, TACT_MAX_DEVICES);
	free(added);
	return NULL;
}

static void follow_settings(struct encoders *encoders, struct encoder *encoder)
{
	struct device_settings settings = registry_settings(encoders->registry, encoder->device);

	if (encoder->device->info.public.kind == TACT_DEVICE_TOUCHSCREEN) {
		encoder->zones.list = settings.zones;
		return;
	}
	encoder->has_pads = false;
	for (uint32_t i = 0; i < TACT_MAX_PLAYERS; i++) {
		struct pad wanted;

		map_pad(&wanted, encoder, settings.pads[i]);
		if (encoder->pads[i] && !pads_map_alike(&encoder->pads[i]->pad, &wanted))
			remove_pad(encoders, &encoder->pads[i]);
		if (!encoder->pads[i] && wanted.count)
			encoder->pads[i] = add_pad(encoders, encoder, i + 1, &wanted);
		encoder->has_pads |= encoder->pads[i] != NULL;
	}
}

void encoders_add(struct encoders *encoders, struct device_entry *device,
		  const struct libevdev *evdev)
{
	uint32_t kind = device->info.public.kind;

	if (device->recorded ||
	    !(device_kind_can_be_split(kind) || kind == TACT_DEVICE_TOUCHSCREEN))
		return;

	struct encoder *encoder = calloc(1, sizeof(*encoder));

	if (!encoder) {
		encoders->registry->queue->broken = true;
		return;
	}
	*encoder = (struct encoder){ .device = device, .evdev = evdev };
	list_append(&encoders->list, &encoder->link);
	follow_settings(encoders, encoder);
}

static struct encoder *find(const struct encoders *encoders, uint32_t id)
{
	LIST_FOR_EACH(struct encoder, encoder, &encoders->list, link)
		if (encoder->device->info.public.id == id)
			return encoder;
	return NULL;
}

void encoders_remove(struct encoders *encoders, uint32_t id)
{
	struct encoder *encoder = find(encoders, id);

	if (!encoder)
		return;
	for (size_t i = 0; i < LENGTH(encoder->pads); i++)
		remove_pad(encoders, &encoder->pads[i]);
	destroy(encoder);
}

/* A control that two pads name is the later player's. */
static struct players_pad *find_pad(const struct encoder *encoder, uint16_t control)
{
	for (size_t i = LENGTH(encoder->pads); i-- > 0;)
		if (encoder->pads[i] && pad_maps(&encoder->pads[i]->pad, control))
			return encoder->pads[i];
	return NULL;
}

static struct device_entry *owner_of(const struct encoder *encoder, uint16_t control)
{
	struct players_pad *pad = find_pad(encoder, control);

	return pad ? pad->device : encoder->device;
}

/* A control that is held goes to rest on the device that had it, and its new one inherits it. */
static void hand_over(struct encoders *encoders, struct encoder *encoder, struct held held)
{
	struct device_entry *device = encoder->device;
	struct report report = { .queue = encoders->registry->queue,
				 .time_us = clock_now_us(),
				 .device = held.owner };

	for (size_t i = 0; i < LENGTH(encoder->pads); i++) {
		if (!encoder->pads[i] || encoder->pads[i]->device->info.public.id != held.owner)
			continue;
		report.latest_us = &encoder->pads[i]->device->latest_us;
		pad_release(&encoder->pads[i]->pad, &report, held.control);
	}
	if (held.owner == device->info.public.id) {
		report.latest_us = &device->latest_us;
		report_control(&report, held.control, 0);
	}
	encoders->is_handing_over = true;
	report_end(&report);
	encoders->is_handing_over = false;
	queue_push(report.queue,
		   &(struct event){ report.time_us, device->info.public.id, EVENT_CONTROL,
				    EVENT_INHERITED, held.control, .value = held.value },
		   &device->latest_us);
}

void encoders_refresh(struct encoders *encoders)
{
	LIST_FOR_EACH(struct encoder, encoder, &encoders->list, link) {
		follow_settings(encoders, encoder);
		for (size_t i = 0; i < encoder->held_count; i++)
			if (owner_of(encoder, encoder->held[i].control)->info.public.id !=
			    encoder->held[i].owner)
				hand_over(encoders, encoder, encoder->held[i]);
	}
}

static void note_held(struct encoder *encoder, const struct event *event, uint32_t owner)
{
	size_t i = 0;

	while (i < encoder->held_count && encoder->held[i].control != event->control)
		i++;
	if (event->value == 0 && i < encoder->held_count) {
		encoder->held[i] = encoder->held[--encoder->held_count];
	} else if (event->value != 0 && i < LENGTH(encoder->held)) {
		encoder->held[i] = (struct held){ event->control, event->value, owner };
		encoder->held_count += i == encoder->held_count;
	}
}

/* The encoder was inhibited or suspended, which cancels what its pads hold too. */
static void reset_pads(struct encoders *encoders, struct encoder *encoder)
{
	encoder->held_count = 0;
	for (size_t i = 0; i < LENGTH(encoder->pads); i++) {
		if (!encoder->pads[i])
			continue;
		pad_rest(&encoder->pads[i]->pad);
		registry_reset(encoders->registry, encoder->pads[i]->device);
	}
}

bool encoders_give(const struct encoders *encoders, uint32_t id, uint32_t control)
{
	const struct encoder *encoder = find(encoders, id);

	for (size_t i = 0; encoder && i < LENGTH(encoder->pads); i++)
		for (size_t j = 0; encoder->pads[i] && j < encoder->pads[i]->pad.count; j++)
			if (encoder->pads[i]->pad.bindings[j].entry.control == control)
				return true;
	return false;
}

bool encoders_divert(void *data, struct event *event)
{
	struct encoders *encoders = data;
	struct encoder *encoder = find(encoders, event->device);

	if (!encoder || encoders->is_handing_over)
		return false;

	bool has_zones = encoder->zones.list.count || encoder->zones.finger_count;

	/* End the report here, since its next event may be dropped or become another device's. */
	if (encoder->has_pads || has_zones)
		event->flags &= (uint16_t)~EVENT_MORE;
	if (has_zones)
		return zones_divert(&encoder->zones, encoder->device->info.matrix, event);

	struct players_pad *pad = encoder->has_pads && event->type == EVENT_CONTROL ?
					  find_pad(encoder, event->control) :
					  NULL;

	if (event->type == EVENT_CONTROL)
		note_held(encoder, event, pad ? pad->device->info.public.id : event->device);
	if (event->type == EVENT_UNPLUG)
		reset_pads(encoders, encoder);
	if (!pad)
		return false;

	struct report report = {
		.queue = encoders->registry->queue,
		.latest_us = &pad->device->latest_us,
		.time_us = event->time_us,
		.device = pad->device->info.public.id,
		.flags = event->flags & EVENT_INHERITED,
	};

	pad_follow(&pad->pad, &report, event->control, event->value);
	report_end(&report);
	return true;
}
