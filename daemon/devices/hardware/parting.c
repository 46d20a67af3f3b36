/*
 * As a device goes, the kernel lets go of its keys. Passed on, that would fire a charged shot, so
 * the readers hold such a report back to see whether an unplug follows and cancels the keys. After
 * a suspend none does, and the releases go out late.
 */
#include "daemon/devices/hardware/node.h"

#define PARTING_US (500 * US_PER_MS)

static int on_still_there(UNUSED sd_event_source *source, UNUSED uint64_t time_us, void *data)
{
	const struct hardware *hardware = data;

	for (struct node *node = hardware->nodes; node; node = node->next) {
		if (node->reader)
			evdev_reader_end_parting(node);
		if (node->libinput)
			libinput_reader_end_parting(node);
	}
	return 0;
}

void parting_begin(struct hardware *hardware)
{
	hardware_set_timer(hardware, &hardware->parting_timer, clock_now_us() + PARTING_US,
			   on_still_there);
}
