#include "display.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/kd.h>
#include <linux/vt.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/sysmacros.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#define RELEASE_SIGNAL SIGUSR1
#define ACQUIRE_SIGNAL SIGUSR2

struct buffer {
	uint32_t id, pitch;
	uint64_t size;
	unsigned char *pixels;
};

struct display {
	int card, tty, signals;
	sigset_t old_mask;
	uint32_t connector, crtc;
	drmModeModeInfo mode;
	struct buffer buffers[2];
	cairo_surface_t *canvas; /* in ordinary memory, since blending reads it back */
	int back;
	bool in_front, mode_set, flipping, lost;
};

/* With VT_PROCESS the kernel asks before a switch. Over ssh there is no terminal to switch. */
static void take_terminal(struct display *display)
{
	struct vt_mode mode = { VT_PROCESS, .relsig = RELEASE_SIGNAL, .acqsig = ACQUIRE_SIGNAL };
	unsigned device;
	sigset_t mask;
	char kind;

	display->tty = open("/dev/tty", O_RDWR | O_CLOEXEC);
	if (ioctl(display->tty, KDGKBTYPE, &kind) == 0 &&
	    ioctl(display->tty, TIOCGDEV, &device) == 0)
		ioctl(display->tty, VT_WAITACTIVE, minor(device));
	sigemptyset(&mask);
	sigaddset(&mask, RELEASE_SIGNAL);
	sigaddset(&mask, ACQUIRE_SIGNAL);
	sigaddset(&mask, SIGINT);
	sigaddset(&mask, SIGTERM);
	sigprocmask(SIG_BLOCK, &mask, &display->old_mask);
	display->signals = signalfd(-1, &mask, SFD_CLOEXEC);
	ioctl(display->tty, VT_SETMODE, &mode);
	ioctl(display->tty, KDSETMODE, KD_GRAPHICS);
	display->in_front = true;
}

static bool find_screen(struct display *display)
{
	drmModeRes *card = drmModeGetResources(display->card);

	for (int i = 0; card && i < card->count_connectors && !display->crtc; i++) {
		drmModeConnector *plug = drmModeGetConnector(display->card, card->connectors[i]);

		if (plug && plug->connection == DRM_MODE_CONNECTED && plug->count_modes) {
			int crtc = ffs((int)drmModeConnectorGetPossibleCrtcs(display->card, plug));

			display->connector = plug->connector_id;
			display->mode = plug->modes[0];
			display->crtc = crtc ? card->crtcs[crtc - 1] : 0;
		}
		drmModeFreeConnector(plug);
	}
	drmModeFreeResources(card);
	return display->crtc;
}

/* Returns why it failed, or NULL. */
static const char *open_card(struct display *display)
{
	const char *fault = "no screen is connected to a card in /dev/dri";
	glob_t cards = { 0 };

	glob("/dev/dri/card*", 0, NULL, &cards);
	for (size_t i = 0; i < cards.gl_pathc && fault; i++) {
		close(display->card);
		display->card = open(cards.gl_pathv[i], O_RDWR | O_CLOEXEC);
		if (display->card < 0 && errno == EACCES)
			fault = "/dev/dri: permission denied; add this user to the group \"video\"";
		else if (find_screen(display))
			fault = NULL;
	}
	globfree(&cards);
	if (!fault && !drmIsMaster(display->card))
		return "another program has the screen; run this from a text console";
	return fault;
}

static bool make_buffer(const struct display *display, struct buffer *buffer)
{
	uint32_t width = display->mode.hdisplay, height = display->mode.vdisplay, handle;
	uint64_t offset;
	int card = display->card;

	if (drmModeCreateDumbBuffer(card, width, height, 32, 0, &handle, &buffer->pitch,
				    &buffer->size) ||
	    drmModeAddFB(card, width, height, 24, 32, buffer->pitch, handle, &buffer->id) ||
	    drmModeMapDumbBuffer(card, handle, &offset))
		return false;

	void *pixels = mmap(NULL, buffer->size, PROT_WRITE, MAP_SHARED, card, (off_t)offset);

	buffer->pixels = pixels == MAP_FAILED ? NULL : pixels;
	return buffer->pixels;
}

struct display *display_open(void)
{
	struct display *display = calloc(1, sizeof(*display));

	if (!display)
		return NULL;
	display->card = -1;
	take_terminal(display);

	const char *fault = open_card(display);

	for (size_t i = 0; i < 2 && !fault; i++)
		if (!make_buffer(display, &display->buffers[i]))
			fault = strerror(errno);
	if (fault) {
		display_close(display);
		fprintf(stderr, "cannot open the display: %s\n", fault);
		return NULL;
	}
	display->canvas = cairo_image_surface_create(CAIRO_FORMAT_RGB24, display->mode.hdisplay,
						     display->mode.vdisplay);
	return display;
}

/* Closing the card frees its buffers, and the kernel then puts the console back. */
void display_close(struct display *display)
{
	if (!display)
		return;
	cairo_surface_destroy(display->canvas);
	for (size_t i = 0; i < 2 && display->buffers[i].pixels; i++)
		munmap(display->buffers[i].pixels, display->buffers[i].size);
	close(display->card);
	ioctl(display->tty, KDSETMODE, KD_TEXT);
	ioctl(display->tty, VT_SETMODE, &(struct vt_mode){ .mode = VT_AUTO });
	close(display->tty);
	close(display->signals);
	sigprocmask(SIG_SETMASK, &display->old_mask, NULL);
	free(display);
}

cairo_surface_t *display_canvas(const struct display *display)
{
	return display->canvas;
}

bool display_ready(const struct display *display)
{
	return display->in_front && !display->flipping;
}

bool display_exposed(const struct display *display)
{
	return !display->mode_set;
}

void display_present(struct display *display)
{
	const struct buffer *buffer = &display->buffers[display->back];
	const unsigned char *pixels = cairo_image_surface_get_data(display->canvas);
	size_t stride = (size_t)cairo_image_surface_get_stride(display->canvas);

	cairo_surface_flush(display->canvas);
	for (size_t y = 0; y < display->mode.vdisplay; y++)
		memcpy(buffer->pixels + y * buffer->pitch, pixels + y * stride, stride);
	if ((!display->mode_set && drmModeSetCrtc(display->card, display->crtc, buffer->id, 0, 0,
						  &display->connector, 1, &display->mode)) ||
	    drmModePageFlip(display->card, display->crtc, buffer->id, DRM_MODE_PAGE_FLIP_EVENT,
			    display)) {
		perror("cannot show a frame");
		display->lost = true;
	}
	display->mode_set = display->flipping = true;
	display->back = !display->back;
}

static void on_flip(int card, unsigned frame, unsigned seconds, unsigned micros, void *data)
{
	(void)card, (void)frame, (void)seconds, (void)micros;
	((struct display *)data)->flipping = false;
}

static bool handle_signal(struct display *display)
{
	struct signalfd_siginfo info;

	if (read(display->signals, &info, sizeof(info)) < 0)
		return false;
	if (info.ssi_signo == RELEASE_SIGNAL) {
		display->in_front = display->mode_set = false;
		drmDropMaster(display->card);
		ioctl(display->tty, VT_RELDISP, 1);
	} else if (info.ssi_signo == ACQUIRE_SIGNAL) {
		ioctl(display->tty, VT_RELDISP, VT_ACKACQ);
		drmSetMaster(display->card);
		display->in_front = true;
	}
	return info.ssi_signo != SIGINT && info.ssi_signo != SIGTERM;
}

bool display_wait(struct display *display, struct tact *input)
{
	drmEventContext events = { .version = 2, .page_flip_handler = on_flip };
	struct pollfd sources[] = {
		{ display->card, POLLIN },
		{ display->signals, POLLIN },
		{ tact_fd(input), POLLIN },
	};

	if (display->lost)
		return false;
	poll(sources, 3, tact_prepare_wait(input) ? -1 : 0);
	if (sources[0].revents)
		drmHandleEvent(display->card, &events);
	return !sources[1].revents || handle_signal(display);
}
