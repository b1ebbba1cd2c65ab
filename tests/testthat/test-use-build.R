with_rules <- function(...) {
  path <- local_client(...)
  set_up(path)
  expect_length(set_up(path), 0)
  files <- dir(file.path(path, "src"), "^Makevars")
  Filter(\(file) any(grepl("translate_kernels", read_in(path, file.path("src", file)))), files)
}

test_that("the rules reach the file that each system builds from", {
  expect_setequal(with_rules("src/Makevars.win" = ""), c("Makevars", "Makevars.win"))
  expect_setequal(
    with_rules("src/Makevars" = "", "src/Makevars.ucrt" = ""), c("Makevars", "Makevars.ucrt")
  )
  script <- "sed s/a/b/ src/Makevars.in >src/Makevars"
  expect_setequal(
    with_rules(configure = script, configure.win = "", "src/Makevars.in" = "", "src/Makevars" = ""),
    c("Makevars.in", "Makevars.win")
  )
  expect_setequal(
    with_rules(configure = script, configure.win = script, "src/Makevars.in" = ""), "Makevars.in"
  )
})

test_that("a list of objects or of exports gets one more name", {
  makevars <- c("OBJECTS = a.o \\", "  b.o", "all: $(SHLIB) extra")
  path <- local_client(
    "src/Makevars" = makevars, "src/client-win.def" = c("EXPORTS", " R_init_client"),
    "src/Makevars.win" = "OBJECTS=$(patsubst %.cpp,%.o,$(wildcard *.cpp))"
  )
  set_up(path)
  expect_identical(
    read_in(path, "src/Makevars")[1:3], c("OBJECTS = anygpu-kernels.o a.o \\", makevars[-1])
  )
  expect_true("OBJECTS := $(sort $(OBJECTS))" %in% read_in(path, "src/Makevars.win"))
  expect_identical(
    read_in(path, "src/client-win.def"), c("EXPORTS", " R_init_client", " anygpu_host_kernels")
  )
})

test_that("a build that can't take the rules is refused untouched", {
  refused <- function(pattern, ...) {
    path <- local_client(...)
    before <- bytes_in(path)
    expect_refusal(use_anygpu(path), "unsupported", pattern)
    expect_identical(bytes_in(path), before)
  }
  refused("src/Makefile.win", "src/Makefile.win" = "all:")
  refused("from scratch", configure = "echo PKG_LIBS=-lz >src/Makevars")
  refused("fills in OBJECTS", "src/Makevars.in" = "OBJECTS = @OBJECTS@")
  refused("before C\\+\\+14", "src/Makevars.win" = "CXX_STD = CXX11")
  refused("before C\\+\\+14", description = "SystemRequirements: zlib, C++11")
  refused("USE_FC_TO_LINK", "src/Makevars" = "USE_FC_TO_LINK =")
})
