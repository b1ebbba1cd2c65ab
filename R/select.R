#' Select a device
#'
#' `gpu_use()` selects the device that new work goes to. `with_gpu()` does so while `code` runs.
#' Arrays stay where they were made, and a kernel that is given device arrays runs on their device.
#'
#' The first choice is the environment variable `ANYGPU_DEVICE`, or else `"auto"`. That takes a
#' discrete GPU, then an integrated one, then a CPU driver, then the host. Under
#' `_R_CHECK_LIMIT_CORES_` it passes over CPU drivers. Any choice passes over a device that fails
#' to start, if another matches.
#'
#' A CPU driver that `"auto"` took runs every kernel, but leaves R code on arrays to R wherever R is
#' the faster; see [gpu-operations]. Chosen in any other way, such as `"cpu"`, it runs all it can.
#'
#' A device is lost if the system resets it or a kernel faults. The error names it, and each array
#' that R had not read gives that error from then on. New work starts the device afresh.
#'
#' @param device A number or a string: an `id` from [gpu_devices()], a type (`"gpu"`, `"cpu"`,
#'   `"accelerator"`, `"host"`), a vendor, part of a name, or `"auto"`. Letter case does not matter.
#'   If several devices match, the best is taken.
#' @param code An expression.
#' @returns `gpu_use()` gives the previous choice, invisibly. `with_gpu()` gives the value of
#'   `code`.
#' @examples
#' previous <- gpu_use("host")
#' gpu_device()$type
#' gpu_use(previous)
#'
#' with_gpu("host", gpu_device()$name)
#' @export
gpu_use <- function(device = "auto") {
  previous <- current_choice()
  select(device, match_device(device))
  invisible(previous)
}

#' @rdname gpu_use
#' @export
with_gpu <- function(device, code) {
  previous <- select(device, match_device(device))
  on.exit(select(previous$choice, previous$id))
  code
}

# Gives what was selected before.
select <- function(choice, id) {
  previous <- list(choice = the$choice, id = .Call(C_select_device, id, is_auto(choice)))
  the$choice <- choice
  previous
}

is_auto <- function(choice) is.character(choice) && tolower(choice) == "auto"

current_choice <- function() if (is.null(the$choice)) first_choice() else the$choice

first_choice <- function() {
  variable <- trimws(Sys.getenv("ANYGPU_DEVICE"))
  if (nzchar(variable)) variable else "auto"
}

select_afresh <- function() {
  id <- match_device(current_choice(), if (is.null(the$choice)) " (from ANYGPU_DEVICE)")
  select(current_choice(), id)
}

is_choice <- function(device) {
  if (is.numeric(device)) device <- as.character(device)
  is_string(device) && nzchar(device) && validEnc(device)
}

match_device <- function(device, origin = NULL) {
  if (inherits(device, "gpu_device")) device <- device$id
  check_argument(is_choice(device), "device", "one id, type, vendor or part of a name")
  wanted <- tolower(device)
  # Choosing the host loads no driver.
  if (wanted %in% c("host", "0")) {
    return(0L)
  }
  devices <- all_devices()
  ids <- matching_ids(wanted, devices, is.numeric(device))
  if (length(ids) == 0) {
    rows <- vapply(devices, device_line, "")
    abort(
      "device", "No device matches '", device, "'", origin, ". The devices are:\n",
      paste0("  ", rows, "\n", collapse = ""), "gpu_sitrep() says why others are missing."
    )
  }
  for (id in ids) {
    trouble <- .Call(C_report_trouble, id)
    if (!nzchar(trouble)) {
      return(id)
    }
  }
  abort("device", "Can't use '", device, "'", origin, "; gpu_use() gets another device. ", trouble)
}

matching_ids <- function(wanted, devices, by_id) {
  column <- function(name) tolower(vapply(devices, function(x) as.character(x[[name]]), ""))
  mentions <- function(name) grepl(wanted, column(name), fixed = TRUE)
  matches <- if (is_auto(wanted)) {
    column("type") %in% c("gpu", if (!cores_are_limited()) "cpu", "host")
  } else if (by_id || grepl("^[0-9]{1,2}$", wanted)) {
    column("id") == wanted
  } else if (wanted %in% c("gpu", "cpu", "accelerator")) {
    column("type") == wanted
  } else if (wanted %in% column("vendor")) {
    column("vendor") == wanted
  } else {
    mentions("name") | mentions("driver_name")
  }
  as.integer(column("id"))[matches]
}

device_line <- function(device) {
  sprintf("%d: %s (%s, %s)", device$id, device$name, device$vendor, device$type)
}
