#pragma once

#include <tact.h>

#ifdef __cplusplus
extern "C" {
#endif

unsigned count_motions_in_cpp(const struct tact_frame *frame);

#ifdef __cplusplus
}
#endif
