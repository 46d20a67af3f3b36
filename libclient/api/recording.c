#include "libclient/api/recording.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "common/file.h"
#include "libclient/api/unreleased.h"
#include "libclient/command/command.h"
#include "libclient/frame/coding.h"

#define MAGIC "tact-game-recording "
#define VERSION 1
#define MAX_FILE_MIB 1024

enum block_type { BLOCK_FRAME = 'F', BLOCK_TICK = 'T', BLOCK_END = 'E' };

/* A block is its size in four bytes, its type, its contents, and a checksum in four bytes. */
#define BLOCK_HEAD 5
#define BLOCK_TAIL 4

/* These go before the frame's own sections. */
enum { SECTION_CONNECTION, SECTION_DEVICES, FIRST_FRAME_SECTION };
#define SECTION_COUNT (FIRST_FRAME_SECTION + FRAME_SECTION_COUNT)

struct recorded_command {
	uint32_t context;
	struct tact_wide_command command;
};

struct recording {
	char path[PATH_MAX];
	uint32_t checksum; /* of all the blocks so far */
	struct coder sections[SECTION_COUNT]; /* as in the last frame */

	/* While recording. */
	int fd;
	int error; /* that ended the writing */
	struct coder block, section;

	/* During playback. */
	char *file;
	size_t size, frame_place, tick_place; /* where to look for the next block of each type */
	struct frame_coder coding;
	bool has_strays;
	struct playback_state state;
	struct tact_frame frame;
	struct device_list devices;
	struct recorded_command *commands;
	size_t command_count, command_capacity;
	struct unreleased unreleased;
};

static uint32_t add_to_checksum(uint32_t hash, const uint8_t *bytes, size_t size)
{
	while (size--)
		hash = (hash ^ *bytes++) * 0x01000193;
	return hash;
}

static int check_unused(const struct tact *tact, const char *path)
{
	if (!path || strlen(path) >= PATH_MAX - sizeof(".XXXXXX"))
		return fail(-EINVAL, "a recording needs a path");
	if (tact->recording)
		return fail(
			-EBUSY, "this connection is busy with %.200s; call tact_stop_recording()%s",
			tact->recording->path, tact->is_playing ? ", and then update once" : "");
	return 0;
}

static struct recording *create(const char *path)
{
	struct recording *recording = calloc(1, sizeof(*recording));

	if (recording) {
		snprintf(recording->path, sizeof(recording->path), "%s", path);
		recording->checksum = 0x811c9dc5;
		recording->fd = -1;
	}
	return recording;
}

static void destroy(struct recording *recording)
{
	for (size_t i = 0; !recording->file && i < SECTION_COUNT; i++)
		free(recording->sections[i].bytes);
	if (recording->frame.contexts.next) {
		frame_free_read_contexts(&recording->frame);
		frame_finish(&recording->frame);
	}
	close_file(&recording->fd);
	free(recording->block.bytes);
	free(recording->section.bytes);
	free(recording->commands);
	free(recording->unreleased.presses);
	free(recording->file);
	free(recording);
}

/* ---- What is stored beside the frame --------------------------------------------------------- */

/* The ids that the game had made by then say how the recorded ones differ from today's. */
static void code_connection(struct tact *tact, struct coder *coder)
{
	struct recording *recording = tact->recording;
	uint32_t last_context = tact->desired.contexts.last_id;
	uint64_t last_lease = tact->desired.last_lease;

	recording->coding.context_shift = last_context - (uint32_t)code_number(coder, last_context);
	recording->coding.lease_shift = last_lease - code_number(coder, last_lease);
	recording->state.status =
		(enum tact_status)code_count(coder, tact->session.status, UINT8_MAX);
}

static void code_devices(struct coder *coder, struct device_list *list)
{
	list->count = code_count(coder, list->count, LENGTH(list->items));
	for (size_t i = 0; i < list->count; i++) {
		struct tact_device *device = &list->items[i].public;

		if (coder->is_reading)
			*device = (struct tact_device){ 0 };
		CODE(coder, device->id);
		CODE(coder, device->kind);
		CODE(coder, device->player);
		CODE(coder, device->flags);
		CODE(coder, device->bus);
		CODE(coder, device->vendor);
		CODE(coder, device->product);
		CODE(coder, device->version);
		code_text(coder, device->name, sizeof(device->name));
		CODE(coder, device->battery);
		CODE(coder, device->forces);
		CODE(coder, device->key);
	}
	for (size_t key = 0; key < LENGTH(list->key_labels); key++)
		CODE(coder, list->key_labels[key]);
}

static void code_section(struct tact *tact, struct coder *coder, size_t section)
{
	struct recording *recording = tact->recording;

	recording->coding.coder = coder;
	if (section == SECTION_CONNECTION)
		code_connection(tact, coder);
	else if (section == SECTION_DEVICES)
		code_devices(coder, coder->is_reading ? &recording->devices : &tact->devices);
	else
		frame_code_section(&recording->coding,
				   (enum frame_section)(section - FIRST_FRAME_SECTION));
}

static void code_fraction(struct tact *tact, struct coder *coder)
{
	tact->recording->state.tick_fraction =
		code_float(coder, tick_clock_fraction(&tact->clock, tact->frame.info.time_us));
}

static void align(struct coder *coder)
{
	code_bits(coder, 0, (unsigned)(-coder->position % 8));
}

/* ---- Recording ------------------------------------------------------------------------------- */

static int write_all(int fd, const void *bytes, size_t size)
{
	for (const char *next = bytes; size;) {
		ssize_t count = write(fd, next, size);

		if (count < 0 && errno != EINTR)
			return -errno;
		next += MAX(count, 0);
		size -= (size_t)MAX(count, 0);
	}
	return 0;
}

static struct coder *begin_block(struct recording *recording, enum block_type type)
{
	recording->block.position = 0;
	code_bits(&recording->block, (uint64_t)type << 32, 8 * BLOCK_HEAD);
	return &recording->block;
}

/* Each block is written at once, so that a crash loses none. Hold the lock. */
static void end_block(struct tact *tact)
{
	struct recording *recording = tact->recording;
	struct coder *block = &recording->block;

	if (recording->error)
		return;
	align(block);

	size_t size = coder_size(block);
	struct coder head = coder_for_writing(block->bytes, block->capacity);

	code_bits(&head, size - BLOCK_HEAD, 32);
	if (block->bytes && !block->fault)
		recording->checksum = add_to_checksum(recording->checksum, block->bytes, size);
	code_bits(block, recording->checksum, 8 * BLOCK_TAIL);
	recording->error =
		block->fault ? -ENOMEM : write_all(recording->fd, block->bytes, coder_size(block));
	if (recording->error)
		warnings_add(&tact->warnings, "the recording %.200s ends here: %s", recording->path,
			     strerror(-recording->error));
}

static void write_frame(struct tact *tact)
{
	struct recording *recording = tact->recording;
	struct coder *block = begin_block(recording, BLOCK_FRAME), *section = &recording->section;

	code_fraction(tact, block);
	for (size_t i = 0; i < SECTION_COUNT; i++) {
		struct coder *last = &recording->sections[i];

		section->position = 0;
		code_section(tact, section, i);
		if (!coder_require(block, !section->fault, section->fault))
			break;
		if (!code_flag(block,
			       section->position != last->position ||
				       memcmp(section->bytes, last->bytes, coder_size(last)) != 0))
			continue;
		code_number(block, coder_size(section));
		align(block);
		code_bytes(block, section->bytes, coder_size(section));
		SWAP(*section, *last);
	}
	end_block(tact);
}

void recording_add_tick(struct tact *tact)
{
	LOCKED(&tact->lock);
	struct coder *block = begin_block(tact->recording, BLOCK_TICK);

	code_fraction(tact, block);
	code_number(block, tact->accumulator.last_start_us);
	code_number(block, tact->desired.contexts.last_id);
	LIST_FOR_EACH(struct tick_context, context, &tact->accumulator.contexts, link) {
		struct tact_wide_command command = { .parts[0] = context->command };
		uint8_t bytes[TACT_WIDE_MAX_BYTES];

		memcpy(command.parts->view, context->view, sizeof(context->view));
		command_copy(&command.parts[1], TACT_WIDE_PARTS - 1, context->desired->later_parts,
			     context->later_part_count);

		int size = tact_wide_encode(&command, bytes, sizeof(bytes));

		if (size < 0)
			continue;
		code_flag(block, true);
		code_number(block, context->frame->id);
		code_bytes(block, bytes, code_count(block, (size_t)size, sizeof(bytes)));
	}
	code_flag(block, false);
	end_block(tact);
}

/* The file is new, so that whoever owns an old one, or has it open, cannot read what is typed. */
static int create_file(struct recording *recording)
{
	static const char header[] = MAGIC TEXT_OF(VERSION) "\n";
	char temporary[PATH_MAX + sizeof(".XXXXXX")];
	struct stat old;

	if (stat(recording->path, &old) == 0 && !S_ISREG(old.st_mode))
		return fail(-EINVAL, "cannot record to %.200s: it is not a regular file",
			    recording->path);
	snprintf(temporary, sizeof(temporary), "%s.XXXXXX", recording->path);
	recording->fd = mkostemp(temporary, O_CLOEXEC);

	int error = recording->fd < 0 ? -errno : write_all(recording->fd, header, strlen(header));

	if (!error && rename(temporary, recording->path) < 0)
		error = -errno;
	if (error && recording->fd >= 0)
		unlink(temporary);
	return error ? fail(error, "cannot record to %.200s: %s", recording->path,
			    strerror(-error)) :
		       0;
}

int tact_start_recording(struct tact *tact, const char *path)
{
	int error = check_unused(tact, path);
	struct recording *recording = error ? NULL : create(path);

	if (!recording)
		return error ? error : fail(-ENOMEM, "out of memory");
	error = create_file(recording);
	if (error) {
		destroy(recording);
		return error;
	}
	recording->coding.frame = &tact->frame;
	tact->recording_pid = getpid();

	LOCKED(&tact->lock);
	tact->recording = recording;
	return 0;
}

/* Hold the lock. */
static void finish(struct tact *tact)
{
	destroy(tact->recording);
	tact->recording = NULL;
	tact->is_playing = false;
	tact->shown_frame = &tact->frame;
	tact->shown_devices = &tact->devices;
}

int tact_stop_recording(struct tact *tact)
{
	LOCKED(&tact->lock);
	struct recording *recording = tact->recording;

	if (!recording)
		return 0;

	/* The frame that the game has must last until its next update, which then ends this. */
	if (tact->is_playing) {
		recording->frame_place = recording->tick_place = recording->size;
		return 0;
	}

	/* A forked child shares the file, and must not end it. */
	if (tact->recording_pid == getpid()) {
		begin_block(recording, BLOCK_END);
		end_block(tact);
	}

	int error = recording->error;

	if (error)
		fail(error, "the recording %.200s is cut short: %s", recording->path,
		     strerror(-error));
	finish(tact);
	return error;
}

void recording_finish(struct tact *tact)
{
	tact_stop_recording(tact);
	if (tact->recording)
		finish(tact);
}

/* ---- Playing back ---------------------------------------------------------------------------- */

static uint32_t word_at(const struct recording *recording, size_t place)
{
	struct coder word = coder_for_reading(recording->file + place, 4);

	return (uint32_t)code_bits(&word, 0, 32);
}

static int check_header(struct recording *recording)
{
	char *end = NULL;
	bool has_magic = strncmp(recording->file, MAGIC, strlen(MAGIC)) == 0;
	unsigned long version = has_magic ? strtoul(recording->file + strlen(MAGIC), &end, 10) : 0;

	if (recording->file[0] == '{')
		return fail(-EBADMSG,
			    "%.200s is not a game's own recording; try \"tactctl replay\"",
			    recording->path);
	if (!version || *end != '\n')
		return fail(-EBADMSG, "%.200s is not a game's recording, or its start is damaged",
			    recording->path);
	if (version > VERSION)
		return fail(-EPROTONOSUPPORT,
			    "%.200s has version %lu, and this library reads up to %d; upgrade tact",
			    recording->path, version, VERSION);
	recording->frame_place = recording->tick_place = (size_t)(end + 1 - recording->file);
	return 0;
}

/* Checks every block, and leaves the size at the end of the last one that is whole. */
static int check_blocks(struct recording *recording, bool may_be_cut)
{
	const uint8_t *bytes = (const uint8_t *)recording->file;
	size_t place = recording->frame_place, frames = 0;
	uint8_t type = 0;

	while (type != BLOCK_END && recording->size - place >= BLOCK_HEAD + BLOCK_TAIL &&
	       word_at(recording, place) <= recording->size - place - BLOCK_HEAD - BLOCK_TAIL) {
		size_t size = BLOCK_HEAD + (size_t)word_at(recording, place);

		recording->checksum = add_to_checksum(recording->checksum, bytes + place, size);
		if (recording->checksum != word_at(recording, place + size))
			return fail(-EBADMSG, "%.200s is damaged at byte %zu, after %zu frames",
				    recording->path, place, frames);
		type = bytes[place + BLOCK_HEAD - 1];
		frames += type == BLOCK_FRAME;
		place += size + BLOCK_TAIL;
	}
	if (type == BLOCK_END && place < recording->size)
		return fail(-EBADMSG, "%.200s is damaged: bytes follow its end", recording->path);
	if (type != BLOCK_END && !may_be_cut)
		return fail(
			-ENODATA,
			"%.200s is cut short after %zu frames, as by a crash; TACT_PLAY_CUT plays those",
			recording->path, frames);
	recording->size = place;
	return 0;
}

static struct action_table *find_table(void *data, uint32_t id)
{
	struct desired_context *context = desired_contexts_find(data, id);

	return context ? context->table : NULL;
}

static int load(struct recording *recording, uint32_t flags)
{
	int error = file_read(recording->path, (size_t)MAX_FILE_MIB << 20, &recording->file,
			      &recording->size);

	if (error == -EFBIG)
		return fail(error, "%.200s is past the limit of %d MiB", recording->path,
			    MAX_FILE_MIB);
	if (error)
		return fail(error, "cannot read %.200s: %s", recording->path,
			    error == -ENODEV ? "not a regular file" : strerror(-error));
	error = check_header(recording);
	if (!error)
		error = check_blocks(recording, flags & TACT_PLAY_CUT);
	if (!error && !frame_init(&recording->frame, 0))
		error = fail(-ENOMEM, "out of memory");
	return error;
}

int tact_play_recording(struct tact *tact, const char *path, uint32_t flags)
{
	int error = flags & ~(uint32_t)TACT_PLAY_CUT ?
			    fail(-EINVAL, "unknown playback flags %#x", flags) :
			    check_unused(tact, path);
	struct recording *recording = error ? NULL : create(path);

	if (!recording)
		return error ? error : fail(-ENOMEM, "out of memory");
	error = load(recording, flags);
	if (error) {
		destroy(recording);
		return error;
	}
	recording->frame.info.played_back = true;
	recording->state.status = tact->session.status;
	recording->coding = (struct frame_coder){
		.frame = &recording->frame,
		.find_table = find_table,
		.data = &tact->desired.contexts,
		.has_strays = &recording->has_strays,
	};

	LOCKED(&tact->lock);
	tact->recording = recording;
	tact->is_playing = true;
	unreleased_note_live(&recording->unreleased, tact);
	return 0;
}

/* Moves a place on to the next block of a type. Returns false if there is none. */
static bool find_block(const struct recording *recording, size_t *place, enum block_type type)
{
	while (*place < recording->size && recording->file[*place + BLOCK_HEAD - 1] != (char)type)
		*place += BLOCK_HEAD + word_at(recording, *place) + BLOCK_TAIL;
	return *place < recording->size;
}

static struct coder take_block(const struct recording *recording, size_t *place)
{
	struct coder block = coder_for_reading(recording->file + *place + BLOCK_HEAD,
					       word_at(recording, *place));

	*place += BLOCK_HEAD + block.capacity + BLOCK_TAIL;
	return block;
}

static bool is_sound(struct tact *tact, const struct coder *block)
{
	struct recording *recording = tact->recording;

	if (!block->fault)
		return true;
	warnings_add(&tact->warnings, "the playback of %.200s ends here: %s", recording->path,
		     block->fault);
	recording->frame_place = recording->tick_place = recording->size;
	return false;
}

static bool read_frame(struct tact *tact)
{
	struct recording *recording = tact->recording;

	if (!find_block(recording, &recording->frame_place, BLOCK_FRAME))
		return false;

	struct coder block = take_block(recording, &recording->frame_place);

	code_fraction(tact, &block);
	for (size_t i = 0; i < SECTION_COUNT && !block.fault; i++) {
		if (code_flag(&block, false)) {
			size_t size = code_count(&block, 0, block.capacity);

			align(&block);
			if (block.fault ||
			    !coder_require(&block, size <= block.capacity - coder_size(&block),
					   "it is cut short"))
				break;
			recording->sections[i] =
				coder_for_reading(block.bytes + coder_size(&block), size);
			block.position += 8 * (uint64_t)size;
		}

		struct coder section = coder_for_reading(recording->sections[i].bytes,
							 recording->sections[i].capacity);

		code_section(tact, &section, i);
		coder_require(&block, !section.fault, section.fault);
	}
	recording->coding.coder = NULL;
	if (recording->has_strays && !block.fault)
		warnings_add_mistakes(&tact->warnings, 1U << MISTAKE_OTHER_PLAYBACK);
	return is_sound(tact, &block);
}

const struct tact_frame *recording_end_update(struct tact *tact)
{
	LOCKED(&tact->lock);
	struct recording *recording = tact->recording;

	if (!tact->is_playing) {
		write_frame(tact);
		return &tact->frame;
	}

	unreleased_hide_live(tact);
	if (read_frame(tact)) {
		unreleased_note_frame(&recording->unreleased, &recording->frame);
		tact->shown_frame = &recording->frame;
		tact->shown_devices = &recording->devices;
	} else {
		unreleased_cancel(&recording->unreleased, tact);
		finish(tact);
	}
	return tact->shown_frame;
}

static void read_command(struct recording *recording, struct coder *block, uint32_t context_shift)
{
	uint8_t bytes[TACT_WIDE_MAX_BYTES];
	uint32_t context = (uint32_t)code_number(block, 0) + context_shift;
	size_t size = code_count(block, 0, sizeof(bytes));
	struct recorded_command *commands =
		recording->command_count > 2 * (size_t)TACT_MAX_CONTEXTS ?
			NULL :
			array_grow(recording->commands, recording->command_count,
				   &recording->command_capacity, sizeof(*commands));

	code_bytes(block, bytes, size);
	if (!coder_require(block, commands, "there is no room for a tick's commands"))
		return;
	recording->commands = commands;
	commands[recording->command_count].context = context;
	if (coder_require(
		    block,
		    tact_wide_decode(&commands[recording->command_count].command, bytes, size) == 0,
		    "a command cannot be decoded"))
		recording->command_count++;
}

bool playback_next_tick(struct tact *tact, bool only_ended)
{
	LOCKED(&tact->lock);
	struct recording *recording = tact->recording;
	size_t next_frame = recording->frame_place;
	bool has_tick = find_block(recording, &recording->tick_place, BLOCK_TICK);

	find_block(recording, &next_frame, BLOCK_FRAME);
	if (only_ended && (!has_tick || recording->tick_place > next_frame))
		return false;
	recording->command_count = 0;
	if (!has_tick)
		return false;

	struct coder block = take_block(recording, &recording->tick_place);

	code_fraction(tact, &block);
	recording->state.tick_start_us = code_number(&block, 0);

	uint32_t shift = tact->desired.contexts.last_id - (uint32_t)code_number(&block, 0);

	while (code_flag(&block, false))
		read_command(recording, &block, shift);
	for (size_t i = 0; !block.fault && i < recording->command_count; i++)
		unreleased_note_command(&recording->unreleased, tact,
					recording->commands[i].context,
					recording->commands[i].command.parts);
	return is_sound(tact, &block);
}

void playback_get_command(const struct tact *tact, uint32_t context, struct tact_command *parts,
			  size_t part_count)
{
	const struct recording *recording = tact->recording;

	command_copy(parts, part_count, &(struct tact_command){ .view[3] = 1 }, 1);
	for (size_t i = 0; i < recording->command_count; i++)
		if (recording->commands[i].context == context)
			command_copy(parts, part_count, recording->commands[i].command.parts,
				     TACT_WIDE_PARTS);
}

const struct playback_state *playback_state(const struct tact *tact)
{
	return &tact->recording->state;
}
