# The rules of tools/check-layers. It reads the table and then the facts, prints each fault, and
# writes the calls between files to the file named in "calls".

function part_of(path) {
	sub("/.*", "", path)
	return path
}

function layer_of(path,    names) {
	return split(path, names, "/") > 2 ? names[2] : "."
}

function may_use_part(file, part,    pair, fields) {
	for (pair in uses) {
		split(pair, fields, SUBSEP)
		if (fields[2] == part && file ~ "^" fields[1] "[/.]")
			return 1
	}
	return 0
}

# "what" says how the file uses the target, for the message.
function judge(file, target, what, is_include,    part, own) {
	part = part_of(target)
	own = part_of(file)
	if (part != own && !may_use_part(file, part))
		print file " " what ", but " own " may not use " part
	else if (part != own && is_include && (part in has_public) && !(target in public))
		print file " " what ", which is private to " part
	else if (part == own && (part in has_layers) && !(target in public) && !(file in public) &&
		 rank[part, layer_of(target)] > rank[part, layer_of(file)])
		print file " " what ", which is in a later layer"
	else if (part == own && (file in public) && !(target in public))
		print file " " what ", which is private to " part
}

function check_folder(file,    part) {
	part = part_of(file)
	if ((part in has_layers) && !rank[part, layer_of(file)])
		print part "/" layer_of(file) " is not a layer in tools/layers"
}

# Separate programs may use the same name, so prefer the caller's own part, then one it may use.
function definer(file, symbol,    count, files, i, found) {
	count = split(definers[symbol], files, " ")
	for (i = 1; i <= count; i++) {
		if (part_of(files[i]) == part_of(file))
			return files[i]
		if (!found || may_use_part(file, part_of(files[i])))
			found = files[i]
	}
	return found
}

function check_pure(part, file,    count, symbols, i, target) {
	if (visited[part, file]++)
		return
	count = split(needs[file], symbols, " ")
	for (i = 1; i <= count; i++) {
		target = definer(file, symbols[i])
		if (target)
			check_pure(part, target)
		else if (symbols[i] !~ "^(" substr(pure[part], 2) ")$")
			print file " calls " symbols[i] "(), but " part " must do no I/O and read no clock"
	}
}

$1 == "uses" { is_part[$2]; for (i = 3; i <= NF; i++) uses[$2, $i] }
$1 == "layers" { has_layers[$2]; for (i = 3; i <= NF; i++) rank[$2, $i] = i }
$1 == "public" { has_public[$2]; for (i = 3; i <= NF; i++) public[$2 "/" $i] }
$1 == "pure" { for (i = 3; i <= NF; i++) pure[$2] = pure[$2] "|" $i }
$1 == "unlinked" { unlinked[$2, $3] }

$1 == "defines" { definers[$3] = definers[$3] " " $2; check_folder($2) }
$1 == "needs" { needs[$2] = needs[$2] " " $3 }
$1 == "links" && (($2, part_of($3)) in unlinked) { print $2 " links " $3 }

# The examples include their neighbours by name. The product's own includes start at the root.
$1 == "includes" && part_of($2) != "examples" {
	check_folder($2)
	if (part_of($3) in is_part && $3 !~ /\.\./)
		judge($2, $3, "includes " $3, 1)
	else
		print $2 " includes " $3 ", which is not the path of a product's header from the root"
}

END {
	for (file in needs) {
		count = split(needs[file], symbols, " ")
		for (i = 1; i <= count; i++) {
			target = definer(file, symbols[i])
			if (!target)
				continue
			print file, target >calls
			judge(file, target, "calls " symbols[i] "() in " target, 0)
		}
		if (part_of(file) in pure)
			check_pure(part_of(file), file)
	}
}
