/* A libretro core with no game. Like any core it looks once a frame, and it prints each press. */
#include <libretro.h>
#include <stdio.h>

#include "common/util.h"

#define SIDE 16

static retro_environment_t environment;
static retro_video_refresh_t show;
static retro_input_poll_t poll_input;
static retro_input_state_t is_down;

/* With no picture, RetroArch has nothing to scale motion and aim by, and gives only buttons. */
static void print_click(unsigned port)
{
	static bool was_down[2];
	bool down = is_down(port, RETRO_DEVICE_MOUSE, 0, RETRO_DEVICE_ID_MOUSE_LEFT);

	if (down && !was_down[port])
		printf("P%u:click ", port + 1);
	was_down[port] = down;
}

void retro_run(void)
{
	static const char *const names[] = { "B",    "Y",    "select", "start", "up",
					     "down", "left", "right",  "A",	"X" };
	static const uint16_t picture[SIDE * SIDE];
	static bool was_down[2][LENGTH(names)], is_running;

	if (!is_running)
		printf("core is running\n");
	is_running = true;
	poll_input();
	for (unsigned port = 0; port < LENGTH(was_down); port++) {
		for (unsigned id = 0; id < LENGTH(names); id++) {
			bool down = is_down(port, RETRO_DEVICE_JOYPAD, 0, id);

			if (down && !was_down[port][id])
				printf("P%u:%s ", port + 1, names[id]);
			was_down[port][id] = down;
		}
		print_click(port);
	}
	fflush(stdout);
	show(picture, SIDE, SIDE, SIDE * sizeof(*picture));
}

void retro_set_environment(retro_environment_t callback)
{
	environment = callback;
	environment(RETRO_ENVIRONMENT_SET_SUPPORT_NO_GAME, &(bool){ true });
}

void retro_get_system_info(struct retro_system_info *info)
{
	*info = (struct retro_system_info){ "presses", "1", "" };
}

void retro_get_system_av_info(struct retro_system_av_info *info)
{
	*info = (struct retro_system_av_info){ { SIDE, SIDE, SIDE, SIDE, 1 }, { 60, 44100 } };
}

/* clang-format off */
void retro_set_video_refresh(retro_video_refresh_t callback) { show = callback; }
void retro_set_input_poll(retro_input_poll_t callback) { poll_input = callback; }
void retro_set_input_state(retro_input_state_t callback) { is_down = callback; }

/* RetroArch needs these to be there, and this core has no use for them. */
unsigned retro_api_version(void) { return RETRO_API_VERSION; }
unsigned retro_get_region(void) { return RETRO_REGION_NTSC; }
bool retro_load_game(UNUSED const struct retro_game_info *game) { return true; }
bool retro_load_game_special(UNUSED unsigned type, UNUSED const struct retro_game_info *games,
			     UNUSED size_t count) { return false; }
void retro_set_audio_sample(UNUSED retro_audio_sample_t callback) {}
void retro_set_audio_sample_batch(UNUSED retro_audio_sample_batch_t callback) {}
void retro_set_controller_port_device(UNUSED unsigned port, UNUSED unsigned device) {}
void retro_init(void) {}
void retro_deinit(void) {}
void retro_reset(void) {}
void retro_unload_game(void) {}
void retro_cheat_reset(void) {}
void retro_cheat_set(UNUSED unsigned index, UNUSED bool on, UNUSED const char *code) {}
size_t retro_serialize_size(void) { return 0; }
bool retro_serialize(UNUSED void *data, UNUSED size_t size) { return false; }
bool retro_unserialize(UNUSED const void *data, UNUSED size_t size) { return false; }
void *retro_get_memory_data(UNUSED unsigned id) { return NULL; }
size_t retro_get_memory_size(UNUSED unsigned id) { return 0; }
/* clang-format on */
