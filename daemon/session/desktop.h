/* Whether an X11 or Wayland session is in front. */
#pragma once

#include <stdint.h>

/* 1 or 0, or a negative errno if logind cannot be asked. "front_vt" is 0 where there are no VTs. */
int desktop_is_in_front(uint32_t front_vt);

/*
 * A bit for each terminal that has an X server on it. One that startx began leaves its session's type
 * at "tty", so logind does not know of it. This reads all of /proc, which is slow.
 */
uint64_t desktop_find_x_servers(void);
