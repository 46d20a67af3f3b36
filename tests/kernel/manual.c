#include "tests/kernel/manual.h"

#include <unistd.h>

size_t count_in(const char *path, const char *text)
{
	return access(path, F_OK) == 0 ? count_of(read_text(path), text) : 0;
}

/* Each command takes seconds in the guest, so the wait starts again whenever one begins. */
static void run_commands(void)
{
	spawn("bash -ex " RIG_FOLDER "/commands >" RIG_FOLDER "/trace 2>&1;"
	      "echo \"+ ended with $?\" >>" RIG_FOLDER "/trace");
	for (size_t begun = 0; !count_in(RIG_FOLDER "/trace", "+ ended with");
	     begun = count_in(RIG_FOLDER "/trace", "+ "))
		await_patiently(count_in(RIG_FOLDER "/trace", "+ ") > begun ||
				count_in(RIG_FOLDER "/trace", "+ ended with"));
	assert_contains(read_text(RIG_FOLDER "/trace"), "+ ended with 0");
	unlink(RIG_FOLDER "/trace");
}

void follow_page(const char *page, const char *from, const char *until)
{
	shell(SOURCE_DIR "/tests/page-commands %s '%s' '%s' >" RIG_FOLDER "/commands", page, from,
	      until);
	assert_true(count_in(RIG_FOLDER "/commands", "\n") > 0);
	run_commands();
}

void install_as_the_manual_does(void **state)
{
	rig_set_up(state);
	unsetenv("TACT_SOCKET");
	unsetenv("STATE_DIRECTORY");
	assert_runs("cp -r " BUILD_DIR "/kernel-stage/usr/. /usr");
	assert_runs("sed -i '/^kiosk:/d; s/:kiosk$/:/' /etc/passwd /etc/shadow /etc/group");
}
