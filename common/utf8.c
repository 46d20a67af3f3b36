#include "common/utf8.h"

#include <stdio.h>

static bool is_scalar(uint32_t codepoint)
{
	return codepoint <= 0x10ffff && (codepoint < 0xd800 || codepoint > 0xdfff);
}

static size_t encoded_size(uint32_t codepoint)
{
	return 1U + (codepoint >= 0x80) + (codepoint >= 0x800) + (codepoint >= 0x10000);
}

bool unicode_is_printable(uint32_t codepoint)
{
	return is_scalar(codepoint) && codepoint >= 0x20 && (codepoint < 0x7f || codepoint > 0x9f);
}

uint32_t utf8_next(const char **text)
{
	const unsigned char *bytes = (const unsigned char *)(*text)++;

	if (bytes[0] < 0x80)
		return bytes[0];
	if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
		return UTF8_INVALID;

	size_t size = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
	uint32_t codepoint = bytes[0] & 0x7fU >> size;

	for (size_t i = 1; i < size; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return UTF8_INVALID;
		codepoint = codepoint << 6 | (bytes[i] & 0x3fU);
	}
	if (!is_scalar(codepoint) || encoded_size(codepoint) != size)
		return UTF8_INVALID;
	*text += size - 1;
	return codepoint;
}

size_t utf8_encode(uint32_t codepoint, char bytes[4])
{
	static const uint8_t lead[] = { 0, 0, 0xc0, 0xe0, 0xf0 };

	if (!is_scalar(codepoint))
		codepoint = 0xfffd;

	size_t size = encoded_size(codepoint);

	for (size_t i = size - 1; i > 0; i--, codepoint >>= 6)
		bytes[i] = (char)(0x80 | (codepoint & 0x3f));
	bytes[0] = (char)(lead[size] | codepoint);
	return size;
}

size_t utf8_mark_size(const char *text)
{
	return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

bool utf8_is_printable(const char *text, size_t size)
{
	if (strnlen(text, size) == size)
		return false;
	while (*text)
		if (!unicode_is_printable(utf8_next(&text)))
			return false;
	return true;
}

/* These turn the rest of a line round, or break it. */
static bool changes_its_line(uint32_t codepoint)
{
	return (codepoint >= 0x2028 && codepoint <= 0x202e) ||
	       (codepoint >= 0x2066 && codepoint <= 0x2069);
}

void utf8_sanitize(char *buffer, size_t size, const char *text)
{
	size_t length = 0;

	while (*text) {
		uint32_t codepoint = utf8_next(&text);
		char bytes[4];
		size_t count = utf8_encode(unicode_is_printable(codepoint) &&
							   !changes_its_line(codepoint) ?
						   codepoint :
						   '?',
					   bytes);

		if (length + count >= size)
			break;
		memcpy(buffer + length, bytes, count);
		length += count;
	}
	buffer[length] = '\0';
}

void utf8_format(char *buffer, size_t size, const char *format, va_list arguments)
{
	char raw[1024];

	vsnprintf(raw, sizeof(raw), format, arguments);
	if (size)
		utf8_sanitize(buffer, size, raw);
}
