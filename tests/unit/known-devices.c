/* What the data, the settings and a device's other nodes make of a node. */
#include <sys/stat.h>

#include "tests/support/scratch.h"
#include "tests/unit/made-nodes.h"

#define STICK "ABS_X ABS_Y "
#define HAT "ABS_HAT0X ABS_HAT0Y "
#define FACE "BTN_SOUTH BTN_EAST BTN_NORTH BTN_WEST "
#define NAMED FACE "BTN_TL BTN_TR BTN_SELECT..BTN_THUMBR "
#define XPAD NAMED "ABS_X..ABS_RZ "
#define ANDROID "BTN_SOUTH..BTN_THUMBR " STICK HAT "ABS_Z ABS_RZ ABS_GAS ABS_BRAKE "
#define ENCODER "BTN_TRIGGER..BTN_BASE6 " STICK
#define KEYS "KEY_ESC..KEY_COMPOSE "
#define MENU_KEYS "KEY_BACK KEY_HOMEPAGE KEY_VOLUMEUP "
#define MOUSE "REL_X REL_Y BTN_LEFT "
#define AIM STICK "BTN_LEFT..BTN_MIDDLE "
#define WII "057e:0306", "wiimote"
#define WII_KEYS \
	"BTN_SOUTH BTN_EAST BTN_MODE KEY_UP KEY_DOWN KEY_LEFT KEY_RIGHT KEY_NEXT KEY_PREVIOUS "
#define LEFT_HALF "BTN_Z BTN_TL BTN_TL2 BTN_SELECT BTN_THUMBL BTN_DPAD_UP..BTN_DPAD_RIGHT " STICK
#define RIGHT_HALF FACE "BTN_TR BTN_TR2 BTN_START BTN_MODE BTN_THUMBR ABS_RX ABS_RY "
#define SENSOR .controls = "ABS_X..ABS_RZ", .properties = 1 << INPUT_PROP_ACCELEROMETER

#define node(...) add_node((struct shape){ __VA_ARGS__ })
#define assert_kind(node, expected) \
	assert_string_equal(device_kind_name((node)->plan.config.kind), expected)
#define assert_part_of(node, other) assert_ptr_equal((node)->plan.host, &(other)->plan)
#define assert_alone(node) assert_null((node)->plan.host)

/* Each shape is as the driver's source makes it. */
static const struct {
	struct shape shape;
	const char *controls, *names;
} pads[] = {
	{ { "Elite", "045e:0b00", "xpad", XPAD HAT "BTN_TRIGGER_HAPPY5..BTN_TRIGGER_HAPPY8" },
	  "BTN_X BTN_Y ABS_Z ABS_RX BTN_TRIGGER_HAPPY5..BTN_TRIGGER_HAPPY8",
	  "WEST NORTH LEFT_TRIGGER RIGHT_X PADDLE1 PADDLE3 PADDLE2 PADDLE4" },
	{ { "Dance Pad", "0c12:8809", "xpad",
	    FACE
	    "BTN_C BTN_Z BTN_TL2..BTN_START BTN_THUMBL BTN_THUMBR BTN_TRIGGER_HAPPY1..BTN_TRIGGER_HAPPY4" },
	  "BTN_TRIGGER_HAPPY1..BTN_TRIGGER_HAPPY4 BTN_Z BTN_C BTN_TL2",
	  "DPAD_LEFT DPAD_RIGHT DPAD_UP DPAD_DOWN LEFT_SHOULDER RIGHT_SHOULDER LEFT_TRIGGER" },
	{ { "Wired Xbox 360 Controller", NULL, "", XPAD }, "BTN_X", "WEST" },
	{ { "GPIO pad", NULL, "", XPAD }, "BTN_WEST", "WEST" },
	{ { "Posing as a DualShock 4", "054c:05c4", "", XPAD "BTN_TL2 BTN_TR2 " HAT },
	  "BTN_SOUTH BTN_WEST BTN_START",
	  "SOUTH WEST START" },
	{ { "Steam Controller", "28de:1102", "hid-steam",
	    NAMED STICK "ABS_RX ABS_RY ABS_HAT2X ABS_HAT2Y BTN_GEAR_UP" },
	  "BTN_X BTN_GEAR_UP ABS_HAT2Y",
	  "WEST PADDLE1 LEFT_TRIGGER" },
	{ { "Steam Deck", "28de:1205", "hid-steam",
	    NAMED STICK
	    "ABS_RX ABS_RY ABS_HAT0X..ABS_HAT2Y BTN_BASE BTN_THUMB BTN_DPAD_UP..BTN_DPAD_RIGHT BTN_TRIGGER_HAPPY1..BTN_TRIGGER_HAPPY4" },
	  "BTN_X BTN_BASE BTN_TRIGGER_HAPPY1 ABS_HAT0X ABS_HAT2X",
	  "WEST MISC PADDLE2 none RIGHT_TRIGGER" },
	{ { "Stadia", "18d1:9400", "stadia",
	    NAMED STICK HAT "ABS_Z ABS_RZ ABS_GAS ABS_BRAKE BTN_TRIGGER_HAPPY1..BTN_TRIGGER_HAPPY4",
	    .version = 0x111 },
	  "BTN_X BTN_Y ABS_Z ABS_BRAKE",
	  "WEST NORTH RIGHT_X LEFT_TRIGGER" },
	{ { "Shield", "0955:7214", "shield", NAMED STICK HAT "BTN_Z ABS_Z..ABS_RZ KEY_VOLUMEUP",
	    .version = 0x111 },
	  "BTN_X BTN_Y BTN_Z BTN_TL BTN_SELECT BTN_START BTN_MODE BTN_THUMBL",
	  "WEST NORTH MISC LEFT_SHOULDER BACK START GUIDE LEFT_STICK" },
	{ { "Pro Controller", "057e:2009", "nintendo", NAMED STICK "BTN_Z" },
	  "BTN_Z BTN_WEST",
	  "MISC WEST" },
	{ { "N64 Controller", "057e:2019", "nintendo", "BTN_SOUTH..BTN_MODE " STICK HAT },
	  "BTN_SELECT BTN_X BTN_Y BTN_C BTN_START",
	  "-RIGHT_Y RIGHT_Y -RIGHT_X RIGHT_X START" },
	{ { "Joy-Con (L)", "057e:2006", "nintendo", LEFT_HALF "BTN_TR BTN_TR2",
	    .bus = BUS_BLUETOOTH, .version = 0x8001 },
	  "BTN_DPAD_UP..BTN_DPAD_RIGHT BTN_TR BTN_TR2 BTN_SELECT BTN_Z ABS_X ABS_Y",
	  "WEST EAST SOUTH NORTH LEFT_SHOULDER RIGHT_SHOULDER START GUIDE -LEFT_Y LEFT_X" },
	{ { "Joy-Con (R)", "057e:2007", "nintendo", RIGHT_HALF "BTN_TL BTN_TL2" },
	  FACE "BTN_TL BTN_TL2 BTN_START ABS_RX ABS_RY",
	  "WEST SOUTH EAST NORTH LEFT_SHOULDER RIGHT_SHOULDER START LEFT_Y -LEFT_X" },
	{ { "Nintendo Wii Remote", WII, WII_KEYS "BTN_1 BTN_2" },
	  WII_KEYS "BTN_1 BTN_2",
	  "EAST SOUTH GUIDE DPAD_UP DPAD_DOWN DPAD_LEFT DPAD_RIGHT START BACK WEST NORTH" },
	{ { "Nintendo Wii Remote Nunchuk", WII, "BTN_C BTN_Z ABS_RX..ABS_RZ " HAT },
	  "BTN_C BTN_Z " HAT,
	  "LEFT_SHOULDER LEFT_TRIGGER LEFT_X -LEFT_Y" },
	{ { "Nintendo Wii Remote Classic Controller", WII,
	    WII_KEYS "BTN_X BTN_Y BTN_TL..BTN_TR2 ABS_HAT1X..ABS_HAT3Y" },
	  "BTN_A BTN_X KEY_NEXT ABS_HAT1X..ABS_HAT3X",
	  "EAST NORTH START LEFT_X -LEFT_Y RIGHT_X -RIGHT_Y none" },
	{ { "Nintendo Wii Remote Guitar", WII,
	    "BTN_1..BTN_5 BTN_SELECT BTN_START BTN_DPAD_UP BTN_DPAD_DOWN ABS_HAT0X ABS_HAT1X " STICK },
	  "BTN_1..BTN_5 BTN_DPAD_UP ABS_HAT0X",
	  "SOUTH EAST NORTH WEST LEFT_SHOULDER DPAD_UP none" },
	{ { "Unknown encoder", .controls = ENCODER },
	  "BTN_TRIGGER..BTN_TOP BTN_BASE3 BTN_BASE4 ABS_Y",
	  "SOUTH EAST WEST NORTH BACK START LEFT_Y" },
	{ { "Unknown pad of ten", .controls = "BTN_SOUTH..BTN_TR2 ABS_X..ABS_RZ" },
	  "BTN_C BTN_TL BTN_TR ABS_Z",
	  "WEST BACK START LEFT_TRIGGER" },
	{ { "Unknown pad of thirteen", .controls = "BTN_SOUTH..BTN_MODE ABS_X..ABS_Z ABS_RZ" },
	  "BTN_EAST BTN_TL2 BTN_TR2 ABS_Z",
	  "SOUTH BACK START RIGHT_X" },
	{ { "Unknown pad for Android", .controls = ANDROID MENU_KEYS },
	  "BTN_X BTN_SELECT KEY_BACK KEY_HOMEPAGE ABS_Z ABS_GAS",
	  "WEST BACK BACK GUIDE RIGHT_X RIGHT_TRIGGER" },
};

NODE_TEST(pads_are_named_as_their_drivers_send_them)
{
	assert_int_equal(start_with("")->models.faults.total, 0);
	for (size_t i = 0; i < LENGTH(pads); i++) {
		start_with(NULL);

		struct made_node *pad = add_node(pads[i].shape);

		assert_string_equal(names_of(pad, pads[i].controls), pads[i].names);
		assert_kind(pad, "pad");
	}
}

NODE_TEST(wheels_and_flight_sticks_are_not_guessed_to_be_pads)
{
	const struct shape shapes[] = {
		{ "G27", "046d:c29b", "logitech", ENCODER HAT "ABS_Z ABS_RZ" },
		{ "T300RS", "044f:b66e", NULL, ENCODER HAT "ABS_Z ABS_RZ" },
		{ "Warthog", "044f:0402", NULL, ENCODER HAT },
		{ "With a throttle", .controls = ENCODER HAT "ABS_RZ ABS_THROTTLE" },
		{ "With a lever on Z", .controls = ENCODER "ABS_Z" },
		{ "Button box", .controls = ENCODER "BTN_TRIGGER_HAPPY1..BTN_TRIGGER_HAPPY16" },
	};

	start_with("");
	for (size_t i = 0; i < LENGTH(shapes); i++) {
		start_with(NULL);

		struct made_node *stick = add_node(shapes[i]);

		assert_kind(stick, "joystick");
		assert_int_equal(stick->plan.config.form == FORM_WHEEL, i < 2);
	}
}

NODE_TEST(operators_line_is_used_only_if_it_fits_the_node)
{
	scratch_write("db.txt",
		      "03000000091200000100000000000000,Too large,a:b16,b:b17,start:b1\n"
		      "03000000091200000200000000000000,Fits,a:b1,b:b0,start:b2,guide:b40\n");
	start_with("mappings = db.txt");
	assert_string_equal(names_of(node(.controls = XPAD), "BTN_EAST"), "EAST");
	assert_string_equal(names_of(node(.ids = "1209:0002", .controls = XPAD), "BTN_EAST"),
			    "SOUTH");
}

NODE_TEST(nodes_of_a_pad_are_one_device_in_any_order)
{
	const struct shape shapes[] = {
		{ "Pad", .controls = ANDROID },
		{ "Pad Consumer Control", .controls = MENU_KEYS },
		{ "Pad Keyboard", .controls = KEYS },
		{ "Pad Mouse", .controls = MOUSE },
		{ "Pad", .controls = "BTN_TRIGGER..BTN_BASE6 ABS_THROTTLE" },
		{ "Pad Sensors", SENSOR },
	};
	struct made_node *made[LENGTH(shapes)];

	start_with("");
	for (size_t first = 0; first < LENGTH(shapes); first++) {
		start_with(NULL);
		for (size_t i = first; i < first + LENGTH(shapes); i++)
			made[i % LENGTH(shapes)] = add_node(shapes[i % LENGTH(shapes)]);
		assert_alone(made[0]);
		for (size_t i = 1; i < LENGTH(shapes); i++)
			assert_part_of(made[i], made[0]);
		assert_string_equal(names_of(made[1], MENU_KEYS), "BACK GUIDE none");
		assert_int_equal(made[3]->plan.config.reader, READER_LIBINPUT);
	}
}

NODE_TEST(cross_that_sdls_line_counts_among_keys_is_on_the_keyboard_node)
{
	start_with("");
	node("8Bitdo Zero", "05a0:3232", .controls = "BTN_SOUTH..BTN_THUMBR " STICK,
	     .bus = BUS_BLUETOOTH, .version = 1);
	assert_string_equal(names_of(node("8Bitdo Zero Keyboard", "05a0:3232", .controls = KEYS),
				     "KEY_UP KEY_RIGHT KEY_A"),
			    "DPAD_UP DPAD_RIGHT none");
}

NODE_TEST(sticks_of_an_adapter_stay_players_and_its_keyboard_stays_nobodys)
{
	start_with("");

	struct made_node *first = node(.controls = ANDROID), *keys = node(.controls = KEYS);

	assert_part_of(keys, first);
	assert_alone(node(.controls = ANDROID));
	assert_alone(keys);
	node(.controls = "BTN_TRIGGER..BTN_BASE6", .parent = "2");
	assert_alone(node(.controls = "BTN_TRIGGER..BTN_BASE6", .parent = "2"));
}

NODE_TEST(keyboard_hosts_its_media_keys_and_its_idle_joystick_but_not_a_mouse)
{
	start_with("");

	struct made_node *keys = node("Gaming Keyboard", .controls = KEYS);

	assert_part_of(node("Gaming Keyboard Consumer Control", .controls = MENU_KEYS), keys);
	assert_part_of(node("Gaming Keyboard", .controls = ENCODER), keys);
	assert_alone(node("Gaming Keyboard Mouse", .controls = MOUSE));
	assert_non_null(node("System Control", .controls = "KEY_POWER")->plan.config.ignored);
	keys = node("Receiver", .controls = KEYS, .parent = "2");
	assert_alone(node("Receiver", .controls = ENCODER, .parent = "2"));
	assert_alone(keys);
}

NODE_TEST(gun_is_one_device_by_its_ids_its_name_or_its_nodes)
{
	const char *const guns[][2] = { { "ATRAK", "d209:1601" },
					{ "GUN4IR Pro Micro P1" },
					{ "Unknown" } };

	start_with("");
	for (size_t i = 0; i < LENGTH(guns); i++) {
		start_with(NULL);

		struct made_node *keys = node(guns[i][0], guns[i][1], .controls = KEYS);
		struct made_node *stick = node(guns[i][0], guns[i][1], .controls = ENCODER);
		struct made_node *aim = node(guns[i][0], guns[i][1], .controls = AIM);

		assert_int_equal(aim->plan.config.form, FORM_GUN);
		assert_kind(keys, "keyboard");
		assert_part_of(keys, aim);
		assert_part_of(stick, aim);
	}
}

NODE_TEST(wii_remote_hosts_its_extension_and_two_joy_cons_in_a_grip_are_one_pad)
{
	start_with("");

	struct made_node *remote = node("Nintendo Wii Remote", WII, WII_KEYS);

	assert_part_of(node("Nintendo Wii Remote Classic Controller", WII,
			    WII_KEYS "BTN_X BTN_Y BTN_TL..BTN_TR2 ABS_HAT1X..ABS_HAT3Y"),
		       remote);
	assert_non_null(
		node("Nintendo Wii Remote IR", WII, "ABS_HAT0X..ABS_HAT3Y")->plan.config.ignored);

	struct made_node *left = node("Left", "057e:200e", "nintendo", LEFT_HALF, "2a", "left");

	assert_part_of(node("Right", "057e:200e", "nintendo", RIGHT_HALF, "2b", "right"), left);
	assert_alone(node("Right", "057e:200e", "nintendo", RIGHT_HALF, "3b", "another"));
	assert_string_equal(names_of(left, "BTN_DPAD_UP ABS_X"), "DPAD_UP LEFT_X");
}

NODE_TEST(setting_for_a_whole_device_goes_only_to_the_nodes_that_it_suits)
{
	static const char *const settings[][2] = {
		{ "treat-as = wheel", "joystick" },
		{ "treat-as = gun", "tablet" },
		{ "treat-as = pad", "pad" },
		{ "treat-as = joystick", "joystick" },
		{ "mapping = a:b1, leftx:a0", "pad" },
		{ "mapping = a:BTN_THUMB, leftx:ABS_X, guide:KEY_F1", "pad" },
	};
	struct made_node *keys = NULL;
	char text[200];

	for (size_t i = 0; i < LENGTH(settings); i++) {
		snprintf(text, sizeof(text), "[device]\nids = 1209:0001\n%s", settings[i][0]);
		start_with(text);

		struct made_node *sensors = node(SENSOR), *stick = node(.controls = ENCODER);

		keys = node(.controls = KEYS);
		assert_kind(stick, settings[i][1]);
		assert_kind(keys, "keyboard");
		assert_part_of(keys, stick);
		assert_int_equal(sensors->plan.config.role, ROLE_SENSORS);
	}
	assert_string_equal(names_of(keys, "KEY_F1 KEY_ESC"), "GUIDE none");
}

NODE_TEST(ipac_that_is_split_keeps_its_gamepad_and_its_trackball)
{
	start_with("[device]\nids = d209:0420\npad1 = mame");

	struct made_node *keys = node("I-PAC", "d209:0420", .controls = KEYS);
	struct made_node *pad = node("I-PAC", "d209:0420", .controls = ANDROID);

	assert_kind(pad, "pad");
	assert_alone(keys);
	assert_alone(node("I-PAC", "d209:0420", .controls = MOUSE));
}

NODE_TEST(spare_axes_of_an_encoder_are_no_triggers)
{
	start_with("");
	assert_string_equal(names_of(node("Five axes", "0079:0006", "dragonrise",
					  ENCODER "ABS_Z ABS_RX ABS_RZ"),
				     "ABS_Z ABS_RX ABS_RZ BTN_BASE"),
			    "none RIGHT_X RIGHT_Y LEFT_TRIGGER");
	assert_string_equal(
		names_of(node("Six axes", .controls = ENCODER "ABS_Z..ABS_RZ", .parent = "2"),
			 "ABS_RX ABS_RY"),
		"none none");
}

NODE_TEST(keyboard_that_also_offers_a_pad_stays_everybodys)
{
	const struct shape boards[] = { { "I-PAC 2", "d209:0420" },
					{ "Gaming Keyboard" },
					{ "Panel", .parent = "1b" } };

	start_with("");
	for (size_t i = 0; i < LENGTH(boards); i++) {
		start_with(NULL);

		struct made_node *keys = node(boards[i].name, boards[i].ids, .controls = KEYS);

		assert_alone(node(boards[i].name, boards[i].ids, .controls = ANDROID,
				  .parent = boards[i].parent));
		assert_alone(keys);
	}
}

NODE_TEST(two_players_of_one_board_are_never_merged)
{
	start_with("");
	node(.controls = FACE "BTN_START BTN_MODE");
	assert_alone(node(.controls = FACE "BTN_START"));
	start_with(NULL);

	struct made_node *first = node(.controls = ENCODER), *second = node(.controls = ENCODER);

	assert_int_not_equal(node(.controls = AIM)->plan.config.form, FORM_GUN);
	assert_alone(first);
	assert_alone(second);
	assert_non_null(
		node("LED Controller", "26ce:01a2", .controls = ENCODER)->plan.config.ignored);
}

NODE_TEST(node_with_settings_of_its_own_stays_a_device_of_its_own)
{
	start_with("[device]\nname = *Keyboard\nplayer = 2");
	node("Pad", .controls = ANDROID);
	assert_alone(node("Pad Keyboard", .controls = KEYS));
}

NODE_TEST(one_section_adds_to_what_is_known)
{
	start_with(
		"[device]\ndriver = nintendo|other\nhas = BTN_Z, !ABS_RX\nextra-mapping = back:BTN_Z\n"
		"[device]\nids = 1:2, 1209:0001\nkind = joystick\nextra-mapping = guide:b0");
	assert_string_equal(names_of(node("Pro", "057e:2009", "nintendo", NAMED STICK "BTN_Z"),
				     "BTN_Z BTN_SELECT BTN_SOUTH"),
			    "BACK BACK SOUTH");
	assert_string_equal(names_of(node(.controls = ENCODER), "BTN_TRIGGER BTN_THUMB"),
			    "GUIDE EAST");
}

NODE_TEST(bad_line_of_the_data_is_named_and_skipped_and_the_device_still_works)
{
	mkdir(scratch_path("data"), 0700);
	scratch_write(
		"data/pads.ini",
		"\xef\xbb\xbf[Device Mine]\r\n IDS = 1209:0001\r\nmapping = a:nonsense\r\nplayer = 2\r\n"
		"Extra_Mapping = misc1:BTN_MODE\r\n[device too wide]\r\nids = 12o9:1\r\nignore = yes\r\n");
	setenv("TACT_DEVICE_DATA", scratch_path("data"), 1);

	const struct messages *faults = &start_with("")->models.faults;

	unsetenv("TACT_DEVICE_DATA");
	assert_int_equal(faults->count, 3);
	assert_contains(faults->list[0], "pads.ini:3: mapping = a:nonsense");
	assert_contains(faults->list[1], "pads.ini:4: player belongs in tactd.ini");
	assert_contains(faults->list[2], "pads.ini:7: ids");

	struct made_node *pad = node(.controls = XPAD);

	assert_string_equal(names_of(pad, "BTN_SOUTH BTN_MODE"), "SOUTH MISC");
	assert_null(pad->plan.config.ignored);
}
