#include "protocol/ring.h"

#include "tests/support/test.h"

#define POLL_SIZE 104
#define SHORT_LAP (RING_SIZE / 4)

static struct ring ring;
static struct ring_cursor cursor;
static struct ring_writer writer;
static struct ring_reader reader;

static int start(UNUSED void **state)
{
	ring.head = cursor.tail = 0;
	writer = (struct ring_writer){ &ring, &cursor };
	reader = (struct ring_reader){ &ring, &cursor };
	return 0;
}

static bool publish(void)
{
	if (!ring_append(&writer, ENTRY_POLL, POLL_SIZE))
		return false;
	ring_shorten_lap(&writer);
	ring_commit(&writer, 0);
	return true;
}

static size_t read_polls(void)
{
	size_t count = 0;

	for (const struct entry *entry; (entry = ring_next(&reader, ring_head(&reader)));)
		count += entry->type == ENTRY_POLL;
	ring_release(&reader);
	return count;
}

static size_t stall(void)
{
	size_t count = 0;

	while (publish())
		count++;
	return count;
}

TEST_WITH(reader_that_keeps_up_uses_only_the_start_of_the_ring, start, NULL)
{
	for (int frame = 0; frame < 5000; frame++) {
		for (int i = 0; i < 16; i++) {
			assert_true(publish());
			assert_in_range(writer.end % RING_SIZE, 0, SHORT_LAP + 16 * POLL_SIZE);
		}
		assert_int_equal(read_polls(), 16);
	}
}

TEST_WITH(stalled_reader_has_the_whole_ring, start, NULL)
{
	assert_int_equal(stall(), RING_SIZE / POLL_SIZE);
	assert_int_equal(read_polls(), RING_SIZE / POLL_SIZE);
}

TEST_WITH(stall_at_the_wrap_has_a_short_lap_and_loses_nothing, start, NULL)
{
	while (writer.head < SHORT_LAP)
		assert_true(publish() && read_polls() == 1);

	size_t count = stall();

	assert_in_range(count * POLL_SIZE, SHORT_LAP, SHORT_LAP + 2 * POLL_SIZE);
	assert_int_equal(read_polls(), count);
}
