/* Keys as a person who types means them: layouts, modifiers, locks, text, dead keys and repeat. */
#pragma once

#include "engine/model/root.h"

void keyboard_set_layout(struct engine *engine, uint32_t number, const struct layout *layout);

/* Modifiers follow every key, whoever hears it. Only a key that is heard types. */
void keyboard_press(struct engine *engine, struct press *press);
void keyboard_release(struct engine *engine, const struct press *press);

/* Types a key once, if it is heard, without changing the modifiers. */
void keyboard_type(struct engine *engine, const struct press *press);
