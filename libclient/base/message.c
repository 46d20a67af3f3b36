/*
 * The library's only global state. A program that links both libtact and libtact-local has two
 * copies of this file, and the linker picks one tact_error(). So fail() writes through that call,
 * from a file of its own, where the compiler cannot bind it to the copy beside it.
 */
#include <tact.h>

#include "libclient/base/error.h"

const char *tact_error(void)
{
	static _Thread_local char message[MESSAGE_SIZE];

	return message;
}
