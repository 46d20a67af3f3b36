/* The public names of controls. */
#include <tact.h>

#include "protocol/control-name.h"

uint32_t tact_control_from_name(const char *name)
{
	return control_from_name(name);
}

const char *tact_control_name(uint32_t control)
{
	return control_name(control);
}
