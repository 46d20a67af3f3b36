/* What the subcommands for a launcher's script share. */
#pragma once

#include "tactctl/base/cli.h"

#define UNDER_DESKTOP "a desktop session is in front, so tactd reads only pads"
#define DESKTOP_CURE "use a text console, or set \"under-desktop = yes\""

bool reads_only_pads(void);

/* An object for cli_put_json(), with the member that every line has. */
json_object *new_line(const char *type);

/* Tells a script that the request is in force, before the subcommand starts to wait. */
int announce_ready(struct tact *tact, bool json);
