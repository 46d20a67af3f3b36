#include "daemon/server/reply.h"

#include <sys/socket.h>
#include <unistd.h>

#include "common/utf8.h"
#include "common/util.h"

void reply_send(int fd, uint32_t client, const int *fds, size_t fd_count)
{
	struct reply reply = { .magic = PROTOCOL_MAGIC,
			       .version = PROTOCOL_VERSION,
			       .client = client };
	alignas(struct cmsghdr) char rights[CMSG_SPACE(2 * sizeof(int))] = { 0 };
	struct msghdr message = { .msg_iov = &(struct iovec){ &reply, sizeof(reply) },
				  .msg_iovlen = 1 };

	if (fd_count) {
		message.msg_control = rights;
		message.msg_controllen = CMSG_SPACE(fd_count * sizeof(int));

		struct cmsghdr *header = CMSG_FIRSTHDR(&message);

		header->cmsg_len = CMSG_LEN(fd_count * sizeof(int));
		header->cmsg_level = SOL_SOCKET;
		header->cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(header), fds, fd_count * sizeof(int));
	}
	sendmsg(fd, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
	for (size_t i = 0; i < fd_count; i++)
		close(fds[i]);
}

void reply_send_error(int fd, int error, const char *text)
{
	struct reply reply = { PROTOCOL_MAGIC, PROTOCOL_VERSION, (uint32_t)error };

	utf8_sanitize(reply.text, sizeof(reply.text), text);
	send(fd, &reply, sizeof(reply), MSG_DONTWAIT | MSG_NOSIGNAL);
}
