/* Keys as a typist means them: layouts, modifiers, locks, text, dead keys and repeat. */
#pragma once

#include "engine/state.h"

void keyboard_set_layout(struct engine *engine, uint32_t number, const struct layout *layout);
void keyboard_finish(struct engine *engine);

/* Joins a device to the modifiers that its settings name, and parts it from them. */
void keyboard_attach(struct engine *engine, struct device *device);
void keyboard_detach(struct engine *engine, struct device *device);

/* Modifiers follow every key, whoever hears it. Only a key that is heard types. */
void keyboard_press(struct engine *engine, struct press *press);
void keyboard_release(struct engine *engine, const struct press *press);

/* Text that is already composed. */
void keyboard_commit(struct engine *engine, const struct device *device, uint32_t codepoint);

void keyboard_repeat(struct engine *engine);

/* Focus has moved: repeat stops, and a half-finished dead key is forgotten. */
void keyboard_interrupt(struct engine *engine);
