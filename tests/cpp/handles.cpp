/* <tact.hpp>. Under AddressSanitizer these also show that each handle frees its object once. */
#include <algorithm>
#include <csetjmp>
#include <cstdarg>
#include <linux/input-event-codes.h>
#include <string>
#include <tact.hpp>
#include <type_traits>
#include <vector>

extern "C" {
#include <cmocka.h>
}

static_assert(!std::is_copy_constructible_v<tactpp::connection>);
static_assert(!std::is_copy_constructible_v<tactpp::context>);
static_assert(std::is_nothrow_move_assignable_v<tactpp::lease>);
static_assert(std::is_convertible_v<tactpp::context &, tact_context>);
static_assert(!std::is_convertible_v<tactpp::context, tact_context>);
static_assert(!std::is_convertible_v<tactpp::map, tact_map *>);
static_assert(sizeof(tactpp::map) == sizeof(void *));
#if __cplusplus >= 202002L
static_assert(std::ranges::input_range<decltype(tactpp::records(nullptr))>);
static_assert(std::ranges::input_range<decltype(tactpp::devices(nullptr))>);
#endif

namespace
{

/* cmocka's own assertions have casts that the strict warnings refuse. */
#define expect(condition) _assert_true((condition) ? 1 : 0, #condition, __FILE__, __LINE__)

std::vector<CMUnitTest> &tests()
{
	static std::vector<CMUnitTest> all;

	return all;
}

bool add_test(const char *name, CMUnitTestFunction function) noexcept
{
	tests().push_back({ name, function, nullptr, nullptr, nullptr });
	return true;
}

#define TEST(name)                                                           \
	void name(void **);                                                  \
	[[maybe_unused]] const bool name##_is_added = add_test(#name, name); \
	void name(void **)

struct game {
	tactpp::map map{ tact_map_create() };
	tactpp::connection input{ tact_local_create(nullptr) };
	int keyboard = tact_virtual_add(input, TACT_DEVICE_KEYBOARD, nullptr);
	tactpp::context player;

	game()
	{
		tact_map_define(map, "Jump", "KEY_SPACE");
		player = tactpp::attach(input, map);
		tact_update(input);
	}

	void tap(std::uint32_t key) const
	{
		tact_virtual_control(input, keyboard, key, 1);
		tact_virtual_control(input, keyboard, key, 0);
	}
};

TEST(context_ends_with_its_last_owner)
{
	game game;
	tact_context id = game.player;
	std::vector<tactpp::context> owners;

	owners.push_back(std::move(game.player));
	owners.emplace_back();
	expect(!game.player && owners[0] && !owners[1]);
	expect(tact_context_state(game.input, id) == TACT_CONTEXT_LIVE);
	owners[0] = tactpp::attach(game.input, game.map);
	expect(tact_context_state(game.input, id) == TACT_CONTEXT_GONE);
	id = owners[0];
	owners.clear();
	expect(tact_context_state(game.input, id) == TACT_CONTEXT_GONE);
}

TEST(lease_gives_the_keyboard_back_at_the_end_of_its_scope)
{
	game game;

	{
		tactpp::lease editing = tactpp::begin_editing(game.input, 1);

		game.tap(KEY_SPACE);

		const tact_frame *frame = tact_update(game.input);

		expect(!tact_pressed(frame, game.player, "Jump"));
		expect(!tactpp::records(frame, editing).empty());
		expect(tactpp::records(frame, tact_lease{}).empty());
	}
	game.tap(KEY_SPACE);
	expect(tact_pressed(tact_update(game.input), game.player, "Jump"));
}

TEST(retained_frame_outlives_its_connection)
{
	tactpp::retained_frame kept;
	tact_context player{};

	{
		game game;

		player = game.player;
		game.tap(KEY_SPACE);
		kept = tactpp::retained_frame(tact_frame_retain(tact_update(game.input)));
	}
	expect(tact_pressed(kept, player, "Jump"));
}

TEST(handle_that_could_not_be_made_is_false)
{
	game game;
	tactpp::connection nameless(tact_connect(nullptr, 0));
	tactpp::rebinding undefined(
		tact_rebind_begin(game.input, game.player, game.map, "Fly", nullptr));
	tactpp::queue queue(tact_queue_create(game.map, 0));
	tactpp::history history(tact_history_create(game.map, 0));

	expect(!nameless && !undefined && queue && history);
	expect(!tactpp::capture(game.input, ~0U));
}

TEST(ranges_walk_records_and_edges_in_order_and_again)
{
	game game;
	tactpp::lease capture =
		tactpp::capture(game.input, TACT_CAPTURE_EVENTS | TACT_CAPTURE_EDGES);
	std::string seen;

	game.tap(KEY_A);
	game.tap(KEY_SPACE);

	const tact_frame *frame = tact_update(game.input);
	auto records = tactpp::records(frame);

	for (const tact_record &record : records)
		seen += std::string(tact_control_name(record.control)) + " ";
	for (const tact_edge &edge : tactpp::edges(frame, game.player))
		seen += (edge.phase == TACT_PHASE_PRESS ? "+" : "-") + std::string(edge.action);
	expect(seen == "KEY_A KEY_A KEY_SPACE KEY_SPACE +Jump-Jump");
	expect(std::distance(records.begin(), records.end()) == 4);
	expect(tactpp::records(tact_update(game.input)).empty());
}

TEST(ranges_list_devices_fingers_and_firings)
{
	game game;
	int panel = tact_virtual_add(game.input, TACT_DEVICE_TOUCHSCREEN, nullptr);
	int pad = tact_virtual_add(game.input, TACT_DEVICE_PAD, nullptr);
	tactpp::lease coin(game.input, tact_reserve(game.input, "KEY_5", 0));

	tact_virtual_touch(game.input, panel, 1, TACT_PHASE_PRESS, 0.5F, 0.5F);
	tact_virtual_finger(game.input, pad, 1, TACT_PHASE_PRESS, 0.25F, 0.5F);
	game.tap(KEY_5);

	const tact_frame *frame = tact_update(game.input);
	auto devices = tactpp::devices(game.input);
	auto found = std::find_if(devices.begin(), devices.end(), [](const tact_device_t &device) {
		return device.kind == TACT_DEVICE_PAD;
	});

	expect(std::distance(devices.begin(), devices.end()) == 3);
	expect(found != devices.end() && found->player == 1);
	expect(tactpp::contacts(frame).begin()->x == 960);
	expect(tactpp::touchpad_fingers(frame, game.player).begin()->x == 0.25F);
	expect(tactpp::firings(frame).begin()->reservation.id == coin.get().id);
}

} // namespace

int main()
{
	return _cmocka_run_group_tests("tests", tests().data(), tests().size(), nullptr, nullptr);
}
