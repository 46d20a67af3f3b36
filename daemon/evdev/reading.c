#include "daemon/evdev/reading.h"

#include <assert.h>
#include <errno.h>
#include <sys/epoll.h>

#include "daemon/base/log.h"
#include "daemon/evdev/node-device.h"

static bool has_keys_down(const struct node *node)
{
	for (uint32_t key = 1; key <= KEY_MAX; key++)
		if (control_class(key) == CLASS_KEYBOARD &&
		    libevdev_get_event_value(node->evdev, EV_KEY, key))
			return true;
	return false;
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
	node_device_reset(CONTAINER_OF(release, struct managed_node, stream.kernel_release));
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
	bool wants_libinput = node->config.reader == READER_LIBINPUT && node->identity.udev.is_done;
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
