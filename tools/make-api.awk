# Turns the public headers into Markdown. A header is a list of paragraphs between empty lines, and
# each is a comment, some declarations, or a comment and then what it describes.

# Puts names and quoted strings in code style. A quoted parameter loses its quotes.
function mark(text,    result, word, inner) {
	while (match(text, CODE)) {
		word = substr(text, RSTART, RLENGTH)
		result = result substr(text, 1, RSTART - 1)
		text = substr(text, RSTART + RLENGTH)
		inner = substr(word, 2, length(word) - 2)
		if (word ~ /^"[a-z_]+"$/ && code ~ "[ *]" inner "[][,)]")
			word = inner
		result = result (word == "\"Any thread\"" ? word : "`" word "`")
	}
	return result text
}

function expand_tabs(text) {
	gsub(/\t/, "        ", text)
	return text
}

function print_comment(    count, lines, i) {
	count = split(comment, lines, "\n")
	for (i = 1; i < count; i++)
		print (lines[i] ~ /^\t/ ? "    " expand_tabs(substr(lines[i], 2)) : mark(lines[i]))
	if (count)
		print ""
}

function end_paragraph(    name) {
	if (code !~ /^#define/ && code !~ /\{/ && match(code, /tact_[a-z0-9_]+\(/)) {
		name = substr(code, RSTART, RLENGTH - 1)
		if (comment == "" || code ~ /;\n./) {
			print FILENAME ": " name "() needs a comment of its own" >"/dev/stderr"
			failed = 1
		}
		printf "### %s\n\n```c\n%s```\n\n", name, code
		print_comment()
	} else {
		if (code != "" && match(code, /^(struct|enum) tact_[a-z_]+ \{/))
			printf "### %s\n\n", substr(code, 1, RLENGTH - 2)
		print_comment()
		if (code != "")
			printf "```c\n%s```\n\n", code
	}
	comment = code = ""
}

BEGIN {
	CODE = "\"[^\"]+\"|<[a-z/-]+\\.h>|[$/][A-Za-z_]+/[A-Za-z0-9/.]*[a-z0-9]|\\$[A-Z_]+|-E[A-Z0-9]+|" \
	       "[a-z][a-z0-9_*]*\\(\\)|((enum|struct) )?tact_[a-z0-9_]+|[A-Z]+_[A-Z0-9_*]+|NULL"
	print "<!-- tools/make-api makes this page from include/. Edit the headers, and run it. -->\n"
	print "# API reference\n"
	print "This is `<tact.h>`, `<tact-local.h>` and `<tact-sdl.h>`. [Concepts](concepts.md) explains the"
	print "terms, and [the guide](guide.md) shows the calls in use.\n"
}

depth == 0 && (/SPDX|^#(include|if|endif|pragma|define TACT_(LOCAL_|SDL_)?H$)|^extern "C"|^}$/) { next }

/^\/\* ---- / {
	gsub(/^\/\* -+ | -+ \*\/$/, "")
	print "## " $0 "\n"
	next
}

depth == 0 && /^$/ { end_paragraph(); next }

code == "" && /^(\/\*| \*)/ {
	if ($0 == "/*" || $0 == " */")
		next
	gsub(/^(\/\*| \*) ?| \*\/$/, "")
	comment = comment $0 "\n"
	next
}

{
	code = code expand_tabs($0) "\n"
	depth += gsub(/\{/, "") - gsub(/\}/, "")
}

END {
	end_paragraph()
	exit failed
}
