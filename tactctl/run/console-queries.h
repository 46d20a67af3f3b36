/*
 * Some programs ask the kernel's console what run has to decide. SDL takes its text from the console's
 * keymap and locks, which may not be tact's, and an X server asks for a free terminal, which it could
 * neither open nor hear input on. Only root may change those, so the sandbox's first process has
 * seccomp pass it these three questions, and answers them itself. It guards nothing.
 */
#pragma once

#include <stdint.h>

#include "engine/layout.h"

struct console_queries {
	int fd; /* readable when one is asked, or -1 */
	uint32_t vt;
	struct layout layout; /* compiled when it is first needed */
};

/* It applies to this process and all that it starts. Before Linux 5.5 the kernel goes on answering. */
void console_queries_init(struct console_queries *queries, uint32_t vt);

void console_queries_answer(struct console_queries *queries);
