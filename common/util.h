/* Small helpers that all of tact uses. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* Each argument is evaluated once, since it may read a clock. The number keeps nested names apart. */
#define PICK_NUMBERED(a, order, b, n)              \
	({                                         \
		__typeof__((a) + (b)) a_##n = (a); \
		__typeof__(a_##n) b_##n = (b);     \
		a_##n order b_##n ? a_##n : b_##n; \
	})
#define PICK(a, order, b, n) PICK_NUMBERED(a, order, b, n)
#define MIN(a, b) PICK(a, <, b, __COUNTER__)
#define MAX(a, b) PICK(a, >, b, __COUNTER__)
#define CLAMP(value, low, high) MIN(MAX(value, low), high)

#define SWAP(a, b)                            \
	do {                                  \
		__typeof__(a) swapped_ = (a); \
		(a) = (b);                    \
		(b) = swapped_;               \
	} while (0)
/* The struct that has this member. */
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))
#define QUOTED(text) #text
#define TEXT_OF(macro) QUOTED(macro)

#define US_PER_MS UINT64_C(1000)
#define US_PER_S UINT64_C(1000000)
#define NEVER UINT64_MAX

#define PRINTF(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#define UNUSED __attribute__((unused))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* The code of a usual frame is kept together, and what it seldom calls is kept out of its way. */
#define HOT __attribute__((hot))
#define NOINLINE __attribute__((noinline))
#define COLD __attribute__((cold, noinline))

#define CLEANUP(function) __attribute__((cleanup(function)))

static inline void free_pointer(void *address)
{
	free(*(void **)address);
}

/*
 * Frees a local pointer when it goes out of scope. clang-tidy does not see that, and reports a leak
 * if the malloc() or strdup() is in the same file, so use a plain free() for those.
 */
#define AUTO_FREE CLEANUP(free_pointer)

static inline void add_saturating(int32_t *sum, int32_t more)
{
	if (UNLIKELY(__builtin_add_overflow(*sum, more, sum)))
		*sum = more < 0 ? INT32_MIN : INT32_MAX;
}

/* toupper() follows the locale, and in a Turkish one "i" does not become "I". */
static inline char ascii_upper(char letter)
{
	return (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
}

/* Removes one item from an array and keeps the order of the rest. */
static inline void array_remove(void *items, size_t *count, size_t index, size_t item_size)
{
	char *item = (char *)items + index * item_size;

	*count -= 1;
	memmove(item, item + item_size, (*count - index) * item_size);
}

/* The array with room for one more item, or NULL, and then the old array is untouched. */
static inline void *array_grow(void *items, size_t count, size_t *capacity, size_t item_size)
{
	if (count < *capacity)
		return items;

	size_t larger = MAX(2 * *capacity, 8);
	void *grown = reallocarray(items, larger, item_size);

	if (grown)
		*capacity = larger;
	return grown;
}
