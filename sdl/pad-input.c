#include "sdl/pad-input.h"

#include <linux/input-event-codes.h>
#include <math.h>

#define DEGREES_PER_RADIAN ((float)(180 / M_PI))
#define JOYSTICK_BUTTONS (BTN_DEAD - BTN_JOYSTICK + 1)
#define EXTRA_BUTTONS (BTN_TRIGGER_HAPPY40 - BTN_TRIGGER_HAPPY + 1)
#define HATS 4

/* A longer gap between two samples is a pause in the stream, through which the pad did not turn. */
#define MAX_SAMPLE_US 100000

/*
 * SDL centres and releases a pad's controls just before it reports an unplug. Those must read as
 * cancels, so only presses count once the pad has gone.
 */
static void set(struct pads *pads, SDL_JoystickID id, uint32_t control, float value, bool is_press)
{
	const struct pad *pad = pads_find(pads, id);

	if (pad && (is_press || SDL_JoystickConnected(pad->joystick)))
		tact_virtual_control(pads->tact, pad->device, control, value);
}

static float level_of(Sint16 value)
{
	return MAX((float)value / SDL_JOYSTICK_AXIS_MAX, -1);
}

/* SDL numbers a pad's buttons and axes in the order of TACT_PAD_*. SDL3 has more buttons. */
void pad_take_button(struct pads *pads, const SDL_Event *event)
{
	uint32_t control = TACT_PAD_SOUTH + (uint32_t)event->gbutton.button;
	bool down = event->type == SDL_EVENT_GAMEPAD_BUTTON_DOWN;

	if (control > TACT_PAD_TOUCHPAD)
		control += BTN_TRIGGER_HAPPY - (TACT_PAD_TOUCHPAD + 1U);
	set(pads, event->gbutton.which, control, down ? 1 : 0, down);
}

void pad_take_axis(struct pads *pads, const SDL_Event *event)
{
	uint32_t control = TACT_PAD_LEFT_X + (uint32_t)event->gaxis.axis;

	if (control <= TACT_PAD_RIGHT_TRIGGER)
		set(pads, event->gaxis.which, control, level_of(event->gaxis.value), false);
}

/* By the pad's own clock if SDL passes that on, else by the rate of its sensor. */
static uint32_t sample_interval_us(struct pad *pad, const SDL_Event *event, size_t sensor)
{
	uint64_t last_us = pad->sensor_times_us[sensor], time_us = SENSOR_TIME_US(event);

	pad->sensor_times_us[sensor] = time_us;
	if (last_us && time_us > last_us && time_us - last_us <= MAX_SAMPLE_US)
		return (uint32_t)(time_us - last_us);

	float rate_hz = SDL_GetGamepadSensorDataRate(pad->gamepad, event->gsensor.sensor);

	return rate_hz >= 1 ? (uint32_t)((float)US_PER_S / rate_hz) : 0;
}

void pad_take_sensor(struct pads *pads, const SDL_Event *event)
{
	struct pad *pad = pads_find(pads, event->gsensor.which);
	bool is_gyro = event->gsensor.sensor == SDL_SENSOR_GYRO;
	float sample[3];

	if (!pad || (!is_gyro && event->gsensor.sensor != SDL_SENSOR_ACCEL))
		return;
	for (size_t i = 0; i < LENGTH(sample); i++)
		sample[i] = event->gsensor.data[i] *
			    (is_gyro ? DEGREES_PER_RADIAN : 1 / SDL_STANDARD_GRAVITY);
	tact_virtual_sensors(
		pads->tact, pad->device, is_gyro ? sample : NULL, is_gyro ? NULL : sample,
		sample_interval_us(pad, event, is_gyro ? PAD_GYRO : PAD_ACCELEROMETER));
}

void pad_take_finger(struct pads *pads, const SDL_Event *event)
{
	static const enum tact_phase phases[] = { TACT_PHASE_PRESS, TACT_PHASE_MOVE,
						  TACT_PHASE_RELEASE };
	enum tact_phase phase = phases[event->type - SDL_EVENT_GAMEPAD_TOUCHPAD_DOWN];
	const struct pad *pad = pads_find(pads, event->gtouchpad.which);
	uint32_t finger =
		(uint32_t)event->gtouchpad.touchpad << 16 | (uint32_t)event->gtouchpad.finger;

	if (pad && SDL_JoystickConnected(pad->joystick))
		tact_virtual_finger(pads->tact, pad->device, finger, phase, event->gtouchpad.x,
				    event->gtouchpad.y);
}

bool joystick_is_raw(struct pads *pads, SDL_JoystickID id)
{
	const struct pad *pad = pads_find(pads, id);

	return pad && !pad->gamepad;
}

/* SDL gives only numbers. They get the codes that the kernel gives a USB joystick's buttons. */
void joystick_take_button(struct pads *pads, const SDL_Event *event)
{
	uint32_t number = event->jbutton.button;
	bool down = event->type == SDL_EVENT_JOYSTICK_BUTTON_DOWN;

	if (number < JOYSTICK_BUTTONS + EXTRA_BUTTONS)
		set(pads, event->jbutton.which,
		    number < JOYSTICK_BUTTONS ? BTN_JOYSTICK + number :
						BTN_TRIGGER_HAPPY + number - JOYSTICK_BUTTONS,
		    down ? 1 : 0, down);
}

void joystick_take_axis(struct pads *pads, const SDL_Event *event)
{
	if (event->jaxis.axis < ABS_HAT0X)
		set(pads, event->jaxis.which, TACT_ABS + (uint32_t)event->jaxis.axis,
		    level_of(event->jaxis.value), false);
}

void joystick_take_hat(struct pads *pads, const SDL_Event *event)
{
	uint32_t x_axis = TACT_ABS + ABS_HAT0X + 2U * event->jhat.hat;
	int x = !!(event->jhat.value & SDL_HAT_RIGHT) - !!(event->jhat.value & SDL_HAT_LEFT);
	int y = !!(event->jhat.value & SDL_HAT_DOWN) - !!(event->jhat.value & SDL_HAT_UP);

	if (event->jhat.hat >= HATS)
		return;
	set(pads, event->jhat.which, x_axis, (float)x, x != 0);
	set(pads, event->jhat.which, x_axis + 1, (float)y, y != 0);
}
