#include "tests/support/program.h"
#include "tests/support/test.h"

static struct program server, clients[3];

static long number_after(const char *text, const char *words)
{
	assert_contains(text, words);
	return strtol(strstr(text, words) + strlen(words), NULL, 10);
}

TEST(all_end_in_one_state_and_no_jump_is_lost_on_a_bad_network)
{
	static const char *const seeds[] = { "1", "2", "3" };

	program_start(&server, EXAMPLES "netplay-server", "3", "7");
	program_expect(&server, "\n");

	AUTO_FREE char *port =
		strndup(server.text + strlen("port "), server.seen - strlen("port \n"));

	for (size_t i = 0; i < LENGTH(clients); i++)
		program_start(&clients[i], EXAMPLES "netplay-client", port, seeds[i]);
	for (size_t i = 0; i < LENGTH(clients); i++)
		assert_int_equal(program_finish(&clients[i], 0), 0);
	assert_int_equal(program_finish(&server, 0), 0);

	const char *result = program_expect(&server, "result: [x ");

	for (size_t i = 0; i < LENGTH(clients); i++) {
		const char *text = clients[i].text;

		assert_contains(text, result);
		assert_in_range(number_after(text, "pressed Jump "), 5, 50);
		assert_int_equal(number_after(text, "pressed Jump "),
				 number_after(text, "counted "));
		assert_int_not_equal(number_after(text, "packets: "), 0);
		assert_int_not_equal(number_after(text, "lost, "), 0);
		assert_int_not_equal(number_after(text, "doubled, "), 0);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(all_end_in_one_state_and_no_jump_is_lost_on_a_bad_network),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
