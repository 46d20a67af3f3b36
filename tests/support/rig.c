#include "tests/support/rig.h"

#include <stdio.h>

#include "tests/support/internals.h"
#include "tests/support/scratch.h"

#define MAX_CLIENTS 8

struct rig rig;

static struct {
	bool local;
	struct tact *clients[MAX_CLIENTS];
	uint32_t settled_serial;
	size_t count;
} others;

static int equip(struct tact *game, bool local)
{
	memset(&others, 0, sizeof(others));
	others.local = local;
	rig = (struct rig){ .game = game, .map = tact_map_create() };
	assert_non_null(game);
	rig.player = tact_attach(game, rig.map, NULL);
	rig.keyboard = plug(TACT_DEVICE_KEYBOARD);
	rig.mouse = plug(TACT_DEVICE_MOUSE);
	rig.pad = plug(TACT_DEVICE_PAD);
	rig.panel = plug(TACT_DEVICE_TOUCHSCREEN);
	update();
	return 0;
}

int rig_start_local(void **state)
{
	return equip(tact_local_create(&(struct tact_local_options){ .layout = *state }), true);
}

int rig_start_daemon(void **state)
{
	/* Keys are held for as long as a test takes, so repeat is left to the local clock. */
	const char *settings = scratch_write("rig.ini", "[tactd]\nrepeat-rate = 0\n");

	daemon_start("--config", settings, "--layout", *state ? (const char *)*state : "us", NULL);
	return equip(tact_connect("game", TACT_CONTROL), false);
}

int rig_stop(UNUSED void **state)
{
	for (size_t i = 0; i < others.count; i++)
		tact_disconnect(others.clients[i]);
	tact_disconnect(rig.game);
	tact_map_destroy(rig.map);
	return daemon_stop();
}

struct tact *join(bool control)
{
	struct tact *client =
		others.local ? internal_join(rig.game, 100 + (int)others.count, control) :
			       tact_connect("other", TACT_NO_SEAT | (control ? TACT_CONTROL : 0));

	assert_true(client && others.count < MAX_CLIENTS);
	others.clients[others.count++] = client;
	settle();
	return client;
}

void leave(struct tact *client)
{
	settle();
	for (size_t i = 0; i < others.count; i++)
		if (others.clients[i] == client)
			others.clients[i] = NULL;
	tact_disconnect(client);
	settle();
}

void settle(void)
{
	/* Sync the game before and after: its input affects the others, and their requests affect it. */
	assert_int_equal(tact_sync(rig.game, TEST_TIMEOUT_MS), 0);
	for (size_t i = 0; i < others.count; i++)
		if (others.clients[i])
			assert_int_equal(tact_sync(others.clients[i], TEST_TIMEOUT_MS), 0);
	if (others.count)
		assert_int_equal(tact_sync(rig.game, TEST_TIMEOUT_MS), 0);
	others.settled_serial = internal_last_serial(rig.game);
}

/* A request waits for a poll boundary and input does not, so input could overtake it. */
static void before_input(void)
{
	if (others.count || internal_last_serial(rig.game) != others.settled_serial)
		settle();
}

static int after_input(int result)
{
	if (result < 0)
		fail_msg("%s", tact_error());
	others.settled_serial = internal_last_serial(rig.game);
	if (others.count)
		settle();
	return result;
}

void define_with(const char *name, const char *bindings, struct tact_action_options options)
{
	if (tact_map_define(rig.map, name, bindings) < 0 ||
	    tact_map_set_options(rig.map, name, &options) < 0)
		fail_msg("%s", tact_map_error(rig.map));
	assert_int_equal(tact_remap(rig.game, rig.player, rig.map), 0);
}

void define(const char *name, const char *bindings)
{
	define_with(name, bindings, (struct tact_action_options){ 0 });
}

void define_json(const char *name, const char *json)
{
	char text[512];

	snprintf(text, sizeof(text), "{'actions': {'%s': {'bindings': %s}}}", name, json);
	for (char *quote = text; (quote = strchr(quote, '\''));)
		*quote = '"';
	if (tact_map_load(rig.map, scratch_write("action.json", text)) < 0)
		fail_msg("%s", tact_map_error(rig.map));
	assert_int_equal(tact_remap(rig.game, rig.player, rig.map), 0);
}

tact_context attach_one(struct tact *client, const char *name, const char *bindings,
			struct tact_context_options options)
{
	struct tact_map *map = tact_map_create();

	assert_int_equal(tact_map_define(map, name, bindings), 0);

	tact_context context = tact_attach(client, map, &options);

	tact_map_destroy(map);
	return context;
}

int plug(enum tact_device_kind kind)
{
	before_input();
	return after_input(tact_virtual_add(rig.game, kind, NULL));
}

void unplug(int device)
{
	before_input();
	after_input(tact_virtual_remove(rig.game, device));
}

void set_on(int device, uint32_t control, float value)
{
	before_input();
	after_input(tact_virtual_control(rig.game, device, control, value));
}

void touch(uint32_t finger, enum tact_phase phase, float x, float y)
{
	before_input();
	after_input(tact_virtual_touch(rig.game, rig.panel, finger, phase, x, y));
}

void set(uint32_t control, float value)
{
	const int devices[] = {
		[CLASS_KEYBOARD] = rig.keyboard,
		[CLASS_POINTER] = rig.mouse,
		[CLASS_PAD] = rig.pad,
	};

	set_on(devices[control_class(control)], control, value);
}

void press(uint32_t control)
{
	set(control, 1);
}

void release(uint32_t control)
{
	set(control, 0);
}

void tap(uint32_t control)
{
	press(control);
	release(control);
}

void pass_ms(unsigned ms)
{
	while (ms--)
		assert_int_equal(tact_local_advance(rig.game, US_PER_MS), 0);
}

const struct tact_frame *update_of(struct tact *client)
{
	settle();
	return tact_update(client);
}

const struct tact_frame *update(void)
{
	rig.frame = update_of(rig.game);
	return rig.frame;
}

struct tact_action_state action(const char *name)
{
	return tact_action(rig.frame, rig.player, name);
}

struct tact_action_state commanded(const char *name)
{
	struct tact_command command = tact_command(rig.game, rig.player);

	return tact_command_action(&command, rig.map, name);
}

const char *text_of(tact_context context)
{
	static char utf8[4096];
	size_t length;
	const uint32_t *text = tact_text(rig.frame, context, &length);

	assert_true(tact_to_utf8(text, length, utf8, sizeof(utf8)) < sizeof(utf8));
	return utf8;
}

static void print_record(FILE *out, const struct tact_record *record)
{
	static const char *const names[] = {
		[TACT_RECORD_POINTER] = "pointer",
		[TACT_RECORD_SCROLL] = "scroll",
		[TACT_RECORD_TOUCH] = "touch",
		[TACT_RECORD_DEVICE_ADDED] = "added",
		[TACT_RECORD_DEVICE_REMOVED] = "removed",
	};
	char utf8[8];

	if (record->type == TACT_RECORD_TEXT) {
		tact_to_utf8(&record->codepoint, 1, utf8, sizeof(utf8));
		fprintf(out, "'%s'", utf8);
		return;
	}
	if (record->phase)
		fputc(" +*-!~"[record->phase], out);
	fputs(record->control ? tact_control_name(record->control) : names[record->type], out);
}

const char *records(void)
{
	static char text[4096];
	FILE *out = fmemopen(text, sizeof(text), "w");

	text[0] = '\0';
	for (const struct tact_record *record = NULL;
	     (record = tact_next_record(rig.frame, record));) {
		if (ftell(out))
			fputc(' ', out);
		print_record(out, record);
	}
	fclose(out);
	return text;
}

const char *edges_of(struct tact_action_state state)
{
	static char text[64];
	const uint32_t counts[] = { state.presses, state.releases, state.cancels };
	int length = snprintf(text, sizeof(text), "%s", state.held ? " held" : "");

	for (size_t i = 0; i < LENGTH(counts); i++)
		if (counts[i])
			length += sprintf(text + length, " %c%u", "+-!"[i], counts[i]);
	return text + (length > 0);
}
