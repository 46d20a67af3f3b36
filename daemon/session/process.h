/* What /proc says of a process. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

/* The virtual terminal that it runs on, or 0. */
uint32_t process_vt(pid_t pid);
