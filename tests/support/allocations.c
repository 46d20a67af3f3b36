#include "tests/support/allocations.h"

#include <errno.h>
#include <stdbool.h>

_Atomic size_t allocation_count;
size_t failing_allocation;

static bool may_allocate(void)
{
	if (++allocation_count != failing_allocation)
		return true;
	errno = ENOMEM;
	return false;
}

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are a type and parameter lists
#define WRAP(type, name, parameters, arguments)                         \
	type __real_##name parameters;                                  \
	type __wrap_##name parameters;                                  \
	type __wrap_##name parameters                                   \
	{                                                               \
		return may_allocate() ? __real_##name arguments : NULL; \
	}
// NOLINTEND(bugprone-macro-parentheses)

WRAP(void *, malloc, (size_t size), (size))
WRAP(void *, calloc, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, (void *old, size_t size), (old, size))
WRAP(void *, reallocarray, (void *old, size_t count, size_t size), (old, count, size))
WRAP(char *, strdup, (const char *text), (text))
