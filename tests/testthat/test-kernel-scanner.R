pick <- function(...) {
  choices <- c(...)
  choices[sample.int(length(choices), 1)]
}

scanned <- function(source) lapply(gpu_program(source), parameters_of)

roles_of <- function(kernel) {
  sub(",.*", "", .Call(anygpu:::C_describe_kernel, environment(kernel)$.kernel)$role)
}

# Tokens with anything between them that C takes for a space.
scatter <- function(tokens) {
  gaps <- c(" ", " ", "\t", "\n", "\r\n", " \\\n", "/* ) kernel \" */", " // { ' \n", "\n#\n")
  paste0(tokens, sample(gaps, length(tokens), replace = TRUE), collapse = "")
}

# A parameter called `name`, with its role and the lines that must come before the kernel.
random_parameter <- function(name) {
  role <- pick("value", "input", "output", "local")
  qualifiers <- switch(role,
    input = pick(list("constant", "__constant", c("global", "const")))[[1]],
    output = c(pick("global", "__global"), if (pick(TRUE, FALSE)) "volatile"),
    local = pick("local", "__local")
  )
  type <- c(sample(c(qualifiers, pick("int", "unsigned char", "float4", "struct S"))))
  if (role != "value") type <- c(type, "*")
  before <- character()
  for (level in seq_len(pick(0:3))) {
    alias <- paste0(name, "_", level)
    text <- paste(type, collapse = " ")
    form <- pick("typedef %2$s %1$s;", "#define %1$s %2$s", "#define %1$s SAME(%2$s)")
    before <- c(before, sprintf(form, alias, text))
    type <- alias
  }
  declarator <- pick(list(
    name, c("(", name, ")"), c(name, "__attribute__", "((", "aligned(4)", "))"),
    c("JOIN", "(", substr(name, 1, 1), ",", substring(name, 2), ")")
  ))[[1]]
  list(name = name, role = role, before = before, tokens = c(type, declarator))
}

random_kernel <- function() {
  parameters <- lapply(sprintf("p%d", seq_len(pick(1:6))), random_parameter)
  column <- \(name) unlist(lapply(parameters, `[[`, name))
  decoys <- c(
    "struct S { int a[2]; };", "#if 0\nkernel void no(int x) {\n#endif", "int f(int kernels);",
    "constant char s[] = \"kernel void no() {\";", "int g(void) { return '}'; }"
  )
  list <- unlist(lapply(parameters, \(parameter) c(",", parameter$tokens)))[-1]
  source <- c(
    "#define SAME(...) __VA_ARGS__", "#define JOIN(a, b) a ## b", sample(decoys), column("before"),
    scatter(c(pick("kernel", "__kernel"), "void", "k", "(", list, ")", "{", "{", "}", "}"))
  )
  list(source = paste(source, collapse = "\n"), names = column("name"), roles = column("role"))
}

test_that("a signature is the same however it is written", {
  withr::local_seed(1)
  made <- replicate(200, random_kernel(), simplify = FALSE)
  kernels <- lapply(made, \(one) gpu_kernel(one$source))
  expect_identical(lapply(kernels, parameters_of), lapply(made, `[[`, "names"))
  expect_identical(lapply(kernels, roles_of), lapply(made, `[[`, "roles"))
})

test_that("a damaged source gives kernels or a classed error", {
  withr::local_seed(2)
  outcomes <- replicate(200, {
    whole <- charToRaw(random_kernel()$source)
    at <- sort(sample(length(whole), 2))
    damaged <- list(
      head(whole, at[2]), whole[-(at[1]:at[2])], append(whole, whole[at[1]:at[2]], at[2]),
      replace(whole, at, as.raw(sample(255, 2)))
    )
    vapply(damaged, FUN.VALUE = NA, function(bytes) {
      tryCatch(is.list(scanned(rawToChar(bytes))), anygpu_error = \(error) FALSE)
    })
  })
  expect_setequal(outcomes, c(TRUE, FALSE))
})

# An expression with only the brackets that C needs, its value, and how tightly it binds.
random_condition <- function(depth) {
  if (depth == 0) {
    value <- pick(0:9)
    return(list(text = sprintf(pick("%d", "0x%x", "0%o", "%dL"), value), value = value, rank = 9))
  }
  ranks <- c("||" = 1, "&&" = 2, "==" = 3, "!=" = 3, "<" = 4, ">=" = 4, "+" = 5, "-" = 5, "*" = 6)
  operator <- pick(names(ranks))
  rank <- ranks[[operator]]
  left <- random_condition(depth - 1)
  right <- random_condition(pick(seq_len(depth) - 1))
  wrap <- \(side, needs) if (needs) paste0("(", side$text, ")") else side$text
  list(
    text = paste(wrap(left, left$rank < rank), operator, wrap(right, right$rank <= rank)),
    value = as.integer(match.fun(operator)(left$value, right$value)), rank = rank
  )
}

test_that("conditions have the values that R gives them", {
  withr::local_seed(3)
  conditions <- replicate(300, random_condition(3), simplify = FALSE)
  offsets <- sample(0:1, 300, replace = TRUE)
  source <- sprintf(
    "#if (%s) == %d\nkernel void k%d(int same) {}\n#else\nkernel void k%3$d(int other) {}\n#endif",
    sapply(conditions, `[[`, "text"), sapply(conditions, `[[`, "value") + offsets, 1:300
  )
  expect_identical(unlist(scanned(source), use.names = FALSE), c("same", "other")[offsets + 1])
})

test_that("a kernel needs groups just when a function that it can reach does", {
  withr::local_seed(4)
  n <- 12
  outcomes <- replicate(10, {
    calls <- matrix(stats::runif(n * n) < 0.1, n)
    reaches <- Reduce(\(known, step) known %*% (diag(n) + calls) > 0, seq_len(n), diag(n))
    bodies <- apply(calls, 1, \(row) paste(sprintf("f%d();", which(row)), collapse = " "))
    bodies[1] <- paste(bodies[1], "barrier(CLK_LOCAL_MEM_FENCE);")
    source <- c(
      sprintf("void f%d(void) { %s }", 1:n, bodies),
      sprintf("kernel void k%1$d(global int *x) { f%1$d(); }", 1:n)
    )
    fallbacks <- setNames(rep(list(\(x) x), n), paste0("k", 1:n))
    refused <- vapply(gpu_program(source, fallback = fallbacks), FUN.VALUE = NA, function(kernel) {
      tryCatch(with_gpu("host", kernel(1L)) != 1L, anygpu_error_argument = \(error) TRUE)
    })
    expect_identical(unname(refused), reaches[, 1])
    refused[-1]
  })
  expect_setequal(outcomes, c(TRUE, FALSE))
})

# With work that grew faster than the text, each source below would take minutes or gigabytes.
many <- function(text) strrep(text, 1e5)
long_word <- strrep("a", 1e6)
last <- "kernel void k(int x) {}"

doubling <- function(text, times) {
  c(paste("#define M0", text), sprintf("#define M%1$d M%2$d M%2$d", 1:times, 1:times - 1))
}

test_that("macros that expand without end are refused", {
  skip_on_cran()
  bombs <- list(
    c(doubling(long_word, 18), "kernel void k(M18) {}"),
    c(doubling(long_word, 18), "#define S(x) #x", "#define T(x) S(x)", "T(M18)"),
    c("#define P(x) Q(x)", "#define Q(x) x ## x", strrep("P(", 60), "a", strrep(")", 60)),
    c(sprintf("#define F(%s)", toString(paste0("p", 1:1e5))), many("F() ")),
    c(doubling("", 40), "#if M40", "#endif")
  )
  for (bomb in bombs) expect_refusal(gpu_kernel(bomb), "build", "at most 16777216 tokens")
})

test_that("declarations that grow without end are refused", {
  skip_on_cran()
  uses <- sprintf("void f(%s T) {}", many("T, "))
  bombs <- list(
    c(sprintf("typedef struct %s T;", long_word), uses),
    c(sprintf("typedef int T[%s];", long_word), uses),
    c("typedef int T0;", sprintf("typedef T%d *T%d;", 1:5e4 - 1, 1:5e4)),
    c(sprintf("void f() __attribute__((reqd_work_group_size(%s)));", many("1+")), many("f() {}"))
  )
  for (bomb in bombs) expect_refusal(gpu_kernel(bomb), "build", "at most 1048576 functions")
  expect_refusal(each(paste("int", long_word), ""), "build", "at most 10000 characters")
})

test_that("a condition may nest 256 deep", {
  nested <- \(n) c(paste("#if", strrep("(", n), "1", strrep(")", n)), last, "#endif")
  expect_identical(scanned(nested(256)), list(k = "x"))
  expect_refusal(scanned(nested(257)), "build", "<source>:1: .* at most 256 deep")
})

test_that("long and deep sources are read", {
  skip_on_cran()
  sources <- list(
    c(many("#if 1\n"), last, many("#endif\n")),
    c(many("( {} "), last),
    c(many("__attribute__ ( {} "), last),
    c(many("f() reqd_work_group_size( {} "), last),
    c(many("void f(int [) {}"), last),
    c(many("void f() { f(); }"), last),
    c(sprintf("#define F(%s) %s", toString(paste0("p", 1:1e5)), many("; ")), "F()", last),
    c("typedef int T0;", sprintf("typedef T%d T%d;", 1:5e4 - 1, 1:5e4), last),
    sprintf("kernel void k(global const int *x) { %s 0 %s; }", many("x["), many("]")),
    sprintf("kernel void k(global const int *x) { %s 0; }", many("x + "))
  )
  for (source in sources) expect_identical(scanned(source), list(k = "x"))
})

test_that("an input is copied if there is too much text to show that it is not written", {
  skip_on_cran()
  steps_after <- function(uses) {
    slow <- "kernel void slow(global const int *x) { if (0) { global const int *a[] = {%s x}; } }"
    source <- c(
      sprintf(slow, strrep("x, ", uses)),
      "kernel void k(global int *out, global int *x) { out[0] = x[0] + 1; }"
    )
    kernel <- gpu_kernel(source, name = "k", outputs = "out")
    x <- as_gpu(5L)
    steps_of(expect_identical(as_host(kernel(x = x)), 6L))
  }
  expect_false("copy" %in% steps_after(1))
  expect_identical("copy" %in% steps_after(15000), on_device())
})

test_that("includes that multiply or go round are refused", {
  skip_on_cran()
  twice <- lapply(1:40, \(i) rep(sprintf("#include \"%d.h\"", i + 1), 2))
  folder <- local_files(c(setNames(twice, paste0(1:40, ".h")), list(
    "41.h" = raw(),
    ping.h = "#include \"pong.h\"",
    pong.h = c("#define NEXT \"./ping.h\"", "#include NEXT"),
    half.h = strrep(" ", 2^23),
    whole.h = rep("#include \"half.h\"", 3)
  )))
  read <- \(file) gpu_kernel(file = file.path(folder, file))
  expect_refusal(read("1.h"), "build", "at most 16 MB")
  expect_refusal(read("whole.h"), "build", "at most 16 MB")
  expect_refusal(read("ping.h"), "build", "nest 64 deep. Does .* include itself")
})
