/* How tactd knows what belongs to "tactctl run". */
#pragma once

/* The phys of its virtual devices starts with this. */
#define RUN_PHYS_PREFIX "tact/"

/* This is a mount point for the program that it runs, and for no other. */
#define RUN_FOLDER "/dev/tact-run"
