#include "sdl/pads.h"

#include <linux/input-event-codes.h>
#include <math.h>

/* ---- Opening pads, and their rumble, lights and batteries ---- */

struct battery {
	int percent; /* negative if it has none */
	bool charging;
};

#if SDL_API == 3
typedef SDL_JoystickID pad_address;

static uint32_t output_flags(SDL_Joystick *joystick)
{
	SDL_PropertiesID has = SDL_GetJoystickProperties(joystick);

	return SDL_GetBooleanProperty(has, SDL_PROP_JOYSTICK_CAP_RGB_LED_BOOLEAN, false) ?
		       TACT_DEVICE_HAS_LIGHT :
		       0;
}

static struct battery battery_of(SDL_Joystick *joystick)
{
	int percent = -1;
	SDL_PowerState state = SDL_GetJoystickPowerInfo(joystick, &percent);

	return (struct battery){ state == SDL_POWERSTATE_NO_BATTERY ? -1 : percent,
				 state == SDL_POWERSTATE_CHARGING };
}
#else
/* SDL2 opens a joystick by its place in the list, and not by its id. */
typedef int pad_address;

static uint32_t output_flags(SDL_Joystick *joystick)
{
	return SDL_JoystickHasLED(joystick) ? TACT_DEVICE_HAS_LIGHT : 0;
}

/* SDL2 has four levels, and these are their upper ends. */
static struct battery battery_of(SDL_Joystick *joystick)
{
	static const int percents[] = { 5, 20, 70, 100 };
	size_t level = (size_t)SDL_JoystickCurrentPowerLevel(joystick);

	return (struct battery){ level < LENGTH(percents) ? percents[level] : -1 };
}
#endif

/* Returns NULL for one that is not open. */
static struct pad *pads_find(struct pads *pads, SDL_JoystickID id)
{
	for (size_t i = 0; i < pads->count; i++)
		if (pads->items[i].id == id)
			return &pads->items[i];
	return NULL;
}

static SDL_Joystick *joystick_of(const struct pads *pads, int device)
{
	for (size_t i = 0; i < pads->count; i++)
		if (pads->items[i].device == device)
			return pads->items[i].joystick;
	return NULL;
}

static uint32_t flags_of(const struct pad *pad)
{
	uint32_t flags = TACT_DEVICE_HAS_PLAYER_LIGHTS | output_flags(pad->joystick);

	if (SDL_GetJoystickType(pad->joystick) == SDL_JOYSTICK_TYPE_WHEEL)
		flags |= TACT_DEVICE_IS_WHEEL;
	if (!pad->gamepad)
		return flags;
	if (SDL_GamepadHasSensor(pad->gamepad, SDL_SENSOR_GYRO))
		flags |= TACT_DEVICE_HAS_GYRO;
	if (SDL_GamepadHasSensor(pad->gamepad, SDL_SENSOR_ACCEL))
		flags |= TACT_DEVICE_HAS_ACCELEROMETER;
	return flags |
	       (SDL_GetNumGamepadTouchpads(pad->gamepad) > 0 ? TACT_DEVICE_HAS_TOUCHPAD : 0);
}

static void set_sensors(struct pad *pad, bool on)
{
	static const SDL_SensorType types[] = { SDL_SENSOR_GYRO, SDL_SENSOR_ACCEL };

	for (size_t i = 0; pad->gamepad && i < LENGTH(types); i++)
		if (SDL_GamepadHasSensor(pad->gamepad, types[i]))
			SDL_SetGamepadSensorEnabled(pad->gamepad, types[i], on);
	memset(pad->sensor_times_us, 0, sizeof(pad->sensor_times_us));
}

static void feed_battery(const struct pads *pads, const struct pad *pad)
{
	struct battery battery = battery_of(pad->joystick);

	if (battery.percent >= 0)
		tact_virtual_battery(pads->tact, pad->device, (uint32_t)battery.percent,
				     battery.charging);
}

static void close_pad(const struct pad *pad)
{
	if (pad->gamepad)
		SDL_CloseGamepad(pad->gamepad);
	SDL_CloseJoystick(pad->joystick);
}

static void add(struct pads *pads, pad_address address)
{
	struct pad pad = { .joystick = SDL_OpenJoystick(address) };

	if (!pad.joystick)
		return;
	pad.id = SDL_GetJoystickID(pad.joystick);
	if (pads->count == MAX_PADS || pads_find(pads, pad.id)) {
		close_pad(&pad);
		return;
	}
	pad.gamepad = SDL_IsGamepad(address) ? SDL_OpenGamepad(address) : NULL;

	struct tact_virtual_options options = {
		.name = SDL_GetJoystickName(pad.joystick),
		.serial = SDL_GetJoystickSerial(pad.joystick),
		.vendor = SDL_GetJoystickVendor(pad.joystick),
		.product = SDL_GetJoystickProduct(pad.joystick),
		.device_flags = flags_of(&pad),
	};

	pad.device = tact_virtual_add(
		pads->tact, pad.gamepad ? TACT_DEVICE_PAD : TACT_DEVICE_JOYSTICK, &options);
	if (pads->sensors_on)
		set_sensors(&pad, true);
	feed_battery(pads, &pad);
	pads->items[pads->count++] = pad;
}

/* The game may have taken the events that announced these before it opened the host. */
static void add_present(struct pads *pads)
{
#if SDL_API == 3
	SDL_JoystickID *ids = SDL_GetJoysticks(NULL);

	for (size_t i = 0; ids && ids[i]; i++)
		add(pads, ids[i]);
	SDL_free(ids);
#else
	for (int i = 0; i < SDL_NumJoysticks(); i++)
		add(pads, i);
#endif
}

bool pads_init(struct pads *pads, struct tact *tact)
{
#if SDL_API == 2
	/* PAD_SOUTH is a position, on a Nintendo pad too. SDL3 always names buttons so. */
	SDL_SetHint(SDL_HINT_GAMECONTROLLER_USE_BUTTON_LABELS, "0");
#endif
	pads->tact = tact;
	pads->started = sdl_start(SDL_INIT_GAMEPAD);
	if (pads->started)
		add_present(pads);
	return pads->started;
}

void pads_finish(struct pads *pads)
{
	for (size_t i = 0; i < pads->count; i++) {
		SDL_RumbleJoystick(pads->items[i].joystick, 0, 0, 0);
		close_pad(&pads->items[i]);
	}
	if (pads->started)
		SDL_QuitSubSystem(SDL_INIT_GAMEPAD);
}

void pads_take_added(struct pads *pads, const SDL_Event *event)
{
	add(pads, event->jdevice.which);
}

void pads_take_removed(struct pads *pads, const SDL_Event *event)
{
	struct pad *pad = pads_find(pads, event->jdevice.which);

	if (!pad)
		return;
	tact_virtual_remove(pads->tact, pad->device);
	close_pad(pad);
	array_remove(pads->items, &pads->count, (size_t)(pad - pads->items), sizeof(*pad));
}

void pads_take_battery(struct pads *pads, const SDL_Event *event)
{
	const struct pad *pad = pads_find(pads, event->jbattery.which);

	if (pad)
		feed_battery(pads, pad);
}

/*
 * SDL has one pad for each player index, and moves the other to any that is free. So a player's
 * second pad gets none, and not another player's.
 */
static void show_players(const struct pads *pads)
{
	uint32_t shown = 1;

	for (const struct pad *pad = pads->items; pad < pads->items + pads->count; pad++) {
		int index = shown >> pad->player & 1 ? -1 : (int)pad->player - 1;

		shown |= 1U << pad->player;
		if (SDL_GetJoystickPlayerIndex(pad->joystick) != index)
			SDL_SetJoystickPlayerIndex(pad->joystick, index);
	}
}

static void show_light(struct pads *pads, const struct tact_light *light)
{
	SDL_Joystick *joystick = joystick_of(pads, light->device);

	for (size_t i = 0; i < pads->count; i++)
		if (pads->items[i].device == light->device)
			pads->items[i].player = light->player;
	show_players(pads);
	if (output_flags(joystick) & TACT_DEVICE_HAS_LIGHT)
		SDL_SetJoystickLED(joystick, (Uint8)(light->colour >> 16),
				   (Uint8)(light->colour >> 8), (Uint8)light->colour);
}

void pads_apply_requests(struct pads *pads)
{
	if (!pads->count)
		return;
	for (struct tact_rumble rumble; tact_local_next_rumble(pads->tact, &rumble);)
		SDL_RumbleJoystick(joystick_of(pads, rumble.device),
				   (Uint16)(rumble.strong * UINT16_MAX),
				   (Uint16)(rumble.weak * UINT16_MAX), rumble.ms);
	for (struct tact_light light; tact_local_next_light(pads->tact, &light);)
		show_light(pads, &light);
	if (tact_local_wants_sensors(pads->tact) == pads->sensors_on)
		return;
	pads->sensors_on = !pads->sensors_on;
	for (size_t i = 0; i < pads->count; i++)
		set_sensors(&pads->items[i], pads->sensors_on);
}

/* ---- Their controls and sensors ---- */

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
static void set_control(struct pads *pads, SDL_JoystickID id, uint32_t control, float value,
			bool is_press)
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
	set_control(pads, event->gbutton.which, control, down ? 1 : 0, down);
}

void pad_take_axis(struct pads *pads, const SDL_Event *event)
{
	uint32_t control = TACT_PAD_LEFT_X + (uint32_t)event->gaxis.axis;

	if (control <= TACT_PAD_RIGHT_TRIGGER)
		set_control(pads, event->gaxis.which, control, level_of(event->gaxis.value), false);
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
		set_control(pads, event->jbutton.which,
			    number < JOYSTICK_BUTTONS ?
				    BTN_JOYSTICK + number :
				    BTN_TRIGGER_HAPPY + number - JOYSTICK_BUTTONS,
			    down ? 1 : 0, down);
}

void joystick_take_axis(struct pads *pads, const SDL_Event *event)
{
	if (event->jaxis.axis < ABS_HAT0X)
		set_control(pads, event->jaxis.which, TACT_ABS + (uint32_t)event->jaxis.axis,
			    level_of(event->jaxis.value), false);
}

void joystick_take_hat(struct pads *pads, const SDL_Event *event)
{
	uint32_t x_axis = TACT_ABS + ABS_HAT0X + 2U * event->jhat.hat;
	int x = !!(event->jhat.value & SDL_HAT_RIGHT) - !!(event->jhat.value & SDL_HAT_LEFT);
	int y = !!(event->jhat.value & SDL_HAT_DOWN) - !!(event->jhat.value & SDL_HAT_UP);

	if (event->jhat.hat >= HATS)
		return;
	set_control(pads, event->jhat.which, x_axis, (float)x, x != 0);
	set_control(pads, event->jhat.which, x_axis + 1, (float)y, y != 0);
}
