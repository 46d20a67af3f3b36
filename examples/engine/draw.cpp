#include "draw.hpp"

#include <GL/gl.h>
#include <imgui.h>

/* The font is the only texture, so it stays bound. */
void draw_init()
{
	unsigned char *pixels;
	int width, height;

	ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
	glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
		     pixels);
	glEnable(GL_TEXTURE_2D);
	glEnable(GL_BLEND);
	glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
	glEnableClientState(GL_VERTEX_ARRAY);
	glEnableClientState(GL_TEXTURE_COORD_ARRAY);
	glEnableClientState(GL_COLOR_ARRAY);
	glClearColor(0.11F, 0.15F, 0.2F, 1);
}

void draw_frame()
{
	const ImDrawData *data = ImGui::GetDrawData();
	const ImVec2 size = data->DisplaySize, scale = data->FramebufferScale;

	glViewport(0, 0, int(size.x * scale.x), int(size.y * scale.y));
	glLoadIdentity();
	glOrtho(0, size.x, size.y, 0, -1, 1);
	glDisable(GL_SCISSOR_TEST);
	glClear(GL_COLOR_BUFFER_BIT);
	glEnable(GL_SCISSOR_TEST);
	for (int i = 0; i < data->CmdListsCount; i++) {
		const ImDrawList *list = data->CmdLists[i];
		const ImDrawVert *first = list->VtxBuffer.Data;

		if (!first)
			continue;
		glVertexPointer(2, GL_FLOAT, sizeof(*first), &first->pos);
		glTexCoordPointer(2, GL_FLOAT, sizeof(*first), &first->uv);
		glColorPointer(4, GL_UNSIGNED_BYTE, sizeof(*first), &first->col);
		for (const ImDrawCmd &command : list->CmdBuffer) {
			const ImVec4 clip = command.ClipRect;

			glScissor(int(clip.x * scale.x), int((size.y - clip.w) * scale.y),
				  int((clip.z - clip.x) * scale.x),
				  int((clip.w - clip.y) * scale.y));
			glDrawElements(GL_TRIANGLES, int(command.ElemCount), GL_UNSIGNED_SHORT,
				       list->IdxBuffer.Data + command.IdxOffset);
		}
	}
}
