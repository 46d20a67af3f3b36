#include "libclient/base/error.h"

#include <errno.h>
#include <tact.h>

#include "common/utf8.h"

int fail(int code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	utf8_format((char *)tact_error(), MESSAGE_SIZE, format, arguments);
	va_end(arguments);
	errno = -code; /* for the Python package, where a call returns only NULL or an id of 0 */
	return code;
}
