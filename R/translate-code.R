# Finds the programs that a package's R code will make, before the package is installed. The code
# runs with stand-ins for gpu_kernel() and gpu_program() that only read their sources.

kernel_makers <- c("gpu_kernel", "gpu_program")

# Gives `reads`, as from read_from(), and `missed`, the calls that could not be worked out.
reads_in_code <- function(path, package, folder) {
  reads <- list()
  reached <- character()
  note <- function(call, source, file, named, defines, options) {
    is_own <- tryCatch(identical(unname(named), package), error = \(error) TRUE)
    from <- if (is_own) folder else package_kernels(named)
    reads[[length(reads) + 1]] <<- read_from(from, source, file, defines, options)
    reached <<- c(reached, deparse1(call))
  }
  makers <- sapply(kernel_makers, simplify = FALSE, function(name) {
    maker <- get(name)
    body(maker) <- bquote(.(note)(sys.call(), source, file, package, defines, options))
    maker
  })
  scope <- package_scope(path, package, makers)
  code <- package_code(path)
  for (statement in code[makes_kernels(code)]) attempt(statement, scope)
  missed <- unlist(lapply(code, attempt_calls, scope))
  list(reads = reads, missed = setdiff(missed, reached))
}

attempt <- function(code, scope) {
  outcome <- suppressWarnings(suppressMessages(try(eval(code, scope), silent = TRUE)))
  !inherits(outcome, "try-error")
}

# The top-level statements, in the order that an install runs them.
package_code <- function(path) {
  description <- read.dcf(file.path(path, "DESCRIPTION"), c("Collate", "Encoding"))
  files <- tools::list_files_with_type(file.path(path, "R"), "code")
  collated <- if (!is.na(description[1])) scan(text = description[1], what = "", quiet = TRUE)
  files <- files[order(match(basename(files), collated), basename(files), method = "radix")]
  encoding <- if (is.na(description[2])) "UTF-8" else description[2]
  as.list(do.call(c, lapply(files, function(file) {
    lines <- iconv(readLines(file, warn = FALSE), encoding, "UTF-8", sub = "byte")
    # The install itself will say what is wrong with a file.
    tryCatch(parse(text = lines, keep.source = FALSE, encoding = "UTF-8"), error = \(error) NULL)
  })))
}

is_call_of <- function(code, names) {
  is.call(code) && is.name(code[[1]]) && as.character(code[[1]]) %in% names
}

# The variables that a statement sets when it runs.
assigned_names <- function(code) {
  if (!is.call(code) || is_call_of(code, "function")) {
    return(NULL)
  }
  own <- if (is_call_of(code, c("<-", "=", "for"))) all.vars(code[[2]])[1]
  c(own, unlist(lapply(as.list(code), assigned_names)))
}

# Which statements make kernels, themselves or through the package's functions, or set a variable
# that one of those mentions. No other needs to run.
makes_kernels <- function(code) {
  sets <- lapply(code, assigned_names)
  # all.names() leaves out the defaults of a function's arguments.
  uses <- lapply(code, \(statement) unlist(strsplit(deparse(statement), "[^[:alnum:]._]+")))
  spread <- function(chosen, from, to) {
    names <- unlist(from[chosen])
    wider <- chosen | vapply(to, \(own) any(own %in% names), NA)
    if (identical(wider, chosen)) chosen else spread(wider, from, to)
  }
  chosen <- vapply(uses, \(names) any(names %in% kernel_makers), NA)
  spread(spread(chosen, sets, uses), uses, sets)
}

# Tries each call of a kernel maker where it stands, and gives the text of those that failed.
attempt_calls <- function(code, scope) {
  if (!is.call(code) || !any(kernel_makers %in% all.names(code))) {
    return(NULL)
  }
  if (is_call_of(code, "function")) scope <- function_scope(code, scope)
  is_maker <- any(utils::tail(all.names(code[[1]]), 1) %in% kernel_makers)
  failed <- if (is_maker && !attempt(code, new.env(parent = scope))) deparse1(code)
  c(failed, unlist(lapply(as.list(code), attempt_calls, scope)))
}

# A function's defaults and the variables that its body sets, each worked out only if it is needed.
function_scope <- function(definition, parent) {
  scope <- new.env(parent = parent)
  for (name in names(definition[[2]])) {
    do.call(delayedAssign, list(name, definition[[2]][[name]], scope, scope))
  }
  body <- definition[[3]]
  for (statement in if (is_call_of(body, "{")) as.list(body)) {
    if (!is_call_of(statement, c("<-", "=")) || !is.name(statement[[2]])) next
    before <- scope
    scope <- new.env(parent = before)
    do.call(delayedAssign, list(as.character(statement[[2]]), statement[[3]], before, scope))
  }
  scope
}

# Stands for the package's namespace: its imports, its internal data, and its own files.
package_scope <- function(path, own, makers) {
  imports <- new.env(parent = globalenv())
  path <- normalizePath(path)
  attempt(quote(import_into(imports, path)), environment())
  data <- file.path(path, "R", "sysdata.rda")
  if (file.exists(data)) load(data, imports)
  stand_ins <- c(makers, list(
    .packageName = own,
    packageName = function(...) own,
    system.file = function(..., package = "base", mustWork = FALSE) { # nolint: object_name_linter.
      if (package == own) file.path(path, "inst", ...) else system.file(..., package = package)
    }
  ))
  stand_ins[["::"]] <- function(package, name) {
    name <- as.character(substitute(name))
    if (name %in% names(stand_ins)) {
      return(stand_ins[[name]])
    }
    getExportedValue(as.character(substitute(package)), name)
  }
  new.env(parent = list2env(stand_ins, imports))
}

import_into <- function(imports, path) {
  for (import in parseNamespaceFile(basename(path), dirname(path))$imports) {
    is_whole <- length(import) == 1 || !is.null(import$except)
    for (name in if (is_whole) getNamespaceExports(import[[1]]) else import[[2]]) {
      value <- call("getExportedValue", import[[1]], name)
      do.call(delayedAssign, list(name, value, baseenv(), imports))
    }
  }
}
