/*
 * A report is the events that a device sent together. Actions are evaluated when it ends. A timer
 * that runs counts as a report of its own. The layers leave notes here, which the scheduler acts on.
 */
#pragma once

#include "protocol/control.h"

struct report {
	bool continues; /* the event being handled is not the report's first */
	struct control_set controls; /* that have changed in it so far */
	uint64_t press_count; /* over all reports, so that presses have an order */
	bool has_edge; /* it pressed or released something, so an eager poll is due */
	bool swallowed; /* it ended idleness, and a client asked that it do nothing else */
	bool emergency; /* it completed the emergency chord */
};
