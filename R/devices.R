#' List devices
#'
#' `gpu_devices()` lists every device, best first: discrete GPUs, integrated GPUs, CPU drivers,
#' accelerators, and last the host, which is R itself and is always there. `gpu_device()` describes
#' one. `gpu_available()` says whether there is one of a kind; it never prints and never fails.
#'
#' @inheritParams gpu_use
#' @returns `gpu_devices()` gives a data frame with these columns:
#'   * `id`: 1 for the best device, and 0 for the host.
#'   * `name`, `platform`: as the driver gives them. An AMD card has its board name.
#'   * `vendor`: `"NVIDIA"`, `"AMD"`, `"Intel"`, `"Apple"`, or else the driver's word.
#'   * `type`: `"gpu"`, `"accelerator"`, `"cpu"` or `"host"`.
#'   * `memory`: bytes.
#'   * `double`: whether it has double precision.
#'   * `selected`: whether new work goes to it.
#'
#'   `gpu_device()` gives a list of those fields and these, for the selected device by default:
#'   * `max_allocation`, `local_memory`, `constant_memory`, `cache_memory`: bytes.
#'   * `unified_memory`: whether it shares the host's memory.
#'   * `watchdog`: whether the system resets it when one launch runs for seconds (2 on Windows).
#'     anygpu cuts its own work to fit. Cut yours with `.global` and `.offset`.
#'   * `same_as`: for a card that two drivers offer, the `id` that it has under the better one.
#'     Otherwise `NA`.
#'   * `compute_units`, `clock_mhz`, `address_bits`.
#'   * `max_work_group`, `max_work_item_sizes`: the work-items in a group, in all and along each
#'     dimension.
#'   * `driver_name` (such as `"gfx1100"`), `driver_version`, `opencl_version`,
#'     `opencl_c_version`, `extensions`.
#'
#'   `gpu_available()` gives `TRUE` or `FALSE`.
#' @seealso [gpu_sitrep()] if a card is missing from the list.
#' @examples
#' gpu_devices()
#' gpu_device()
#' gpu_device("host")$memory
#' gpu_available()
#' @export
gpu_devices <- function() {
  columns <- c("id", "name", "vendor", "type", "platform", "memory", "double", "selected")
  devices <- do.call(rbind, lapply(all_devices(), function(device) list2DF(device[columns])))
  devices$selected <- devices$id == selected_id()
  devices
}

#' @rdname gpu_devices
#' @export
gpu_device <- function(device = NULL) {
  id <- if (is.null(device)) .Call(C_selected_device) else match_device(device)
  found <- if (id == 0) .Call(C_report_host) else find_drivers()$devices[[id]]
  found$selected <- id == selected_id()
  found$extensions <- strsplit(found$extensions, " +")[[1]]
  structure(found, class = "gpu_device")
}

#' @rdname gpu_devices
#' @export
gpu_available <- function(device = "gpu") {
  tryCatch(match_device(device) >= 0, error = function(error) FALSE)
}

all_devices <- function() c(find_drivers()$devices, list(.Call(C_report_host)))

# Listing must work even when ANYGPU_DEVICE matches nothing, since that is when it is needed.
selected_id <- function() {
  tryCatch(.Call(C_selected_device), anygpu_error = function(error) -1L)
}

format_bytes <- function(bytes) {
  size <- structure(bytes, class = "object_size")
  if (is.na(bytes)) "" else format(size, units = "auto", standard = "IEC")
}

#' @export
print.gpu_device <- function(x, ...) {
  rows <- c(
    "Type" = paste0(x$type, ", by ", x$vendor),
    "Platform" = x$platform,
    "Driver" = x$driver_version,
    "Same card as" = if (!is.na(x$same_as)) paste("device", x$same_as),
    "OpenCL" = x$opencl_version,
    "Language" = x$opencl_c_version,
    "Doubles" = if (x$double) "yes" else "no",
    "Compute units" = paste0(
      x$compute_units, if (!is.na(x$clock_mhz)) paste0(" at ", x$clock_mhz, " MHz")
    ),
    "Memory" = paste0(format_bytes(x$memory), if (x$unified_memory) ", the host's own"),
    "Largest allocation" = format_bytes(x$max_allocation),
    "Cache" = format_bytes(x$cache_memory),
    "Local memory" = format_bytes(x$local_memory),
    "Constant memory" = format_bytes(x$constant_memory),
    "Work-group" = paste0(
      x$max_work_group, " work-items, within ", paste(x$max_work_item_sizes, collapse = " x ")
    ),
    "Watchdog" = if (x$watchdog) "a launch must end within seconds",
    "Extensions" = if (length(x$extensions) > 0) paste(length(x$extensions), "(in $extensions)")
  )
  rows <- rows[nzchar(rows)]
  cat("<gpu_device ", x$id, "> ", x$name, if (x$selected) " (selected)", "\n", sep = "")
  writeLines(paste0("  ", format(names(rows)), "  ", rows))
  invisible(x)
}
