/*
 * A small engine on GLFW and Dear ImGui: a fixed-step player, a HUD with a text field, a modal menu,
 * an editor that holds the devices, and recordings. It prints what happens.
 */
#include <GLFW/glfw3.h>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "controls.hpp"
#include "draw.hpp"
#include "imgui-tact.hpp"

namespace
{

constexpr int tick_rate = 60;

/* ---- The simulation, which reads only commands ----------------------------------------------- */

struct shot {
	ImVec2 place, velocity;
	float size;
	int ticks_left;
};

struct world {
	ImVec2 player = { 400, 300 };
	float speed = 240, charge = 0;
	int fired = 0;
	std::vector<shot> shots;
};

void step(world &world, const tact_command_t &command, const tact_map *map)
{
	tact_vector_t move = tact_command_vector(&command, map, "Right", "Down");
	float aim =
		std::atan2(command.pointer.y - world.player.y, command.pointer.x - world.player.x);

	world.player.x += move.x * world.speed / tick_rate;
	world.player.y += move.y * world.speed / tick_rate;
	if (tact_command_pressed(&command, map, "Fire"))
		std::puts("charging");
	if (tact_command_cancelled(&command, map, "Fire")) {
		std::puts("charge lost");
	} else if (tact_command_released(&command, map, "Fire")) {
		world.shots.push_back({ world.player,
					{ 8 * std::cos(aim), 8 * std::sin(aim) },
					3 + 12 * world.charge,
					2 * tick_rate });
		std::printf("shot %d\n", ++world.fired);
	}
	world.charge = tact_command_held(&command, map, "Fire") ?
			       std::min(world.charge + 1.0F / tick_rate, 1.0F) :
			       0;
	for (shot &shot : world.shots) {
		shot.place = { shot.place.x + shot.velocity.x, shot.place.y + shot.velocity.y };
		shot.ticks_left--;
	}
	if (!world.shots.empty() && world.shots.front().ticks_left <= 0)
		world.shots.erase(world.shots.begin());
}

void show_world(const world &world, const char *name)
{
	ImDrawList *list = ImGui::GetBackgroundDrawList();

	list->AddCircleFilled(world.player, 16, IM_COL32(90, 200, 140, 255));
	list->AddCircle(world.player, 18 + 14 * world.charge, IM_COL32(255, 210, 90, 255));
	list->AddText({ world.player.x - ImGui::CalcTextSize(name).x / 2, world.player.y + 34 },
		      IM_COL32_WHITE, name);
	for (const shot &shot : world.shots)
		list->AddCircleFilled(shot.place, shot.size, IM_COL32(255, 210, 90, 255));
}

/* ---- The engine around it -------------------------------------------------------------------- */

tactpp::context attach_action(tact *input, const char *action, const char *bindings,
			      const tact_context_options &options)
{
	tactpp::map map(tact_map_create());

	tact_map_define(map, action, bindings);
	return tactpp::attach(input, map, options);
}

bool begin_window(const char *title, float x, float y, ImGuiWindowFlags flags = 0)
{
	ImGui::SetNextWindowPos({ x, y }, ImGuiCond_Appearing);
	return ImGui::Begin(title, nullptr,
			    flags | ImGuiWindowFlags_AlwaysAutoResize |
				    ImGuiWindowFlags_NoCollapse);
}

class engine
{
public:
	engine(tact *input, bool is_playback)
	    : input_(input), ui_(input), controls_(input, is_playback),
	      hud_(attach_action(input, "Menu", "KEY_ESC, PAD_START", {})),
	      menu_(attach_action(input, "Close", "KEY_ESC, PAD_START, PAD_EAST",
				  { TACT_CONTEXT_MODAL | TACT_CONTEXT_OFF })),
	      editor_(attach_action(input, "Editor", "KEY_F1", { TACT_CONTEXT_HOST }))
	{
		tact_set_tick_rate(input, tick_rate, 1);
	}

	~engine()
	{
		std::printf("%s ends at %.3f, %.3f after %d shots\n", name_, world_.player.x,
			    world_.player.y, world_.fired);
	}

	/* Returns false when the player quits. */
	bool run_frame(const tact_frame *frame)
	{
		while (tact_next_tick(input_))
			step(world_, tact_command(input_, controls_.player()), controls_.map());
		if (tact_pressed(frame, hud_, "Menu"))
			go_to(screen::menu);
		if (tact_pressed(frame, menu_, "Close"))
			go_to(screen_ == screen::controls ? screen::menu : screen::game);
		if (tact_pressed(frame, editor_, "Editor"))
			go_to(screen_ == screen::editor ? screen::game : screen::editor);

		ui_.begin_frame(frame);
		ImGui::NewFrame();
		show_world(world_, name_);
		show_screen(frame);
		ImGui::Render();
		ui_.end_frame();
		return screen_ != screen::none;
	}

private:
	enum class screen { game, menu, controls, editor, none };

	/* The world runs on behind the menu and the editor, and hears nothing. */
	void go_to(screen next)
	{
		screen_ = next;
		frames_shown_ = 0;
		controls_.stop_rebinding();
		tact_switch_context(input_, menu_,
				    next == screen::menu || next == screen::controls);
		tact_set_host_hold(input_, next == screen::editor ?
						   TACT_HOLD_KEYBOARD | TACT_HOLD_POINTER :
						   0);
	}

	void show_hud()
	{
		begin_window("HUD", 10, 10, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoNav);
		if (ImGui::Button("Menu"))
			go_to(screen::menu);
		ImGui::SameLine();
		ImGui::SetNextItemWidth(140);
		ImGui::InputText("Name", name_, sizeof(name_));
		if (ImGui::IsItemActivated())
			std::puts("editing the name");
		if (ImGui::IsItemDeactivated())
			std::puts("name entered");
		ImGui::Text("Shots: %d   F1: editor", world_.fired);
	}

	void show_editor()
	{
		begin_window("Scene", 10, 10);
		ImGui::Text("Player and %zu shots", world_.shots.size());
		ImGui::TextDisabled("The editor has the devices. F1 plays.");
		ImGui::End();
		begin_window("Player", 500, 10);
		ImGui::PushItemWidth(200);
		ImGui::InputText("Name", name_, sizeof(name_));
		ImGui::DragFloat2("Position", &world_.player.x);
		ImGui::SliderFloat("Speed", &world_.speed, 0, 600);
		ImGui::PopItemWidth();
	}

	void show_menu()
	{
		const ImVec2 size = { 160, 30 };

		begin_window("Menu", 310, 120);
		if (ImGui::Button("Resume", size))
			go_to(screen::game);
		if (ImGui::Button("Controls", size))
			go_to(screen::controls);
		if (ImGui::Button("Quit", size))
			go_to(screen::none);
	}

	void show_screen(const tact_frame *frame)
	{
		static const char *const names[] = { "game", "menu", "controls", "editor" };

		/* ImGui takes two frames to lay out a new window. */
		if (frames_shown_++ == 2)
			std::printf("screen: %s\n", names[int(screen_)]);
		if (screen_ == screen::game)
			show_hud();
		else if (screen_ == screen::editor)
			show_editor();
		else if (screen_ == screen::menu)
			show_menu();
		else if (begin_window("Controls", 150, 100) && !controls_.show(frame))
			go_to(screen::menu);
		ImGui::End();
	}

	tact *input_;
	imgui_tact ui_;
	controls controls_;
	tactpp::context hud_, menu_, editor_;
	screen screen_ = screen::game;
	std::uint64_t frames_shown_ = 0;
	world world_;
	char name_[32] = "Player";
};

int run(GLFWwindow *window, const char *record, const char *play)
{
	tactpp::glfw_host host(tact_glfw_open("engine", window, nullptr));
	tact *input = host ? tact_glfw_connection(host) : nullptr;

	if (!input || (record && tact_start_recording(input, record) < 0) ||
	    (play && tact_play_recording(input, play, 0) < 0)) {
		std::fprintf(stderr, "engine: %s\n", tact_error());
		return 1;
	}

	engine engine(input, play != nullptr);
	ImGuiIO &io = ImGui::GetIO();

	std::puts(tact_glfw_source_text(host));
	io.MouseDrawCursor = tact_glfw_source(host) == TACT_SOURCE_TACTD || play;
	for (bool is_running = true; is_running && !glfwWindowShouldClose(window);) {
		int width, height, pixels;

		glfwPollEvents();
		glfwGetWindowSize(window, &width, &height);
		glfwGetFramebufferSize(window, &pixels, nullptr);
		io.DisplaySize = { float(width), float(height) };
		io.DisplayFramebufferScale.x = float(pixels) / float(std::max(width, 1));
		io.DisplayFramebufferScale.y = io.DisplayFramebufferScale.x;

		const tact_frame *frame = tact_glfw_update(host);

		if (play && !tact_frame_info(frame).played_back)
			break;
		is_running = engine.run_frame(frame);
		draw_frame();
		glfwSwapBuffers(window);
	}
	return 0;
}

} // namespace

int main(int argc, char **argv)
{
	const char *record = argc == 3 && !std::strcmp(argv[1], "--record") ? argv[2] : nullptr;
	const char *play = argc == 3 && !std::strcmp(argv[1], "--play") ? argv[2] : nullptr;

	if (argc > 1 && !record && !play) {
		std::fputs("usage: engine [--record FILE | --play FILE]\n", stderr);
		return 2;
	}
	std::setvbuf(stdout, nullptr, _IOLBF, 0);
	glfwSetErrorCallback(
		[](int, const char *text) { std::fprintf(stderr, "engine: %s\n", text); });

	GLFWwindow *window =
		glfwInit() ? glfwCreateWindow(800, 600, "tact engine", nullptr, nullptr) : nullptr;

	if (!window)
		return 1;
	glfwMakeContextCurrent(window);
	glfwSwapInterval(1);
	ImGui::CreateContext();
	ImGui::GetIO().IniFilename = nullptr;
	ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard;
	draw_init();

	int status = run(window, record, play);

	ImGui::DestroyContext();
	glfwTerminate();
	return status;
}
