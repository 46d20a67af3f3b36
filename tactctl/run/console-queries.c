#include "tactctl/run/console-queries.h"

#include <endian.h>
#include <linux/filter.h>
#include <linux/kd.h>
#include <linux/keyboard.h>
#include <linux/seccomp.h>
#include <linux/vt.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/utf8.h"
#include "common/util.h"
#include "tactctl/base/key-finder.h"

#define REQUEST_OFFSET (offsetof(struct seccomp_data, args[1]) + (BYTE_ORDER == BIG_ENDIAN ? 4 : 0))

/* An older kernel would take the filter, but could not be told to answer a question itself. */
static bool can_pass_questions_on(void)
{
	struct utsname system;

	return uname(&system) == 0 && strverscmp(system.release, "5.5") >= 0;
}

void console_queries_init(struct console_queries *queries, uint32_t vt)
{
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ioctl, 0, 4),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, REQUEST_OFFSET),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, KDGKBENT, 3, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, KDGKBLED, 2, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, VT_OPENQRY, 1, 0),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
	};

	*queries = (struct console_queries){ .fd = -1, .vt = vt };
	/* Without the second flag, some kernels slow a filtered program with their mitigations. */
	if (vt && can_pass_questions_on())
		queries->fd = (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
					   SECCOMP_FILTER_FLAG_NEW_LISTENER |
						   SECCOMP_FILTER_FLAG_SPEC_ALLOW,
					   &(struct sock_fprog){ LENGTH(steps), steps });
}

/* The console's value for what a key prints, or 0 if it prints nothing and the kernel's will do. */
static uint16_t value_of(xkb_keysym_t keysym)
{
	uint32_t character = xkb_keysym_to_utf32(keysym);
	bool is_letter = xkb_keysym_to_upper(keysym) != xkb_keysym_to_lower(keysym);

	if (keysym >= XKB_KEY_dead_grave && keysym <= XKB_KEY_dead_tilde)
		return (uint16_t)K(KT_DEAD, keysym - XKB_KEY_dead_grave);
	if (keysym == XKB_KEY_dead_diaeresis)
		return K_DDIERE;
	if (!unicode_is_printable(character) || character >= 0xf000 ||
	    (keysym >= XKB_KEY_KP_Space && keysym <= XKB_KEY_KP_Equal))
		return 0;
	if (character > UINT8_MAX)
		return (uint16_t)(character ^ 0xf000);
	return (uint16_t)K(is_letter ? KT_LETTER : KT_LATIN, (int)character);
}

static const char *variable(const char *name)
{
	const char *value = getenv(name);

	return value ? value : "";
}

/* The console's first four tables are for Shift and AltGr, as XKB's first four levels are. */
static bool look_up(struct console_queries *queries, struct kbentry *entry)
{
	struct layout *layout = &queries->layout;
	const xkb_keysym_t *keysyms;
	char error[256];

	if (!layout->keymap) {
		snprintf(layout->names.layout, sizeof(layout->names.layout), "%s",
			 variable("XKB_DEFAULT_LAYOUT"));
		snprintf(layout->names.variant, sizeof(layout->names.variant), "%s",
			 variable("XKB_DEFAULT_VARIANT"));
		layout_load_keymap(layout, NULL, error, sizeof(error));
	}
	return layout->keymap && entry->kb_table < 4 &&
	       xkb_keymap_key_get_syms_by_level(layout->keymap, entry->kb_index + EVDEV_OFFSET, 0,
						entry->kb_table, &keysyms) == 1 &&
	       (entry->kb_value = value_of(keysyms[0]));
}

static bool copy(const struct seccomp_notif *question, void *here, size_t size, bool answers)
{
	// NOLINTNEXTLINE(performance-no-int-to-ptr): it is an address in the program
	struct iovec there = { (void *)(uintptr_t)question->data.args[2], size };

	return (answers ? process_vm_writev : process_vm_readv)(
		       (pid_t)question->pid, &(struct iovec){ here, size }, 1, &there, 1, 0) > 0;
}

/* The program starts with no lock, and is then given the keys that bring its locks up to date. */
static bool answer(struct console_queries *queries, const struct seccomp_notif *question)
{
	struct kbentry entry;

	if ((uint32_t)question->data.args[1] == VT_OPENQRY)
		return copy(question, &(int){ (int)queries->vt }, sizeof(int), true);
	if ((uint32_t)question->data.args[1] == KDGKBLED)
		return copy(question, &(char){ 0 }, 1, true);
	return copy(question, &entry, sizeof(entry), false) && look_up(queries, &entry) &&
	       copy(question, &entry, sizeof(entry), true);
}

void console_queries_answer(struct console_queries *queries)
{
	struct seccomp_notif question = { 0 };

	if (syscall(SYS_ioctl, queries->fd, SECCOMP_IOCTL_NOTIF_RECV, &question) < 0)
		return;

	struct seccomp_notif_resp reply = {
		.id = question.id,
		.flags = answer(queries, &question) ? 0 : SECCOMP_USER_NOTIF_FLAG_CONTINUE,
	};

	syscall(SYS_ioctl, queries->fd, SECCOMP_IOCTL_NOTIF_SEND, &reply);
}
