/*
 * SDL makes up a mouse from a finger and a finger from a mouse. Both are ignored, because the engine
 * moves the pointer with the first finger itself.
 */
#include "sdl/mouse.h"

#include <linux/input-event-codes.h>

void mouse_init(struct mouse *mouse, struct tact *tact, SDL_Window *window)
{
	struct tact_virtual_options options = { "SDL mouse" };

	mouse->tact = tact;
	mouse->window = window;
	mouse->scale = (SDL_FPoint){ 1, 1 };
	mouse->device = tact_virtual_add(tact, TACT_DEVICE_MOUSE, &options);
}

static void add_motion(struct motion *sum, const SDL_MouseMotionEvent *motion)
{
	sum->x = (float)motion->x;
	sum->y = (float)motion->y;
	sum->dx += (float)motion->xrel;
	sum->dy += (float)motion->yrel;
}

bool mouse_merge_motion(struct mouse *mouse, const SDL_Event *event, uint64_t time_us)
{
	if (event->motion.which == SDL_TOUCH_MOUSEID)
		return true;
	if (!mouse->motion.waiting || time_us - mouse->motion.time_us > US_PER_MS)
		return false;
	add_motion(&mouse->motion, &event->motion);
	return true;
}

void mouse_take_motion(struct mouse *mouse, const SDL_Event *event, uint64_t time_us)
{
	mouse->motion = (struct motion){ .waiting = true, .time_us = time_us };
	add_motion(&mouse->motion, &event->motion);
}

void mouse_flush(struct mouse *mouse)
{
	struct motion motion = mouse->motion;

	if (!motion.waiting)
		return;
	mouse->motion = (struct motion){ 0 };
	motion.dx *= mouse->scale.x;
	motion.dy *= mouse->scale.y;
	if (!mouse->width || SDL_GetWindowRelativeMouseMode(mouse->window))
		tact_virtual_motion(mouse->tact, mouse->device, motion.dx, motion.dy);
	else
		tact_local_move_pointer(mouse->tact, mouse->device, motion.x / (float)mouse->width,
					motion.y / (float)mouse->height, motion.dx, motion.dy);
}

bool mouse_measure(struct mouse *mouse)
{
	int width = 0, height = 0;

	if (!mouse->window)
		return false;
	sdl_mouse_area(mouse->window, &width, &height);
	mouse->scale = sdl_mouse_scale(mouse->window);
	if (width < 1 || height < 1 || (width == mouse->width && height == mouse->height))
		return false;
	mouse->width = width;
	mouse->height = height;
	return true;
}

void mouse_follow_capture(const struct mouse *mouse, struct tact *tact)
{
	if (!mouse->window)
		return;

	bool is_relative = SDL_GetWindowRelativeMouseMode(mouse->window);

	if (tact_local_follow_grab(tact, is_relative) != is_relative)
		SDL_SetWindowRelativeMouseMode(mouse->window, !is_relative);
}

void mouse_follow_warp(const struct mouse *mouse)
{
	struct tact_vector place;

	if (!tact_local_next_warp(mouse->tact, &place) || !mouse->width ||
	    SDL_GetWindowRelativeMouseMode(mouse->window))
		return;

	float x = place.x * (float)mouse->width, y = place.y * (float)mouse->height;
#if SDL_API == 3
	SDL_WarpMouseInWindow(mouse->window, x, y);
#else
	SDL_Renderer *renderer = SDL_GetRenderer(mouse->window);
	SDL_Point point = { (int)(x + 0.5F), (int)(y + 0.5F) };
	int logical = 0;

	if (renderer)
		SDL_RenderGetLogicalSize(renderer, &logical, NULL);
	if (logical)
		SDL_RenderLogicalToWindow(renderer, x, y, &point.x, &point.y);
	SDL_WarpMouseInWindow(mouse->window, point.x, point.y);
#endif
}

void mouse_take_button(struct mouse *mouse, const SDL_Event *event)
{
	static const uint16_t buttons[] = { 0,	       BTN_LEFT,    BTN_MIDDLE, BTN_RIGHT, BTN_SIDE,
					    BTN_EXTRA, BTN_FORWARD, BTN_BACK,	BTN_TASK };
	const SDL_MouseButtonEvent *button = &event->button;

	if (button->which != SDL_TOUCH_MOUSEID && button->button &&
	    button->button < LENGTH(buttons))
		tact_virtual_control(mouse->tact, mouse->device, buttons[button->button],
				     event->type == SDL_EVENT_MOUSE_BUTTON_DOWN ? 1 : 0);
}

/* Natural scrolling is the user's choice, so it is not undone. */
void mouse_take_wheel(struct mouse *mouse, const SDL_Event *event)
{
	tact_virtual_scroll(mouse->tact, mouse->device, WHEEL_Y(event), WHEEL_X(event));
}

/* A laptop's touchpad and a pen move the mouse already. */
static bool is_touchscreen(SDL_TouchID touch)
{
#if SDL_API == 3
	if (touch == SDL_PEN_TOUCHID)
		return false;
#endif
	return touch != SDL_MOUSE_TOUCHID &&
	       SDL_GetTouchDeviceType(touch) <= SDL_TOUCH_DEVICE_DIRECT;
}

void mouse_take_finger(struct mouse *mouse, const SDL_Event *event, enum tact_phase phase)
{
	struct tact_virtual_options options = { "SDL touchscreen" };
	const SDL_TouchFingerEvent *finger = &event->tfinger;

	if (!is_touchscreen(finger->touchID))
		return;
	if (mouse->touchscreen <= 0)
		mouse->touchscreen =
			tact_virtual_add(mouse->tact, TACT_DEVICE_TOUCHSCREEN, &options);

	/* Two panels can both have a finger 1. */
	uint32_t number = (uint32_t)finger->fingerID + (uint32_t)finger->touchID * 0x9e3779b9;

	tact_virtual_touch(mouse->tact, mouse->touchscreen, number, phase, finger->x, finger->y);
}
