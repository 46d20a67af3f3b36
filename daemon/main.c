/* tactd's command line. */
#include <getopt.h>

#include "daemon/base/log.h"
#include "daemon/server/loop.h"
#include "engine/engine.h"

#define EXIT_USAGE 2

static const char help[] =
	"usage: tactd [OPTION...]\n\n"
	"The input service for games and kiosks. It runs in the foreground.\n\n"
	"  --layout L           the keyboard layout, such as de; the system's by default\n"
	"  --variant V          the layout's variant, such as nodeadkeys\n"
	"  --rate HZ            polls a second, from 30 to 8000; 1000 by default\n"
	"  --eager              publish each press and release without waiting for the grid\n"
	"  --config FILE        the settings, in place of the default tact/tactd.ini\n"
	"  --check-config FILE  check a settings file, print it in canonical form, and exit\n"
	"  --no-devices         open no hardware; only virtual devices work\n"
	"  --verbose            also log how devices are classified, grabs, clients and reloads\n"
	"  --help, --version\n\n"
	"TACT_SOCKET names the socket. SIGHUP reloads the settings.\n";

static int check_config(struct settings_source *source)
{
	struct settings *settings = NULL;
	char error[512];
	int result = settings_load(&settings, source, error, sizeof(error));

	if (result >= 0)
		result = settings_check(settings, stdout, error, sizeof(error));
	if (result < 0)
		log_error("%s", error);
	settings_destroy(settings);
	return result < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}

static bool parse_rate(const char *text, uint32_t *rate_hz)
{
	char *end;
	long rate = strtol(text, &end, 10);

	*rate_hz = (uint32_t)rate;
	if (!*end && rate >= MIN_RATE_HZ && rate <= MAX_RATE_HZ)
		return true;
	log_error("--rate takes a whole number from %d to %d, not \"%s\"", MIN_RATE_HZ, MAX_RATE_HZ,
		  text);
	return false;
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "layout", required_argument, NULL, 'l' },
		{ "variant", required_argument, NULL, 'v' },
		{ "rate", required_argument, NULL, 'r' },
		{ "eager", no_argument, NULL, 'e' },
		{ "config", required_argument, NULL, 'c' },
		{ "check-config", required_argument, NULL, 'k' },
		{ "no-devices", no_argument, NULL, 'n' },
		{ "verbose", no_argument, NULL, 'd' },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'V' },
		{ 0 },
	};
	struct settings_source source = { 0 };
	bool hardware = true, checking = false;

	for (int option; (option = getopt_long(argc, argv, "hV", options, NULL)) != -1;) {
		switch (option) {
		case 'l':
			source.layout = optarg;
			break;
		case 'v':
			source.variant = optarg;
			break;
		case 'r':
			if (!parse_rate(optarg, &source.rate_hz))
				return EXIT_USAGE;
			break;
		case 'e':
			source.eager = true;
			break;
		case 'k':
		case 'c':
			checking |= option == 'k';
			source.path = optarg;
			break;
		case 'n':
			hardware = false;
			break;
		case 'd':
			log_verbose = true;
			break;
		case 'h':
			return fputs(help, stdout) < 0;
		case 'V':
			return puts("tactd " TACT_VERSION) < 0;
		default:
			fputs("Try \"tactd --help\".\n", stderr);
			return EXIT_USAGE;
		}
	}
	if (optind < argc) {
		log_error("unexpected argument \"%s\"; try \"tactd --help\"", argv[optind]);
		return EXIT_USAGE;
	}
	if (checking)
		return check_config(&source);

	/* A slip in the default file must not leave a kiosk without input at its next boot. */
	source.forgiving = !source.path;
	return loop_run(&source, hardware);
}
