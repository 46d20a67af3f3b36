/* A real daemon on this machine, fed through a virtual device. */
#include <unistd.h>

#include "tests/bench/play.h"
#include "tests/support/daemon.h"
#include "tests/support/program.h"

#define ROUNDS 21
#define PRESSES 1000
#define EVENTS 50000
#define USUAL_CLIENTS 4

static struct tact *game, *feeder;
static tact_context player;
static int device;

static void begin(const char *option)
{
	daemon_start(option, NULL);
	feeder = tact_connect("feeder", TACT_CONTROL | TACT_NO_SEAT);
	require(tact_sync(feeder, TEST_TIMEOUT_MS) == 0);
	device = tact_virtual_add(feeder, TACT_DEVICE_KEYBOARD, NULL);
	game = tact_connect("game", 0);
	player = play_attach(game, USUAL_ACTIONS, 0);
}

static void finish(void)
{
	tact_disconnect(game);
	tact_disconnect(feeder);
	require(daemon_stop() == 0);
}

/* The pause puts each edge in a slot of its own, and at any phase of it. */
static void measure_latency(const char *name, const char *option)
{
	struct row row = { name, "us", .has_tail = true,
			   .note = "From a virtual key to a waiting game." };

	if (!row_wanted(name))
		return;
	begin(option);
	for (int i = 1; i <= PRESSES; i++) {
		usleep(2000 + arc4random_uniform(1000));

		double start_ns = read_ns(CLOCK_MONOTONIC);

		require(tact_virtual_control(feeder, device, KEY_SPACE, (float)(i % 2)) == 0);
		do
			require(tact_wait(game, TEST_TIMEOUT_MS) == 1);
		while (tact_held(tact_update(game), player, "Jump") != i % 2);
		samples_add(&row.tact, (read_ns(CLOCK_MONOTONIC) - start_ns) / 1e3);
	}
	row_print(&row);
	finish();
}

/* Presses and releases as fast as the daemon takes them. Returns the clock's time for each. */
static double flood(clockid_t clock)
{
	double start_ns = read_ns(clock);
	uint32_t releases = 0;

	for (int i = 1; i <= EVENTS; i++) {
		require(tact_virtual_control(feeder, device, KEY_SPACE, (float)(i % 2)) == 0);
		if (i % 1000 == 0)
			releases += tact_action(tact_update(game), player, "Jump").releases;
	}
	update_until(game, (releases += tact_action(frame, player, "Jump").releases) == EVENTS / 2);
	return (read_ns(clock) - start_ns) / EVENTS;
}

static void measure_throughput(void)
{
	struct row row = { "virtual_events", "k/s",
			   .note = "Key edges from one connection, all counted by the game." };

	begin(NULL);
	for (int i = 0; i < ROUNDS; i++)
		samples_add(&row.tact, 1e6 / flood(CLOCK_MONOTONIC));
	row_print(&row);
	finish();
}

static double daemon_ns(void)
{
	clockid_t clock;

	require(clock_getcpuclockid(daemon_pid(), &clock) == 0);
	return flood(clock);
}

static double status_ms(void)
{
	double start_ns = read_ns(CLOCK_MONOTONIC);

	require(strstr(run_tactctl(0, "status"), "feeder"));
	return (read_ns(CLOCK_MONOTONIC) - start_ns) / 1e6;
}

/* The others want the seat and have contexts, as games behind the one in front do. */
static double cost_with(size_t clients, double (*measure)(void))
{
	struct tact *others[10 * USUAL_CLIENTS];
	size_t count = clients - 2;

	for (size_t i = 0; i < count; i++) {
		others[i] = tact_connect("behind", 0);
		play_attach(others[i], USUAL_ACTIONS, 0);
	}
	tact_request_seat(game, NULL);
	require(tact_sync(game, TEST_TIMEOUT_MS) == 0);

	double cost = measure();

	for (size_t i = 0; i < count; i++)
		tact_disconnect(others[i]);
	return cost;
}

static void measure_clients(struct row *row, double (*measure)(void))
{
	if (!row_wanted(row->name))
		return;
	begin(NULL);
	for (int i = 0; i < ROUNDS; i++) {
		samples_add(&row->tact, cost_with(10 * USUAL_CLIENTS, measure));
		samples_add(&row->baseline, cost_with(USUAL_CLIENTS, measure));
	}
	row_print(row);
	finish();
}

int main(UNUSED int argc, char **argv)
{
	rows_init(argv);
	measure_latency("virtual_latency_eager", "--eager");
	measure_latency("virtual_latency", NULL);
	if (row_wanted("virtual_events"))
		measure_throughput();
	measure_clients(&(struct row){ "growth_clients", "ns", "4 clients", 1.1,
				       .note = "The daemon's CPU time an event with 40." },
			daemon_ns);
	measure_clients(&(struct row){ "growth_status", "ms", "4 clients",
				       .note = "A whole tactctl status with 40." },
			status_ms);
}
