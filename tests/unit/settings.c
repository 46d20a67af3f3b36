/* The settings file, and which of it applies to a device. */
#include "daemon/config/configuration.h"
#include "daemon/config/match.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

static struct configuration *configuration;
static const struct settings *settings;
static char error[512];

/* Negative if a line is bad, and then "error" names the first. */
static int load_from(struct settings_source source)
{
	configuration_destroy(configuration);
	configuration = configuration_load(&source, NULL, 0, error, sizeof(error));
	assert_non_null(configuration);
	settings = configuration->settings;
	if (settings->faults.count)
		snprintf(error, sizeof(error), "%s", settings->faults.list[0]);
	return settings->faults.count ? -1 : 0;
}

static int load(const char *text)
{
	return load_from((struct settings_source){ .path = scratch_write("tactd.ini", text) });
}

static const char *fault_in(const char *text)
{
	if (load(text) < 0)
		return error;
	assert_int_equal(configuration->unusable.count, 1);
	return configuration->unusable.list[0];
}

/* To free(). */
static char *canonical(void)
{
	char *text = NULL;
	FILE *out = open_memstream(&text, &(size_t){ 0 });

	assert_int_equal(settings->faults.count + configuration->unusable.count, 0);
	settings_print(settings, out);
	fclose(out);
	return text;
}

static struct device_settings settings_of(struct device_info info)
{
	struct subject subject;

	subject_init(&subject, &info, &(struct device_marks){ info.public.kind });
	return settings_for_device(settings, &subject);
}

TEST(version_1_still_reads_the_same)
{
	assert_int_equal(load(read_text(SOURCE_DIR "/tests/samples/settings-1.ini")), 0);
	assert_int_equal(settings->rate_hz, 500);
	assert_true(settings->eager && settings->locked && settings->under_desktop &&
		    settings->numlock);

	struct device_settings plain = settings_of((struct device_info){ 0 });
	struct device_settings scanner = settings_of(
		(struct device_info){ .public = { .vendor = 0x5e0, .product = 0x1200 } });
	struct device_settings stick = settings_of((struct device_info){
		.public.kind = TACT_DEVICE_JOYSTICK, .port = "usb-1.1/input0" });

	assert_string_equal(plain.layout.variant, "nodeadkeys");
	assert_true(plain.repeat_delay_ms == 300 && plain.repeat_hz == 30 && plain.tap_to_click);
	assert_true(plain.dead_zone == 0.25F && plain.pointer_speed == -0.5F && !plain.ignore);
	assert_true(scanner.text_only && scanner.own_modifiers);
	assert_string_equal(scanner.layout.layout, "us");
	assert_string_equal(scanner.layout.variant, "");
	assert_true(stick.player == 2 && stick.debounce_ms == 5);
	assert_string_equal(stick.mapping, "south:BTN_THUMB, dpleft:-a0");
	assert_true(settings_of((struct device_info){ .serial = "A; #1" }).ignore);
}

TEST(canonical_form_reads_back_as_itself)
{
	load(read_text(SOURCE_DIR "/tests/samples/settings-1.ini"));

	AUTO_FREE char *first = canonical();

	load(first);

	AUTO_FREE char *second = canonical();

	assert_string_equal(first, second);
}

TEST(name_with_quotes_and_a_hash_survives_the_canonical_form)
{
	static const char *const names[][2] = {
		{ "Bob's 7\" panel #2", "Bob's 7\" panel #2" },
		{ "'7\" panel # two'", "7\" panel # two" },
		{ "\"Bob's; pad\"", "Bob's; pad" },
	};

	for (size_t i = 0; i < LENGTH(names); i++) {
		char text[128];

		snprintf(text, sizeof(text), "[device]\nname = %s\nignore = yes\n", names[i][0]);
		assert_int_equal(load(text), 0);

		AUTO_FREE char *printed = canonical();

		assert_int_equal(load(printed), 0);
		assert_string_equal(settings->sections[0].name, names[i][1]);
	}
}

TEST(every_line_of_the_installed_sample_is_valid)
{
	char *text = strdup(read_text(SOURCE_DIR "/systemd/tactd.ini"));

	for (char *hash = text; (hash = strstr(hash, "\n#")); hash++)
		if (hash[2] != ' ' && hash[2] != '\n')
			hash[1] = ' ';
	assert_int_equal(load(text), 0);
	free(text);
	assert_int_equal(settings->section_count, 8);
}

TEST(file_as_people_save_it_reads_like_a_clean_one)
{
	static const char *const spellings[] = {
		"\xef\xbb\xbf[TactD]\r\nRATE=60 hz\r\n\r\n[Device]\r\nName=Pad #2\r\nTEXT_ONLY=True",
		"  rate : 60 # slow\n\t[ device \"one\" ] ; left\n  name = 'Pad #2'\n    text only = on",
		"\xc2\xa0rate\xc2\xa0=\xc2\xa0 60\n[device]\nname = Pad\xc2\xa0#2\ntext-only = yes",
		"; old Mac\rrate = 60\r[device:a]\rname = Pad #2 ; mine\rtextonly = 1\r",
	};

	load("[tactd]\nrate = 60\n[device]\nname = Pad #2\ntext-only = yes\n");

	AUTO_FREE char *clean = canonical();

	for (size_t i = 0; i < LENGTH(spellings); i++) {
		load(spellings[i]);

		AUTO_FREE char *text = canonical();

		assert_string_equal(text, clean);
	}
}

TEST(fault_names_the_file_line_and_cause)
{
	static const char *const cases[][2] = {
		{ "\nrate = 29",
		  "tactd.ini:2: rate = 29: it must be a whole number from 30 to 8000" },
		{ "laoyut = de", ":1: unknown key \"laoyut\"; did you mean \"layout\"?" },
		{ "eager = maybe", "must be yes or no" },
		{ "eager", "expected \"key = value\"" },
		{ "rate = 60\nrate = 70", ":2: rate is given twice" },
		{ "dead-zone = 0,2", "must be a number from 0 to 0.95" },
		{ "pointer-speed = nan", "must be a number" },
		{ "repeat-delay = 1 s", "ms" },
		{ "rotation = 45", "must be 0, 90, 180 or 270" },
		{ "version = 2", "version 2 is newer" },
		{ "ignore = yes", "ignore belongs in a [device] section" },
		{ "[devices]", "unknown section [devices]" },
		{ "[device\nname = a", ":1: this heading has no closing" },
		{ "[device]\nname = a\nrate = 60", ":3: rate belongs under [tactd]" },
		{ "\n[device]\nignore = yes", ":2: this section does not say which devices" },
		{ "[device]\nname =\nignore = yes", "must not be empty" },
		{ "[device]\nname = \"a", "quotes" },
		{ "[device]\nname = caf\xe9", "UTF-8" },
		{ "[device]\nids = 12345:1", "such as 045e:028e" },
		{ "[device]\nname = a\nregion = 0.5 0 1 1", "inside the viewport" },
		{ "[device]\nname = a\ncalibration = 1 0 0", "must be 6 numbers" },
		{ "[device]\nname = a\ncalibration = 0 0 0 0 0 0", "flattens" },
		{ "[device]\nname = a\nmapping = suoth:b0", "did you mean \"south\"?" },
		{ "\n\nlayout = klingon", ":3: cannot load the keyboard layout \"klingon\"" },
		{ "[device]\nname = a\nvariant = odd", ":3: cannot load the keyboard layout" },
		{ "mappings = none.txt", "/none.txt: No such file" },
	};

	for (size_t i = 0; i < LENGTH(cases); i++)
		assert_contains(fault_in(cases[i][0]), cases[i][1]);
}

TEST(what_is_not_a_text_file_is_refused)
{
	const char *utf16 = scratch_write_bytes("wide.ini", "\xff\xfer\0a\0", 6);

	assert_true(load_from((struct settings_source){ .path = utf16 }) < 0);
	assert_contains(error, "UTF-16");
	assert_true(load_from((struct settings_source){ .path = scratch_path("none") }) < 0);
	assert_contains(error, "none: No such file");
	assert_true(load_from((struct settings_source){ .path = scratch_path("") }) < 0);
	assert_contains(error, "Is a directory");
}

TEST(long_lines_and_equal_headings_stay_whole_and_apart)
{
	char text[8000];

	snprintf(text, sizeof(text),
		 "[device %0300d]\nname = a\nmapping = a:b0,%800sb:b1\n"
		 "[device %0300d]\nname = b\nplayer = 4\n",
		 0, "", 0);
	assert_int_equal(load(text), 0);
	assert_contains(settings_of((struct device_info){ .public.name = "a" }).mapping, "b:b1");
	assert_int_equal(settings_of((struct device_info){ .public.name = "a" }).player, 0);
	assert_int_equal(settings_of((struct device_info){ .public.name = "B" }).player, 4);
}

TEST(file_line_and_mapping_work_up_to_their_limits_which_are_then_named)
{
	/* Spaces go between the two parts, so a file or line that is cut loses its last word. */
	static const struct {
		const char *before, *last;
		int width;
		const char *cause;
	} cases[] = {
		{ "#", "\n[device]\nname = a\nmapping = b:b1", (1 << 20) - 1, "limit of 1 MiB" },
		{ "[device]\nname = a\nmapping =", "b:b1", 4094 - 9, "longer than 4094 bytes" },
		{ "[device]\nname = a\nmapping = a:b0,", "b:b1", 1023 - 5,
		  "shorter than 1024 bytes" },
	};
	static char text[(1 << 20) + 2];

	for (size_t i = 0; i < LENGTH(cases); i++) {
		sprintf(text, "%s%*s", cases[i].before, cases[i].width, cases[i].last);
		assert_int_equal(load(text), 0);
		assert_contains(settings->sections[0].mapping, "b:b1");
		sprintf(text, "%s%*s", cases[i].before, cases[i].width + 1, cases[i].last);
		assert_contains(fault_in(text), cases[i].cause);
	}
}

TEST(numbers_work_up_to_their_limits_which_are_then_named)
{
	static const char *const cases[][3] = {
		{ "repeat-delay = 1", "repeat-delay = 0", "from 1 to 10000" },
		{ "repeat-delay = 10000", "repeat-delay = 10001", "from 1 to 10000" },
		{ "repeat-rate = 1000", "repeat-rate = 1001", "from 0 to 1000" },
		{ "debounce = 1000", "debounce = 1001", "from 0 to 1000" },
		{ "dead-zone = 0.95", "dead-zone = 0.951", "from 0 to 0.95" },
	};

	for (size_t i = 0; i < LENGTH(cases); i++) {
		assert_int_equal(load(cases[i][0]), 0);
		assert_contains(fault_in(cases[i][1]), cases[i][2]);
	}
}

TEST(sections_work_up_to_their_limit_which_is_then_named)
{
	char text[257 * 40], *end = text;

	for (int i = 1; i <= 256; i++)
		end += sprintf(end, "[device]\nname = %d\nplayer = 2\n", i);
	assert_int_equal(load(text), 0);
	assert_int_equal(settings_of((struct device_info){ .public.name = "256" }).player, 2);
	sprintf(end, "[device]\nname = 257\nplayer = 2\n");
	assert_contains(fault_in(text), ":769: more than 256 [device] sections");
}

TEST(forgiving_load_skips_a_bad_line_and_a_bad_section)
{
	const char *path = scratch_write(
		"tactd.ini",
		"rate = fast\nlocked = yes\n[device]\nkind = keyboard\nnmae = Cam\nignore = yes");

	load_from((struct settings_source){ .path = path });
	assert_contains(settings->faults.list[0], "tactd.ini:1: rate");
	assert_true(settings->locked && settings->rate_hz == 1000);
	assert_false(
		settings_of((struct device_info){ .public.kind = TACT_DEVICE_KEYBOARD }).ignore);
}

TEST(flag_beats_file_which_beats_the_system)
{
	setenv("XKB_DEFAULT_LAYOUT", "fr", 1);
	setenv("XKB_DEFAULT_VARIANT", "bepo", 1);
	load("");
	assert_string_equal(settings->defaults.layout.variant, "bepo");
	load("layout = DE\nrate = 60");
	assert_string_equal(settings->defaults.layout.layout, "de");
	assert_string_equal(settings->defaults.layout.variant, "");
	load_from((struct settings_source){ scratch_path("tactd.ini"), "it", .rate_hz = 90 });
	assert_string_equal(settings->defaults.layout.layout, "it");
	assert_int_equal(settings->rate_hz, 90);
	unsetenv("XKB_DEFAULT_LAYOUT");
	unsetenv("XKB_DEFAULT_VARIANT");
}

TEST(port_matches_itself_and_not_its_neighbours)
{
	load("[device]\nport = usb-1.1\nplayer = 1\n[device]\nname = [x] pad\nplayer = 2");
	assert_int_equal(settings_of((struct device_info){ .port = "usb-1.1/input2" }).player, 1);
	assert_int_equal(settings_of((struct device_info){ .port = "usb-1.10/input0" }).player, 0);
	assert_int_equal(settings_of((struct device_info){ .port = "usb-1.1.2/input0" }).player, 0);
	assert_int_equal(settings_of((struct device_info){ .public.name = "[x] pad" }).player, 2);
}

TEST(matrix_calibrates_then_rotates_then_places)
{
	const float expected[6] = { 0, -1, 1, 1, 0, 0.25F };
	float matrix[6];

	load(read_text(SOURCE_DIR "/tests/samples/settings-1.ini"));

	struct device_settings panel = settings_of((struct device_info){ .public.name = "eeti 7" });

	settings_matrix(&panel, matrix);
	for (size_t i = 0; i < LENGTH(matrix); i++)
		assert_float_equal(matrix[i], expected[i], 1e-6F);
}

TEST(every_bad_line_is_named_once)
{
	load("// my kiosk\n\nlocked = yes;\n[device]\nnmae = a\nplayer = 17\n");
	assert_int_equal(settings->faults.count, 4);
	assert_contains(settings->faults.list[1], ":3: locked = yes;: it must be yes or no");
	assert_contains(settings->faults.list[3], ":6: player");
}

TEST(faults_past_the_hundredth_are_counted)
{
	char text[150 * 2 + 1] = "";

	for (size_t i = 0; i < 150; i++)
		memcpy(text + 2 * i, "x\n", 3);
	load(text);
	assert_string_equal(settings->faults.list[99], "51 more faults are not listed");
}

TEST(two_sections_for_one_device_are_warned_of)
{
	assert_int_equal(
		load("[device]\nids = d209:301\nplayer = 1\n[device]\nids = D209:0301\nplayer = 2"),
		0);
	assert_contains(settings->warnings.list[0], "lines 1 and 4");
	load("[device]\nids = d209:301\nplayer = 1\n[device]\nids = d209:301\ndebounce = 5");
	assert_int_equal(settings->warnings.count, 0);
}

TEST(lock_service_chord_and_kind_survive_the_canonical_form)
{
	load("locked = Always\nservice chord = key_f1 + pad_start\n[device]\nname = a\ntreat-as = Pad");

	AUTO_FREE char *printed = canonical();

	assert_contains(printed, "locked = always\nservice-chord = KEY_F1+PAD_START\n");
	assert_int_equal(load(printed), 0);
	assert_int_equal(settings_treat_as(&settings->sections[0]), TACT_DEVICE_PAD);
	assert_contains(fault_in("service-chord = KEY_F1+KEY_ENTRE"), "did you mean \"KEY_ENTER\"");
	assert_contains(fault_in("service-chord = KEY_F1+REL_X"), "keys or buttons");
}

TEST(only_a_comment_may_follow_a_heading)
{
	assert_contains(fault_in("[tactd] locked = yes\n"),
			":1: \"locked = yes\" follows a heading");
	assert_contains(fault_in("\n[device a] name = Pad [2]\nkind = pad\n"), ":2: \"name = Pad");
	assert_int_equal(settings->section_count, 0);
	assert_int_equal(load("[tactd]# a = [b]\n[device [left] pad] ; mine\nname = a\n"), 0);
}
