/* The public call that puts a scan's text together from the records that carry it. */
#include <errno.h>

#include "libclient/base/error.h"
#include "libclient/frame/frame.h"

int tact_scan_text(const struct tact_frame *frame, const struct tact_record *scan, char *buffer,
		   size_t size)
{
	uintptr_t index = ((uintptr_t)scan - (uintptr_t)frame->records) / sizeof(*scan);

	if (index >= frame->record_count || scan->type != TACT_RECORD_SCAN ||
	    scan->codepoint > TACT_MAX_SCAN || scan_part_count(scan->codepoint) > index)
		return fail(-EINVAL, "that record is not one of this frame's scans");

	size_t length = scan->codepoint;
	const struct tact_record *part = scan - scan_part_count(length);

	if (size <= length)
		return fail(-ENOSPC, "the scan needs a buffer of %zu bytes", length + 1);
	for (size_t done = 0; done < length; done += SCAN_PART_SIZE, part++)
		memcpy(buffer + done, (const char *)part + SCAN_PART_OFFSET,
		       MIN(length - done, SCAN_PART_SIZE));
	buffer[length] = '\0';
	return (int)length;
}
