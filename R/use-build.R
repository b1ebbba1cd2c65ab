# Puts the translation of kernels into a package's own build, for Unix and Windows.

host_object <- "anygpu-kernels.o"

refuse_package <- function(...) abort("unsupported", ..., " Nothing was changed.")

use_host_build <- function(draft, package) {
  makefiles <- list.files(file.path(draft$path, "src"), "^Makefile([.](win|ucrt))?([.]in)?$")
  if (length(makefiles) > 0) {
    refuse_package(
      "use_anygpu() can't add to src/", makefiles[1], ", which replaces R's rules for building. ",
      "Move its settings to src/Makevars."
    )
  }
  if (any(toupper(field_entries(draft, "SystemRequirements")) %in% c("C++98", "C++11"))) {
    refuse_old_standard("SystemRequirements")
  }
  for (file in makevars_files(draft)) use_rules(draft, file)
  stub <- "src/anygpu-kernels.cpp"
  if (!has_file(draft, stub)) set_lines(draft, stub, template(basename(stub)))
  # With this file, a Windows DLL exports only the names in it.
  exports <- paste0("src/", package, "-win.def")
  lines <- lines_of(draft, exports)
  if (has_file(draft, exports) && !any(contains(lines, "anygpu_host_kernels"))) {
    heading <- if (!any(contains(lines, "EXPORTS"))) "EXPORTS"
    set_lines(draft, exports, c(lines, heading, " anygpu_host_kernels"))
  }
}

refuse_old_standard <- function(place) {
  refuse_package(
    place, " asks for a C++ standard before C++14, which kernels need on the host. Remove that ",
    "request, or ask for C++17."
  )
}

# The files that the author keeps: where configure makes a Makevars, its template.
makevars_files <- function(draft) {
  plain <- c("src/Makevars", "src/Makevars.win", "src/Makevars.ucrt")
  templates <- paste0(plain, ".in")
  has_template <- has_file(draft, templates)
  scripts <- c("configure", "configure.win", "configure.ucrt")
  code <- sapply(scripts, simplify = FALSE, function(script) {
    sub("(^|\\s)#.*", "", lines_of(draft, script), useBytes = TRUE)
  })
  for (script in scripts) {
    usable <- if (script == "configure") has_template[1] else has_template
    if (any(contains(code[[script]], "Makevars")) && !any(usable)) {
      refuse_package(
        "`", script, "` seems to write Makevars from scratch, which would lose anygpu's rules. ",
        "Have it fill in a template, such as src/Makevars.in."
      )
    }
  }
  is_used <- has_template | has_file(draft, plain)
  is_used[1] <- TRUE
  # Windows does not run `configure`, so unless its own script does that job it finds no Makevars.
  if (has_template[1] && !any(matches(unlist(code[-1]), "Makevars|configure"))) is_used[2] <- TRUE
  ifelse(has_template, templates, plain)[is_used]
}

use_rules <- function(draft, file) {
  lines <- lines_of(draft, file)
  if (any(contains(lines, "anygpu::translate_kernels"))) {
    return()
  }
  if (any(matches(lines, "^CXX_STD *= *CXX(98|1X|11)"))) refuse_old_standard(file)
  if (any(matches(lines, "^USE_FC_TO_LINK"))) {
    refuse_package(file, " sets USE_FC_TO_LINK, but kernels need the C++ compiler to link.")
  }
  if (!any(contains(lines, host_object))) lines <- with_host_object(lines, file)
  # At the end, so that the first target stays the default.
  set_lines(draft, file, c(lines, if (length(lines) > 0) "", template("rules.mk")))
}

# R compiles every file in src unless it finds a line like these.
with_host_object <- function(lines, file) {
  sets_objects <- matches(lines, "^OBJECTS *=")
  if (!any(sets_objects)) {
    return(lines)
  }
  if (any(matches(lines[sets_objects], "@[[:alnum:]_]+@"))) {
    refuse_package(
      "`configure` fills in OBJECTS in ", file, ". See that the list has ", host_object,
      " once, and name that object in the file, if only in a comment."
    )
  }
  lines[sets_objects] <- sub(
    "=[ \t]*", paste("=", host_object, ""), lines[sets_objects],
    useBytes = TRUE
  )
  # A search for sources may find ours a second time. A file that searches already needs GNU make.
  searches <- any(matches(lines, "^[^#]*[$][({](wildcard|shell) "))
  c(lines, if (searches) c("", "OBJECTS := $(sort $(OBJECTS))"))
}
