# Workers that `code` starts get this session's libraries, and the variables in `env`.
with_worker_variables <- function(code, env = character()) {
  libraries <- paste(.libPaths(), collapse = .Platform$path.sep)
  withr::with_envvar(c(R_LIBS = libraries, R_TESTS = "", env), code)
}

# A cluster whose workers have not loaded anygpu.
local_cluster <- function(make = parallel::makeCluster, env = character(), workers = 2,
                          frame = parent.frame()) {
  skip_on_cran()
  cluster <- with_worker_variables(make(workers), env)
  withr::defer(parallel::stopCluster(cluster), frame)
  parallel::clusterCall(cluster, options, anygpu.cache_dir = getOption("anygpu.cache_dir"))
  cluster
}

# `f` with none of the test's variables, and no tie to anygpu's namespace.
detached <- function(f) {
  environment(f) <- globalenv()
  f
}

# Evaluates `code` in each worker, and joins the results.
ask <- function(cluster, code) {
  unlist(parallel::clusterCall(cluster, eval, substitute(code), globalenv()))
}

# Sends futures to `cluster`.
local_plan <- function(cluster, frame = parent.frame()) {
  previous <- future::plan(future::cluster, workers = cluster)
  withr::defer(future::plan(previous), frame)
}

is_pocl <- function(device) device$platform == "Portable Computing Language"
