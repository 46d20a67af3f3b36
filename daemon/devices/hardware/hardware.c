#include "daemon/devices/hardware/hardware.h"

#include <errno.h>

#include "daemon/log.h"

int hardware_create(UNUSED struct devices *devices, UNUSED sd_event *loop)
{
	log_error("this build reads no real devices; start it with --no-devices");
	return -ENOSYS;
}

void hardware_destroy(UNUSED struct hardware *hardware)
{
}

void hardware_reconfigure(UNUSED struct hardware *hardware)
{
}

void hardware_describe(UNUSED const struct hardware *hardware, UNUSED json_object *list,
		       UNUSED json_object *console)
{
}

int devices_fd(UNUSED const struct devices *devices)
{
	return -1;
}

void devices_read(UNUSED struct devices *devices)
{
}

void devices_set_grabbed(UNUSED struct devices *devices, UNUSED bool grabbed)
{
}

void devices_set_leds(UNUSED struct devices *devices, UNUSED uint32_t device, UNUSED uint32_t leds)
{
}

void devices_rumble(UNUSED struct devices *devices, UNUSED uint32_t device, UNUSED float strong,
		    UNUSED float weak, UNUSED uint32_t ms)
{
}

void devices_stop_rumble(UNUSED struct devices *devices)
{
}

void devices_switch_vt(UNUSED struct devices *devices, UNUSED uint32_t device, UNUSED uint32_t vt)
{
}

uint32_t devices_vt_of_process(UNUSED const struct devices *devices, UNUSED pid_t pid)
{
	return 0;
}
