/* Clients that break the protocol or its limits. The seat holder must never notice. */
#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/internals.h"
#include "tests/support/random.h"
#include "tests/support/rig.h"
#include "tests/support/usage.h"

/* As the manual states them. */
#define MAX_CLIENTS 256
#define MAX_CLIENTS_PER_PROCESS 128

static const struct request_hello hello = {
	{ REQUEST_HELLO }, PROTOCOL_MAGIC, PROTOCOL_VERSION, .name = "rogue"
};
static const struct request sync_request = { REQUEST_SYNC };
static struct reply reply;
static int reply_fds[RAW_REPLY_FDS];
static long descriptors, memory_kib;

static int start(void **state)
{
	rig_start_daemon(state);
	descriptors = count_descriptors(daemon_pid());
	memory_kib = status_number(daemon_pid(), "RssAnon:");
	return 0;
}

static void assert_game_hears(void)
{
	tap(BTN_LEFT);
	update();
	assert_action(TACT_UI_CLICK, "+1 -1");
}

static int stop(void **state)
{
	await_descriptors(daemon_pid(), descriptors);
	assert_game_hears();
	assert_memory_near(daemon_pid(), memory_kib);
	return rig_stop(state);
}

static int connect_raw(bool control)
{
	int fd;

	while ((fd = raw_connect(control)) == -EAGAIN)
		settle();
	assert_true(fd >= 0);
	return fd;
}

static enum raw_message receive(int fd)
{
	assert_int_equal(poll(&(struct pollfd){ fd, POLLIN }, 1, TEST_TIMEOUT_MS), 1);
	return raw_receive(fd, &reply, reply_fds);
}

/* Leaves the ring's descriptors in reply_fds, for the caller to close. */
static int greet(void)
{
	int fd = connect_raw(false);

	send(fd, &hello, sizeof(hello), MSG_NOSIGNAL);
	assert_int_equal(receive(fd), RAW_REPLY);
	return fd;
}

static int greet_and_ignore_the_ring(void)
{
	int fd = greet();

	assert_string_equal(reply.text, "");
	raw_close_fds(reply_fds);
	return fd;
}

static void assert_dropped(int fd, const char *cause)
{
	assert_int_equal(receive(fd), RAW_REPLY);
	assert_contains(reply.text, cause);
	assert_int_equal(receive(fd), RAW_HANGUP);
	close(fd);
}

static void assert_refused(const void *message, size_t size, const char *cause)
{
	int fd = greet_and_ignore_the_ring();

	assert_int_equal(send(fd, message, size, 0), size);
	assert_dropped(fd, cause);
}

#define HOSTILE_TEST(name) TEST_WITH(name, start, stop)

HOSTILE_TEST(malformed_message_drops_that_client_alone_and_says_why)
{
	static const struct request huge[MAX_REQUEST_SIZE / sizeof(struct request) + 1];
	struct request_state pin = { { REQUEST_STATE }, .width = 1, .height = 1, .pinned = true };
	int fd = connect_raw(false);

	send(fd, &sync_request, sizeof(sync_request), 0);
	assert_dropped(fd, "hello must come first");
	assert_refused("x", 1, "shorter than its header");
	assert_refused(&(struct request){ REQUEST_SEAT }, sizeof(struct request), "wrong size");
	assert_refused(&(struct request){ REQUEST_MONITOR }, sizeof(struct request),
		       "control socket");
	assert_refused(&(struct request){ REQUEST_LIST_DEVICES }, sizeof(struct request),
		       "control socket");
	assert_refused(&pin, sizeof(pin), "control socket");
	assert_refused(huge, sizeof(huge), "limit of 192 KiB");
	assert_contains(daemon_log(), "dropped the client \"rogue\"");
}

HOSTILE_TEST(garbage_harms_nobody)
{
	uint64_t seed = 3;

	for (unsigned round = 0; round < rounds(300, 20000); round++) {
		int fd = greet_and_ignore_the_ring();
		uint32_t words[32] = { REQUEST_STATE + random_below(&seed, 7) };

		for (size_t i = 1; i < LENGTH(words); i++)
			words[i] = random_below(&seed, 2) ? random_below(&seed, UINT32_MAX) :
							    random_below(&seed, 3);
		send(fd, words, (size_t)8 * (1 + random_below(&seed, 16)), 0);
		close(fd);
	}
}

HOSTILE_TEST(stray_descriptors_are_not_kept)
{
	int fd = greet_and_ignore_the_ring();
	alignas(struct cmsghdr) char rights[CMSG_SPACE(sizeof(int))] = { 0 };
	struct msghdr message = { .msg_iov = &(struct iovec){ (void *)&sync_request,
							      sizeof(sync_request) },
				  .msg_iovlen = 1,
				  .msg_control = rights,
				  .msg_controllen = sizeof(rights) };

	*CMSG_FIRSTHDR(&message) =
		(struct cmsghdr){ CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS };
	memcpy(CMSG_DATA(CMSG_FIRSTHDR(&message)), &fd, sizeof(fd));
	assert_true(sendmsg(fd, &message, 0) > 0);
	assert_dropped(fd, "descriptors");
}

HOSTILE_TEST(ring_can_be_neither_written_nor_resized)
{
	int fd = greet();

	assert_ptr_equal(mmap(NULL, 4096, PROT_WRITE, MAP_SHARED, reply_fds[0], 0), MAP_FAILED);
	assert_true(write(reply_fds[0], "x", 1) < 0);
	assert_true(ftruncate(reply_fds[0], 0) < 0 && ftruncate(reply_fds[1], 0) < 0);
	raw_close_fds(reply_fds);
	close(fd);
}

HOSTILE_TEST(scribbled_cursor_and_unread_wake_ups_block_nothing)
{
	uint64_t seed = 5;
	int fd = greet();
	struct ring_cursor *cursor =
		mmap(NULL, sizeof(*cursor), PROT_WRITE, MAP_SHARED, reply_fds[1], 0);

	raw_close_fds(reply_fds);
	for (int i = 0; i < 600; i++) {
		cursor->tail = random_below(&seed, i % 2 ? UINT32_MAX : 50000);
		cursor->wake = 1;
		send(fd, &sync_request, sizeof(sync_request), 0);
		assert_game_hears();
	}
	munmap(cursor, sizeof(*cursor));
	close(fd);
}

/* Each is refused, and each refusal takes room in a ring that is never read. */
HOSTILE_TEST(client_that_never_reads_is_no_longer_read)
{
	const struct request_assign request = { { REQUEST_ASSIGN }, 1, 1 };
	int fd = greet_and_ignore_the_ring();

	for (bool stalled = false; !stalled;) {
		AUTO_FREE char *status = NULL;

		while (send(fd, &request, sizeof(request), MSG_DONTWAIT) > 0)
			continue;
		assert_game_hears();
		assert_int_equal(tact_daemon_status(&status), 0);
		stalled = strstr(status, "\"stalled\":true");
	}
	close(fd);
}

HOSTILE_TEST(flood_of_requests_is_slowed_with_a_warning_and_loses_nothing)
{
	struct tact *flooder = join(false);
	const char *warning = NULL;
	float x = 0;

	for (uint64_t until_us = clock_deadline_us(TEST_TIMEOUT_MS);
	     !warning && clock_remaining_ms(until_us);) {
		for (int i = 0; i < 200; i++)
			tact_warp_pointer(flooder, x = (float)i, 0);
		tact_update(flooder);
		warning = tact_next_warning(flooder);
	}
	assert_contains(warning, "limited to 10000 a second");
	assert_game_hears();
	assert_near(tact_pointer(update_of(flooder), WHOLE_GAME).x, x);
	leave(flooder);
}

HOSTILE_TEST(connecting_in_a_loop_leaks_nothing)
{
	for (unsigned i = 0; i < rounds(2000, 100000); i++) {
		int fd = connect_raw(i % 3 == 0);

		if (i % 2)
			send(fd, &hello, sizeof(hello), MSG_NOSIGNAL);
		close(fd);
		if (i % 100 == 0)
			assert_game_hears();
	}
	close(greet_and_ignore_the_ring()); /* behind all the others in the queue */
}

HOSTILE_TEST(connections_work_up_to_their_limit_which_is_then_named)
{
	int fds[MAX_CLIENTS_PER_PROCESS];

	for (size_t i = 0; i < LENGTH(fds); i++)
		fds[i] = greet_and_ignore_the_ring();

	struct tact *extra = tact_connect("one too many", 0);

	update_until(extra, tact_status(extra) == TACT_STATUS_NO_DAEMON);
	assert_contains(tact_next_warning(extra), "limited to 128 connections");
	for (size_t i = 0; i < LENGTH(fds); i++)
		close(fds[i]);
	update_until(extra, tact_status(extra) == TACT_STATUS_FOCUSED);
	tact_disconnect(extra);
}

/* Another process's connections, whose descriptors this one shares. */
static int connect_for_another(void *fds)
{
	for (size_t i = 0; i < MAX_CLIENTS_PER_PROCESS; i++) {
		((int *)fds)[i] = raw_connect(false);
		send(((int *)fds)[i], &hello, sizeof(hello), MSG_NOSIGNAL);
	}
	return raise(SIGSTOP);
}

HOSTILE_TEST(full_socket_names_its_limit_and_leaves_the_control_socket_open)
{
	static alignas(16) char stack[1 << 18];
	pid_t others[MAX_CLIENTS / MAX_CLIENTS_PER_PROCESS];
	int *fds = mmap(NULL, MAX_CLIENTS * sizeof(int), PROT_READ | PROT_WRITE,
			MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	for (size_t i = 0; i < LENGTH(others); i++) {
		others[i] = clone(connect_for_another, stack + sizeof(stack), CLONE_FILES | SIGCHLD,
				  fds + i * MAX_CLIENTS_PER_PROCESS);
		waitpid(others[i], NULL, WUNTRACED);
	}
	assert_int_equal(receive(fds[MAX_CLIENTS - 1]), RAW_REPLY);
	assert_string_equal(reply.text, "");
	raw_close_fds(reply_fds);
	assert_dropped(connect_raw(false), "limited to 256 clients");
	leave(join(true));
	for (size_t i = 0; i < LENGTH(others); i++) {
		kill(others[i], SIGKILL);
		waitpid(others[i], NULL, 0);
	}
	for (size_t i = 0; i < MAX_CLIENTS; i++)
		close(fds[i]);
}

static rlim_t first_free_descriptor(void)
{
	for (unsigned fd = 0;; fd++) {
		char path[64];

		snprintf(path, sizeof(path), "/proc/%d/fd/%u", daemon_pid(), fd);
		if (readlink(path, (char[1]){ 0 }, 1) < 0)
			return fd;
	}
}

HOSTILE_TEST(running_out_of_descriptors_turns_clients_away_and_passes)
{
	rlim_t first_free = first_free_descriptor();
	struct rlimit limit, low;

	assert_int_equal(prlimit(daemon_pid(), RLIMIT_NOFILE, NULL, &limit), 0);
	for (rlim_t spare = 0; spare < 3; spare++) {
		low = (struct rlimit){ first_free + spare, limit.rlim_max };
		assert_int_equal(prlimit(daemon_pid(), RLIMIT_NOFILE, &low, NULL), 0);
		close(greet());
		assert_contains(reply.text, "limit on open files");
		assert_game_hears();
	}
	assert_int_equal(prlimit(daemon_pid(), RLIMIT_NOFILE, &limit, NULL), 0);
	close(greet_and_ignore_the_ring());
}

HOSTILE_TEST(names_and_virtual_devices_have_limits_that_are_named)
{
	char name[TACT_MAX_NAME + 2] = { 0 };

	memset(name, 'n', TACT_MAX_NAME + 1);
	assert_null(tact_connect(name, 0));
	assert_contains(tact_error(), "limit of 255");

	struct tact *owners[4];

	for (size_t i = 0; i < LENGTH(owners); i++) {
		owners[i] = tact_connect(name + 1, TACT_CONTROL | TACT_NO_SEAT);
		for (int device = 0; device < MAX_VIRTUAL_DEVICES; device++)
			assert_true(tact_virtual_add(owners[i], TACT_DEVICE_MOUSE, NULL) > 0);
		assert_true(tact_virtual_add(owners[i], TACT_DEVICE_MOUSE, NULL) < 0);
		assert_contains(tact_error(), "limited to 64 virtual devices");
		assert_int_equal(tact_sync(owners[i], TEST_TIMEOUT_MS), 0);
	}

	/* A list of devices in each poll can fill the ring, and then a sync would wait for room. */
	update_until(rig.game, tact_device(rig.game, TACT_MAX_DEVICES - 1));
	update();
	assert_non_null(tact_device(rig.game, TACT_MAX_DEVICES - 1));
	tact_update(owners[3]);
	assert_contains(tact_next_warning(owners[3]),
			"no room for another device; the limit is 256");
	for (size_t i = 0; i < LENGTH(owners); i++)
		tact_disconnect(owners[i]);
}
