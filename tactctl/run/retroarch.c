#include "tactctl/run/retroarch.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tactctl/run/descriptors.h"
#include "tactctl/run/needs.h"
#include "tactctl/run/shapes/shape.h"
#include "tactctl/run/words.h"

/* RetroArch numbers buttons and axes in the order of their codes. Its B is the bottom button. */
static const char *const controls[][2] = {
	{ "b_btn", "0" },	    { "a_btn", "1" },		{ "y_btn", "2" },
	{ "x_btn", "3" },	    { "l_btn", "4" },		{ "r_btn", "5" },
	{ "select_btn", "6" },	    { "start_btn", "7" },	{ "menu_toggle_btn", "8" },
	{ "l3_btn", "9" },	    { "r3_btn", "10" },		{ "up_btn", "h0up" },
	{ "down_btn", "h0down" },   { "left_btn", "h0left" },	{ "right_btn", "h0right" },
	{ "l_x_plus_axis", "+0" },  { "l_x_minus_axis", "-0" }, { "l_y_plus_axis", "+1" },
	{ "l_y_minus_axis", "-1" }, { "l2_axis", "+2" },	{ "r_x_plus_axis", "+3" },
	{ "r_x_minus_axis", "-3" }, { "r_y_plus_axis", "+4" },	{ "r_y_minus_axis", "-4" },
	{ "r2_axis", "+5" },
};

static const char *value_in(char *const *environment, const char *prefix)
{
	for (; *environment; environment++)
		if (strncmp(*environment, prefix, strlen(prefix)) == 0 &&
		    (*environment)[strlen(prefix)] == '/')
			return *environment + strlen(prefix);
	return NULL;
}

/* The mount needs its folder, and bubblewrap would give up if it could not make that. */
static bool make_folders(char *path)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(path, 0700);
		*slash = '/';
	}
	mkdir(path, 0700);
	return access(path, X_OK) == 0;
}

static int write_pad_file(void)
{
	int file = words_create();

	dprintf(file, "input_driver = \"udev\"\ninput_device = \"%s\"\n", pad_shape.name);
	dprintf(file, "input_vendor_id = \"%u\"\ninput_product_id = \"%u\"\n", pad_shape.id.vendor,
		pad_shape.id.product);
	for (size_t i = 0; i < LENGTH(controls); i++)
		dprintf(file, "input_%s = \"%s\"\n", controls[i][0], controls[i][1]);
	lseek(file, 0, SEEK_SET);
	return file;
}

bool retroarch_add_pad_file(int arguments, char *const *environment)
{
	const char *config = value_in(environment, "XDG_CONFIG_HOME=");
	const char *home = value_in(environment, "HOME=");
	char own[PATH_MAX], folder[PATH_MAX], path[PATH_MAX];

	if (!config && !home)
		return true;
	snprintf(own, sizeof(own), "%s%s/retroarch", config ? config : home,
		 config ? "" : "/.config");
	snprintf(folder, sizeof(folder), "%s/autoconfig/udev", own);
	snprintf(path, sizeof(path), "%s/%s.cfg", folder, pad_shape.name);

	bool is_installed = access(own, F_OK) == 0 || needs_find_program("retroarch") == 0;

	/* A file that the user has saved for this pad is theirs to keep. */
	if (!is_installed || access(path, F_OK) == 0 || !make_folders(folder))
		return true;
	return words_add(arguments, WORDS("--tmpfs", folder, "--file",
					  descriptor_pass(write_pad_file()).text, path));
}
