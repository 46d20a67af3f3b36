/* The C library's heap. */
#pragma once

#include <malloc.h>

/* Gives freed memory back to the system. Only glibc has to be asked to. */
static inline void memory_trim(void)
{
#ifdef __GLIBC__
	malloc_trim(0);
#endif
}
