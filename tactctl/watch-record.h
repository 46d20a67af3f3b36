/* Records as watch --events prints them. Text is left to the frame's own line. */
#pragma once

#include <tact.h>

const struct tact_record *watch_next_event(const struct tact_frame *frame,
					   const struct tact_record *after);

/* One line each, or the member "records" of a frame's object. */
void watch_print_records(const struct tact *tact, const struct tact_frame *frame);
void watch_print_records_json(const struct tact *tact, const struct tact_frame *frame);
