#include "tests/kernel/hid-device.h"

#include <fcntl.h>
#include <glob.h>
#include <linux/netlink.h>
#include <linux/uhid.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/file.h"
#include "tests/kernel/game.h"
#include "tests/support/scratch.h"

static struct hid_device devices[8];

static void send_event(const struct hid_device *hid, const struct uhid_event *event)
{
	assert_int_equal(write(hid->fd, event, sizeof(*event)), sizeof(*event));
}

/* A question is refused, or the driver would wait for its answer. */
const uint8_t *hid_device_last_output(struct hid_device *hid)
{
	for (struct uhid_event event; read(hid->fd, &event, sizeof(event)) > 0;) {
		if (event.type == UHID_OUTPUT)
			memcpy(hid->output, event.u.output.data, sizeof(hid->output));
		else if (event.type == UHID_GET_REPORT)
			send_event(hid, &(struct uhid_event){ UHID_GET_REPORT_REPLY,
							      .u.get_report_reply = {
								      event.u.get_report.id, 5 } });
		else if (event.type == UHID_SET_REPORT)
			send_event(hid, &(struct uhid_event){ UHID_SET_REPORT_REPLY,
							      .u.set_report_reply.id =
								      event.u.set_report.id });
	}
	return hid->output;
}

/* The newest device is the last, and its hidraw node comes after all its others. */
static bool find_nodes(struct hid_device *hid, const char *older)
{
	glob_t found = { 0 }, nodes = { 0 };
	char pattern[200] = "";

	hid_device_last_output(hid);
	glob("/sys/devices/virtual/misc/uhid/*/hidraw", 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		if (strcmp(strrchr(found.gl_pathv[i], '.'), older) > 0)
			snprintf(pattern, sizeof(pattern), "%s/../input/input*/event*",
				 found.gl_pathv[i]);
	glob(pattern, 0, NULL, &nodes);
	hid->node_count = MIN(nodes.gl_pathc, LENGTH(hid->nodes));
	for (size_t i = 0; i < hid->node_count; i++)
		snprintf(hid->nodes[i].node, sizeof(hid->nodes[i].node), "/dev/input%s",
			 strrchr(nodes.gl_pathv[i], '/'));
	globfree(&found);
	globfree(&nodes);
	return hid->node_count;
}

static void find_newest(char newest[32])
{
	glob_t found = { 0 };

	glob("/sys/devices/virtual/misc/uhid/*/hidraw", 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		if (strcmp(strrchr(found.gl_pathv[i], '.'), newest) > 0)
			snprintf(newest, 32, "%s", strrchr(found.gl_pathv[i], '.'));
	globfree(&found);
}

/* Until its own driver is loaded, hid-generic would take the device for a moment. */
static void load_driver(const struct hid_design *design)
{
	char command[100];

	snprintf(command, sizeof(command), "modprobe -q hid:b%04Xg0001v%08Xp%08X", design->bus,
		 design->vendor, design->product);
	/* NOLINTNEXTLINE(cert-env33-c) */
	assert_true(system(command) >= 0);
}

/* Until a driver has finished, which may take an answer from the device, its input is dropped. */
static bool is_bound(struct hid_device *hid, int uevents)
{
	static const char bound[] = "bind@/devices/virtual/misc/uhid/";
	char text[sizeof(bound)] = "";

	hid_device_last_output(hid);
	while (recv(uevents, text, sizeof(text) - 1, MSG_DONTWAIT) > 0)
		if (strcmp(text, bound) == 0)
			return true;
	return false;
}

struct hid_device *hid_device_create(struct hid_design design)
{
	struct uhid_event event = { .type = UHID_CREATE2 };
	struct uhid_create2_req *create = &event.u.create2;
	struct hid_device *hid = devices;
	static unsigned last_port;
	char older[32] = "";

	while (hid->fd)
		assert_true(++hid < devices + LENGTH(devices));
	*hid = (struct hid_device){ .fd = open("/dev/uhid", O_RDWR | O_NONBLOCK | O_CLOEXEC) };
	snprintf((char *)create->phys, sizeof(create->phys), "hid-%u/input0", ++last_port);
	if (design.port)
		snprintf((char *)create->phys, sizeof(create->phys), "%s", design.port);
	snprintf((char *)create->name, sizeof(create->name), "%s", design.name);
	memcpy(create->rd_data, design.descriptor, design.size);
	create->rd_size = (uint16_t)design.size;
	create->bus = design.bus;
	create->vendor = design.vendor;
	create->product = design.product;
	create->version = design.version;
	load_driver(&design);
	find_newest(older);

	CLEANUP(close_file)
	int uevents = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_KOBJECT_UEVENT);
	struct sockaddr_nl kernel = { AF_NETLINK, .nl_groups = 1 };

	assert_int_equal(bind(uevents, (struct sockaddr *)&kernel, sizeof(kernel)), 0);
	send_event(hid, &event);
	await(is_bound(hid, uevents));
	await(find_nodes(hid, older));
	return hid;
}

static char *after(const char *text, const char *heading)
{
	char *found = strstr(text, heading);

	assert_non_null(found);
	return found + strlen(heading);
}

struct hid_device *hid_device_from_report(const char *path)
{
	const char *text = read_text(path);
	char *next = after(text, "\n# descriptor:"), *ids = after(text, "\nI:"), name[128];
	uint8_t descriptor[HID_MAX_DESCRIPTOR_SIZE];
	struct hid_design design = { name, .descriptor = descriptor };
	uint16_t *const fields[] = { &design.bus, &design.vendor, &design.product,
				     &design.version };

	while (*next == ' ' && design.size < sizeof(descriptor))
		descriptor[design.size++] = (uint8_t)strtoul(next, &next, 16);
	for (size_t i = 0; i < LENGTH(fields); i++)
		*fields[i] = (uint16_t)strtoul(ids, &ids, 16);
	next = after(text, "\nN: ");
	snprintf(name, sizeof(name), "%.*s", (int)strcspn(next, "\n"), next);
	return hid_device_create(design);
}

void hid_device_destroy(struct hid_device *hid)
{
	if (hid->fd > 0)
		close(hid->fd);
	hid->fd = 0;
}

void hid_devices_destroy(void)
{
	for (size_t i = 0; i < LENGTH(devices); i++)
		hid_device_destroy(&devices[i]);
}

void hid_device_send(struct hid_device *hid, const uint8_t *report, size_t size)
{
	struct uhid_event event = { .type = UHID_INPUT2, .u.input2.size = (uint16_t)size };

	memcpy(event.u.input2.data, report, size);
	send_event(hid, &event);
}
