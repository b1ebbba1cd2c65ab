#' Statistics on device arrays
#'
#' These functions of R's run on the device when an argument is a [device array][as_gpu]. They give
#' R's own objects, so `summary()`, `plot()`, `predict()` and `cutree()` apply.
#'
#' * `cor()`, `cov()` and `var()`, of one matrix or two, by each `method` and each `use`.
#' * `dist()`, by each `method`. The result stays on the device. But for `"minkowski"`, it has R's
#'   bits, so equal rows give 0 and rows far from the origin keep their accuracy.
#' * `hclust()` of such a result, by each `method`, with R's choice among ties.
#' * `kmeans()` with `algorithm = "Lloyd"` or `"Forgy"`. After `set.seed()` it has R's starts.
#'   R's default algorithm moves one point at a time, and runs on the host.
#' * `prcomp()`. The scores stay on the device, and signs may differ from R's.
#'
#' Where R has no function, or its own takes a formula, there are [gpu_dist()], [gpu_knn()],
#' [gpu_lm()], [gpu_glm()], [gpu_ttest()], [gpu_granger()] and [gpu_mi()]. They also take plain
#' data.
#'
#' In interactive use, long work shows a progress bar. All of it stops at Ctrl-C.
#'
#' A `dist` object has no device methods of its own, so `d^2` is worked out on the host. To cluster
#' that on the device, use `hclust(as_gpu(d^2))`. `hclust()` takes as much memory again as `d`.
#'
#' @examples
#' x <- as_gpu(as.matrix(iris[1:4]))
#' cor(x)
#' table(cutree(hclust(dist(x), "average"), 3), iris$Species)
#' @name gpu-statistics
#' @evalRd anygpu:::method_aliases(anygpu:::analysis_methods)
#' @importFrom stats cor cov dist hclust kmeans
NULL
