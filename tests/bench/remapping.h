#pragma once

/* The rows of "tactctl run", beside a relay from evdev to uinput. */
void measure_remapping(void);
void measure_key_remapping(void);
void measure_run_start(void);
