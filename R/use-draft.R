# A package's files as use_anygpu() would have them. Nothing is written until all are ready, so a
# refusal changes nothing. Their text is handled as bytes, because it may be in any encoding.

new_draft <- function(path) list2env(list(path = path, files = list()))

has_file <- function(draft, files) {
  files %in% names(draft$files) | file.exists(file.path(draft$path, files))
}

text_on_disk <- function(draft, file) {
  path <- file.path(draft$path, file)
  if (utils::file_test("-f", path)) rawToChar(readBin(path, raw(), file.size(path))) else ""
}

lines_of <- function(draft, file) {
  if (file %in% names(draft$files)) {
    return(draft$files[[file]])
  }
  strsplit(text_on_disk(draft, file), "\r?\n", useBytes = TRUE)[[1]]
}

contains <- function(lines, text) grepl(text, lines, fixed = TRUE, useBytes = TRUE)

matches <- function(lines, pattern) grepl(pattern, lines, useBytes = TRUE)

set_lines <- function(draft, file, lines) {
  if (!identical(lines, lines_of(draft, file))) draft$files[[file]] <- lines
}

# Appends those of `lines` that the file lacks.
add_lines <- function(draft, file, lines) {
  present <- lines_of(draft, file)
  set_lines(draft, file, c(present, setdiff(lines, present)))
}

# Gives the names of the files written.
write_draft <- function(draft) {
  files <- sort(as.character(names(draft$files)), method = "radix")
  for (file in files) check_writable(file.path(draft$path, file))
  for (file in files) {
    ending <- if (contains(text_on_disk(draft, file), "\r\n")) "\r\n" else "\n"
    bytes <- lapply(draft$files[[file]], \(line) c(charToRaw(line), charToRaw(ending)))
    path <- file.path(draft$path, file)
    dir.create(dirname(path), recursive = TRUE, showWarnings = FALSE)
    writeBin(unlist(bytes), path)
  }
  files
}

check_writable <- function(path) {
  nearest <- path
  while (!file.exists(nearest)) nearest <- dirname(nearest)
  if (file.access(nearest, 2) != 0 || dir.exists(nearest) == (nearest == path)) {
    abort("argument", "Can't write '", path, "'. Nothing was changed.")
  }
}
