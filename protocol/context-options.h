/*
 * The options of a context's actions, on the wire. Protocol 1 has five of them as fixed fields of
 * struct wire_action. With FEATURE_KEYED_OPTIONS, a struct wire_option for each key in use follows
 * the bindings. A sender fills in both, so it can send the same request, cut short, to any daemon.
 */
#pragma once

#include "protocol/option.h"
#include "protocol/request.h"

/* The options up to this one are those of protocol 1 and of version 1 files. */
#define LAST_FIXED_OPTION OPTION_AXIAL

#define UNKNOWN_OPTION "the daemon does not know the action option \"%s\"; update tactd"

/* Keyed options that are about bindings. Their values name a binding, and not an action. */
#define KEY_RATE "binding rate" /* its scale is in units a second */
#define KEY_MODEL "binding model" /* at binding * MODEL_PLACES + the place in its chord */
#define KEY_PARTS "binding axis part" /* has no values; it only makes an older daemon refuse */
#define MODEL_PLACES 8

/* The size of the request without its keyed options. */
size_t context_fixed_size(const struct request_context *request);

/* The keyed option after "after", the first if that is NULL, or NULL at the end. */
const struct wire_option *context_next_option(const struct request_context *request, size_t size,
					      const struct wire_option *after);

/* Whether the keyed options fill the rest of the request exactly. */
bool context_options_are_well_formed(const struct request_context *request, size_t size);

/* The first keyed option that the fixed fields cannot carry, or NULL. */
const struct wire_option *context_first_new_option(const struct request_context *request,
						   size_t size);

/* These two convert the options that the fixed fields can carry. */
struct wire_action wire_action_from_options(const struct action_options *options);
struct action_options wire_action_to_options(const struct wire_action *action);
