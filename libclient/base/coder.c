#include "libclient/base/coder.h"

#include <math.h>

#define TOO_LARGE "a number is too large"

static bool has_byte(struct coder *coder, size_t index)
{
	if (index >= coder->capacity && !coder->is_fixed && !coder->fault) {
		uint8_t *bytes = array_grow(coder->bytes, index, &coder->capacity, 1);

		if (coder_require(coder, bytes, "out of memory"))
			coder->bytes = bytes;
	}
	return index < coder->capacity;
}

uint64_t code_bits(struct coder *coder, uint64_t value, unsigned count)
{
	uint64_t result = 0;

	for (unsigned done = 0, step; done < count; done += step, coder->position += step) {
		size_t index = (size_t)(coder->position / 8);
		unsigned shift = coder->position % 8;

		step = MIN(8 - shift, count - done);

		unsigned mask = (1U << step) - 1, piece = (unsigned)(value >> done) & mask;
		bool exists = has_byte(coder, index);

		if (coder->is_reading) {
			coder_require(coder, exists, "it is cut short");
			piece = coder->fault ? 0 : (unsigned)coder->bytes[index] >> shift & mask;
		} else if (exists) {
			coder->bytes[index] =
				(uint8_t)((shift ? coder->bytes[index] : 0U) | piece << shift);
		}
		result |= (uint64_t)piece << done;
	}
	return result;
}

uint64_t code_digits(struct coder *coder, uint64_t value, uint64_t length)
{
	if (!coder_require(coder, length <= 64, TOO_LARGE) || !length)
		return 0;
	return UINT64_C(1) << (length - 1) | code_bits(coder, value, (unsigned)length - 1);
}

uint64_t code_small(struct coder *coder, uint64_t value)
{
	unsigned length = 0;

	while (length <= 64 && code_flag(coder, length < bit_length(value)))
		length++;
	return code_digits(coder, value, length);
}

uint64_t code_number(struct coder *coder, uint64_t value)
{
	return code_digits(coder, value, code_small(coder, bit_length(value)));
}

size_t code_count(struct coder *coder, size_t value, size_t limit)
{
	uint64_t count = code_number(coder, value);

	return coder_require(coder, count <= limit, TOO_LARGE) ? (size_t)count : 0;
}

int64_t code_signed(struct coder *coder, int64_t value)
{
	return signed_from_code(code_number(coder, signed_to_code(value)));
}

float code_float(struct coder *coder, float value)
{
	uint32_t bits;

	memcpy(&bits, &value, sizeof(bits));
	bits = code_flag(coder, bits) ? (uint32_t)code_bits(coder, bits, 32) : 0;
	memcpy(&value, &bits, sizeof(bits));
	return coder_require(coder, isfinite(value), "a value is not finite") ? value : 0;
}

double code_double(struct coder *coder, double value)
{
	uint64_t bits;

	memcpy(&bits, &value, sizeof(bits));
	bits = code_flag(coder, bits) ? code_bits(coder, bits, 64) : 0;
	memcpy(&value, &bits, sizeof(bits));
	return coder_require(coder, isfinite(value), "a value is not finite") ? value : 0;
}

void code_bytes(struct coder *coder, void *bytes, size_t size)
{
	for (uint8_t *byte = bytes; size; size--, byte++) {
		uint8_t coded = (uint8_t)code_bits(coder, coder->is_reading ? 0 : *byte, 8);

		if (coder->is_reading)
			*byte = coded;
	}
}

void code_text(struct coder *coder, char *text, size_t size)
{
	size_t length = code_count(coder, coder->is_reading ? 0 : strlen(text), size - 1);

	code_bytes(coder, text, length);
	if (coder->is_reading)
		text[length] = '\0';
}
