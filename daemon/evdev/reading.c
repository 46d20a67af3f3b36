#include "daemon/evdev/reading.h"

#include <assert.h>
#include <errno.h>
#include <sys/epoll.h>

#include "daemon/base/log.h"
#include "daemon/devices/encoders.h"

/* ---- Its device ---- */

static void set_output(struct managed_node *managed, uint64_t *latest_us)
{
	managed->stream.info = &managed->device->info;
	kernel_release_set_output(&managed->stream.kernel_release,
				  (struct report){ .queue = managed->nodes->registry->queue,
						   .latest_us = latest_us,
						   .device = managed->device->info.public.id });
}

/* Without the memory for one of these, the device goes without it. */
static void add_outputs(struct managed_node *managed)
{
	struct nodes *nodes = managed->nodes;
	const struct node *node = &managed->node;
	const struct node_identity *identity = &node->identity;

	if (libevdev_has_event_type(node->evdev, EV_FF))
		managed->feedback = feedback_create(node, nodes->loop, &managed->worker,
						    nodes->registry->problems);
	if (identity->parent[0] && device_kind_is_pad(node->config.kind))
		managed->lights = lights_create(identity, nodes->registry, managed->device,
						nodes->loop, nodes->opener.pool);
	if (identity->is_hid)
		managed->battery = battery_create(identity, nodes->registry, managed->device,
						  nodes->loop, nodes->opener.pool);
	battery_set_watched(managed->battery, nodes->watching_batteries);
}

int node_device_register(struct managed_node *managed)
{
	const struct node *node = &managed->node;
	struct device_info info = node->identity.info;
	struct subject subject = node_subject(&node->identity, &node->config);

	info.public.kind = node->config.kind;
	info.public.flags = node->abilities.flags;
	info.public.forces = node->abilities.forces;
	info.options = node->abilities.options;

	int status = registry_add(managed->nodes->registry, &info, node->instance_index,
				  &subject.marks, node->config.is_accessory, &managed->device);

	if (status < 0)
		return status;
	set_output(managed, &managed->device->latest_us);
	add_outputs(managed);
	encoders_add(managed->nodes->registry->encoders, managed->device, node->evdev);
	log_info("%s: %s \"%s\"", node->identity.path, device_kind_name(info.public.kind),
		 info.public.name);
	log_debug("%s: read through %s", node->identity.path,
		  managed->evdev_reader ? "libevdev" : "libinput");
	return 0;
}

/* Tells a device which sensors, pen or touchpad a companion gives it, or that these have gone. */
static void describe_companion(const struct managed_node *companion, bool is_present)
{
	const uint32_t shared =
		TACT_DEVICE_HAS_GYRO | TACT_DEVICE_HAS_ACCELEROMETER | TACT_DEVICE_HAS_PEN;
	struct device_registry *registry = companion->nodes->registry;
	uint32_t flags = companion->node.abilities.flags & shared;

	if (companion->node.config.role == ROLE_TOUCHPAD)
		registry_set_touchpad(registry, companion->device, is_present,
				      companion->node.config.touchpad_is_still);
	else
		registry_set_flags(registry, companion->device, flags, is_present ? flags : 0);
}

/*
 * A companion's events have a clock of their own, so that a sensor that was read first cannot delay
 * a button's press.
 */
void node_device_join(struct managed_node *companion)
{
	companion->device = companion->host->device;
	describe_companion(companion, true);
	companion->latest_us = companion->device->latest_us;
	set_output(companion, &companion->latest_us);
	log_info("%s: \"%s\" is a part of %s", companion->node.identity.path,
		 companion->node.identity.info.public.name, companion->host->node.identity.path);
}

/* Cancels all that the node's device holds. Its switches stay as they are. */
static void node_device_reset(const struct managed_node *managed)
{
	registry_reset(managed->nodes->registry, managed->device);
	while (managed->host)
		managed = managed->host;
	stream_inherit_switches(&managed->stream);
}

/*
 * The engine cancels only whole devices, so the device is reset only if something on this companion
 * may be down.
 */
void node_device_withdraw(const struct managed_node *companion)
{
	const struct libevdev *evdev = companion->node.evdev;

	if (companion->node.config.role == ROLE_CONTROLS ||
	    companion->stream.kernel_release.is_delaying || companion->stream.keys.count ||
	    libevdev_get_event_value(evdev, EV_KEY, BTN_TOUCH))
		node_device_reset(companion);
	describe_companion(companion, false);
}

/* ---- Its reader ---- */

static bool has_keys_down(const struct node *node)
{
	for (uint32_t key = 1; key <= KEY_MAX; key++)
		if (control_class(key) == CLASS_KEYBOARD &&
		    libevdev_get_event_value(node->evdev, EV_KEY, key))
			return true;
	return false;
}

/* On a panel that lists its fingers anew in each report, libinput would take this one for a tap. */
static bool has_unslotted_finger(const struct node *node)
{
	return node->config.kind == TACT_DEVICE_TOUCHSCREEN &&
	       libevdev_has_event_code(node->evdev, EV_ABS, ABS_MT_POSITION_X) &&
	       libevdev_get_num_slots(node->evdev) <= 0 &&
	       libevdev_get_event_value(node->evdev, EV_KEY, BTN_TOUCH);
}

int reading_watch(struct managed_node *managed, int operation, uint32_t events)
{
	struct epoll_event event = { .events = events, .data.ptr = managed };

	return epoll_ctl(managed->nodes->epoll_fd, operation, managed->node.fd, &event);
}

static int start_evdev_reader(struct managed_node *managed)
{
	struct nodes *nodes = managed->nodes;
	struct evdev_reader *reader =
		evdev_reader_create(&managed->stream, &nodes->circumstances.desktop_active);

	if (!reader || reading_watch(managed, EPOLL_CTL_ADD, EPOLLIN) < 0) {
		evdev_reader_destroy(reader);
		return -ENOMEM;
	}
	managed->evdev_reader = reader;
	nodes->evdev_count++;
	return 0;
}

static void stop_evdev_reader(struct managed_node *managed)
{
	if (!managed->evdev_reader)
		return;
	reading_watch(managed, EPOLL_CTL_DEL, 0);
	evdev_reader_destroy(managed->evdev_reader);
	managed->evdev_reader = NULL;
	managed->nodes->evdev_count--;
}

static void cancel_device(struct kernel_release *release)
{
	struct managed_node *managed =
		CONTAINER_OF(release, struct managed_node, stream.kernel_release);

	node_device_reset(managed);
	stream_distrust_scan(&managed->stream);
}

void reading_follow_sensing(struct managed_node *managed)
{
	if (!managed->nodes->sensing || !managed->node.abilities.flags) {
		stop_evdev_reader(managed);
	} else if (!managed->evdev_reader) {
		evdev_reader_discard(managed->node.evdev);
		if (start_evdev_reader(managed) < 0)
			log_warning("%s: cannot read the sensors: out of memory",
				    managed->node.identity.path);
	}
}

/* libinput never reports the release of a key whose press it did not see. */
int reading_start(struct managed_node *managed)
{
	struct nodes *nodes = managed->nodes;
	const struct node *node = &managed->node;
	bool wants_libinput = node->config.reader == READER_LIBINPUT &&
			      node->identity.udev.is_done && !has_unslotted_finger(node);
	bool inherits = has_keys_down(node);
	int status = kernel_release_init(&managed->stream.kernel_release, node, nodes->loop,
					 &managed->worker, cancel_device);

	if (status < 0 || managed_is_sensor(managed) ||
	    (wants_libinput && !inherits &&
	     libinput_reader_add(&nodes->libinput, &managed->libinput, &managed->stream)))
		return status;
	/* A change of readers can lose an event, so it is made only to get pointer acceleration. */
	managed->awaits_libinput =
		wants_libinput && inherits && libevdev_has_event_code(node->evdev, EV_REL, REL_X);
	return start_evdev_reader(managed);
}

void reading_stop(struct managed_node *managed)
{
	libinput_reader_remove(&managed->nodes->libinput, &managed->libinput);
	stop_evdev_reader(managed);
	kernel_release_finish(&managed->stream.kernel_release);
}

void reading_configure_libinput(const struct managed_node *managed)
{
	struct device_settings settings =
		registry_settings(managed->nodes->registry, managed->device);

	libinput_node_configure(&managed->libinput, &settings);
}

void reading_note_axes(struct managed_node *managed)
{
	managed->axes_noted = evdev_reader_knows_axes(managed->evdev_reader);
	if (managed->axes_noted && device_kind_is_pad(managed->node.config.kind))
		resume_set_reported(&managed->nodes->registry->resume,
				    managed->node.identity.number);
}

void reading_inherit_and_grab(struct managed_node *managed)
{
	struct nodes *nodes = managed->nodes;

	assert(!managed->evdev_reader != !managed->libinput.device);
	if (managed->evdev_reader) {
		evdev_reader_inherit(managed->evdev_reader,
				     resume_has_reported(&nodes->registry->resume,
							 managed->node.identity.number));
		reading_note_axes(managed);
	} else {
		reading_configure_libinput(managed);
	}
	stream_inherit_switches(&managed->stream);
	if (!managed->was_just_plugged_in && !managed->node.is_inherited)
		stream_distrust_scan(&managed->stream);
	if (!managed->node.config.needs_no_grab)
		grabs_add(&nodes->grabs, &managed->grab, &managed->stream, &managed->worker);
}

void reading_hand_to_libinput(struct managed_node *managed)
{
	managed->awaits_libinput = false;
	if (!libinput_reader_add(&managed->nodes->libinput, &managed->libinput, &managed->stream))
		return;
	stop_evdev_reader(managed);
	reading_configure_libinput(managed);
}
