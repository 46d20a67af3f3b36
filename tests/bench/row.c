#include "tests/bench/row.h"

#include <stdio.h>

static char **wanted;
static bool as_json;

void samples_add(struct samples *samples, double value)
{
	require(samples->count < LENGTH(samples->values));
	samples->values[samples->count++] = value;
}

static int compare(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

double samples_percentile(struct samples *samples, size_t percent)
{
	require(samples->count > 0);
	qsort(samples->values, samples->count, sizeof(*samples->values), compare);
	return samples->values[((samples->count - 1) * percent + 50) / 100];
}

void rows_init(char **argv)
{
	if (!argv[1])
		errx(EXIT_FAILURE, "run this through tools/bench");
	as_json = strcmp(argv[1], "json") == 0;
	wanted = argv + 2;
	setlinebuf(stdout);

	/* Outside a test, the helpers' assertions would otherwise fail without a word. */
	setenv("CMOCKA_TEST_ABORT", "1", true);
}

bool row_wanted(const char *name)
{
	for (char **each = wanted; *each; each++)
		if (strcmp(*each, name) == 0)
			return true;
	return false;
}

static double score_of(struct row *row)
{
	return samples_percentile(&row->tact, 50) /
	       (row->peer ? samples_percentile(&row->baseline, 50) : 1);
}

static void print_members(const char *key, struct samples *samples, bool has_tail)
{
	printf(",\"%s\":%.6g,\"%s_p25\":%.6g,\"%s_p75\":%.6g", key, samples_percentile(samples, 50),
	       key, samples_percentile(samples, 25), key, samples_percentile(samples, 75));
	if (has_tail)
		printf(",\"%s_p99\":%.6g", key, samples_percentile(samples, 99));
}

static void print_json(struct row *row)
{
	printf("{\"name\":\"%s\",\"unit\":\"%s\"", row->name, row->unit);
	print_members("tact", &row->tact, row->has_tail);
	if (row->peer) {
		printf(",\"peer\":\"%s\"", row->peer);
		print_members("baseline", &row->baseline, row->has_tail);
		printf(",\"ratio\":%.4g", score_of(row));
	} else {
		printf(",\"peer\":null,\"baseline\":null");
	}
	if (row->target > 0 || row->must_be_zero)
		printf(",\"target\":%.4g,\"met\":%s", row->target,
		       score_of(row) <= row->target ? "true" : "false");
	printf(",\"samples\":%zu,\"note\":\"%s\"}\n", row->tact.count, row->note);
}

static void print_cell(struct samples *samples)
{
	char cell[64] = "";

	if (samples->count) {
		double median = samples_percentile(samples, 50);
		int digits = (median < 100) + (median < 10);

		snprintf(cell, sizeof(cell), samples->count > 1 ? "%.*f (%.*f-%.*f)" : "%.*f",
			 digits, median, digits, samples_percentile(samples, 25), digits,
			 samples_percentile(samples, 75));
	}
	printf(" %-24s", cell);
}

static void print_line(struct row *row)
{
	printf("%-22s %-4s", row->name, row->unit);
	print_cell(&row->tact);
	print_cell(&row->baseline);
	if (row->peer)
		printf(" %-7.3g", score_of(row));
	else
		printf(" %-7s", "");
	if (row->target > 0 || row->must_be_zero)
		printf(" %.3g, %s", row->target, score_of(row) <= row->target ? "met" : "MISSED");
	printf("\n   ");
	if (row->peer)
		printf(" Peer: %s.", row->peer);
	if (row->has_tail)
		printf(" p99: %.0f.", samples_percentile(&row->tact, 99));
	if (row->has_tail && row->peer)
		printf(" The peer's: %.0f.", samples_percentile(&row->baseline, 99));
	printf(" %s\n", row->note);
}

void row_print(struct row *row)
{
	if (!row_wanted(row->name))
		return;
	if (as_json)
		print_json(row);
	else
		print_line(row);
}
