# R code on device arrays, beside the same code on plain ones.

awkward <- list(
  double = c(
    NA, NaN, Inf, -Inf, 0, -0, 5e-324, -2.3e-308, .Machine$double.xmax, 1, -1, 2, -3, 0.5, -0.5,
    2.5,
    0.1, -7.25, 1e-9, 171.25, 12345.678
  ),
  integer = c(NA, .Machine$integer.max, -.Machine$integer.max, 0L, 1L, -1L, 2L, -3L, 7L, 46341L),
  logical = c(NA, TRUE, FALSE)
)

# Every pair of an awkward `x` of one type and a `y` of another.
awkward_pairs <- function(x, y = x) {
  as.list(expand.grid(x = awkward[[x]], y = awkward[[y]], KEEP.OUT.ATTRS = FALSE))
}

outcome_of <- function(code) {
  warnings <- character()
  result <- tryCatch(
    list(value = withCallingHandlers(code, warning = function(warning) {
      warnings <<- union(warnings, conditionMessage(warning))
      invokeRestart("muffleWarning")
    })),
    error = \(error) list(error = conditionMessage(error))
  )
  # The device's remainder is exact, so it has no such loss to warn of.
  warnings <- grep("accuracy|precision", warnings, value = TRUE, invert = TRUE)
  c(result, list(warnings = sort(warnings)))
}

# `got`, with each number that is as good as R's replaced by R's. R leaves it to the platform
# whether NA with NaN gives NA or NaN, which `mixes_missing` allows for.
forgive <- function(got, want, tolerance, mixes_missing) {
  if (is.object(want)) {
    return(got)
  }
  if (is.list(want) && is.list(got) && length(got) == length(want)) {
    got[] <- Map(forgive, got, want, tolerance, mixes_missing)
  } else if (typeof(want) %in% c("double", "complex") && typeof(got) == typeof(want) &&
    length(got) == length(want)) {
    is_near <- is.finite(want) & Mod(got - want) <= tolerance * pmax(Mod(want), 1e-290)
    is_good <- is_near %in% TRUE | (mixes_missing & is.na(got) & is.na(want))
    got[is_good] <- want[is_good]
  }
  got
}

# Each expression gives R's value, warnings or error, and leaves its inputs alone. Unless it
# `may_read`, it downloads no more than a few numbers on the way.
expect_like_r <- function(inputs, ..., calls = eval(substitute(alist(...))), tolerance = 0,
                          type = NULL, may_read = FALSE, mixes_missing = FALSE) {
  frame <- parent.frame()
  for (call in calls) {
    plain <- inputs[intersect(names(inputs), all.vars(call))]
    given <- lapply(plain, \(x) as_gpu(x, if (is.double(x)) type))
    down <- 0
    got <- outcome_of(suppressMessages({
      down <- counting(value <- gpu_sync(eval(call, given, frame)))$bytes_down
      as_host(value)
    }))
    want <- outcome_of(eval(call, plain, frame))
    if (!is.null(got$value)) got$value <- forgive(got$value, want$value, tolerance, mixes_missing)
    label <- paste0(deparse1(call), " of ", toString(vapply(plain, typeof, "")))
    # Unlike identical(), expect_identical() does not tell NA from NaN.
    differences <- if (!identical(got, want)) c(label, waldo::compare(got, want))
    expect(is.null(differences), paste(differences, collapse = "\n"))
    is_read <- down > 2048 && !may_read && is.null(want$error) && gpu_device()$double
    expect(!is_read, paste(label, "downloaded", down, "bytes"))
    expect(identical(as_host(given), plain), paste(label, "changed an input"))
  }
}

calls_of <- function(names, ...) {
  arguments <- eval(substitute(alist(...)))
  lapply(names, \(name) as.call(c(as.name(name), arguments)))
}
