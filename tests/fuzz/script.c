/* The scripts of "tactctl inject": a line gives steps or says what is wrong with it. */
#include "tactctl/input/inject-script.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);
	struct script script = { 0 };
	bool is_good = true;

	for (char *rest = text; rest && is_good;)
		is_good = script_add_line(&script, strsep(&rest, "\n"));
	require(is_good || script.error[0]);
	script_finish(&script);
	free(text);
	return 0;
}
