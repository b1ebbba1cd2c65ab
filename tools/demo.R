# Maps the density of 1000 earthquakes near Fiji. See tools/demo.
library(anygpu)
picture <- c(commandArgs(TRUE), "quakes.png")[1]

print(gpu_devices())
device <- gpu_device()

unit_vectors <- function(longitude, latitude) {
  east <- longitude * pi / 180
  north <- latitude * pi / 180
  rbind(cos(north) * cos(east), cos(north) * sin(east), sin(north))
}

points <- unit_vectors(quakes$long, quakes$lat)
longitude <- seq(163, 191, length.out = 500)
latitude <- seq(-40, -9, length.out = 500)
concentration <- 1 / (0.5 * pi / 180)^2

density <- gpu_kernel(file = "demo/density.cl", package = "anygpu")
with_kernel <- function() {
  sides <- c(length(longitude), length(latitude))
  density(gpu_output(sides), longitude, latitude, points, ncol(points), concentration,
    .global = sides, .real = if (device$double) "double" else "float"
  )
}

with_plain_r <- function() {
  vapply(latitude, FUN.VALUE = longitude, function(north) {
    cosines <- crossprod(unit_vectors(longitude, north), points)
    rowMeans(exp(concentration * (cosines - 1))) * concentration / (2 * pi)
  })
}

timed <- function(label, code) {
  start <- Sys.time()
  force(code)
  cat(sprintf("%-40s %8.1f ms\n", label, 1000 * as.double(Sys.time() - start, units = "secs")))
  invisible(code)
}

cat("\nA 500 x 500 map of 1000 earthquakes, on ", device$name, "\n", sep = "")
timed("The kernel, with start-up and its build", with_kernel())
map <- timed("The kernel", with_kernel())
expected <- timed("Plain R", with_plain_r())
difference <- max(abs(map - expected)) / max(expected)
cat(sprintf("They differ by at most %.1e of the peak.\n", difference))
stopifnot(difference < if (device$double) 1e-10 else 1e-3)

png(picture, 800, 880, res = 110)
image(longitude, latitude, sqrt(map),
  col = hcl.colors(128, "Inferno"), useRaster = TRUE, las = 1,
  xlab = "Degrees east", ylab = "Degrees north", main = "Density of earthquakes near Fiji"
)
invisible(dev.off())
cat("Drew ", picture, "\n", sep = "")
