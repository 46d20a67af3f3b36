# usage: awk -f tools/make-api.awk HEADER...
# Prints the API reference, which is the public headers as Markdown. A header is a list of paragraphs
# between empty lines, and each is a comment, some declarations, or a comment and what it describes.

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
		printf "#### %s\n\n```c\n%s```\n\n", name, code
		print_comment()
	} else {
		if (code != "" && match(code, /^(struct|enum) tact_[a-z_]+ \{/))
			printf "#### %s\n\n", substr(code, 1, RLENGTH - 2)
		print_comment()
		if (code != "")
			printf "```c\n%s```\n\n", code
	}
	comment = code = ""
}

BEGIN {
	CODE = "\"[^\"]+\"|<[a-z/-]+\\.h>|[$/][A-Za-z_]+/[A-Za-z0-9/.]*[a-z0-9]|\\$[A-Z_]+|-E[A-Z0-9]+|" \
	       "[a-z][a-z0-9_*]*\\(\\)|((enum|struct) )?tact_[a-z0-9_]+|[A-Z]+_[A-Z0-9_*]+|NULL"
	print "# API reference\n"
	print "The build makes this page from the headers. [The guide](README.md) shows the calls in use.\n"
}

FNR == 1 {
	header = FILENAME
	sub(/.*include\//, "", header)
	print "## `<" header ">`\n"
}

depth == 0 && (/SPDX|^#(include|if|endif|pragma|define TACT_([A-Z]+_)?H$)|clang-format|^extern "C"|^}$/) { next }

/^\/\* ---- / {
	gsub(/^\/\* -+ | -+ \*\/$/, "")
	print "### " $0 "\n"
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
