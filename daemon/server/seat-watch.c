#include "daemon/server/seat-watch.h"

#include "daemon/base/log.h"
#include "daemon/server/peer.h"

static void log_holder(struct server *server, uint32_t holder)
{
	if (!peers_may_log(server))
		return;
	if (!holder)
		log_info("nobody has the seat");
	LIST_FOR_EACH(const struct peer, peer, &server->peers.list, link)
		if (peer->id == holder)
			log_info("the seat goes to \"%s\" (pid %d)", peer->name, peer->pid);
}

void seat_watch_update(struct server *server)
{
	struct engine_summary summary = engine_summarize(server->engine);

	if (summary.seat_revision == server->seen.seat_revision)
		return;
	if (summary.holder != server->seen.holder)
		log_holder(server, summary.holder);
	server->seen = summary;

	pins_begin_saving(&server->pins);
	LIST_FOR_EACH(struct peer, peer, &server->peers.list, link)
		if (peer->client)
			pins_offer(&server->pins, peer->client, peer->pid, peer->name);
	pins_end_saving(&server->pins);
}
