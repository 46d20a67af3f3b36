# shellcheck shell=bash
# Completion for tactctl and tactd. Subcommands and options come from --help, so none is missed.

_tact() {
	local program=$1 word=$2 previous=$3 words=

	if [[ $previous == --keyboard-focus ]]; then
		words='exclusive pass'
	elif [[ $program == *tactd ]]; then
		[[ $word != -* ]] || words=$("$program" --help | grep -oE -- '--[a-z-]+')
	elif ((COMP_CWORD == 1)); then
		words="--help --version $("$program" --help | sed -nE 's/^  ([a-z-]+) .*/\1/p')"
	elif [[ $word == -* ]]; then
		words="--help $("$program" "${COMP_WORDS[1]}" --help 2>&1 | grep -oE -- '--[a-z-]+')"
	elif [[ ${COMP_WORDS[1]} == inject && $previous != --* ]]; then
		words='press release tap type text move point scroll hscroll axis touch lift scan wait
			gyro accelerometer pad-touch pad-lift battery charge pen'
	fi
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word" | sort -u)
}

complete -o default -F _tact tactctl tactd
