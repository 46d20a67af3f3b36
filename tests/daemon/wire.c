/* The wire's one version, and what a daemon does with the requests of a library that knows more. */
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "tests/support/daemon.h"
#include "tests/support/internals.h"

/* A context with one action, which has one binding and one option. */
struct small_context {
	struct request header;
	uint32_t id, flags, player, priority;
	uint32_t action_count, binding_count, model_count, key_count, option_count;
	struct wire_binding binding;
	char key[OPTION_KEY_SIZE];
	struct wire_option option;
};

static const struct small_context plain = {
	.header = { REQUEST_CONTEXT, 1 },
	.id = 1,
	.action_count = 1,
	.binding_count = 1,
	.key_count = 1,
	.option_count = 1,
	.binding = { .chord = { 1, { KEY_A } }, .scale = 1 },
	.key = "hold_ms",
	.option = { .value = 400 },
};

static int fd = -1;
static struct reply reply;
static struct ring_reader reader;

static int start(UNUSED void **state)
{
	daemon_start(NULL);
	return 0;
}

static void hang_up(void)
{
	if (reader.ring)
		munmap((void *)reader.ring, sizeof(*reader.ring));
	reader = (struct ring_reader){ 0 };
	close(fd);
	fd = -1;
}

static int stop(UNUSED void **state)
{
	hang_up();
	return daemon_stop();
}

static void await_reply(void)
{
	int fds[RAW_REPLY_FDS];

	assert_int_equal(poll(&(struct pollfd){ fd, POLLIN }, 1, TEST_TIMEOUT_MS), 1);
	assert_int_equal(raw_receive(fd, &reply, fds), RAW_REPLY);
	if (!reply.error)
		reader.ring = mmap(NULL, sizeof(*reader.ring), PROT_READ, MAP_SHARED, fds[0], 0);
	raw_close_fds(fds);
}

static void say_hello_in(uint16_t version, size_t size)
{
	struct request_hello hello = { { REQUEST_HELLO }, PROTOCOL_MAGIC, version };

	hang_up();
	fd = raw_connect(false);
	assert_int_equal(send(fd, &hello, size, 0), size);
	await_reply();
}

static void say_hello(void)
{
	say_hello_in(PROTOCOL_VERSION, sizeof(struct request_hello));
	assert_int_equal(reply.error, 0);
}

/* Sends a request, and gives the text of the refusal or warning before its poll, or "". */
static const char *answer_to(const void *request, size_t size)
{
	uint64_t until_us = clock_deadline_us(TEST_TIMEOUT_MS);
	static uint32_t serial;
	struct request sync = { REQUEST_SYNC, serial += 2 };
	const struct entry *entry;
	const char *text = "";

	assert_int_equal(send(fd, request, size, 0), size);
	assert_int_equal(send(fd, &sync, sizeof(sync), 0), sizeof(sync));
	while (reader.ring->serial != sync.serial)
		assert_true(poll(&(struct pollfd){ fd, POLLIN }, 1, 1) == 0 &&
			    clock_remaining_ms(until_us));
	while ((entry = ring_next(&reader, ring_head(&reader))))
		if (entry->type == ENTRY_REFUSAL || entry->type == ENTRY_WARNING)
			text = ((const struct entry_text *)entry)->text;
	return text;
}

#define WIRE_TEST(name) TEST_WITH(name, start, stop)

WIRE_TEST(other_version_is_refused_with_the_side_to_update_whatever_its_size)
{
	const size_t sizes[] = { sizeof(struct request_hello),
				 offsetof(struct request_hello, name) };

	for (size_t i = 0; i < LENGTH(sizes); i++) {
		say_hello_in(PROTOCOL_VERSION - 1, sizes[i]);
		assert_int_equal(reply.error, EPROTO);
		assert_contains(reply.text, "update libtact");
		say_hello_in(PROTOCOL_VERSION + 1, sizes[i]);
		assert_int_equal(reply.error, EPROTO);
		assert_contains(reply.text, "update tactd");
	}
}

/* The real daemon's answer to a newer library is played back to the real library. */
WIRE_TEST(status_of_a_refused_game_says_which_side_to_update)
{
	struct sockaddr_un address = { AF_UNIX };
	char real[64];
	int listener = socket(AF_UNIX, SOCK_SEQPACKET, 0);

	say_hello_in(PROTOCOL_VERSION + 1, sizeof(struct request_hello));
	snprintf(real, sizeof(real), "%s", getenv("TACT_SOCKET"));
	snprintf(address.sun_path, sizeof(address.sun_path), "%s-other", real);
	assert_int_equal(bind(listener, (struct sockaddr *)&address, sizeof(address)), 0);
	assert_int_equal(listen(listener, 1), 0);
	setenv("TACT_SOCKET", address.sun_path, true);

	struct tact *game = tact_connect("game", 0);
	int peer = accept(listener, NULL, NULL);

	setenv("TACT_SOCKET", real, true);
	assert_int_equal(send(peer, &reply, sizeof(reply), 0), sizeof(reply));
	close(peer);
	update_until(game, tact_status(game) == TACT_STATUS_NO_DAEMON);
	assert_contains(tact_status_text(game),
			"newer than the tactd that is running; update tactd");
	assert_contains(tact_next_warning(game), "update tactd");
	tact_disconnect(game);
	close(listener);
	unlink(address.sun_path);
}

WIRE_TEST(unknown_option_is_refused_by_name_and_the_client_stays)
{
	struct small_context context = plain;

	say_hello();
	strcpy(context.key, "warp_drive");
	assert_string_equal(
		answer_to(&context, sizeof(context)),
		"the daemon does not know the action option \"warp_drive\"; update tactd");
	assert_string_equal(answer_to(&plain, sizeof(plain)), "");
}

WIRE_TEST(option_out_of_range_is_refused_with_its_range)
{
	struct small_context context = plain;

	say_hello();
	context.option.value = 60001;
	assert_contains(answer_to(&context, sizeof(context)), "\"hold_ms\" only from 0 to 60000");
	context.option = (struct wire_option){ .action = 1, .value = 400 };
	send(fd, &context, sizeof(context), 0);
	await_reply();
	assert_contains(reply.text, "an action or a key that the map lacks");
}

WIRE_TEST(unknown_flags_controls_and_requests_are_refused)
{
	struct small_context context = plain;

	say_hello();
	context.binding.flags = 1 << 9;
	assert_contains(answer_to(&context, sizeof(context)), "the binding flags 0x200");
	context = plain;
	context.flags = 1 << 8;
	assert_contains(answer_to(&context, sizeof(context)), "the context flags 0x100");
	context = plain;
	context.binding.chord.controls[0] = 0xf00;
	assert_contains(answer_to(&context, sizeof(context)), "the control 0xf00");
	assert_contains(answer_to(&(struct request){ 999 }, sizeof(struct request)), "request 999");
}

WIRE_TEST(option_that_overruns_its_request_drops_the_client)
{
	struct small_context context = plain;

	say_hello();
	context.option_count = 2;
	send(fd, &context, sizeof(context), 0);
	await_reply();
	assert_contains(reply.text, "wrong size");
}
