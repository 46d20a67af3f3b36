#include "tests/property/model.h"

const struct model_binding model_maps[MAP_COUNT][BINDING_COUNT] = {
	{ { JUMP, SPACE, 1 },
	  { JUMP, SOUTH, 1 },
	  { RIGHT, D, 1 },
	  { RIGHT, A, -1 },
	  { SAVE, S, 1, true },
	  { BACK, S, 1 },
	  { FIRE, CLICK, 1 } },
	{ { JUMP, W, 1 },
	  { JUMP, SOUTH, 1 },
	  { RIGHT, D, 1 },
	  { RIGHT, S, -1 },
	  { SAVE, S, 1, true },
	  { BACK, SPACE, 1 },
	  { FIRE, CLICK, 1 } },
};

static bool hears(const struct model *model, int button)
{
	return !model->seatless && !(model->typing && button < KEYS);
}

static bool is_down(const struct model *model, int button, bool as_chord)
{
	for (int device = 0; device < DEVICE_COUNT; device++)
		if (model->buttons[device][button] == (as_chord ? DOWN_AS_CHORD : DOWN))
			return hears(model, button);
	return false;
}

static void evaluate(struct model *model, bool may_press, bool cancels)
{
	int values[ACTION_COUNT] = { 0 };

	for (int i = 0; i < BINDING_COUNT; i++) {
		const struct model_binding *binding = &model_maps[model->map][i];

		values[binding->action] +=
			binding->sign * is_down(model, binding->button, binding->with_ctrl);
	}
	for (int action = 0; action < ACTION_COUNT; action++) {
		bool held = values[action] != 0;

		if (held && !model->held[action] && may_press) {
			model->totals.presses[action]++;
			model->reported[action] = true;
		}
		if (!held && model->reported[action]) {
			model->totals.releases[action]++;
			model->totals.cancels[action] += cancels;
			model->reported[action] = false;
		}
		model->held[action] = held;
	}
}

void model_button(struct model *model, int device, int button, bool down)
{
	if (!down)
		model->buttons[device][button] = UP;
	else if (button == S && is_down(model, CTRL, false))
		model->buttons[device][button] = DOWN_AS_CHORD;
	else
		model->buttons[device][button] =
			button == CLICK && model->seatless ? DOWN_UNHEARD : DOWN;
	evaluate(model, true, false);
}

void model_motion(struct model *model, int counts)
{
	model->totals.motion += model->seatless ? 0 : counts;
}

void model_unplug(struct model *model, int device)
{
	for (int button = 0; button < BUTTON_COUNT; button++)
		model->buttons[device][button] = UP;
	evaluate(model, true, true);
}

void model_refocus(struct model *model)
{
	for (int device = 0; device < DEVICE_COUNT; device++)
		for (int button = 0; button < BUTTON_COUNT; button++)
			if (model->buttons[device][button] != UP && !hears(model, button))
				model->buttons[device][button] =
					button == CLICK ? DOWN_UNHEARD : DOWN;
	evaluate(model, false, true);
}
