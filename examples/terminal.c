#include "terminal.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#define ROWS 24
#define LINE_SIZE 512
#define FRAME_NS (1000000000 / 60)

static char shown[ROWS][LINE_SIZE];
static int row;
static bool is_terminal;
static struct termios original;
static volatile sig_atomic_t interrupted;

static void interrupt(int signal_number)
{
	interrupted = signal_number;
}

static void restore(void)
{
	fputs("\033[?7h\033[?25h\033[?1049l", stdout);
	fflush(stdout);
	tcsetattr(STDOUT_FILENO, TCSAFLUSH, &original);
}

void terminal_open(void)
{
	signal(SIGINT, interrupt);
	signal(SIGTERM, interrupt);
	setvbuf(stdout, NULL, _IOFBF, 0);
	is_terminal = tcgetattr(STDOUT_FILENO, &original) == 0;
	if (!is_terminal)
		return;

	struct termios quiet = original;

	quiet.c_lflag &= ~(tcflag_t)ECHO;
	tcsetattr(STDOUT_FILENO, TCSANOW, &quiet);
	/* The other screen, cleared, with no cursor and no wrapping. */
	fputs("\033[?1049h\033[2J\033[?25l\033[?7l", stdout);
	atexit(restore);
}

__attribute__((format(printf, 1, 0))) static void add_line(const char *format, va_list arguments)
{
	char line[LINE_SIZE];

	vsnprintf(line, sizeof(line), format, arguments);
	if (row == ROWS || strcmp(line, shown[row++]) == 0)
		return;
	memcpy(shown[row - 1], line, sizeof(line));
	if (is_terminal)
		printf("\033[%dH\033[K %s", row, line);
	else if (*line)
		puts(line);
}

void terminal_line(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	add_line(format, arguments);
	va_end(arguments);
}

void terminal_picture(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	if (is_terminal)
		add_line(format, arguments);
	va_end(arguments);
}

bool terminal_present(void)
{
	while (row < ROWS)
		terminal_line("%s", "");
	row = 0;
	fflush(stdout);
	nanosleep(&(struct timespec){ .tv_nsec = FRAME_NS }, NULL);
	return !interrupted;
}
