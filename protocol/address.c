#include "protocol/address.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

static bool set_path(struct sockaddr_un *address, const char *start, const char *end, bool control)
{
	*address = (struct sockaddr_un){ .sun_family = AF_UNIX };
	return snprintf(address->sun_path, sizeof(address->sun_path), "%s%s%s", start, end,
			control ? CONTROL_SUFFIX : "") < (int)sizeof(address->sun_path);
}

bool socket_is_chosen(void)
{
	const char *chosen = getenv("TACT_SOCKET");

	return chosen && *chosen;
}

int socket_addresses(struct sockaddr_un addresses[MAX_ADDRESSES], bool control)
{
	const char *runtime = getenv("XDG_RUNTIME_DIR");
	int count = 0;

	if (socket_is_chosen())
		return set_path(addresses, getenv("TACT_SOCKET"), "", control) ? 1 : -ENAMETOOLONG;
	if (runtime && *runtime && !set_path(&addresses[count++], runtime, "/tact/seat0", control))
		return -ENAMETOOLONG;
	set_path(&addresses[count++], "/run", "/tact/seat0", control);
	return count;
}
