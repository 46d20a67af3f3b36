#include "controls.hpp"

#include <cstdio>
#include <imgui.h>

static const char *const game_name = "tact-engine";

controls::controls(tact *input, bool is_playback)
    : input_(input), is_playback_(is_playback), defaults_(tact_map_create())
{
	tact_map_define(defaults_, "Right", "KEY_D, -KEY_A, PAD_LEFT_X");
	tact_map_define(defaults_, "Down", "KEY_S, -KEY_W, PAD_LEFT_Y");
	tact_map_define(defaults_, "Fire", "BTN_LEFT, PAD_SOUTH");
	map_ = tactpp::map(tact_map_copy(defaults_));
	if (!is_playback && tact_map_load_changes(map_, game_name) < 0)
		message_ = tact_map_error(map_);
	player_ = tactpp::attach(input, map_);
}

void controls::save()
{
	bool saved = is_playback_ || tact_map_save_changes(map_, defaults_, game_name) == 0;

	tact_remap(input_, player_, map_);
	message_ = !saved ? tact_map_error(map_) : is_playback_ ? "Not saved." : "Saved.";
	std::printf("controls: %s\n", message_.c_str());
}

/* A button for each binding, and one more that adds a binding. */
void controls::show_action(const char *action)
{
	const char *binding = "";

	ImGui::PushID(action);
	ImGui::AlignTextToFramePadding();
	ImGui::TextUnformatted(action);
	for (std::uint32_t i = 0; binding; i++) {
		tact_rebind_options options = { TACT_REBIND_ESCAPE | TACT_REBIND_OTHER_MAPS };
		char label[TACT_BINDING_SIZE] = "+";

		binding = tact_map_binding(map_, action, i);
		if (binding)
			tact_label(input_, binding, label, sizeof(label));
		options.binding = i + 1;
		ImGui::PushID(int(i));
		ImGui::SameLine(i ? 0 : 60);
		if (ImGui::Button(label, { binding ? 110.0F : 24.0F, 0 })) {
			rebinding_ = tactpp::rebinding(
				tact_rebind_begin(input_, player_, map_, action, &options));
			std::printf("rebinding %s\n", action);
		}
		if (binding && ImGui::IsItemClicked(ImGuiMouseButton_Right) &&
		    tact_map_set_binding(map_, action, i, nullptr) == 0)
			save();
		ImGui::PopID();
	}
	ImGui::SameLine();
	if (ImGui::Button("Reset") && tact_map_reset_action(map_, action, defaults_) == 0)
		save();
	ImGui::PopID();
}

void controls::show_rebinding(const tact_frame *frame)
{
	tact_rebind_state state = tact_rebind_update(rebinding_, frame);

	if (state == TACT_REBIND_LISTENING)
		ImGui::TextUnformatted("Press a control, or click outside this window.");
	if (state == TACT_REBIND_CONFLICT) {
		bool is_own = tact_rebind_conflict_context(rebinding_).id == player().id;

		ImGui::Text("That is already \"%s\".", tact_rebind_conflict(rebinding_));
		if (ImGui::Button(is_own ? "Swap" : "Use for both"))
			state = tact_rebind_resolve(rebinding_, TACT_REBIND_SWAP);
		ImGui::SameLine();
	}
	if (state == TACT_REBIND_DONE)
		save();
	if (state == TACT_REBIND_FAILED)
		message_ = tact_error();
	if (state >= TACT_REBIND_DONE || ImGui::Button("Cancel"))
		rebinding_.reset();
}

bool controls::show(const tact_frame *frame)
{
	const char *action;

	if (rebinding_) {
		show_rebinding(frame);
		return true;
	}
	for (std::size_t i = 0; (action = tact_map_action(map_, i)); i++)
		if (std::string(action) != TACT_UI_CLICK)
			show_action(action);

	bool inverted = tact_map_option(map_, "Down", "scale") < 0;

	if (ImGui::Checkbox("Invert up and down", &inverted) &&
	    tact_map_set_option(map_, "Down", "scale", inverted ? -1 : 1) == 0)
		save();
	ImGui::TextDisabled("A right click unbinds. %s", message_.c_str());
	return !ImGui::Button("Back");
}
