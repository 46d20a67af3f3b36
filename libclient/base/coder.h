/*
 * A stream of bits, low bits first, for stored formats. Each call takes a value and returns one: it
 * writes and returns the same, or ignores it and returns what it reads. So one function describes a
 * format in both directions. After a fault, reading gives zeros, and one check at the end is enough.
 */
#pragma once

#include <stdbool.h>

#include "common/util.h"

/* All zeros is a writer into memory that grows, which the caller frees. */
struct coder {
	uint8_t *bytes;
	size_t capacity;
	uint64_t position; /* in bits */
	bool is_reading, is_fixed;
	const char *fault;
};

static inline struct coder coder_for_reading(const void *bytes, size_t size)
{
	return (struct coder){ (uint8_t *)bytes, bytes ? size : 0, 0, true, true };
}

/* Past the buffer's end it only counts. */
static inline struct coder coder_for_writing(void *buffer, size_t size)
{
	return (struct coder){ buffer, buffer ? size : 0, 0, false, true };
}

static inline size_t coder_size(const struct coder *coder)
{
	return (size_t)((coder->position + 7) / 8);
}

static inline bool coder_require(struct coder *coder, bool condition, const char *fault)
{
	if (!condition && !coder->fault)
		coder->fault = fault;
	return condition;
}

uint64_t code_bits(struct coder *coder, uint64_t value, unsigned count);

static inline bool code_flag(struct coder *coder, bool flag)
{
	return code_bits(coder, flag, 1);
}

/* A 1 for each of its significant bits, a 0, and then all but the highest of those bits. */
uint64_t code_small(struct coder *coder, uint64_t value);

/* The number of its significant bits as code_small() has it, and then all but the highest. */
uint64_t code_number(struct coder *coder, uint64_t value);

/* As code_number(). A value past the limit is a fault, and reads 0. */
size_t code_count(struct coder *coder, size_t value, size_t limit);

/* As code_number(), for 2n or -2n - 1. */
int64_t code_signed(struct coder *coder, int64_t value);

/* The rest of a number that has this many significant bits. */
uint64_t code_digits(struct coder *coder, uint64_t value, uint64_t length);

/* A flag for a value that is not 0, and then its bits. One that is not finite is a fault. */
float code_float(struct coder *coder, float value);
double code_double(struct coder *coder, double value);

void code_bytes(struct coder *coder, void *bytes, size_t size);

/* Its length and its bytes. "size" is that of the buffer. */
void code_text(struct coder *coder, char *text, size_t size);

static inline unsigned bit_length(uint64_t value)
{
	return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

static inline uint64_t signed_to_code(int64_t value)
{
	return (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0);
}

static inline int64_t signed_from_code(uint64_t code)
{
	return (int64_t)(code >> 1 ^ (code & 1 ? UINT64_MAX : 0));
}

/* For a field of any unsigned type, or of float. Writing leaves it untouched. */
#define CODE_WITH(function, coder, field)                                             \
	do {                                                                          \
		__typeof__(field) coded_ = (__typeof__(field))function(coder, field); \
                                                                                      \
		if ((coder)->is_reading)                                              \
			(field) = coded_;                                             \
	} while (0)
#define CODE(coder, field) CODE_WITH(code_number, coder, field)
#define CODE_SIGNED(coder, field) CODE_WITH(code_signed, coder, field)
#define CODE_FLOAT(coder, field) CODE_WITH(code_float, coder, field)
