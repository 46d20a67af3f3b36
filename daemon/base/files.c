#include "daemon/base/files.h"

#include <errno.h>
#include <stdio.h>

#include "common/file.h"
#include "common/utf8.h"

bool file_in_home(char path[PATH_MAX], const char *variable, const char *fallback, const char *name)
{
	const char *base = getenv(variable), *home = getenv("HOME");

	if (base && base[0] == '/')
		return snprintf(path, PATH_MAX, "%s/tact/%s", base, name) < PATH_MAX;
	return home && home[0] == '/' &&
	       snprintf(path, PATH_MAX, "%s/%s/tact/%s", home, fallback, name) < PATH_MAX;
}

static char *without_mark(char *text)
{
	size_t mark = utf8_mark_size(text);

	if (mark)
		memmove(text, text + mark, strlen(text) - mark + 1);
	return text;
}

char *file_read_text(const char *path, size_t limit_mib, char *error, size_t size)
{
	char *text = NULL;
	size_t length = 0;
	int status = file_read(path, limit_mib << 20, &text, &length);

	if (status == -ENODEV && strcmp(path, "/dev/null") == 0 && (text = strdup("")))
		return text;
	if (status == -EFBIG)
		snprintf(error, size, "%s: larger than the limit of %zu MiB", path, limit_mib);
	else if (status < 0)
		snprintf(error, size, "%s: %s", path,
			 status == -ENODEV ? "not a regular file" : strerror(-status));
	else if (strlen(text) != length)
		snprintf(error, size, "%s: not UTF-8 text; if it is UTF-16, save it again as UTF-8",
			 path);
	else
		return without_mark(text);
	free(text);
	errno = status < 0 ? -status : EILSEQ;
	return NULL;
}

char *file_state_path(const char *name)
{
	const char *folder = getenv("STATE_DIRECTORY");
	char path[PATH_MAX];

	if (folder && folder[0] == '/')
		snprintf(path, sizeof(path), "%.*s/%s", (int)strcspn(folder, ":"), folder, name);
	else if (!file_in_home(path, "XDG_STATE_HOME", ".local/state", name))
		return NULL;
	return strdup(path);
}
