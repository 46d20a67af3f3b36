/*
 * In the guest: a touch panel and a barcode scanner, which do what the lines on standard input say.
 * "touch X Y" puts one more finger down, in thousandths of the panel. "lift" lifts them all, and
 * "scan TEXT" scans digits.
 */
#include <stdio.h>

#include "common/util.h"
#include "tests/kernel/gadget.h"

int main(void)
{
	struct design design = keyboard;
	char line[256], *rest;
	int fingers = 0;

	design.name = "Acme Barcode Reader";

	struct gadget *scanner = gadget_create(design), *panel = gadget_create(multitouch);

	while (fgets(line, sizeof(line), stdin)) {
		if (strncmp(line, "touch ", strlen("touch ")) == 0) {
			long x = strtol(line + strlen("touch "), &rest, 10),
			     y = strtol(rest, NULL, 10);

			touch(panel, fingers++, (int32_t)(x * multitouch.maximum / 1000),
			      (int32_t)(y * multitouch.maximum / 1000));
		} else if (strcmp(line, "lift\n") == 0) {
			while (fingers)
				touch(panel, --fingers, -1, 0);
		} else {
			for (rest = line + strlen("scan "); *rest; rest++) {
				tap(scanner, *rest == '\n' ? KEY_ENTER :
					     *rest == '0'  ? KEY_0 :
							     (uint32_t)(KEY_1 + *rest - '1'));
				pause_ms(10);
			}
		}
	}
	return 0;
}
