/* UTF-8 by hand, because libc's conversions follow the locale and a library must not set it. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>

#include "common/util.h"

#define UTF8_INVALID UINT32_MAX

/* A Unicode scalar that is not a control character. */
bool unicode_is_printable(uint32_t codepoint);

/* Reads one character and moves past it; an invalid byte gives UTF8_INVALID and is skipped. */
uint32_t utf8_next(const char **text);

/* Writes one character, U+FFFD for an invalid one, and returns its size. */
size_t utf8_encode(uint32_t codepoint, char bytes[4]);

/* The size of the byte-order mark that the text starts with, or 0. */
size_t utf8_mark_size(const char *text);

/* Whether the text ends within size bytes and has only printable characters. */
bool utf8_is_printable(const char *text, size_t size);

/* Copies as much as fits, with "?" for what is not printable, so a name is safe to show. */
void utf8_sanitize(char *buffer, size_t size, const char *text);

/* The same for a message of up to 1 KiB. The buffer may be among the arguments, or of size 0. */
PRINTF(3, 0) void utf8_format(char *buffer, size_t size, const char *format, va_list arguments);
