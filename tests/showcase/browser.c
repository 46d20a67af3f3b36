/* The manual's browser kiosk, from its text: cage, then weston and Xorg, each as an ordinary user. */
#include <limits.h>

#include "tests/showcase/machine.h"
#include "tests/support/program.h"

#define PAY_GREEN 0x20a060
#define XEV_WHITE 0xffffff

/* The panel is mounted upside down. */
#define TOUCH_PAY "hands 'touch 275 275'"
#define TOUCH_BOTH_CORNERS "hands 'touch 980 980' 'touch 20 980' lift"

static void await_screen(uint32_t colour, bool is_shown)
{
	machine_await_pixels(colour, 800, 510, 20, is_shown ? 1000 : 0, is_shown ? LONG_MAX : 0);
}

/* A scan comes after all earlier input, so what the page has not said by then it will not say. */
static const char *said_until_a_scan(void)
{
	machine_run("hands 'scan 4006381333931'");
	return machine_expect("page: scanned 4006381333931\n");
}

static void assert_tap_pays(void)
{
	machine_run(TOUCH_PAY " lift");
	machine_expect("page: paid\n");
	assert_null(strstr(said_until_a_scan(), "paid"));
}

/* The last key is Enter, which the program answers. */
static void assert_no_key_leaves(const char *answer)
{
	machine_run("busybox pidof tact-run-init >/tmp/before");
	machine_keys("+ctrl +alt f2 backspace delete -alt c -ctrl");
	machine_keys("+alt f2 f4 left right esc +sysrq k -sysrq -alt +meta_l k -meta_l ret");
	machine_expect(answer);
	machine_run("[[ $(fgconsole) == 1 && $(busybox pidof tact-run-init) == $(</tmp/before) ]]");
}

static void go_to_a_console_and_back(uint32_t colour)
{
	machine_run(TOUCH_BOTH_CORNERS "; await_status '\"locked\":false'");
	machine_keys("+ctrl +alt f2 -alt -ctrl");
	await_screen(colour, false);
	machine_run("until [[ $(fgconsole) == 2 ]]; do sleep 0.2; done");
	machine_keys("+ctrl +alt f1 -alt -ctrl");
	await_screen(colour, true);
	machine_run("await_status '\"locked\":true'; await_reader_of_the_panel");
}

TEST(recipe_takes_a_bare_machine_to_a_page)
{
	machine_run(
		"prepare_for_browser_recipe " BUILD_DIR "\n"
		"tests/page-commands operator/browser.md '## Set up' '## The way in' | bash -e");
	machine_expect("brightness set 100%\n");
	machine_run("systemctl stop kiosk-sleep");
	/* A busy guest can pause in the middle of a scan. */
	machine_run("echo 'scan-pause = 10000' >>/etc/tact/tactd.ini; systemctl reload tactd");
	machine_expect("page: ready\n");
	await_screen(PAY_GREEN, true);
}

TEST(rotated_tap_presses_the_button_and_a_scan_fills_the_field)
{
	assert_tap_pays();
	machine_screenshot("kiosk");
}

TEST(touch_that_wakes_the_screen_clicks_nothing)
{
	machine_start(
		"echo $BASHPID >/tmp/idle\n"
		"exec tactctl idle --wake 'echo the screen wakes' 500 'echo the screen sleeps'");
	machine_expect("the screen sleeps\n");
	machine_run(TOUCH_PAY " lift");
	assert_null(strstr(machine_expect("the screen wakes\n"), "page:"));
	assert_null(strstr(machine_expect("the screen sleeps\n"), "page:"));
	machine_run(
		"kill $(</tmp/idle); while tactctl status | grep -q 'tactctl idle'; do :; done");
	assert_null(strstr(said_until_a_scan(), "touchstart"));
}

TEST(finger_on_the_button_clicks_nothing_when_the_daemon_is_killed)
{
	machine_run(TOUCH_PAY);
	machine_expect("page: touchstart\n");
	machine_run("systemctl kill --signal=KILL --kill-who=main tactd");
	machine_expect("page: touchend\n");
	machine_run("hands lift");
	assert_null(strstr(said_until_a_scan(), "paid"));
	assert_tap_pays();
}

TEST(no_key_leaves_cage)
{
	assert_no_key_leaves("page: scanned");
}

TEST(secret_corners_let_a_technician_in_and_back)
{
	go_to_a_console_and_back(PAY_GREEN);
	assert_null(strstr(said_until_a_scan(), "touchstart"));
	assert_tap_pays();
}

TEST(weston_is_a_kiosk_with_no_login_session)
{
	machine_run("printf '%s\\n' [autolaunch] path=/usr/local/bin/chromium |\n"
		    "	install -Dm644 /dev/stdin /etc/xdg/weston/weston.ini\n"
		    "change_kiosk_to weston --shell=kiosk-shell.so --use-pixman");
	machine_expect("page: ready\n");
	await_screen(PAY_GREEN, true);
	assert_no_key_leaves("page: scanned");
	go_to_a_console_and_back(PAY_GREEN);
	assert_tap_pays();
}

/* cog has no side for X. */
TEST(xorg_is_a_kiosk_with_no_login_session)
{
	machine_run("change_kiosk_to xinit /usr/bin/stdbuf -oL xev -geometry 1280x800");
	machine_expect("Expose event");
	await_screen(XEV_WHITE, true);
	assert_no_key_leaves("Return");
	go_to_a_console_and_back(XEV_WHITE);
	machine_run(TOUCH_PAY " lift");
	machine_expect("ButtonRelease");
	assert_contains(machine_expect("same_screen"), "root:(92");
}

TEST(compositor_that_cannot_start_says_why_and_leaves_the_console_usable)
{
	machine_run(
		"systemctl stop kiosk; chmod 600 /dev/dri/{card,render}*; change_kiosk_to cage true");
	machine_expect("add this user to the groups \"video\" and \"render\"");
	await_screen(XEV_WHITE, false);
	machine_run("kbd_mode -C /dev/tty1 | grep Unicode");
}

static int boot(UNUSED void **state)
{
	machine_boot("virtio-gpu-pci");
	return 0;
}

AROUND_ALL_TESTS(boot, machine_halt)
