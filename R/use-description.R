# Edits DESCRIPTION line by line, since write.dcf() would lay all of it out again.

use_description <- function(draft) {
  if (!depends_on(draft, "anygpu", c("Depends", "Imports"))) {
    # A package may be in only one of these fields, and keeps the version that it asked for.
    entry <- c(take_from_field(draft, "Suggests", "anygpu"), "anygpu")[1]
    append_to_field(draft, "Imports", entry)
  }
  if (!depends_on(draft, "anygpu", "LinkingTo")) append_to_field(draft, "LinkingTo", "anygpu")
  sources <- "Config/build/extra-sources"
  if (!"inst/kernels" %in% field_entries(draft, sources)) {
    append_to_field(draft, sources, "inst/kernels")
  }
  lines <- lines_of(draft, "DESCRIPTION")
  at <- field_lines(draft, "NeedsCompilation")
  lines[at] <- sub("no\\s*$", "yes", lines[at])
  set_lines(draft, "DESCRIPTION", lines)
}

# The numbers of the lines of the field whose name matches `field`.
field_lines <- function(draft, field) {
  lines <- lines_of(draft, "DESCRIPTION")
  owner <- cumsum(matches(lines, "^[^ \t]"))
  which(owner %in% owner[matches(lines, paste0("^", field, ":"))] & matches(lines, "[^ \t]"))
}

field_entries <- function(draft, field) {
  text <- paste(lines_of(draft, "DESCRIPTION")[field_lines(draft, field)], collapse = " ")
  entries <- strsplit(sub("^[^:]*:", "", text, useBytes = TRUE), ",", useBytes = TRUE)[[1]]
  setdiff(gsub("^\\s+|\\s+$", "", entries, useBytes = TRUE), "")
}

entry_names <- function(entries) sub("[ \t(].*", "", entries, useBytes = TRUE)

depends_on <- function(draft, package, fields) {
  package %in% entry_names(unlist(lapply(fields, field_entries, draft = draft)))
}

# A field that spans lines gets another, indented as its last.
append_to_field <- function(draft, field, entry, separator = ",") {
  lines <- lines_of(draft, "DESCRIPTION")
  at <- field_lines(draft, field)
  if (length(at) == 0) {
    lines <- append(lines, paste0(field, ": ", entry), max(which(matches(lines, "[^ \t]"))))
  } else {
    last <- max(at)
    line <- sub("\\s+$", "", lines[last], useBytes = TRUE)
    lines[last] <- paste0(line, if (!matches(line, "[:,]$")) separator)
    if (length(at) == 1) {
      lines[last] <- paste(lines[last], entry)
    } else {
      lines <- append(lines, paste0(sub("[^ \t].*", "", line, useBytes = TRUE), entry), last)
    }
  }
  set_lines(draft, "DESCRIPTION", lines)
}

# Removes a package's entry from a field, and gives it.
take_from_field <- function(draft, field, package) {
  entries <- field_entries(draft, field)
  is_taken <- entry_names(entries) == package
  if (any(is_taken)) {
    lines <- lines_of(draft, "DESCRIPTION")
    at <- field_lines(draft, field)
    gap <- if (length(at) > 1) paste0("\n", sub("[^ \t].*", "", lines[max(at)])) else " "
    rest <- paste0(field, ":", paste0(gap, entries[!is_taken], collapse = ","))
    rest <- if (!all(is_taken)) strsplit(rest, "\n")[[1]]
    set_lines(draft, "DESCRIPTION", append(lines[-at], rest, at[1] - 1))
  }
  entries[is_taken]
}
