/* Runs a target over its seeds, which include every input that ever broke it. Prints TAP. */
#include "common/file.h"
#include "tests/fuzz/fuzz.h"

#include <glob.h>

int main(int argc, char **argv)
{
	glob_t seeds;

	require(argc == 2 && glob(argv[1], 0, NULL, &seeds) == 0);
	for (size_t i = 0; i < seeds.gl_pathc; i++) {
		AUTO_FREE char *data = NULL;
		size_t size;

		require(file_read(seeds.gl_pathv[i], 1 << 20, &data, &size) == 0);
		LLVMFuzzerTestOneInput((const uint8_t *)data, size);
	}
	printf("ok 1 - %zu seeds in %s\n1..1\n", seeds.gl_pathc, argv[1]);
	globfree(&seeds);
	return 0;
}
