/* The limit on requests, which the daemon counts over each tenth of a second. */
#include <malloc.h>
#include <poll.h>
#include <unistd.h>

#include "tests/support/internals.h"
#include "tests/support/rig.h"
#include "tests/support/usage.h"

/* Sends these in a fresh tenth of a second, and a sync that costs one more. Gives any warning. */
static const char *spend(struct tact *client, unsigned of_4_kib, unsigned small)
{
	static struct {
		struct request header;
		struct tact_rect rects[4096 / sizeof(struct tact_rect)];
	} blockers = { { REQUEST_BLOCKERS } };

	/* Nothing shows when the daemon starts a new count, so let a whole tenth go by. */
	poll(NULL, 0, 101);
	for (unsigned i = 0; i < of_4_kib + small; i++) {
		size_t size = i < of_4_kib ? sizeof(blockers) : sizeof(blockers.header);

		assert_int_equal(internal_send(client, &blockers.header, size), 0);
	}
	assert_int_equal(tact_sync(client, TEST_TIMEOUT_MS), 0);
	tact_update(client);
	return tact_next_warning(client);
}

DAEMON_TEST(client_at_the_limit_gets_no_warning)
{
	static const unsigned cases[][2] = { { 0, 999 }, { 100, 499 }, { 199, 4 }, { 199, 4 } };

	for (size_t i = 0; i < LENGTH(cases); i++)
		assert_null(spend(rig.game, cases[i][0], cases[i][1]));
}

DAEMON_TEST(each_kib_counts_as_one_more_request)
{
	const char *warning = NULL;

	/* A busy machine can spread one try over two tenths, and then it is within the limit. */
	for (uint64_t until_us = clock_deadline_us(TEST_TIMEOUT_MS);
	     !warning && clock_remaining_ms(until_us);)
		warning = spend(rig.game, 200, 0);
	assert_contains(warning, "limited to 10000 a second");
}

/* The contexts whose requests wait in the socket vary in number. */
#define MAX_GROWTH_KIB 4096

static void attach_and_detach(struct tact *client, unsigned count, bool updates)
{
	for (unsigned i = 0; i < count; i++) {
		tact_detach(client, tact_attach(client, rig.map, NULL));
		if (updates && i % 100 == 0)
			tact_update(client);
	}
}

DAEMON_TEST(client_past_the_limit_does_not_grow)
{
	struct tact *client = join(false);

	mallopt(M_PERTURB, 0); /* meson turns it on, which makes unused buffers take memory */
	define("Jump", "KEY_SPACE");
	for (int updates = 0; updates <= 1; updates++) {
		attach_and_detach(client, 2000, updates);

		long kib = status_number(getpid(), "RssAnon:");

		attach_and_detach(client, 10000, updates);
		assert_memory_near(getpid(), kib + MAX_GROWTH_KIB);
	}

	tact_context kept = tact_attach(client, rig.map, NULL);

	update_until(client, tact_context_state(client, kept) == TACT_CONTEXT_LIVE);
}
