#include "daemon/evdev/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "common/file.h"
#include "daemon/base/log.h"
#include "protocol/address.h"

/* A node and its notes are both stored under the node's name in /dev/input. */
#define NAME_PREFIX "event"

struct inherited_node {
	struct list link;
	char name[sizeof(((struct inherited_fd *)0)->name)];
	int fd, notes_fd;
	struct node_notes *notes;
	bool is_lent;
};

static struct node_notes *map_notes(int fd)
{
	void *notes =
		mmap(NULL, sizeof(struct node_notes), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	return notes == MAP_FAILED ? NULL : notes;
}

static void remove_from_store(const char *name)
{
	char message[80];

	snprintf(message, sizeof(message), "FDSTOREREMOVE=1\nFDNAME=%s", name);
	notify(message);
}

/* ---- Inheriting ---- */

static struct inherited_node *find(const struct keeper *keeper, const char *name)
{
	LIST_FOR_EACH(struct inherited_node, node, &keeper->inherited, link)
		if (strcmp(node->name, name) == 0)
			return node;
	return NULL;
}

static void destroy(struct inherited_node *node)
{
	list_remove(&node->link);
	if (node->notes)
		munmap(node->notes, sizeof(*node->notes));
	close_file(&node->fd);
	close_file(&node->notes_fd);
	free(node);
}

static void inherit(struct keeper *keeper, const struct inherited_fd *inherited)
{
	struct inherited_node *node = find(keeper, inherited->name);
	struct stat file;

	if (!node && (node = malloc(sizeof(*node)))) {
		*node = (struct inherited_node){ .fd = -1, .notes_fd = -1 };
		memcpy(node->name, inherited->name, sizeof(node->name));
		list_append(&keeper->inherited, &node->link);
	}
	if (!node || fstat(inherited->fd, &file) < 0) {
		remove_from_store(inherited->name);
		close(inherited->fd);
		return;
	}

	int *fd = S_ISCHR(file.st_mode) ? &node->fd : &node->notes_fd;

	close_file(fd);
	*fd = inherited->fd;
}

/* Notes of another release are begun afresh, with any backlog as lost, and the node as grabbed. */
static bool open_notes(struct inherited_node *node)
{
	struct notes_header old = { 0 };
	bool is_known = pread(node->notes_fd, &old, sizeof(old), 0) > 0 &&
			old.version == NOTES_VERSION &&
			lseek(node->notes_fd, 0, SEEK_END) == sizeof(*node->notes);

	if ((!is_known && ftruncate(node->notes_fd, 0) < 0) ||
	    ftruncate(node->notes_fd, sizeof(*node->notes)) < 0 ||
	    !(node->notes = map_notes(node->notes_fd)))
		return false;
	node->notes->version = NOTES_VERSION;
	node->notes->grab.is_on |= !is_known;
	node->notes->has_overflowed |= !is_known && old.first < old.count;
	notes_take_over(node->notes);
	return true;
}

static bool is_plugged_in(const struct inherited_node *node)
{
	return node->fd >= 0 && poll(&(struct pollfd){ .fd = node->fd }, 1, 0) == 0;
}

static void *gather(void *data)
{
	const struct keeper *keeper = data;
	struct pollfd watched[1 + MAX_INHERITED_FDS] = { { keeper->stop_fd, POLLIN, 0 } };
	struct node_notes *notes[LENGTH(watched)];
	size_t count = 1;

	LIST_FOR_EACH(struct inherited_node, node, &keeper->inherited, link) {
		notes[count] = node->notes;
		watched[count++] = (struct pollfd){ node->fd, POLLIN, 0 };
	}
	while ((poll(watched, count, -1) >= 0 || errno == EINTR) && !watched[0].revents)
		for (size_t i = 1; i < count; i++)
			if (watched[i].revents && !notes_gather(notes[i], watched[i].fd))
				watched[i].fd = -1;
	return NULL;
}

void keeper_init(struct keeper *keeper, struct inherited_fds *inherited)
{
	*keeper = (struct keeper){ .state_path = getenv(KEEPER_VARIABLE), .stop_fd = -1 };
	list_init(&keeper->inherited);
	for (size_t i = inherited->count; i-- > 0;) {
		if (strncmp(inherited->items[i].name, NAME_PREFIX, strlen(NAME_PREFIX)) != 0)
			continue;
		inherit(keeper, &inherited->items[i]);
		array_remove(inherited->items, &inherited->count, i, sizeof(*inherited->items));
	}
	LIST_FOR_EACH_SAFE(struct inherited_node, node, &keeper->inherited, link) {
		if (keeper->state_path && is_plugged_in(node) && open_notes(node)) {
			notes_gather(node->notes, node->fd);
			continue;
		}
		remove_from_store(node->name);
		destroy(node);
	}

	/* Without the thread, the kernel's buffers have to do. */
	keeper->stop_fd = keeper_has_nodes(keeper) ? eventfd(0, EFD_CLOEXEC) : -1;
	keeper->is_gathering = keeper->stop_fd >= 0 &&
			       pthread_create(&keeper->gatherer, NULL, gather, keeper) == 0;
}

uint64_t keeper_oldest_event_us(const struct keeper *keeper)
{
	uint64_t oldest_us = NEVER;

	LIST_FOR_EACH(struct inherited_node, node, &keeper->inherited, link) {
		uint64_t first_us = notes_first_event_us(node->notes);

		oldest_us = MIN(oldest_us, first_us);
	}
	return oldest_us;
}

void keeper_lend(struct keeper *keeper, struct node *node)
{
	struct inherited_node *inherited = find(keeper, file_name_of(node->identity.path));

	if (!inherited || !is_plugged_in(inherited))
		return;
	node->fd = fcntl(inherited->fd, F_DUPFD_CLOEXEC, 0);
	node->notes = node->fd < 0 ? NULL : map_notes(inherited->notes_fd);
	node->is_inherited = node->is_paused = inherited->is_lent = node->notes;
	if (node->notes)
		return;
	close_file(&node->fd);
	node->fd = -1;
}

void keeper_end_gathering(struct keeper *keeper)
{
	if (keeper->is_gathering) {
		eventfd_write(keeper->stop_fd, 1);
		pthread_join(keeper->gatherer, NULL);
	}
	keeper->is_gathering = false;
	close_file(&keeper->stop_fd);
	keeper->stop_fd = -1;
	LIST_FOR_EACH_SAFE(struct inherited_node, node, &keeper->inherited, link) {
		if (!node->is_lent && !keeper->is_leaving)
			remove_from_store(node->name);
		destroy(node);
	}
}

/* ---- Handing over ---- */

void keeper_add(const struct keeper *keeper, struct node *node)
{
	if (!keeper->state_path || node->is_inherited)
		return;

	const char *name = file_name_of(node->identity.path);
	CLEANUP(close_file) int notes_fd = memfd_create(name, MFD_CLOEXEC);
	struct inherited_node *unplugged = find(keeper, name);
	char message[80];

	if (notes_fd < 0 || ftruncate(notes_fd, sizeof(*node->notes)) < 0 ||
	    !(node->notes = map_notes(notes_fd))) {
		log_warning("%s: it will not be kept across a restart: %s", node->identity.path,
			    strerror(errno));
		return;
	}
	if (unplugged) {
		remove_from_store(name);
		unplugged->is_lent = true; /* so that its name is not removed again */
	}
	notes_begin(node->notes, node->evdev);
	snprintf(message, sizeof(message), "FDSTORE=1\nFDNAME=%s", name);
	notify_with_fds(message, (int[]){ node->fd, notes_fd }, 2);
}

void keeper_remove(struct keeper *keeper, const struct node *node)
{
	const char *name = file_name_of(node->identity.path);
	struct inherited_node *inherited = node->is_inherited ? find(keeper, name) : NULL;

	if (inherited)
		inherited->is_lent = false;
	else if (node->notes && !keeper->is_leaving)
		remove_from_store(name);
}

/* The pid tells a keeper whether the daemon that has just ended was ever up. */
void keeper_say_up(const struct keeper *keeper, bool is_always_locked)
{
	if (!keeper->state_path)
		return;

	CLEANUP(close_file) int fd = open(keeper->state_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

	if (fd < 0 || dprintf(fd, "%-6s %10d\n", is_always_locked ? "always" : "up", getpid()) < 0)
		log_warning("%s: cannot tell the keeper of the devices that tactd is up: %s",
			    keeper->state_path, strerror(errno));
}
