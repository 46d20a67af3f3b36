#pragma once

/* The rows of "tactctl run", beside a relay from evdev to uinput. */
void measure_remapping(void);
