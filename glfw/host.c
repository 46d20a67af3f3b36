/* The public calls, and the window's callbacks. The connection keeps the clock by itself. */
#include <linux/input-event-codes.h>
#include <tact-glfw.h>

#include "common/list.h"
#include "glfw/keys.h"
#include "glfw/pads.h"

/* Each has its name here, GLFW's setter, its parameters, and those after the window as arguments. */
/* clang-format off */
#define CALLBACKS(X) \
	X(key, glfwSetKeyCallback, (GLFWwindow *window, int a, int b, int c, int d), a, b, c, d) \
	X(text, glfwSetCharCallback, (GLFWwindow *window, unsigned a), a) \
	X(button, glfwSetMouseButtonCallback, (GLFWwindow *window, int a, int b, int c), a, b, c) \
	X(motion, glfwSetCursorPosCallback, (GLFWwindow *window, double a, double b), a, b) \
	X(scroll, glfwSetScrollCallback, (GLFWwindow *window, double a, double b), a, b) \
	X(enter, glfwSetCursorEnterCallback, (GLFWwindow *window, int a), a) \
	X(focus, glfwSetWindowFocusCallback, (GLFWwindow *window, int a), a) \
	X(size, glfwSetWindowSizeCallback, (GLFWwindow *window, int a, int b), a, b)
/* clang-format on */

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a list of parameters
#define DECLARE(name, set, parameters, ...) void(*name) parameters;

struct callbacks {
	CALLBACKS(DECLARE)
};

/* Events are dated when they are polled, so a run of motion goes to the engine as one. */
struct motion {
	bool is_waiting;
	double x, y; /* where the cursor was last fed */
};

struct tact_glfw {
	struct list link;
	struct tact *tact;
	struct tact_host_choice choice;
	GLFWwindow *window;
	bool feeds, owns_viewport;
	int width, height;
	int keyboard, mouse;
	struct pads pads;

	struct callbacks earlier, later; /* the game's, from before and after the host was opened */
	bool is_in_later;

	bool knows_cursor, cursor_is_grabbed;
	double cursor_x, cursor_y;
	struct motion motion;
};

/* The window's user pointer is the game's, so hosts are found here. Only the main thread uses it. */
static struct list hosts = { &hosts, &hosts };

static struct tact_glfw *host_of(const GLFWwindow *window)
{
	LIST_FOR_EACH(struct tact_glfw, host, &hosts, link)
		if (host->window == window)
			return host;
	return NULL;
}

/* ---- The cursor ------------------------------------------------------------------------------ */

static bool is_grabbed(GLFWwindow *window)
{
	return glfwGetInputMode(window, GLFW_CURSOR) == GLFW_CURSOR_DISABLED;
}

static void flush_motion(struct tact_glfw *host)
{
	if (!host->motion.is_waiting)
		return;

	float dx = (float)(host->cursor_x - host->motion.x);
	float dy = (float)(host->cursor_y - host->motion.y);

	host->motion.is_waiting = false;
	if (host->cursor_is_grabbed || !host->width)
		tact_virtual_motion(host->tact, host->mouse, dx, dy);
	else
		tact_local_move_pointer(host->tact, host->mouse,
					(float)(host->cursor_x / host->width),
					(float)(host->cursor_y / host->height), dx, dy);
}

/* A cursor that is grabbed or let go, or that comes back into the window, jumps. That is no motion. */
static void take_motion(struct tact_glfw *host, double x, double y)
{
	bool grabbed = is_grabbed(host->window);
	bool has_jumped = !host->knows_cursor || (host->cursor_is_grabbed && !grabbed);

	if (has_jumped || grabbed != host->cursor_is_grabbed)
		flush_motion(host);
	if (!host->motion.is_waiting)
		host->motion = (struct motion){ true, has_jumped ? x : host->cursor_x,
						has_jumped ? y : host->cursor_y };
	host->knows_cursor = true;
	host->cursor_is_grabbed = grabbed;
	host->cursor_x = x;
	host->cursor_y = y;
}

static void find_cursor(struct tact_glfw *host)
{
	double x, y;

	glfwGetCursorPos(host->window, &x, &y);
	host->knows_cursor = false;
	take_motion(host, x, y);
	flush_motion(host);
}

static void follow_cursor(struct tact_glfw *host)
{
	bool was_grabbed = is_grabbed(host->window);
	bool grabs = tact_local_follow_grab(host->tact, was_grabbed);
	struct tact_vector place;

	if (grabs != was_grabbed) {
		if (grabs && glfwRawMouseMotionSupported())
			glfwSetInputMode(host->window, GLFW_RAW_MOUSE_MOTION, GLFW_TRUE);
		glfwSetInputMode(host->window, GLFW_CURSOR,
				 grabs ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
	}
	if (host->feeds && grabs != host->cursor_is_grabbed)
		find_cursor(host);
	if (host->feeds && tact_local_next_warp(host->tact, &place) && !grabs) {
		host->cursor_x = (int)((double)place.x * host->width + 0.5);
		host->cursor_y = (int)((double)place.y * host->height + 0.5);
		glfwSetCursorPos(host->window, host->cursor_x, host->cursor_y);
	}
}

/* ---- The window's other events --------------------------------------------------------------- */

static void take_key(struct tact_glfw *host, int key, int scancode, int action,
		     UNUSED int modifiers)
{
	uint32_t control = key_control(key, scancode);

	flush_motion(host);
	if (control && action != GLFW_REPEAT)
		tact_virtual_control(host->tact, host->keyboard, control, action == GLFW_PRESS);
}

/* GLFW leaves out the letters of shortcuts with Ctrl and Alt, but not of those with Super. */
static void take_text(struct tact_glfw *host, unsigned codepoint)
{
	char text[8];

	tact_to_utf8(&(uint32_t){ codepoint }, 1, text, sizeof(text));
	if (glfwGetKey(host->window, GLFW_KEY_LEFT_SUPER) == GLFW_RELEASE &&
	    glfwGetKey(host->window, GLFW_KEY_RIGHT_SUPER) == GLFW_RELEASE)
		tact_virtual_text(host->tact, host->keyboard, text);
}

/* GLFW numbers buttons as the kernel does. */
static void take_button(struct tact_glfw *host, int button, int action, UNUSED int modifiers)
{
	flush_motion(host);
	if (button >= 0 && button <= BTN_TASK - BTN_LEFT)
		tact_virtual_control(host->tact, host->mouse, BTN_LEFT + (uint32_t)button,
				     action == GLFW_PRESS);
}

/* GLFW's horizontal offset is positive to the left. */
static void take_scroll(struct tact_glfw *host, double x, double y)
{
	flush_motion(host);
	tact_virtual_scroll(host->tact, host->mouse, (float)y, (float)-x);
}

static void take_enter(struct tact_glfw *host, UNUSED int entered)
{
	host->knows_cursor &= is_grabbed(host->window);
}

/* GLFW lets go of every key just after this, by which time they have been cancelled. */
static void take_focus(struct tact_glfw *host, int focused)
{
	flush_motion(host);
	if (!focused) {
		tact_release_seat(host->tact);
		return;
	}
	tact_request_seat(host->tact, NULL);
	find_cursor(host);
}

static void take_size(struct tact_glfw *host, int width, int height)
{
	if (width < 1 || height < 1)
		return;
	flush_motion(host);
	host->width = width;
	host->height = height;
	if (!host->owns_viewport)
		tact_set_viewport(host->tact, (uint32_t)width, (uint32_t)height);
}

/* ---- Sharing the window's callbacks with the game -------------------------------------------- */

/*
 * A window has one callback of each kind. The host's first one takes the event, and calls the game's
 * earlier one. A callback that the game sets later may call the host's first, or put it back, as Dear
 * ImGui's do, or it may do neither. So the next poll puts the host's second one in front of it.
 */
#define DEFINE(name, set, parameters, ...)                          \
	static void first_##name parameters                         \
	{                                                           \
		struct tact_glfw *host = host_of(window);           \
                                                                    \
		if (host && !host->is_in_later && WANTS(host, set)) \
			take_##name(host, __VA_ARGS__);             \
		if (host && host->earlier.name)                     \
			host->earlier.name(window, __VA_ARGS__);    \
	}                                                           \
	static void second_##name parameters                        \
	{                                                           \
		struct tact_glfw *host = host_of(window);           \
                                                                    \
		if (!host || host->is_in_later)                     \
			return;                                     \
		if (WANTS(host, set))                               \
			take_##name(host, __VA_ARGS__);             \
		host->is_in_later = true;                           \
		if (host->later.name)                               \
			host->later.name(window, __VA_ARGS__);      \
		host->is_in_later = false;                          \
	}

/* With tactd, only the size matters. */
#define WANTS(host, set) \
	((host)->feeds || (void (*)(void))(set) == (void (*)(void))glfwSetWindowSizeCallback)

CALLBACKS(DEFINE)

#define HOOK(name, set, ...) host->earlier.name = set(host->window, first_##name);

#define HOOK_AGAIN(name, set, ...)                                            \
	if ((found.name = set(host->window, first_##name)) != first_##name) { \
		set(host->window, second_##name);                             \
		if (found.name != second_##name)                              \
			host->later.name = found.name;                        \
	}

#define UNHOOK(name, set, ...)                              \
	found.name = set(host->window, host->earlier.name); \
	if (found.name != first_##name)                     \
		set(host->window, found.name == second_##name ? host->later.name : found.name);

/* ---- The public calls ------------------------------------------------------------------------ */

static void watch_window(struct tact_glfw *host)
{
	struct tact_virtual_options keyboard = { "GLFW keyboard", .flags = TACT_VIRTUAL_OWN_TEXT };
	struct tact_virtual_options mouse = { "GLFW mouse" };
	int width = 0, height = 0;

	glfwGetWindowSize(host->window, &width, &height);
	take_size(host, width, height);
	list_append(&hosts, &host->link);
	CALLBACKS(HOOK)
	if (!host->feeds)
		return;
	host->keyboard = tact_virtual_add(host->tact, TACT_DEVICE_KEYBOARD, &keyboard);
	host->mouse = tact_virtual_add(host->tact, TACT_DEVICE_MOUSE, &mouse);
	if (glfwGetWindowAttrib(host->window, GLFW_HOVERED))
		find_cursor(host);
}

struct tact_glfw *tact_glfw_open(const char *name, GLFWwindow *window,
				 const struct tact_host_options *options)
{
	struct tact_glfw *host = calloc(1, sizeof(*host));

	if (host)
		host->tact = tact_local_open(name, "GLFW", options, &host->choice);
	if (!host || !host->tact) {
		free(host);
		return NULL;
	}
	host->window = window;
	host->feeds = host->choice.source == TACT_SOURCE_WINDOW;
	host->owns_viewport = options && options->flags & TACT_HOST_OWN_VIEWPORT;
	if (window)
		watch_window(host);
	return host;
}

void tact_glfw_close(struct tact_glfw *host)
{
	struct callbacks found;

	if (!host)
		return;
	if (host->window) {
		CALLBACKS(UNHOOK)
		list_remove(&host->link);
	}
	tact_disconnect(host->tact);
	free(host);
}

struct tact *tact_glfw_connection(const struct tact_glfw *host)
{
	return host->tact;
}

enum tact_source tact_glfw_source(const struct tact_glfw *host)
{
	return host->choice.source;
}

const char *tact_glfw_source_text(const struct tact_glfw *host)
{
	return host->choice.text;
}

void tact_glfw_poll(struct tact_glfw *host)
{
	struct callbacks found;

	if (host->window) {
		CALLBACKS(HOOK_AGAIN)
		flush_motion(host);
		follow_cursor(host);
	}
	if (host->feeds)
		pads_poll(&host->pads, host->tact);
}

const struct tact_frame *tact_glfw_update(struct tact_glfw *host)
{
	tact_glfw_poll(host);
	return tact_update(host->tact);
}
