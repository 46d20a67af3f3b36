/*
 * Ctrl+Alt+Fn under a grab, which hides it from the kernel. No one way of switching is open to
 * every daemon, so three are tried in turn: the console's ioctl, logind, and typing the chord again
 * with the grab lifted.
 */
#pragma once

#include "daemon/session/console.h"

struct vt_switch {
	struct console *console;
	struct worker worker;
	struct loop_timer timeout;
	uint32_t vt; /* that was last asked for, or 0 */
	uint64_t asked_at_switch; /* the console's count of switches at that time */
	int console_error, logind_error; /* why each refused it, as an errno */
};

/* Zero or a negative errno. Finishing accepts all zeros, and the pool must have been drained. */
int vt_switch_init(struct vt_switch *vt_switch, struct loop *loop, struct console *console,
		   struct worker_pool *pool);
void vt_switch_finish(struct vt_switch *vt_switch);

/* Ctrl+Alt+Fn was pressed on this device, and the kernel may not have seen it. */
void vt_switch_request(struct vt_switch *vt_switch, uint32_t device, uint32_t vt);
