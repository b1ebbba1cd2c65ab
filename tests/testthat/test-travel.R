plain <- list(
  double = matrix(c(1 / 3, NA, NaN, -Inf, 5e-324, 6), 2, dimnames = list(c("a", "b"), NULL)),
  integer = c(one = 1L, none = NA),
  logical = array(c(TRUE, NA, FALSE, TRUE), c(1, 2, 2)),
  complex = structure(c(1 + 2i, NA), unit = "volt"),
  raw = as.raw(c(0, 255)),
  empty = numeric(),
  long = as.double(1:70001),
  table = data.frame(day = as.Date("2020-02-29") + 0:1, kind = factor(c("u", "v")), text = "t")
)

stored <- c("char", "uchar", "short", "ushort", "uint", "long", "ulong", "half", "float", "float3")

# What is sent: nothing in it has been read back, and the kernel's files are gone.
new_parcel <- function() {
  folder <- local_files(list(
    k.cl = c("#include \"n.h\"", "kernel void k(global int *x) { x[get_global_id(0)] += N * M; }"),
    n.h = "#define N 5"
  ))
  kernel <- gpu_kernel(file = file.path(folder, "k.cl"), defines = list(M = 2))
  held <- list2env(list(add = kernel, x = as_gpu(1:3)), parent = globalenv())
  list(
    arrays = as_gpu(plain),
    typed = sapply(stored, \(type) as_gpu(c(1, 2, 100), type), simplify = FALSE),
    kernel = kernel,
    result = kernel(as_gpu(matrix(1:4, 2))),
    closure = eval(quote(\() add(x)), held)
  )
}

# What the receiver does. It calls a kernel before anything has named anygpu.
unpack <- detached(function(parcel) {
  called <- parcel$closure()
  x <- anygpu::as_gpu(parcel$result)
  parcel$kernel(anygpu::gpu_inplace(x))
  parcel$arrays <- anygpu::as_gpu(parcel$arrays)
  c(parcel, list(called = called, updated = x, type = anygpu::gpu_device()$type))
})

expect_unpacked <- function(back, type = gpu_device()$type) {
  expect_identical(back$type, type)
  expect_identical(as_host(back$arrays), plain)
  expect_identical(unname(vapply(back$typed, as.double, numeric(3))), matrix(c(1, 2, 100), 3, 10))
  expect_identical(as_host(back$called), 11:13)
  expect_identical(as_host(back$updated), matrix(21:24, 2))
  expect_identical(as_host(back$kernel(back$updated)), matrix(31:34, 2))
  expect_identical(as_host(back$closure()), 11:13)
}

test_that("kernels and arrays go to workers of parallel and back", {
  cluster <- local_cluster()
  expect_identical(ask(cluster, isNamespaceLoaded("anygpu")), c(FALSE, FALSE))
  parallel::clusterCall(cluster[2], do.call, Sys.setenv, as.list(without_drivers()))
  parcel <- new_parcel()
  back <- parallel::clusterCall(cluster, unpack, parcel)
  expect_unpacked(back[[1]])
  expect_unpacked(back[[2]], "host")
  expect_identical(is_gpu(parcel$result), on_device())
  expect_unpacked(unpack(parcel))
})

test_that("a worker reads arrays without anygpu, and runs a fallback with its variables", {
  cluster <- local_cluster(env = c(ANYGPU_DEVICE = "host"), workers = 1)
  sums <- parallel::parSapply(cluster, as_gpu(list(1:4, matrix(0.5, 2, 3))), sum)
  expect_identical(sums, c(10, 3))
  expect_false(ask(cluster, isNamespaceLoaded("anygpu")))
  fallback <- eval(quote(\(x) x + step), list(step = 7L), globalenv())
  kernel <- each("global int *x", "x[i] = 0;", fallback = fallback)
  expect_identical(parallel::parSapply(cluster, 1:2, kernel), 8:9)
})

test_that("kernels and arrays go to futures and back, and hold no reference", {
  skip_if_not_installed("future")
  withr::local_options(future.globals.onReference = "error")
  local_plan(local_cluster(parallelly::makeClusterPSOCK))
  parcel <- new_parcel()
  # future looks inside a function that it finds by name.
  kernel <- parcel$kernel
  x <- parcel$result
  futures <- list(future::future(kernel(x)), future::future(unpack(parcel)))
  expect_identical(as_host(future::value(futures[[1]])), matrix(21:24, 2))
  expect_unpacked(future::value(futures[[2]]))
})

test_that("kernels and arrays go to mirai's daemons and back", {
  skip_on_cran()
  skip_if_not_installed("mirai")
  with_worker_variables(mirai::daemons(1, dispatcher = FALSE))
  withr::defer(mirai::daemons(0))
  task <- mirai::mirai(
    {
      options(anygpu.cache_dir = cache)
      unpack(parcel)
    },
    unpack = unpack, parcel = new_parcel(), cache = getOption("anygpu.cache_dir"), .timeout = 3e5
  )
  expect_unpacked(task[])
})

test_that("saved kernels and arrays open in a process with no driver", {
  folder <- withr::local_tempdir()
  saveRDS(new_parcel(), file.path(folder, "parcel.rds"))
  in_new_process(folder, f = function(folder) {
    parcel <- readRDS(file.path(folder, "parcel.rds"))
    parcel$arrays <- as_gpu(parcel$arrays)
    parcel$result <- parcel$kernel(as_gpu(matrix(1:4, 2)))
    list2env(parcel, globalenv())
    save.image(file.path(folder, "image.RData"))
  })
  cluster <- local_cluster(env = without_drivers())
  read <- list(
    detached(\(folder) readRDS(file.path(folder, "parcel.rds"))),
    detached(\(folder) mget(load(file.path(folder, "image.RData"))))
  )
  receive <- detached(\(read, unpack, folder) unpack(read(folder)))
  for (back in parallel::clusterApply(cluster, read, receive, unpack, folder)) {
    expect_unpacked(back, "host")
  }
})

test_that("a knitr cache gives its kernels and arrays to a process with no driver", {
  skip_if_not_installed("knitr")
  folder <- local_files(list(report.Rmd = c(
    "```{r lazy, cache = TRUE}",
    "parcel <- readRDS('parcel.rds')",
    "parcel$arrays <- as_gpu(parcel$arrays)",
    "kernel <- parcel$kernel",
    "```",
    "```{r eager, cache = TRUE, cache.lazy = FALSE}",
    "result <- kernel(as_gpu(matrix(1:4, 2)))",
    "file.remove('parcel.rds')",
    "```"
  )))
  saveRDS(new_parcel(), file.path(folder, "parcel.rds"))
  knit <- function(folder, unpack) {
    setwd(folder)
    made <- globalenv()
    knitr::opts_chunk$set(error = FALSE)
    knitr::knit("report.Rmd", quiet = TRUE, envir = made)
    launches <- gpu_stats()[["launches"]]
    parcel <- replace(made$parcel, c("kernel", "result"), list(made$kernel, made$result))
    c(unpack(parcel), launches = launches)
  }
  expect_unpacked(in_new_process(knit, folder, unpack)$value)
  again <- in_new_process(knit, folder, unpack, env = without_drivers())
  expect_unpacked(again$value, "host")
  expect_identical(again$value$launches, 0)
  expect_identical(again$printed, character())
})
