/* A frame through tact-glfw with no daemon, beside GLFW's own callbacks, on an X server of its own. */
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <X11/Xlib.h>
#include <math.h>
#include <tact-glfw.h>
#include <unistd.h>

#include "tests/bench/play.h"
#include "tests/showcase/x-server.h"

#define ROUNDS 9
#define FRAMES 30
#define FRAME_US 16667

static Display *mouse;
static struct tact_glfw *host;
static tact_context player;
static double motion, last_x;

static void on_motion(UNUSED GLFWwindow *window, double x, UNUSED double y)
{
	motion += x - last_x;
	last_x = x;
}

static void run_frame(void)
{
	glfwPollEvents();
	if (host)
		motion += (double)tact_axis(tact_glfw_update(host), player, "Look/Right");
}

static void move_to(int x)
{
	XWarpPointer(mouse, None, DefaultRootWindow(mouse), 0, 0, 0, 0, x, 100);
	XSync(mouse, False);
}

/* The mean over half a second at 60 Hz. The time to read the clock is taken off. */
static double frame_us(GLFWwindow *window, int reports)
{
	double total_ns = 0;

	for (int i = 0; i < FRAMES; i++) {
		move_to(1);
		glfwGetCursorPos(window, NULL,
				 NULL); /* a round trip, after which that has arrived */
		run_frame();
		motion = 0;
		for (int x = 1; x <= reports; x++)
			move_to(1 + x);
		usleep(FRAME_US);
		read_ns(CLOCK_THREAD_CPUTIME_ID);

		double empty_ns = read_ns(CLOCK_THREAD_CPUTIME_ID);
		double start_ns = read_ns(CLOCK_THREAD_CPUTIME_ID);

		run_frame();
		total_ns += read_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns - (start_ns - empty_ns);
		require(fabs(motion - reports) < 0.5);
	}
	return total_ns / FRAMES / 1e3;
}

static void measure(struct row *row, GLFWwindow *window, int reports)
{
	for (int i = 0; i < ROUNDS && row_wanted(row->name); i++) {
		glfwSetCursorPosCallback(window, on_motion);
		samples_add(&row->baseline, frame_us(window, reports));
		glfwSetCursorPosCallback(window, NULL);
		host = tact_glfw_open("bench", window,
				      &(struct tact_host_options){ .source = TACT_SOURCE_WINDOW });
		require(host);
		player = play_attach(tact_glfw_connection(host), USUAL_ACTIONS, 0);
		samples_add(&row->tact, frame_us(window, reports));
		tact_glfw_close(host);
		host = NULL;
	}
	row_print(row);
}

int main(UNUSED int argc, char **argv)
{
	static struct row usual = { "update_glfw_host", "us", "GLFW's event loop", 1.3,
				    .note = "A 60 Hz frame with 17 motions." },
			  fast = { "update_glfw_host_8khz", "us", "GLFW's event loop", 1.3,
				   .note = "With 133." };

	rows_init(argv);
	require(x_server_start(NULL) == 0 && glfwInit() && (mouse = XOpenDisplay(NULL)));
	glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);

	GLFWwindow *window = glfwCreateWindow(800, 600, "bench", NULL, NULL);

	require(window);
	measure(&usual, window, 17);
	measure(&fast, window, 133);
	glfwTerminate();
	XCloseDisplay(mouse);
	return x_server_stop(NULL);
}
