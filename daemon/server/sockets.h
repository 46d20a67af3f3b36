/* The two listening sockets: inherited from systemd, or made here. Failures are logged. */
#pragma once

#include <stdbool.h>

#include "daemon/base/notify.h"

enum socket_kind { SOCKET_ORDINARY, SOCKET_CONTROL, SOCKET_KIND_COUNT };

/* Takes over the descriptor. With "out_of_descriptors" it must close it before it returns. */
typedef void socket_accept_handler(void *data, int fd, enum socket_kind kind,
				   bool out_of_descriptors);

struct listener_socket {
	int fd;
	char path[108];
	bool owned; /* made here, and not by systemd, so it is removed on the way out */
	struct loop_watch watch;
	struct sockets *sockets;
};

struct sockets {
	struct listener_socket listeners[SOCKET_KIND_COUNT];
	int lock_fd;
	int spare_fd; /* given up to turn a client away when there is no other */
	socket_accept_handler *accepted;
	void *data;
};

void sockets_init(struct sockets *sockets);

/* Call it before any device is opened. It fails if another tactd is running. */
int sockets_acquire(struct sockets *sockets, const struct inherited_fds *inherited);

/* Call it once the daemon is ready, so that a socket file that appears can be used at once. */
int sockets_listen(struct sockets *sockets, struct loop *loop, socket_accept_handler *accepted,
		   void *data);

void sockets_close(struct sockets *sockets);
