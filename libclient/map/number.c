#include "libclient/map/number.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Returns the thread's locale, for leave_c_locale(). The "C" locale takes no memory. */
static locale_t enter_c_locale(void)
{
	return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t before)
{
	freelocale(uselocale(before));
}

bool number_parse(float *number, const char *text)
{
	locale_t before = enter_c_locale();
	char *end;

	*number = strtof(text, &end);
	leave_c_locale(before);
	return end != text && !*end && isfinite(*number);
}

void number_format(float number, char text[NUMBER_SIZE])
{
	locale_t before = enter_c_locale();

	for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
		snprintf(text, NUMBER_SIZE, "%.*g", digits, number);
		if (strtof(text, NULL) == number)
			break;
	}
	leave_c_locale(before);
}
