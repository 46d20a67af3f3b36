/* tactd's command line. */
#include <errno.h>
#include <getopt.h>

#include "daemon/base/log.h"
#include "daemon/config/configuration.h"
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
	"  --locked MODE        no, yes or always; it holds even if the settings cannot be read\n"
	"  --config FILE        the settings, in place of the default tact/tactd.ini\n"
	"  --check-config FILE  check a settings file, print it in canonical form, and exit\n"
	"  --no-devices         open no hardware; only virtual devices work\n"
	"  --verbose            also log how devices are classified, grabs, clients and reloads\n"
	"  --help, --version\n\n"
	"TACT_SOCKET names the socket. SIGHUP reloads the settings.\n";

/* The exit status, once all that is to be printed has been. */
static int finish_output(void)
{
	if (fflush(stdout) == 0 && !ferror(stdout))
		return EXIT_SUCCESS;
	log_error("cannot write to standard output: %s", strerror(errno));
	return EXIT_FAILURE;
}

static int check_config(const struct settings_source *source)
{
	char error[512];
	struct configuration *configuration =
		configuration_load(source, NULL, 0, error, sizeof(error));
	struct messages faults = { 0 };
	int status = EXIT_FAILURE;

	if (!configuration) {
		log_error("%s", error);
		return EXIT_FAILURE;
	}
	configuration_list_faults(configuration, &faults);
	for (size_t i = 0; i < faults.count; i++)
		log_error("%s", faults.list[i]);
	for (size_t i = 0; i < configuration->settings->warnings.count; i++)
		log_warning("%s", configuration->settings->warnings.list[i]);
	for (size_t i = 0; i < configuration->models.faults.count; i++)
		log_warning("%s", configuration->models.faults.list[i]);
	if (!faults.total) {
		settings_print(configuration->settings, stdout);
		status = finish_output();
	}
	messages_finish(&faults);
	configuration_destroy(configuration);
	return status;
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
		{ "locked", required_argument, NULL, 'L' },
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
		case 'L':
			source.locked = optarg;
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
			fputs(help, stdout);
			return finish_output();
		case 'V':
			puts("tactd " TACT_VERSION);
			return finish_output();
		default:
			fputs("Try \"tactd --help\".\n", stderr);
			return EXIT_USAGE;
		}
	}
	if (optind < argc) {
		log_error("unexpected argument \"%s\"; try \"tactd --help\"", argv[optind]);
		return EXIT_USAGE;
	}
	return checking ? check_config(&source) : serve(&source, hardware);
}
