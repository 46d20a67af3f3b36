#include "daemon/server/reply.h"

#include <sys/socket.h>
#include <unistd.h>

#include "common/utf8.h"
#include "common/util.h"

static void send_with_fds(int fd, struct reply reply, const int *fds, size_t fd_count)
{
	alignas(struct cmsghdr) char rights[CMSG_SPACE(2 * sizeof(int))] = { 0 };
	struct msghdr message = { .msg_iov = &(struct iovec){ &reply, sizeof(reply) },
				  .msg_iovlen = 1 };

	reply.magic = PROTOCOL_MAGIC;
	reply.version = PROTOCOL_VERSION;
	if (fd_count) {
		message.msg_control = rights;
		message.msg_controllen = CMSG_SPACE(fd_count * sizeof(int));

		struct cmsghdr *header = (struct cmsghdr *)rights;

		header->cmsg_len = CMSG_LEN(fd_count * sizeof(int));
		header->cmsg_level = SOL_SOCKET;
		header->cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(header), fds, fd_count * sizeof(int));
	}
	sendmsg(fd, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
	for (size_t i = 0; i < fd_count; i++)
		close(fds[i]);
}

void reply_send_welcome(int fd, uint32_t client, const int fds[2])
{
	send_with_fds(fd, (struct reply){ .client = client }, fds, 2);
}

void reply_send_answer(int fd, int answer)
{
	send_with_fds(fd, (struct reply){ 0 }, &answer, answer >= 0);
}

void reply_send_error(int fd, int error, const char *text)
{
	struct reply reply = { .error = (uint32_t)error };

	utf8_sanitize(reply.text, sizeof(reply.text), text);
	send_with_fds(fd, reply, NULL, 0);
}
