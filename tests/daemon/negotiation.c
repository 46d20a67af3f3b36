/* Versions and features, and what a daemon does with a newer client's requests. */
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/support/daemon.h"
#include "tests/support/internals.h"

/* A context with one action and one binding, and room for one keyed option. */
struct small_context {
	struct request header;
	uint32_t id, flags, player, priority, action_count, binding_count;
	struct wire_action action;
	struct wire_binding binding;
	char key[OPTION_KEY_SIZE];
	uint32_t count, reserved;
	struct wire_option_value value;
};

#define FIXED_SIZE offsetof(struct small_context, key)

static const struct small_context plain = {
	.header = { REQUEST_CONTEXT, 1 },
	.id = 1,
	.action_count = 1,
	.binding_count = 1,
	.binding = { .chord = { 1, { KEY_A } }, .scale = 1 },
	.key = "hold_ms",
	.count = 1,
	.value = { 0, 400 },
};

static int fd = -1;
static struct reply_welcome welcome;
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

/* Returns the size of the reply. */
static size_t await_reply(void)
{
	int fds[RAW_REPLY_FDS];

	assert_int_equal(poll(&(struct pollfd){ fd, POLLIN }, 1, TEST_TIMEOUT_MS), 1);
	welcome = (struct reply_welcome){ 0 };

	ssize_t size = recv(fd, &welcome, sizeof(welcome), MSG_PEEK | MSG_TRUNC);

	assert_int_equal(raw_receive(fd, &welcome.reply, fds), RAW_REPLY);
	if (!welcome.reply.error)
		reader.ring = mmap(NULL, sizeof(*reader.ring), PROT_READ, MAP_SHARED, fds[0], 0);
	raw_close_fds(fds);
	return (size_t)size;
}

static size_t say_hello(uint16_t oldest, uint16_t newest, uint32_t features)
{
	struct request_hello hello = {
		{ REQUEST_HELLO, features }, PROTOCOL_MAGIC, oldest, newest
	};

	hang_up();
	fd = raw_connect(false);
	assert_int_equal(send(fd, &hello, sizeof(hello), 0), sizeof(hello));
	return await_reply();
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

WIRE_TEST(newest_shared_version_is_chosen)
{
	assert_int_equal(say_hello(1, 1, ALL_FEATURES), sizeof(struct reply));
	assert_int_equal(welcome.reply.version, 1);
	assert_int_equal(say_hello(1, 2, 0), sizeof(welcome));
	assert_int_equal(welcome.reply.version, 2);
	say_hello(2, 9, 0);
	assert_int_equal(welcome.reply.version, 2);
	say_hello(3, 9, 0);
	assert_contains(welcome.reply.text, "update tactd");
}

WIRE_TEST(only_features_that_both_ends_have_are_used)
{
	say_hello(1, 2, UINT32_MAX);
	assert_int_equal(welcome.features, ALL_FEATURES);
	assert_string_equal(answer_to(&plain, sizeof(plain)), "");

	say_hello(1, 2, 0);
	assert_int_equal(welcome.features, 0);
	assert_string_equal(answer_to(&plain, FIXED_SIZE), "");
	send(fd, &plain, sizeof(plain), 0);
	await_reply();
	assert_contains(welcome.reply.text, "wrong size");
}

WIRE_TEST(unknown_option_is_refused_by_name_and_the_client_stays)
{
	struct small_context context = plain;

	say_hello(1, 2, ALL_FEATURES);
	strcpy(context.key, "warp_drive");
	assert_string_equal(
		answer_to(&context, sizeof(context)),
		"the daemon does not know the action option \"warp_drive\"; update tactd");
	assert_string_equal(answer_to(&plain, sizeof(plain)), "");
}

WIRE_TEST(option_out_of_range_is_refused_with_its_range)
{
	struct small_context context = plain;

	say_hello(1, 2, ALL_FEATURES);
	context.value.value = 60001;
	assert_contains(answer_to(&context, sizeof(context)), "\"hold_ms\" only from 0 to 60000");
	context.value = (struct wire_option_value){ 1, 400 };
	assert_contains(answer_to(&context, sizeof(context)), "an action that the map lacks");
}

WIRE_TEST(unknown_flags_controls_and_requests_are_refused)
{
	struct small_context context = plain;

	say_hello(1, 2, ALL_FEATURES);
	context.action.flags = 1 << 9;
	assert_contains(answer_to(&context, FIXED_SIZE), "the action flags 0x200");
	context = plain;
	context.flags = 1 << 8;
	assert_contains(answer_to(&context, FIXED_SIZE), "the context flags 0x100");
	context = plain;
	context.binding.chord.controls[0] = 0xf00;
	assert_contains(answer_to(&context, FIXED_SIZE), "the control 0xf00");
	assert_contains(answer_to(&(struct request){ 999 }, sizeof(struct request)), "request 999");
}

WIRE_TEST(option_that_overruns_its_request_drops_the_client)
{
	struct small_context context = plain;

	say_hello(1, 2, ALL_FEATURES);
	context.count = 2;
	send(fd, &context, sizeof(context), 0);
	await_reply();
	assert_contains(welcome.reply.text, "wrong size");
}
