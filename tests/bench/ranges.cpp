#include "tests/bench/ranges.h"

#include <tact.hpp>

unsigned count_motions_in_cpp(const tact_frame *frame)
{
	unsigned count = 0;

	for (const tact_record &record : tactpp::records(frame))
		count += record.type == TACT_RECORD_POINTER ? 1 : 0;
	return count;
}
