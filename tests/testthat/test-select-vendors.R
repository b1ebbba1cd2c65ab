# Other makers' machines, as the stand-in driver reports them.

radeon <- fake_device(
  "gfx1100", "Advanced Micro Devices, Inc.",
  board = "AMD Radeon RX 7900 XTX", extensions = "cl_khr_fp64 cl_amd_device_attribute_query",
  units = 48, mhz = 2500
)
geforce <- function(timeout = 0, ...) {
  fake_device(
    "NVIDIA GeForce RTX 4090", "NVIDIA Corporation",
    extensions = "cl_khr_fp64 cl_nv_device_attribute_query", timeout = timeout, major = 8,
    minor = 9, ...
  )
}
# With more units than the cards, so that only its kind can put it after them.
iris <- fake_device("Intel(R) Iris(R) Xe Graphics", "Intel(R) Corporation", unified = 1, units = 96)
core <- fake_device("Core i9", "Intel(R) Corporation", type = 2, unified = 1, units = 99)

# The devices; and for each choice, which fake device did a kernel's work (0 for the host).
survey <- function(platforms, choices) {
  on_machine(platforms, choices, increment, f = function(choices, increment) {
    devices <- gpu_devices()
    devices$same_as <- vapply(devices$id, \(id) gpu_device(id)$same_as, 0L)
    devices$watchdog <- vapply(devices$id, \(id) gpu_device(id)$watchdog, NA)
    places <- c()
    used <- vapply(choices, FUN.VALUE = 0, function(choice) {
      gpu_use(choice)
      standin(started = 0)
      stopifnot(identical(as_host(increment(as_gpu(1:3))), 2:4))
      id <- paste(gpu_device()$id)
      if (!id %in% names(places)) places[id] <<- standin("started")
      places[[id]]
    })
    list(devices = devices, used = used, report = gpu_sitrep()$found)
  })
}

test_that("a discrete AMD card comes before integrated Intel graphics", {
  used <- c(auto = 2, gpu = 2, amd = 2, gfx1100 = 2, "7900 xtx" = 2, Intel = 1)
  found <- survey(
    list(fake_platform("Intel(R) OpenCL Graphics", iris), fake_platform("AMD APP", radeon)),
    names(used)
  )
  expect_identical(found$used, used)
  expect_identical(found$devices$name[1], "AMD Radeon RX 7900 XTX")
  expect_identical(found$devices$vendor, c("AMD", "Intel", "R"))
  expect_identical(found$devices$watchdog, c(TRUE, TRUE, FALSE))
})

test_that("an NVIDIA card comes before a CPU driver", {
  used <- c(auto = 2, NVIDIA = 2, cpu = 1, intel = 1)
  found <- survey(
    list(fake_platform("Intel(R) OpenCL", core), fake_platform("NVIDIA CUDA", geforce())),
    names(used)
  )
  expect_identical(found$used, used)
  expect_identical(found$devices$type, c("gpu", "cpu", "host"))
  expect_identical(found$devices$watchdog, c(FALSE, FALSE, FALSE))
})

test_that("Apple silicon is chosen, and gives double work to the host", {
  m2 <- fake_device("Apple M2", "Apple", unified = 1, extensions = "", version = "OpenCL 1.2")
  machine <- list(fake_platform("Apple", m2))
  expect_identical(survey(machine, c("auto", "apple"))$used, c(auto = 1, apple = 1))
  found <- on_machine(machine, copier("double"), f = function(copier) {
    value <- withCallingHandlers(copier(x = pi), anygpu_message = function(message) {
      said <<- conditionMessage(message)
      invokeRestart("muffleMessage")
    })
    list(value, standin("calls:EnqueueNDRangeKernel")[[1]], get("said"))
  })
  expect_identical(found[1:2], list(pi, 0))
  expect_match(found[[3]], "Apple M2 has no double precision")
})

test_that("a card under several platforms is used through its maker's, and marked in the rest", {
  mesa <- fake_device("AMD Radeon RX 7900 XTX (radeonsi, navi31)", "AMD", units = 96, mhz = 2500)
  direct3d <- fake_device("AMD Radeon RX 7900 XTX", "Microsoft", units = 999)
  used <- c(auto = 4, AMD = 4, radeon = 4, radeonsi = 2, intel = 3)
  found <- survey(choices = names(used), list(
    fake_platform("OpenCLOn12", direct3d), fake_platform("rusticl", mesa),
    fake_platform("Intel(R) OpenCL Graphics", iris), fake_platform("AMD APP", radeon)
  ))
  expect_identical(found$used, used)
  expect_identical(found$devices$platform[3:4], c("rusticl", "OpenCLOn12"))
  expect_identical(found$devices$same_as, c(NA, NA, 1L, 1L, NA))
})

test_that("two equal cards stay two, also when their driver is there twice", {
  pair <- fake_platform("NVIDIA CUDA", geforce(), geforce())
  used <- c(auto = 1, nvidia = 1, "1" = 1, "2" = 2)
  found <- survey(list(pair, pair), names(used))
  expect_identical(found$used, used)
  expect_identical(found$devices$same_as, c(NA, NA, 1L, 2L, NA))
})

test_that("platforms and devices that fail are passed over, and reported", {
  found <- survey(choices = c("auto", "gpu"), list(
    fake_platform("Broken", radeon, failure = -6), fake_platform("Empty"),
    fake_platform("Old", fake_device("Fermi", "NVIDIA", version = "OpenCL 1.1 CUDA")),
    fake_platform("Taken", geforce(available = 0), geforce(failure = -2)),
    fake_platform("Intel(R) OpenCL Graphics", iris)
  ))
  expect_identical(found$used, c(auto = 5, gpu = 5))
  expect_identical(found$devices$vendor, c("NVIDIA", "Intel", "R"))
  for (cause in c("Broken.*CL_OUT_OF_HOST", "needs 1.2", "not available", "4090 failed to start")) {
    expect_match(found$report, cause, all = FALSE)
  }
})

test_that("our launches keep to a kernel's limit, whatever its multiple", {
  odd <- fake_device("Odd", "Acme", group = 64, kernel_group = 21, multiple = 7, local = 32768)
  found <- on_machine(list(fake_platform("Acme", odd)), increment, f = function(increment) {
    right <- vapply(c(1, 20, 22, 64, 70001), FUN.VALUE = NA, function(n) {
      x <- as_gpu(as_gpu(as_gpu(seq_len(n)), "double"), "float")
      identical(as_host(increment(x)), seq_len(n) + 1L)
    })
    c(right = all(right), standin("most_group", "most_local_bytes"))
  })
  expect_identical(found, c(right = 1, most_group = 21, most_local_bytes = 0))
})

test_that("reductions, scans and moves are right in groups of any size, and when they are cut", {
  work <- function(x, place) {
    shapes <- list(c(1, 210011), c(3, 70001), c(457, 459), c(70001, 3), c(33, 17))
    sums <- lapply(shapes, function(sides) {
      m <- place(matrix(x[seq_len(prod(sides))], sides[1]))
      list(rowSums(m), colMeans(m, na.rm = TRUE), t(m))
    })
    x <- place(x)
    as_host(list(sums, sum(x, na.rm = TRUE), which.min(x), cumsum(x), x[x > 0], x * 2))
  }
  x <- withr::with_seed(1, replace(as.double(sample(-999:999, 210011, TRUE)), 200000, NA))
  for (limit in c(21, 256)) {
    card <- fake_device("Slow", "Acme", units = 1, mhz = 300, kernel_group = limit)
    environment(work) <- globalenv()
    found <- on_machine(list(fake_platform("Acme", card)), work, x, f = function(work, x) {
      list(work(x, as_gpu), standin("most_local_bytes")[[1]])
    })
    expect_equal(found[[1]], work(x, identity), tolerance = 1e-15)
    expect_true(found[[2]] > 0 && found[[2]] <= 32768)
  }
})

test_that("our long operations are cut on a card with a watchdog, and only there", {
  n <- 5000003
  commands <- function(timeout) {
    slow <- geforce(timeout, units = 1, mhz = 300)
    on_machine(list(fake_platform("NVIDIA CUDA", slow)), n, f = function(n) {
      touch <- gpu_kernel("kernel void k(global int *x) { x[0] += 1; }")
      filled <- touch(gpu_output(n, fill = 7), .global = 1, .gpu = TRUE)
      copied <- touch(as_gpu(seq_len(n)), .global = 1)
      stopifnot(
        identical(as_host(filled), c(8L, rep(7L, n - 1))),
        identical(as_host(as_gpu(copied, "double")), c(2, 2:n))
      )
      standin("most_items", "most_bytes")
    })
  }
  # A thirty-second of a second's clock ticks, for 12 bytes an item and 2 for each byte copied.
  expect_true(all(commands(timeout = 1) * c(12, 2) <= 300e6 / 32))
  expect_true(all(commands(timeout = 0) >= c(n - 256, 4 * n)))
})
