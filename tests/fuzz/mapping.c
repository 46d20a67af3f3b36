/* Lines of SDL's pad mapping format. */
#include "daemon/gamepad/mapping.h"
#include "protocol/control.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *line = strndup((const char *)data, size);
	struct mapping mapping;
	char error[256] = "";
	bool parsed = mapping_parse(&mapping, line, error, sizeof(error));

	free(line);
	if (!parsed) {
		require(error[0]);
		return 0;
	}
	require(mapping.count <= MAPPING_MAX_ENTRIES && mapping_equal(&mapping, &mapping));
	for (size_t i = 0; i < mapping.count; i++)
		require(control_is_valid(mapping.entries[i].control));
	return 0;
}
