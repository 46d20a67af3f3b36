/* The player's bindings, and the screen that changes and saves them. */
#pragma once

#include <string>
#include <tact.hpp>

class controls
{
public:
	/* A playback's controls are another player's, so they are neither loaded nor saved. */
	controls(tact *input, bool is_playback);

	[[nodiscard]] const tact_map *map() const { return map_; }
	[[nodiscard]] tact_context player() const { return player_; }

	/* Draws the screen in the current window. Returns false once the player has left it. */
	bool show(const tact_frame *frame);

	void stop_rebinding() { rebinding_.reset(); }

private:
	void show_action(const char *action);
	void show_rebinding(const tact_frame *frame);
	void save();

	tact *input_;
	bool is_playback_;
	tactpp::map defaults_, map_;
	tactpp::context player_;
	tactpp::rebinding rebinding_;
	std::string message_;
};
