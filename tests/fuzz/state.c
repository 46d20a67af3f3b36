/* What the daemon stores between runs: what it can read, it can write and read again. */
#include "daemon/devices/meters.h"
#include "daemon/devices/players-file.h"
#include "tests/fuzz/fuzz.h"

static void check_players(const char *text)
{
	struct players players = { 0 }, again = { 0 };
	char error[256] = "";

	if (store_decode(&players_format, &players, text, error, sizeof(error)) < 0) {
		require(error[0] && !players.count);
		return;
	}

	char *stored = players_format.encode(&players);

	require(store_decode(&players_format, &again, stored, error, sizeof(error)) == 0);
	require(again.count == players.count);
	free(stored);
	players_finish(&again);
	players_finish(&players);
}

static void check_meters(const char *text)
{
	struct meter_totals totals = { 0 }, again = { 0 };
	char cause[256] = "";

	if (store_decode(&meters_format, &totals, text, cause, sizeof(cause)) == 0) {
		char *stored = meters_format.encode(&totals);

		require(store_decode(&meters_format, &again, stored, cause, sizeof(cause)) == 0);
		require(again.count == totals.count);
		for (size_t i = 0; i < totals.count; i++)
			require(again.list[i].total == totals.list[i].total);
		free(stored);
	} else {
		require(cause[0]);
	}
	free(again.list);
	free(totals.list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);

	check_players(text);
	check_meters(text);
	free(text);
	return 0;
}
