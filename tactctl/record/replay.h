/* Two ways to play a recording that has been opened. Each returns how the recording ended. */
#pragma once

#include "tactctl/input/watch.h"
#include "tactctl/record/recording.h"

/* A failure that is not the recording's is printed, and gives RECORDING_BAD with no error. */
enum recording_result replay_offline(struct recording_reader *reader,
				     const struct watch_options *options);
enum recording_result replay_live(struct recording_reader *reader);
