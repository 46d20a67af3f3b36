#include "tactctl/base/connection.h"

#include "tactctl/base/stop.h"

#define BATTERY_TRIES 20
#define BATTERY_WAIT_US 10000

struct tact *connection_open(const char *name)
{
	struct tact *tact = tact_connect(name, TACT_CONTROL | TACT_NO_SEAT);

	if (!tact) {
		cli_fail("cannot connect: %m");
		return NULL;
	}
	tact_update(tact);
	if (tact_status(tact) == TACT_STATUS_NO_DAEMON) {
		cli_fail("%s", tact_status_text(tact));
	} else if (tact_sync(tact, DAEMON_TIMEOUT_MS) < 0) {
		cli_fail("%s", tact_error());
	} else {
		tact_update(tact);
		connection_print_warnings(tact);
		return tact;
	}
	tact_disconnect(tact);
	return NULL;
}

int connection_confirm(struct tact *tact)
{
	if (tact_sync(tact, INPUT_TIMEOUT_MS) < 0)
		return cli_fail("%s", tact_error());
	tact_update(tact);
	return connection_print_warnings(tact) ? EXIT_FAILURE : EXIT_SUCCESS;
}

void connection_wait(struct tact *tact)
{
	if (tact_prepare_wait(tact))
		stop_sleep(tact_fd(tact), NEVER);
}

size_t connection_print_warnings(struct tact *tact)
{
	size_t count = 0;

	for (const char *warning; (warning = tact_next_warning(tact)); count++)
		cli_note("warning: %s", warning);
	return count;
}

json_object *connection_status_at_once(void)
{
	AUTO_FREE char *text = NULL;

	if (tact_daemon_status(&text) < 0) {
		cli_fail("%s", tact_error());
		return NULL;
	}

	json_object *status = json_tokener_parse(text);

	if (!status)
		cli_fail("the daemon's status is not JSON");
	return status;
}

json_object *connection_status_quietly(void)
{
	AUTO_FREE char *text = NULL;

	return tact_daemon_status(&text) < 0 ? NULL : json_tokener_parse(text);
}

static bool is_reading_batteries(json_object *status)
{
	return json_is_set(json_object_object_get(status, "console"), "reading_batteries");
}

/* Asking makes the daemon read the batteries again, which it does not wait for. */
json_object *connection_status(void)
{
	json_object *status = connection_status_at_once();

	for (int tries = 0; tries < BATTERY_TRIES && is_reading_batteries(status); tries++) {
		stop_sleep(-1, BATTERY_WAIT_US);
		json_object_put(status);
		status = connection_status_at_once();
	}
	return status;
}
