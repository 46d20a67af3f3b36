#include "engine/outbox/contents.h"

/* How far back a movement looks for one that it continues: a few sticks and ten fingers. */
#define MERGE_DEPTH 32

/* A larger array was for a stall, and is given back. */
#define KEPT_RECORD_CAPACITY 64

/* Within a poll, unbroken movement is one record, so a fast mouse cannot crowd out the keys. */
static bool merge_movement(struct poll_contents *contents, struct tact_record record)
{
	size_t count = contents->record_count;

	for (size_t i = count; i-- > 0 && count - i <= MERGE_DEPTH;) {
		const struct tact_record *earlier = &contents->records[i];

		if (!record_is_movement(earlier) && !record_is_sample(earlier))
			break;
		if (earlier->type != record.type || earlier->device != record.device ||
		    earlier->control != record.control || earlier->contact != record.contact)
			continue;
		record.dx += earlier->dx;
		record.dy += earlier->dy;
		if (control_is_relative(record.control))
			record.value += earlier->value;
		array_remove(contents->records, &count, i, sizeof(record));
		contents->records[count] = record;
		return true;
	}
	return false;
}

bool contents_add_record(struct poll_contents *contents, struct tact_record record)
{
	struct tact_record *records = NULL;

	if (record_is_movement(&record) && merge_movement(contents, record))
		return false;
	/* Sensors never pause, so in a stall they get only half of the room. */
	if (contents->record_count <
	    (record_is_sample(&record) ? TACT_MAX_RECORDS / 2 : TACT_MAX_RECORDS))
		records = array_grow(contents->records, contents->record_count,
				     &contents->record_capacity, sizeof(record));
	if (!records) {
		contents->dropped++;
		return false;
	}
	contents->records = records;
	records[contents->record_count++] = record;
	return true;
}

void contents_add_typed(struct poll_contents *contents, struct typed_key typed)
{
	struct typed_key *list = array_grow(contents->typed, contents->typed_count,
					    &contents->typed_capacity, sizeof(typed));

	if (!list)
		return;
	contents->typed = list;
	contents->typed_count = typed_merge(list, contents->typed_count, typed);
}

void contents_clear(struct poll_contents *contents)
{
	if (contents->record_capacity > KEPT_RECORD_CAPACITY) {
		free(contents->records);
		contents->records = NULL;
		contents->record_capacity = 0;
	}
	contents->record_count = contents->typed_count = 0;
	contents->dropped = contents->flags = 0;
	contents->devices_changed = false;
}

void contents_finish(struct poll_contents *contents)
{
	free(contents->records);
	free(contents->typed);
}
