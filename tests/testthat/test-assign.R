device <- function(id, vendor = "NVIDIA", type = "gpu", platform = vendor,
                   unified_memory = type != "gpu", double = TRUE) {
  c(as.list(environment()), name = paste(vendor, type), memory = 2^30, same_as = NA)
}

host <- device(0L, "R", "host")

# The plan for workers on machines of these names, which have these devices.
plan_for <- function(machines, ...) {
  devices <- list(...)
  anygpu:::deal_devices(lapply(seq_along(machines), function(i) {
    offer <- list(devices = anygpu:::peers(c(devices[[machines[i]]], list(host))), note = "")
    list(process = paste(i), machine = machines[i], pid = i, value = offer)
  }))
}

ids_for <- function(...) plan_for(rep("a", 4), a = list(...))$id

test_that("each machine's devices are dealt out among its own workers", {
  pair <- list(device(1L), device(2L))
  plan <- plan_for(c("a", "b", "a", "c", "b", "a", "c"), a = pair, b = pair, c = list())
  expect_identical(plan$id, c(1L, 1L, 2L, 0L, 2L, 1L, 0L))
  expect_identical(plan$workers, c(2L, 1L, 1L, 2L, 1L, 2L, 2L))
  expect_identical(plan_for("a", a = pair)$id, 1L)
})

test_that("only devices of the best one's kind are dealt out, each once", {
  cpu <- device(3L, "Intel", "cpu", "PoCL")
  expect_identical(ids_for(device(1L), device(2L, "AMD"), cpu), c(1L, 2L, 1L, 2L))
  expect_identical(ids_for(device(1L), device(2L, "Intel", unified_memory = TRUE)), rep(1L, 4))
  expect_identical(ids_for(device(1L), device(2L, "Intel", double = FALSE)), rep(1L, 4))
  expect_identical(ids_for(device(1L, unified_memory = TRUE), cpu), rep(1L, 4))
  expect_identical(
    ids_for(device(1L, "AMD"), device(2L, "AMD", platform = "rusticl"), device(3L, "AMD")),
    c(1L, 3L, 1L, 3L)
  )
  expect_identical(ids_for(device(1L, "AMD", "cpu", "Intel"), cpu), rep(1L, 4))
})

test_that("what is not a running cluster is refused", {
  expect_refusal(gpu_assign(2), "argument", "`cluster` must be a cluster")
  expect_refusal(gpu_assign(structure(list(), class = "cluster")), "argument", "`cluster`")
  cluster <- local_cluster(workers = 1)
  expect_refusal(gpu_assign(cluster[c(1, 1)]), "argument", "a process for each node")
  stopped <- local(local_cluster(workers = 1))
  expect_refusal(gpu_assign(stopped), "argument", "Can't reach the workers")
})

# Two devices where the driver is PoCL.
two_devices <- c(POCL_DEVICES = "pthread pthread", ANYGPU_DEVICE = "", "_R_CHECK_LIMIT_CORES_" = "")

expect_spread <- function(cluster) {
  plan <- expect_silent(expect_invisible(gpu_assign(cluster)))
  expect_named(
    plan, c("machine", "pid", "id", "name", "vendor", "type", "memory", "workers", "note")
  )
  expect_identical(plan$machine, rep(Sys.info()[["nodename"]], 2))
  taken <- ask(cluster, paste(Sys.getpid(), anygpu::gpu_device()$id, anygpu::gpu_device()$name))
  expect_setequal(taken, paste(plan$pid, plan$id, plan$name))
  best <- parallel::clusterEvalQ(cluster, anygpu::gpu_device("auto"))[[1]]
  expect_identical(plan$type, rep(best$type, 2))
  if (is_pocl(best)) expect_identical(plan$id, 1:2)
  invisible(plan)
}

test_that("workers of parallel get a device each, whatever they had", {
  cluster <- local_cluster(env = two_devices)
  plan <- expect_spread(cluster)
  expect_identical(plan$pid, ask(cluster, Sys.getpid()))
  ask(cluster, anygpu::gpu_use("host"))
  expect_identical(expect_spread(cluster), plan)
})

test_that("workers of future keep their devices", {
  skip_if_not_installed("future")
  cluster <- local_cluster(parallelly::makeClusterPSOCK, two_devices)
  plan <- expect_spread(cluster)
  local_plan(cluster)
  futures <- lapply(1:2, \(i) future::future(c(Sys.getpid(), anygpu::gpu_device()$id)))
  for (value in future::value(futures)) expect_identical(value[2], plan$id[plan$pid == value[1]])
})

test_that("workers of mirai get a device each, whichever answers first", {
  skip_if_not_installed("mirai")
  cluster <- local_cluster(mirai::make_cluster, two_devices)
  expect_spread(cluster)
  parallel::clusterApply(cluster, 1, sqrt)
  expect_spread(cluster)
})

test_that("a worker with no driver gets the host, beside one that has a device", {
  cluster <- local_cluster(env = two_devices)
  parallel::clusterCall(cluster[1], do.call, Sys.setenv, as.list(without_drivers()))
  plan <- gpu_assign(cluster)
  expect_identical(plan$id, c(0L, ask(cluster[2], anygpu::gpu_device("auto")$id)))
  expect_identical(nzchar(plan$note), plan$type == "host")
})

test_that("ANYGPU_DEVICE narrows a worker's devices", {
  cluster <- local_cluster(env = replace(two_devices, "ANYGPU_DEVICE", "host"))
  expect_identical(
    as.list(gpu_assign(cluster)[2, c("id", "workers", "note")]),
    list(id = 0L, workers = 2L, note = "ANYGPU_DEVICE chooses the host")
  )
  last <- max(ask(cluster, anygpu::gpu_devices()$id))
  parallel::clusterCall(cluster, Sys.setenv, ANYGPU_DEVICE = last)
  expect_identical(gpu_assign(cluster)$id, c(last, last))
  ask(cluster[2], Sys.setenv(ANYGPU_DEVICE = "abacus"))
  expect_refusal(gpu_assign(cluster), "device", "Worker 2, on .*'abacus' \\(from ANYGPU_DEVICE")
})

test_that("a worker that lacks anygpu is named, and no device changes", {
  cluster <- local_cluster(env = two_devices)
  ask(cluster[1], anygpu::gpu_use("host"))
  ask(cluster[2], .libPaths(tempdir(), include.site = FALSE))
  skip_if(ask(cluster[2], requireNamespace("anygpu", quietly = TRUE)), "it is in R's own library")
  expect_refusal(gpu_assign(cluster), "unsupported", "Worker 2, on .* needs this release of anygpu")
  expect_identical(ask(cluster[1], anygpu::gpu_use("host")), "host")
})

test_that("forked workers get devices, unless their parent has used one", {
  skip_on_os("windows")
  run <- in_new_process(env = two_devices, increment, f = function(kernel) {
    fork <- function() {
      cluster <- parallel::makeForkCluster(2)
      on.exit(parallel::stopCluster(cluster))
      cbind(gpu_assign(cluster), value = parallel::parSapply(cluster, 1:2, kernel))
    }
    list(first = fork(), second = fork(), best = gpu_device(), late = fork())
  })
  with(run$value, {
    expect_identical(c(first$type, second$type), rep(best$type, 4))
    if (is_pocl(best)) expect_identical(second$id, 1:2)
    expect_identical(late$id, c(0L, 0L))
    if (best$id > 0) expect_match(late$note, "forked")
    expect_identical(c(first$value, late$value), c(2:3, 2:3))
  })
  expect_identical(run$printed, character())
})

test_that("workers run on the cards that they were dealt, and on none that has failed", {
  card <- \(...) fake_device("GeForce", "NVIDIA", ...)
  machine <- list(
    fake_platform("Intel", fake_device("Iris", "Intel", unified = 1)),
    fake_platform("CUDA", card(units = 99, failure = -2), card(), card())
  )
  found <- on_machine(machine, increment, f = function(kernel) {
    cluster <- parallel::makeForkCluster(2)
    on.exit(parallel::stopCluster(cluster))
    parallel::clusterEvalQ(cluster, tryCatch(with_gpu(1, as_gpu(1)), anygpu_error = class))
    plan <- gpu_assign(cluster)
    ran <- parallel::parSapply(cluster, 1:2, \(x) c(kernel(x), standin("started")))
    list(plan = plan, ran = ran)
  })
  expect_identical(found$plan$id, 2:3)
  expect_identical(unname(found$ran), cbind(c(2, 3), c(3, 4)))
})
