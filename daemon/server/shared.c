#include "daemon/server/shared.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* A client that could shrink the file would kill the daemon with SIGBUS. */
#define FIXED_SIZE (F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL)

static void *create(const char *name, size_t size, int seals, int *fd)
{
	void *memory = MAP_FAILED;

	*fd = memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (*fd >= 0 && ftruncate(*fd, (off_t)size) == 0)
		memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, *fd, 0);
	if (memory == MAP_FAILED)
		return NULL;
	if (fcntl(*fd, F_ADD_SEALS, seals) == 0)
		return memory;
	munmap(memory, size);
	return NULL;
}

int shared_init(struct shared *shared, int fds[2])
{
	fds[1] = -1;
	shared->ring =
		create("tact-ring", sizeof(struct ring), FIXED_SIZE | F_SEAL_FUTURE_WRITE, &fds[0]);
	if (shared->ring)
		shared->cursor =
			create("tact-cursor", sizeof(struct ring_cursor), FIXED_SIZE, &fds[1]);
	return shared->cursor ? 0 : -errno;
}

void shared_finish(struct shared *shared)
{
	if (shared->ring)
		munmap(shared->ring, sizeof(*shared->ring));
	if (shared->cursor)
		munmap(shared->cursor, sizeof(*shared->cursor));
}

/* The client writes its cursor, so reading that for every poll would cost a cache miss. */
#define CHECK_INTERVAL_US (100 * US_PER_MS)

static bool is_unread(struct input_mark mark, const struct shared *shared)
{
	uint32_t head = shared->ring->head;

	return mark.time_us && head - shared->cursor->tail > head - mark.head;
}

void unread_note_input(struct unread *unread, const struct shared *shared, uint64_t now_us)
{
	unread->newest = (struct input_mark){ shared->ring->head, now_us };
	if (now_us - unread->older.time_us >= CHECK_INTERVAL_US &&
	    !is_unread(unread->older, shared))
		unread->older = unread->newest;
}

uint64_t unread_age_us(const struct unread *unread, const struct shared *shared, uint64_t now_us)
{
	if (is_unread(unread->older, shared))
		return now_us - unread->older.time_us;
	return is_unread(unread->newest, shared) ? now_us - unread->newest.time_us : 0;
}
