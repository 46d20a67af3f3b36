/* The main() of every test program. TACT_TESTS is a pattern, such as "*rumble*", for its cases. */
#include "tests/support/test.h"

#define MAX_CASES 256

static struct CMUnitTest tests[MAX_CASES];
static int lines[MAX_CASES];
static size_t test_count;
static CMFixtureFunction group_set_up, group_tear_down;

/* Constructors run in no promised order, so each case is sorted into its place. */
void test_register(int line, const struct CMUnitTest *cases, size_t count)
{
	assert_in_range(test_count + count, 1, MAX_CASES);
	for (size_t i = 0; i < count; i++) {
		size_t place = test_count++;

		for (; place > 0 && lines[place - 1] > line; place--) {
			tests[place] = tests[place - 1];
			lines[place] = lines[place - 1];
		}
		tests[place] = cases[i];
		lines[place] = line;
	}
}

void test_register_group(CMFixtureFunction set_up, CMFixtureFunction tear_down)
{
	group_set_up = set_up;
	group_tear_down = tear_down;
}

int main(void)
{
	cmocka_set_test_filter(getenv("TACT_TESTS"));
	return _cmocka_run_group_tests("tests", tests, test_count, group_set_up, group_tear_down);
}
