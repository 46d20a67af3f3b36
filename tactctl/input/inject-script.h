/* inject's language: a verb, its operands, and the next verb. */
#pragma once

#include "protocol/control.h"

enum verb {
	VERB_PRESS,
	VERB_RELEASE,
	VERB_TAP,
	VERB_TYPE,
	VERB_TEXT,
	VERB_MOVE,
	VERB_POINT,
	VERB_SCROLL,
	VERB_HSCROLL,
	VERB_AXIS,
	VERB_TOUCH,
	VERB_LIFT,
	VERB_WAIT,
	VERB_GYRO,
	VERB_ACCELEROMETER,
	VERB_PAD_TOUCH,
	VERB_PAD_LIFT,
	VERB_BATTERY,
	VERB_CHARGE,
	VERB_PEN,
	VERB_SCAN,
};

#define GROUP_SEPARATOR '\x1d'
#define MAX_FINGERS 10

struct step {
	enum verb verb;
	struct chord chord;
	float numbers[4];
	char *text;
};

/* All zeros is empty. */
struct script {
	struct step *steps;
	size_t count, capacity;
	char error[512];
};

/* Each appends steps, or returns false with the cause in script->error. Both may alter the text. */
bool script_add_line(struct script *script, char *line);
bool script_add_arguments(struct script *script, char **arguments);

void script_finish(struct script *script);
