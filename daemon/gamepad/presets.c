#include "daemon/gamepad/presets.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

#include "common/util.h"

#define STICK(up, down, left, right) \
	"dpup:KEY_" #up ", dpdown:KEY_" #down ", dpleft:KEY_" #left ", dpright:KEY_" #right
#define START_AND_COIN(start, coin) ", start:KEY_" #start ", back:KEY_" #coin
#define THREE_BUTTONS(first, second, third) \
	", south:KEY_" #first ", east:KEY_" #second ", west:KEY_" #third
#define FIVE_MORE(fourth, fifth, sixth, seventh, eighth)                                  \
	", north:KEY_" #fourth ", leftshoulder:KEY_" #fifth ", rightshoulder:KEY_" #sixth \
	", lefttrigger:KEY_" #seventh ", righttrigger:KEY_" #eighth

/* Player 2's last four buttons are those of two-player encoders, and are also player 3's stick. */
/* clang-format off */
static const char *const mame[] = {
	STICK(UP, DOWN, LEFT, RIGHT) START_AND_COIN(1, 5)
		THREE_BUTTONS(LEFTCTRL, LEFTALT, SPACE) FIVE_MORE(LEFTSHIFT, Z, X, C, V),
	STICK(R, F, D, G) START_AND_COIN(2, 6) THREE_BUTTONS(A, S, Q) FIVE_MORE(W, I, K, J, L),
	STICK(I, K, J, L) START_AND_COIN(3, 7) THREE_BUTTONS(RIGHTCTRL, RIGHTSHIFT, ENTER),
	STICK(KP8, KP2, KP4, KP6) START_AND_COIN(4, 8) THREE_BUTTONS(KP0, KPDOT, KPENTER),
};
/* clang-format on */

char *preset_expand(const char *text, uint32_t player, const char **cause)
{
	const char *preset = "";
	char *expanded = NULL;

	if (strncasecmp(text, "mame", strlen("mame")) == 0) {
		text += strlen("mame");
		text += strspn(text, " \t");
		if (isdigit((unsigned char)*text))
			player = (uint32_t)(*text++ - '0');
		*cause = "can have MAME's keys only for players 1 to 4: say which, as in mame1";
		if (player < 1 || player > LENGTH(mame) || isdigit((unsigned char)*text))
			return NULL;
		text += strspn(text, " \t");
		*cause = "needs a comma between \"mame\" and what follows it";
		if (*text && *text != ',')
			return NULL;
		preset = mame[player - 1];
	}
	*cause = "cannot be kept: out of memory";
	return asprintf(&expanded, "%s%s", preset, text) < 0 ? NULL : expanded;
}
