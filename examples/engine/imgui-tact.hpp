/*
 * Gives Dear ImGui its input from tact, in a window or on tactd, in place of a platform backend. Copy
 * this file. A click on a window of the UI does not reach the game, nor does typing in a text field.
 */
#pragma once

#include <algorithm>
#include <deque>
#include <imgui.h>
#include <imgui_internal.h>
#include <linux/input-event-codes.h>
#include <tact.hpp>
#include <vector>

class imgui_tact
{
public:
	explicit imgui_tact(tact *input)
	    : input_(input),
	      records_(tactpp::capture(input, TACT_CAPTURE_EVENTS | TACT_CAPTURE_TEXT))
	{
#if IMGUI_VERSION_NUM < 18900
		for (int key = 0; key < ImGuiKey_COUNT; key++)
			ImGui::GetIO().KeyMap[key] = key;
#endif
	}

	/* Call it before ImGui::NewFrame(). */
	void begin_frame(const tact_frame *frame)
	{
		ImGuiIO &io = ImGui::GetIO();
		bool has_edge = false;

		io.DeltaTime = std::max(1e-6F * float(tact_frame_info(frame).interval_us), 1e-6F);
		for (const tact_record &record : tactpp::records(frame))
			if (record.phase != TACT_PHASE_REPEAT)
				waiting_.push_back(record);

		/* ImGui sees one state a frame, so what follows a press or a release waits its turn. */
		for (; !waiting_.empty() && !has_edge; waiting_.pop_front())
			has_edge = take(io, waiting_.front());
	}

	/* Call it after ImGui::Render(). */
	void end_frame()
	{
		std::vector<tact_rect> windows;

		for (const ImGuiWindow *window : ImGui::GetCurrentContext()->Windows)
			if (window->Active && !window->Hidden &&
			    !(window->Flags & ImGuiWindowFlags_NoMouseInputs))
				windows.push_back({ window->Pos.x, window->Pos.y, window->Size.x,
						    window->Size.y });
		tact_set_blockers(input_, windows.data(), windows.size());
		if (!ImGui::GetIO().WantTextInput)
			keyboard_.reset();
		else if (!keyboard_)
			keyboard_ = { input_, tact_lease_keyboard(input_, 1, TACT_LEASE_HOST) };
	}

private:
	/* A pad drives the UI as the keys do. Shortcuts go by the letter, wherever the layout has it. */
	static int key_of(const tact_record &record)
	{
		/* clang-format off */
		static const struct { std::uint32_t control; int key; char letter; } keys[] = {
			{ KEY_LEFT, ImGuiKey_LeftArrow }, { TACT_PAD_DPAD_LEFT, ImGuiKey_LeftArrow },
			{ KEY_RIGHT, ImGuiKey_RightArrow }, { TACT_PAD_DPAD_RIGHT, ImGuiKey_RightArrow },
			{ KEY_UP, ImGuiKey_UpArrow }, { TACT_PAD_DPAD_UP, ImGuiKey_UpArrow },
			{ KEY_DOWN, ImGuiKey_DownArrow }, { TACT_PAD_DPAD_DOWN, ImGuiKey_DownArrow },
			{ KEY_SPACE, ImGuiKey_Space }, { TACT_PAD_SOUTH, ImGuiKey_Space },
			{ KEY_ENTER, ImGuiKey_Enter }, { KEY_KPENTER, ImGuiKey_Enter },
			{ KEY_ESC, ImGuiKey_Escape }, { KEY_TAB, ImGuiKey_Tab },
			{ KEY_HOME, ImGuiKey_Home }, { KEY_END, ImGuiKey_End },
			{ KEY_PAGEUP, ImGuiKey_PageUp }, { KEY_PAGEDOWN, ImGuiKey_PageDown },
			{ KEY_DELETE, ImGuiKey_Delete }, { KEY_BACKSPACE, ImGuiKey_Backspace },
			{ 0, ImGuiKey_A, 'a' }, { 0, ImGuiKey_C, 'c' }, { 0, ImGuiKey_V, 'v' },
			{ 0, ImGuiKey_X, 'x' }, { 0, ImGuiKey_Y, 'y' }, { 0, ImGuiKey_Z, 'z' },
		};
		/* clang-format on */

		for (const auto &known : keys)
			if (known.control ? known.control == record.control :
					    (record.keysym | ' ') == std::uint32_t(known.letter))
				return known.key;
		return -1;
	}

	static void set_key(ImGuiIO &io, int key, bool down, unsigned modifiers)
	{
#if IMGUI_VERSION_NUM < 18900
		io.KeysDown[key] = down;
		io.KeyCtrl = modifiers & TACT_MOD_CTRL;
		io.KeyShift = modifiers & TACT_MOD_SHIFT;
#else
		io.AddKeyEvent(ImGuiMod_Ctrl, modifiers & TACT_MOD_CTRL);
		io.AddKeyEvent(ImGuiMod_Shift, modifiers & TACT_MOD_SHIFT);
		io.AddKeyEvent(ImGuiKey(key), down);
#endif
	}

	/* Returns whether it was a press or a release that ImGui uses. */
	static bool take(ImGuiIO &io, const tact_record &record)
	{
		bool down = record.phase == TACT_PHASE_PRESS;
		bool clicks = record.type == TACT_RECORD_TOUCH && record.phase != TACT_PHASE_MOVE;
		int key = record.control ? key_of(record) : -1;

		clicks |= record.control == BTN_LEFT || record.control == BTN_RIGHT;
		if (clicks || record.type == TACT_RECORD_POINTER ||
		    record.type == TACT_RECORD_TOUCH)
			io.MousePos = { record.x, record.y };
		if (record.phase == TACT_PHASE_CANCEL) /* so that it clicks nothing */
			io.MousePos = { -FLT_MAX, -FLT_MAX };
		if (clicks)
			io.MouseDown[record.control == BTN_RIGHT] = down;
		if (record.type == TACT_RECORD_SCROLL)
			io.MouseWheel += record.dy;
		if (record.type == TACT_RECORD_TEXT)
			io.AddInputCharacter(record.codepoint);
		if (key >= 0)
			set_key(io, key, down, down ? record.modifiers : 0);
		return clicks || key >= 0;
	}

	tact *input_;
	tactpp::lease records_, keyboard_;
	std::deque<tact_record> waiting_;
};
