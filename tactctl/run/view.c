#include "tactctl/run/view.h"

#include <errno.h>
#include <linux/mount.h>
#include <linux/nsfs.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tactctl/run/exec.h"

#define LAZY_UNMOUNT 2 /* <sys/mount.h> has it, but clashes with the kernel's header */

struct view {
	struct view_entry {
		bool is_link;
		char source[48], path[48];
	} entries[4];
	size_t count;
};

static void add_entry(struct view *view, bool is_link, const char *node, const char *name)
{
	struct view_entry *entry = &view->entries[view->count++];

	entry->is_link = is_link;
	snprintf(entry->source, sizeof(entry->source), is_link ? "%s" : "/dev/input/%s", node);
	snprintf(entry->path, sizeof(entry->path), "/dev/input/%s%s", is_link ? "tact-" : "", name);
}

static struct view view_of(const struct output *output, const struct output *first)
{
	const char *node = output->reading.nodes[0].name, *old_node = output->reading.nodes[1].name;
	struct view view = { 0 };

	add_entry(&view, false, node, node);
	add_entry(&view, true, node, output->label);
	if (*old_node)
		add_entry(&view, false, old_node, output->old_label);
	if (output->shape == &mouse_shape && output->player == 2)
		add_entry(&view, true, first->reading.nodes[0].name, "mouse1");
	return view;
}

bool view_add_arguments(int arguments, const struct output *output, const struct output *first)
{
	struct view view = view_of(output, first);
	bool fine = true;

	for (const struct view_entry *entry = view.entries;
	     fine && entry < view.entries + view.count; entry++)
		fine = string_list_add(arguments,
				       STRINGS(entry->is_link ? "--symlink" : "--dev-bind",
					       entry->source, entry->path));
	return fine;
}

/*
 * Whoever made a user namespace may mount in it. Only a copy of the machine's mounts has the node, so
 * it is picked up there and then carried into the sandbox. Root's sandbox has no such namespace.
 */
static bool enter_and_mount(pid_t sandbox, const struct view *view)
{
	long trees[LENGTH(view->entries)] = { 0 };
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d/ns/mnt", sandbox);

	int mounts = open(path, O_RDONLY | O_CLOEXEC);

	if (mounts < 0)
		return false;
	setns(ioctl(mounts, NS_GET_USERNS), CLONE_NEWUSER);

	bool fine = unshare(CLONE_NEWNS) == 0;

	for (size_t i = 0; fine && i < view->count; i++)
		fine = view->entries[i].is_link ||
		       (trees[i] = syscall(SYS_open_tree, AT_FDCWD, view->entries[i].source,
					   OPEN_TREE_CLONE)) >= 0;
	fine = fine && setns(mounts, CLONE_NEWNS) == 0;
	for (size_t i = 0; fine && i < view->count; i++) {
		const struct view_entry *entry = &view->entries[i];

		/* An earlier attempt may have left one. */
		if (!entry->is_link)
			syscall(SYS_umount2, entry->path, LAZY_UNMOUNT);
		unlink(entry->path);
		fine = entry->is_link ? symlink(entry->source, entry->path) == 0 :
					mknod(entry->path, S_IFREG, 0) == 0 &&
						syscall(SYS_move_mount, trees[i], "", AT_FDCWD,
							entry->path, MOVE_MOUNT_F_EMPTY_PATH) == 0;
	}
	return fine;
}

bool view_show_late(pid_t sandbox, const struct output *output, const struct output *first)
{
	struct view view = view_of(output, first);
	pid_t pid = fork();
	int status;

	if (pid == 0)
		_exit(enter_and_mount(sandbox, &view) ? 0 : errno);
	if (pid > 0 && waitpid(pid, &status, 0) == pid && (errno = WEXITSTATUS(status)) == 0)
		return true;
	cli_note("warning: cannot show the program its new %s: %m; that needs Linux 5.2 and a "
		 "bubblewrap that is not setuid, so plug the device in before the start",
		 output->shape->label);
	return false;
}
