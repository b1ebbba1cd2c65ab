#' Give each worker of a cluster its own device
#'
#' Left alone, all the workers on a machine take its best device. `gpu_assign()` deals out each
#' machine's devices to the workers there, best first, and starts again if there are more workers
#' than devices. Each worker keeps its device until it calls [gpu_use()]. Sharing out the work is
#' left to parallel, future or mirai; see `vignette("workers", package = "anygpu")`.
#'
#' Only devices of the same kind as a machine's best are dealt out, since one slow worker holds up
#' the rest. So GPUs are not mixed with CPU drivers, discrete GPUs with integrated ones, or devices
#' that have doubles with those that don't. A card that two drivers offer counts once. On a machine
#' with no driver, workers use the host.
#'
#' `ANYGPU_DEVICE` on a worker narrows its devices to those that match, such as `"AMD"`. Workers
#' that see different devices, as under a job scheduler, are dealt theirs separately.
#'
#' A forked worker can use a device only if its parent had not yet used or listed any. Otherwise
#' it gets the host. `gpu_assign()` itself touches no device in the calling process.
#'
#' @param cluster A list of class `cluster`, such as [parallel::makeCluster()],
#'   `parallelly::makeClusterPSOCK()` and `mirai::make_cluster()` give. anygpu must be installed
#'   for each worker, but need not be loaded.
#' @returns Invisibly, a data frame with a row for each worker, in order:
#'   * `machine`, `pid`: where it runs, and its process id.
#'   * `id`, `name`, `vendor`, `type`, `memory`: its device, as in [gpu_devices()] on that worker.
#'   * `workers`: how many of the cluster's workers have that device.
#'   * `note`: for a worker on the host, why it has no device. Otherwise `""`.
#' @examples
#' \donttest{
#' cluster <- parallel::makeCluster(2)
#' print(gpu_assign(cluster))
#' parallel::stopCluster(cluster)
#' }
#' @export
gpu_assign <- function(cluster) {
  is_cluster <- inherits(cluster, "cluster") && length(cluster) > 0
  check_argument(is_cluster, "cluster", "a cluster, such as parallel::makeCluster() gives")
  plan <- deal_devices(on_workers(cluster, "offer_devices"))
  # mirai's nodes are not tied to processes, so each process looks itself up in the whole plan.
  on_workers(cluster, "take_device", plan)
  invisible(plan[names(plan) != "process"])
}

# Calls the function of anygpu's that has this name once in each worker, with a name for the
# worker's process and then `...`.
on_workers <- function(cluster, name, ...) {
  answer <- function(name, ...) {
    machine <- Sys.info()[["nodename"]]
    # Containers may share both a host name and a process id, and forks share a temporary folder.
    process <- paste(machine, Sys.getpid(), tempdir())
    value <- tryCatch(loadNamespace("anygpu")[[name]](process, ...), error = identity)
    list(process = process, machine = machine, pid = Sys.getpid(), value = value)
  }
  # It must arrive whole at a worker that lacks anygpu.
  environment(answer) <- baseenv()
  answers <- tryCatch(parallel::clusterCall(cluster, answer, name, ...), error = function(error) {
    abort("argument", "Can't reach the workers of `cluster`: ", conditionMessage(error))
  })
  for (i in seq_along(answers)) check_answer(answers[[i]], i)
  is_each_once <- !anyDuplicated(lapply(answers, `[[`, "process"))
  check_argument(is_each_once, "cluster", "a cluster with a process for each node")
  answers
}

check_answer <- function(answer, worker) {
  error <- answer$value
  if (!inherits(error, "error")) {
    return()
  }
  is_ours <- inherits(error, "anygpu_error")
  abort(
    if (is_ours) sub("anygpu_error_", "", class(error)[1]) else "unsupported",
    "Worker ", worker, ", on ", answer$machine,
    if (is_ours) ": " else ", needs this release of anygpu installed: ", conditionMessage(error)
  )
}

offer_devices <- function(process) {
  choice <- first_choice()
  best <- gpu_device(match_device(choice, " (from ANYGPU_DEVICE)"))
  ids <- Filter(gpu_available, matching_ids(tolower(choice), all_devices(), FALSE))
  list(
    devices = peers(if (best$id == 0) list(best) else find_drivers()$devices[ids]),
    note = if (best$id == 0) why_host(choice) else ""
  )
}

why_host <- function(choice) {
  if (!is_auto(choice)) {
    return("ANYGPU_DEVICE chooses the host")
  }
  drivers <- find_drivers()
  if (nzchar(drivers$problem)) drivers$problem else "no device to use; see gpu_sitrep() there"
}

# Of devices listed best first, those that can share work evenly with the first.
peers <- function(devices) {
  columns <- c("id", "name", "vendor", "type", "memory", "platform", "unified_memory", "double")
  devices <- Filter(\(device) !device$same_as %in% vapply(devices, `[[`, 0L, "id"), devices)
  devices <- do.call(rbind, lapply(devices, \(device) list2DF(unclass(device)[columns])))
  kind <- paste(devices$type, devices$unified_memory, devices$double)
  devices <- devices[kind == kind[1], ]
  # Drivers may name one card differently, and every CPU driver offers the same processor.
  hardware <- ifelse(devices$type == "cpu", "", devices$vendor)
  is_best_driver <- devices$platform == devices$platform[match(hardware, hardware)]
  devices[is_best_driver, c("id", "name", "vendor", "type", "memory")]
}

deal_devices <- function(answers) {
  sights <- vapply(answers, \(x) paste(c(x$machine, x$value$devices), collapse = "\n"), "")
  rows <- lapply(seq_along(answers), function(i) {
    offer <- answers[[i]]$value
    rivals <- which(sights == sights[i])
    turns <- rep_len(seq_len(nrow(offer$devices)), length(rivals))
    turn <- turns[rivals == i]
    data.frame(
      answers[[i]][c("process", "machine", "pid")], offer$devices[turn, ],
      workers = sum(turns == turn), note = offer$note, row.names = i
    )
  })
  do.call(rbind, rows)
}

take_device <- function(process, plan) {
  mine <- plan[plan$process == process, ]
  # Chosen by its id, a CPU would run even what R is faster at.
  stays_auto <- mine$type == "cpu" && is_auto(first_choice()) && mine$id == match_device("auto")
  gpu_use(if (stays_auto) "auto" else mine$id)
}
