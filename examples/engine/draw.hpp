/* Draws Dear ImGui's lists with OpenGL 1.1. Nothing here concerns input. */
#pragma once

void draw_init();
void draw_frame();
