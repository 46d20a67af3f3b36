/*
 * The operators' recipes for programs that know nothing of tact. The guest draws slowly, so
 * RetroArch runs with no picture and a core that prints presses, and libinput's own tool stands
 * for the kiosk's program.
 */
#include "tests/kernel/manual.h"

#define OUTPUT RIG_FOLDER "/game-output"
#define SCRIPT(name, command)                                                                   \
	"printf '%s\\n' '#!/bin/sh' 'exec " command " >>" OUTPUT " 2>&1' >/usr/local/bin/" name \
	"; chmod 755 /usr/local/bin/" name

static int start_the_daemon(void **state)
{
	install_as_the_manual_does(state);
	follow_page("operator/README.md", "## Start the daemon", "## Set up");
	follow_page("operator/recipes.md", "## Programs that know", "### ");
	return 0;
}

static void await_output(const char *text, size_t count)
{
	await_patiently(count_in(OUTPUT, text) >= count);
}

TEST(emulator_cabinet_gives_two_players_from_one_encoder)
{
	struct design design = keyboard;

	design.vendor = 0xd209;
	design.product = 0x0420;

	struct gadget *encoder = gadget_create(design);

	assert_runs("install -m755 -t " RIG_FOLDER " " BUILD_DIR
		    "/tests/kernel/libretro-core.so " SOURCE_DIR
		    "/tests/kernel/retroarch-unseen.cfg");
	assert_runs(SCRIPT("retroarch",
			   "/usr/bin/retroarch -c " RIG_FOLDER
			   "/retroarch-unseen.cfg -L " RIG_FOLDER "/libretro-core.so"));
	follow_page("operator/recipes.md", "### An emulator cabinet", "### A touch");
	await_output("core is running", 1);
	await(node_is(encoder, "grabbed", "true"));
	set(encoder, KEY_LEFTCTRL, 1);
	set(encoder, KEY_G, 1);
	await_output("P1:B ", 1);
	await_output("P2:right ", 1);

	/* Coin and Start, held, end it, and the unit starts it again. */
	set(encoder, KEY_6, 1);
	set(encoder, KEY_2, 1);
	await_output("core is running", 2);
	assert_runs("systemctl disable --now game; tactctl doctor | grep 'ok .*uinput'");
	gadgets_destroy();
}

TEST(touch_kiosk_gives_turned_touches_and_whole_scans)
{
	struct design design = keyboard;

	design.name = "Acme Barcode Reader";

	struct gadget *scanner = gadget_create(design);

	assert_runs(SCRIPT("my-kiosk", "stdbuf -oL libinput debug-events --show-keycodes"));
	follow_page("operator/recipes.md", "### A touch kiosk", "no such heading");
	await_output("tact touchscreen", 1);

	/* The panel is slower to appear than the kiosk is to start. */
	struct gadget *panel = gadget_create(multitouch);

	await(node_is(panel, "grabbed", "true") && node_is(scanner, "grabbed", "true"));
	touch(panel, 0, 1024, 2048);
	await_output("50.00/25.00", 1);
	tap(scanner, KEY_7);
	await_output("KEY_7 (8) released", 1);
	await_output("KEY_ENTER (28) released", 1);
	gadgets_destroy();
}

AROUND_ALL_TESTS(start_the_daemon, NULL)
