t_tests_by_r <- function(x, group, pooled = FALSE) {
  rows <- lapply(seq_len(ncol(x)), function(j) {
    test <- t.test(x[, j] ~ group, var.equal = pooled)
    unname(unlist(test[c("statistic", "parameter", "p.value", "estimate", "stderr")]))
  })
  do.call(rbind, rows)
}

as_numbers <- function(tests) unname(as.matrix(tests))

test_that("each column gets t.test()'s answer, with missing values dropped", {
  withr::local_seed(1)
  group <- sample(c("b", "a", NA), 60, TRUE, c(5, 3, 1))
  x <- random_matrix(60, 7) * ifelse(group %in% "a", 3, 1)
  x[sample(length(x), 40)] <- c(NA, NaN)
  for (pooled in c(FALSE, TRUE)) {
    want <- t_tests_by_r(x, group, pooled)
    expect_equal(as_numbers(gpu_ttest(x, group, pooled)), want, tolerance = 1e-12)
    expect_equal(as_numbers(gpu_ttest(as_gpu(x), group, pooled)), want, tolerance = 1e-12)
  }
  single <- as_gpu(x, "float")
  expect_equal(as_numbers(gpu_ttest(single, group)), t_tests_by_r(x, group), tolerance = 1e-5)
})

test_that("data frames, vectors and whole numbers give a plain, named data frame", {
  tests <- gpu_ttest(mtcars[c("mpg", "hp")], factor(mtcars$am, c(1, 7, 0)))
  expect_identical(dimnames(tests), list(
    c("mpg", "hp"), c("statistic", "df", "p.value", "mean1", "mean2", "stderr")
  ))
  expect_identical(tests, as_host(tests))
  expect_equal(tests$statistic[1], -t.test(mpg ~ am, mtcars)$statistic[[1]])
  expect_equal(unlist(gpu_ttest(as.integer(mtcars$hp), as_gpu(-mtcars$am))), unlist(tests["hp", ]))
  expect_identical(rownames(gpu_ttest(cbind(a = 1:4, a = 4:1), c(1, 1, 2, 2))), c("a", "a.1"))
  expect_identical(dim(gpu_ttest(matrix(0, 4, 0), c(1, 1, 2, 2))), c(0L, 6L))
})

test_that("an offset costs t no digits", {
  withr::local_seed(1)
  x <- round(random_matrix(61, 3) * 64) / 64
  group <- rep_len(1:2, 61)
  expect_equal(as_numbers(gpu_ttest(x + 2^40, group))[, 1:3], t_tests_by_r(x, group)[, 1:3],
    tolerance = 1e-12
  )
})

test_that("a test is NA where t.test() fails", {
  group <- rep(1:2, each = 3)
  x <- cbind(0.1, 0, group, c(1, NA, NA, 2, 4, 7), c(NA, NA, NA, 2, 4, 7), c(1:5, Inf), NA)
  expect_no_warning(tests <- gpu_ttest(unname(x), group))
  expect_true(identical(unique(unlist(tests[c(1:3, 6)], use.names = FALSE)), NA_real_))
  expect_equal(tests$mean1, c(0.1, 0, 1, 1, NA, 2, NA))
  pooled <- as_numbers(gpu_ttest(x, group, var.equal = TRUE))
  expect_identical(which(!is.na(pooled[, 1])), 4L)
  expect_equal(pooled[4, ], c(t_tests_by_r(x[, 4, drop = FALSE], group, TRUE)))
})

test_that("only summaries come down, and data larger than memory go up in blocks", {
  skip_without_device()
  skip_without_doubles()
  withr::local_seed(1)
  x <- random_matrix(1000, 60)
  group <- rep(1:2, 500)
  expect_lt(counting(whole <- gpu_ttest(x, group))$bytes_down, 100 * ncol(x))
  local_spare_memory(8 * length(x) / 2)
  expect_equal(gpu_ttest(x, group), whole, tolerance = 1e-12)
})

test_that("gpu_ttest() refuses bad input", {
  expect_refusal(gpu_ttest(iris, iris$Species), "argument", "`Species`")
  expect_refusal(gpu_ttest(iris[1:4], iris$Species), "argument", "2 distinct values, not 3")
  expect_refusal(gpu_ttest(1:4, 1:2), "argument", "each of the 4 rows")
  expect_refusal(gpu_ttest(1:2, list(1, 2)), "argument", "`group`")
  expect_refusal(gpu_ttest(1:4, c(1, 1, 2, 2), NA), "argument", "`var.equal`")
})
