/* Each is defined in the file of its name, or else in control/, inspect/status.c or run/. */
#pragma once

#include "tactctl/base/cli.h"

extern const struct subcommand assign_subcommand;
extern const struct subcommand calibrate_subcommand;
extern const struct subcommand check_subcommand;
extern const struct subcommand devices_subcommand;
extern const struct subcommand doctor_subcommand;
extern const struct subcommand forget_players_subcommand;
extern const struct subcommand hand_subcommand;
extern const struct subcommand idle_subcommand;
extern const struct subcommand inject_subcommand;
extern const struct subcommand map_subcommand;
extern const struct subcommand metrics_subcommand;
extern const struct subcommand pin_subcommand;
extern const struct subcommand record_subcommand;
extern const struct subcommand reload_subcommand;
extern const struct subcommand replay_subcommand;
extern const struct subcommand report_subcommand;
extern const struct subcommand reserve_subcommand;
extern const struct subcommand run_subcommand;
extern const struct subcommand run_init_subcommand;
extern const struct subcommand run_nested_subcommand;
extern const struct subcommand status_subcommand;
extern const struct subcommand test_subcommand;
extern const struct subcommand top_subcommand;
extern const struct subcommand trace_subcommand;
extern const struct subcommand watch_subcommand;
