# Every kernel that the project ships is launched here, so that this file alone tries them all on a
# driver. A new kernel needs a trial in `trials`.

read_kernel_names <- function(file) {
  text <- paste(readLines(file), collapse = "\n")
  code <- gsub("(?s)/\\*.*?\\*/|//[^\n]*", " ", text, perl = TRUE)
  heads <- regmatches(code, gregexpr("\\b(__)?kernel\\b[^{;]*", code, perl = TRUE))[[1]]
  # A head that this can't read stays whole, and so is never found among the launches.
  sub("(?s).*?\\bvoid\\s+(\\w+)\\s*\\(.*", "\\1", heads, perl = TRUE)
}

kernels_in <- function(folder) {
  files <- list.files(folder, "[.]cl$", recursive = TRUE, full.names = TRUE)
  unlist(lapply(files, read_kernel_names))
}

expect_all_launched <- function(folder, code) {
  skip_without_device()
  steps <- gpu_profile(code)
  shipped <- kernels_in(folder)
  expect_gt(length(shipped), 0)
  # A profile knows a kernel by its name alone.
  expect_identical(shipped[duplicated(shipped)], character())
  launched <- steps$name[steps$kind == "launch" & steps$device != 0]
  if (!gpu_device()$double) shipped <- setdiff(shipped, "multiply_tensor")
  expect_identical(setdiff(shipped, launched), character(), label = "kernels not launched")
}

# Lengths are primes above any work-group, so that a launch has a bulk and a remainder.
trials <- list(
  convert = function() {
    whole <- c(NA, -514:515)
    for (from in c("int", precisions())) {
      for (to in setdiff(c("int", precisions()), from)) {
        expect_equal(as_host(as_gpu(as_gpu(whole, from), to)), whole)
      }
    }
    expect_refusal(as_gpu(as_gpu(whole / 2, "float"), "int"), "argument", "does not fit")
  },
  arrays = function() {
    # Past two tiles of a scan, and past a square of a transposition on each side.
    whole <- matrix((1:4171 * 1031L) %% 97L - 40L, 43)
    for (type in c("int", precisions())) {
      x <- as_gpu(whole, type)
      steps <- function(x) {
        x[c(5, 5, 4000)] <- 7:9
        x[2:3, 97] <- 1:2
        list(t(x), cumsum(x), x[x > 0], sum(x), which.max(x), if (is.double(x)) rowSums(x))
      }
      expect_equal(as_host(steps(x)), steps(as_host(x)))
    }
  },
  density = function() {
    density <- gpu_kernel(file = "demo/density.cl", package = "anygpu")
    longitude <- seq(-180, 180, length.out = 263)
    latitude <- c(-60, 0, 45)
    east <- rep(longitude, 3) / 180
    north <- rep(latitude, each = 263) / 180
    # The points are on the x and z axes.
    bumps <- exp(2 * (cospi(north) * cospi(east) - 1)) + exp(2 * (sinpi(north) - 1))
    for (real in precisions()) {
      map <- density(gpu_output(c(263, 3)), longitude, latitude, c(1, 0, 0, 0, 0, 1), 2, 2,
        .global = c(263, 3), .real = real
      )
      expect_equal(map, matrix(bumps / (2 * pi), 263), tolerance = 1e-5)
    }
  }
)

trials$grouping <- function() {
  group <- 1:1031 %% 3L + 1L
  expect_identical(as_host(tabulate(as_gpu(group))), tabulate(group))
  for (type in c("int", precisions())) {
    expect_equal(as_host(rowsum(as_gpu(1:1031, type), group)), rowsum(1:1031, group))
  }
}

trials$selection <- function() {
  x <- (1:4099 * 1031L) %% 8209L
  expect_identical(quantile(as_gpu(x), c(0.1, 0.5)), quantile(x, c(0.1, 0.5)))
}

trials$sort <- function() {
  # Past one tile; and so few, so far apart, that runs are settled.
  for (x in list(c(1:3592 %% 7L, NA), c(2000000000L, 5:1, -2000000000L))) {
    expect_identical(as_host(rank(as_gpu(x), ties.method = "min")), rank(x, ties.method = "min"))
  }
  for (real in precisions()) {
    expect_identical(as_host(sort(as_gpu(c(2, NA, -1, 0.5), real))), c(-1, 0.5, 2))
  }
}

trials$products <- function() {
  a <- whole_matrix(35, 37)
  for (real in precisions()) {
    holes <- replace(a, 2:3, c(NA, NaN))
    expect_identical(as_host(as_gpu(holes, real) %*% a[1, ]), holes %*% a[1, ])
    expect_identical(as_host(crossprod(as_gpu(a, real))), crossprod(a))
  }
  if (gpu_device()$double) {
    expect_identical(as_host(with_route("tensor", as_gpu(a) %*% t(a))), tcrossprod(a))
  }
}

trials$decompositions <- function() {
  # Past a panel; and past the size that LAPACK takes, with a repeated eigenvalue in each half.
  a <- whole_matrix(35, 35) + diag(100, 35)
  aliased <- cbind(a[, 1], a[, 1:4])
  band <- toeplitz(c(2, -1, numeric(48)))
  steps <- function(a, aliased, band) {
    vectors <- eigen(band, symmetric = TRUE)$vectors
    list(
      chol(a), solve(a), qr.R(qr(aliased))[1:4, ], abs(vectors[, 25]), svd(aliased, 0, 0)$d,
      gpu_batch_solve(aliased[1:3, 2:4])
    )
  }
  given <- as_gpu(list(a, aliased, band), precisions()[1])
  expect_equal(as_host(do.call(steps, given)), steps(a, aliased, band), tolerance = 1e-4)
}

trials$statistics <- function() {
  x <- replace(whole_matrix(37, 3), 5, NA)
  given <- as_gpu(x, precisions()[1])
  steps <- \(x) list(hclust(dist(x, "maximum"), "single")$merge, cor(x, use = "pairwise"))
  expect_equal(as_host(steps(given)), steps(x), tolerance = 1e-5)
  lloyd <- \(x) kmeans(x[, 2:3], rbind(-1, 1)[, c(1, 1)], algorithm = "Lloyd")$cluster
  expect_identical(lloyd(given), lloyd(x))
  # So many points for so few queries that they are shared out.
  points <- as_gpu(400:1 + 0, precisions()[1])
  expect_identical(as_host(gpu_knn(points, 2, c(0, 401))$index), rbind(400:399, 1:2))
}

test_that("each kernel of anygpu's own is launched, and is right", {
  expect_all_launched(system.file("kernels", package = "anygpu"), for (trial in trials) trial())
})

test_that("each kernel of use_anygpu()'s is launched, and is right", {
  skip_without_doubles()
  folder <- system.file("templates", package = "anygpu")
  expect_all_launched(folder, {
    example <- gpu_kernel(file = file.path(folder, "axpy-example.cl"))
    expect_identical(example(a = 0.5, x = 1:1031, y = 1031:1), 0.5 * 1:1031 + 1031:1)
  })
})

test_that("each kernel of the examples is launched, and is right", {
  skip_without_doubles()
  examples <- test_path("..", "..", "examples")
  skip_if_not(dir.exists(examples), "the examples are not in the tarball")
  heat <- \(file) gpu_kernel(file = file.path(examples, "heat", "inst", "kernels", file))
  expect_all_launched(examples, {
    plate <- matrix(0, 263, 3)
    plate[c(1, 789)] <- 8
    spread <- plate / 2
    spread[c(2, 264, 788, 526)] <- 2
    expect_identical(heat("diffuse.cl")(now = plate, rate = 0.25, .global = dim(plate)), spread)

    x <- seq(-1, 12, length.out = 1031)
    counts <- heat("bands.cl")(gpu_output(80), x, length(x), 0.125, 80, gpu_local(80),
      .global = 96, .local = 32
    )
    expect_identical(counts, tabulate(floor(x / 0.125) + 1, 80))
  })
})

test_that("the list of shipped kernels misses no way to write one", {
  folder <- local_files(list(
    a.cl = c("// kernel void no(", "/* kernel\n void nor( */", "__kernel\nvoid one (int a) {}"),
    "deep/b.cl" = "kernel __attribute__((reqd_work_group_size(1, 1, 1))) void two() {}",
    "deep/c.cl" = c("void helper() {}", "kernel HEAD {}")
  ))
  expect_identical(kernels_in(folder), c("one", "two", "kernel HEAD "))
})

test_that("under Oclgrind, a buffer has no spare bytes to hide a bad access", {
  skip_without_device()
  gc()
  before <- gpu_memory()[["in_use"]]
  x <- as_gpu(1:3)
  expect_identical(gpu_memory()[["in_use"]] - before == 12, gpu_device()$platform == "Oclgrind")
})
