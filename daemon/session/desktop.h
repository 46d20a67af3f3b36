/* Whether an X11 or Wayland session is in front, as logind sees it. */
#pragma once

#include <stdint.h>

/* 1 or 0, or a negative errno if logind cannot be asked. "front_vt" is 0 where there are no VTs. */
int desktop_is_in_front(uint32_t front_vt);
