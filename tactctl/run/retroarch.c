#include "tactctl/run/retroarch.h"

#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/address.h"
#include "tactctl/run/requirements.h"
#include "tactctl/run/shapes.h"

#define PAD_FILE RUN_FOLDER "/retroarch-pad.cfg"

/* Its B is the bottom button. */
static const struct {
	const char *name;
	uint16_t control;
} controls[] = {
	{ "b", TACT_PAD_SOUTH },
	{ "a", TACT_PAD_EAST },
	{ "y", TACT_PAD_WEST },
	{ "x", TACT_PAD_NORTH },
	{ "l", TACT_PAD_LEFT_SHOULDER },
	{ "r", TACT_PAD_RIGHT_SHOULDER },
	{ "select", TACT_PAD_BACK },
	{ "start", TACT_PAD_START },
	{ "menu_toggle", TACT_PAD_GUIDE },
	{ "l3", TACT_PAD_LEFT_STICK },
	{ "r3", TACT_PAD_RIGHT_STICK },
	{ "up", TACT_PAD_DPAD_UP },
	{ "down", TACT_PAD_DPAD_DOWN },
	{ "left", TACT_PAD_DPAD_LEFT },
	{ "right", TACT_PAD_DPAD_RIGHT },
	{ "l_x", TACT_PAD_LEFT_X },
	{ "l_y", TACT_PAD_LEFT_Y },
	{ "r_x", TACT_PAD_RIGHT_X },
	{ "r_y", TACT_PAD_RIGHT_Y },
	{ "l2", TACT_PAD_LEFT_TRIGGER },
	{ "r2", TACT_PAD_RIGHT_TRIGGER },
};

static void write_pad_file(void)
{
	FILE *file = fopen(PAD_FILE, "wxe");

	if (!file)
		return;
	fprintf(file, "input_driver = \"udev\"\ninput_device = \"%s\"\n", pad_shape.name);
	fprintf(file, "input_vendor_id = \"%u\"\ninput_product_id = \"%u\"\n", pad_shape.id.vendor,
		pad_shape.id.product);
	for (size_t i = 0; i < LENGTH(controls); i++) {
		const char *name = controls[i].name;
		size_t number = pad_number_of(controls[i].control);

		if (control_is_button(controls[i].control))
			fprintf(file, "input_%s_btn = \"%zu\"\n", name, number);
		else if (control_is_one_sided(controls[i].control))
			fprintf(file, "input_%s_axis = \"+%zu\"\n", name, number);
		else
			fprintf(file,
				"input_%s_plus_axis = \"+%zu\"\ninput_%s_minus_axis = \"-%zu\"\n",
				name, number, name, number);
	}
	fclose(file);
}

/* A path in its folder of settings. */
static const char *own_path(char path[PATH_MAX], const char *name)
{
	const char *config = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");

	if (config && *config == '/')
		snprintf(path, PATH_MAX, "%s/retroarch/%s", config, name);
	else
		snprintf(path, PATH_MAX, "%s/.config/retroarch/%s", home ? home : RUN_FOLDER, name);
	return path;
}

/* Running a file counts as opening it. A RetroArch that is not in PATH still opens its settings. */
void retroarch_init(struct retroarch *retroarch)
{
	char path[PATH_MAX];

	*retroarch = (struct retroarch){ inotify_init1(IN_NONBLOCK | IN_CLOEXEC) };
	if (program_find("retroarch", path) == 0)
		inotify_add_watch(retroarch->watch, path, IN_OPEN);
	inotify_add_watch(retroarch->watch, own_path(path, "retroarch.cfg"), IN_OPEN);
}

static void make_folders_for(char *path)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(path, 0755);
		*slash = '/';
	}
}

/* Once the driver's folder has a file, RetroArch looks no further, so that folder is never made. */
void retroarch_note_start(struct retroarch *retroarch)
{
	char path[PATH_MAX], name[64];

	(void)!read(retroarch->watch, path, sizeof(path));

	const char *folder = access(own_path(path, "autoconfig/udev"), F_OK) == 0 ?
				     "autoconfig/udev" :
				     "autoconfig";

	/* A file that the user has saved for this pad is the one that counts. */
	snprintf(name, sizeof(name), "%s/%s.cfg", folder, pad_shape.name);
	if (access(own_path(path, name), F_OK) == 0)
		return;
	snprintf(name, sizeof(name), "%s/tact-run.cfg", folder);
	own_path(retroarch->link, name);
	write_pad_file();
	make_folders_for(retroarch->link);
	(void)!symlink(PAD_FILE, retroarch->link);
}

void retroarch_finish(struct retroarch *retroarch)
{
	if (*retroarch->link)
		unlink(retroarch->link);
}
