/* A fuzz target: libFuzzer calls it under tools/fuzz, and seeds.c does among the tests. */
#pragma once

#include <stdio.h>
#include <tact.h>

#include "common/util.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define require(condition) ((condition) ? (void)0 : (fputs(#condition "\n", stderr), abort()))
