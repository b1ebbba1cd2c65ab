#' Use anygpu from C and C++
#'
#' With `LinkingTo: anygpu`, which [use_anygpu()] adds, compiled code can make and read device
#' arrays, launch kernels, and pass anygpu's buffers to another OpenCL library. It needs no link
#' flags and no OpenCL headers. Arguments follow the rules of [gpu_kernel()], and all but borrowing
#' works on the host too. Call it from R's main thread only.
#'
#' @section C++:
#' `<anygpu.hpp>` needs C++14. It includes `<Rcpp.h>` if the package links to Rcpp, so put headers
#' such as `<RcppArmadillo.h>` before it.
#'
#' ```cpp
#' #include <anygpu.hpp>
#'
#' // [[Rcpp::export]]
#' SEXP smooth(SEXP x, int steps) {
#'   const auto step = anygpu::Kernel::from_file("smooth.cl", "mypkg");
#'   anygpu::Array now(x), next = now;
#'   for (int i = 0; i < steps; ++i) {
#'     step(anygpu::inplace(next), now, 0.25);
#'     swap(now, next);
#'   }
#'   return now.to_host();
#' }
#' ```
#'
#' Take arrays as `SEXP`: an `Rcpp::NumericVector` would bring a device array to the host.
#'
#' | C++ | R |
#' |---|---|
#' | `Array(x)`, `Array(x, "float")` | `as_gpu(x)`, `as_gpu(x, "float")` |
#' | `Array(vector)`, `Array(pointer, n)`, `Array::zeros<float>(n)` | the same, in the C++ type |
#' | `a.to_r()`, `a.to_host()`, `a.size()` | `a`, `as_host(a)`, `length(a)` |
#' | `a.read<float>()`, `a.read(pointer, n)` | `as_host(a)`, into C++ memory |
#' | `Kernel::from_file(file, package, name)` | `gpu_kernel(file =, package =, name =)` |
#' | `Kernel::from_source(text)`, `Kernel(anygpu_source)` | `gpu_kernel(text)`, with any options |
#' | `Kernel(k)` | the kernel `k`, made in R |
#' | `k(Range().global({m, n}).local({8, 8}), ...)` | `.global`, `.local`; also `.offset()` |
#' | `Range().real<float>()` | `.real = "float"` |
#' | `output(a, n, fill)`, `unset_output(a, n)` | `gpu_output()`; the result goes to `a` |
#' | `inplace(a)`, `local(n)` | `gpu_inplace(a)`, `gpu_local(n)` |
#' | a number, a `std::vector<double>`, `bytes(s)` | a scalar, a vector's lanes, a struct |
#' | `finish()`, `device_id()`, `device_id(a)` | `gpu_sync()`, an `id` of `gpu_devices()` |
#'
#' A kernel takes one argument for each parameter, in order. Each output must be given as an output
#' or in place. An `Array` is a value: an update never changes a copy of it, or the R vector that it
#' came from. That costs one copy at the first update, and none after.
#'
#' A kernel made from a file in `inst/kernels`, with no `defines` or `options`, needs no compiler on
#' the host. Make any other in R, where [translate_kernels()] can see it, and pass it down.
#'
#' The host keeps arrays in R's types. So there a `float` array does not make `real` a `float` (set
#' it in the range), and a 64-bit integer that a double can't hold is an error.
#'
#' @section C:
#' `anygpu_connect()` in `<anygpu.h>` gives a table of functions; the header describes each. Arrays
#' and kernels are R objects, which you protect and never free.
#'
#' ```c
#' #include <anygpu.h>
#'
#' SEXP scaled(SEXP kernel, SEXP x) {
#'   const anygpu_api *gpu = anygpu_connect();
#'   anygpu_array out;
#'   anygpu_check(gpu->array_new(&out));
#'   PROTECT(out);
#'   anygpu_argument arguments[] = {anygpu_output(out, anygpu_1d(XLENGTH(x)), 0),
#'                                  anygpu_input(x), anygpu_number(2)};
#'   anygpu_check(gpu->launch(kernel, NULL, arguments, 3));
#'   SEXP result;
#'   anygpu_check(gpu->array_to_r(out, 1, &result));
#'   UNPROTECT(1);
#'   return result;
#' }
#' ```
#'
#' @section Errors:
#' A failure is signalled in R as the same classed condition that R code would get, so handle it
#' there, with [tryCatch()]. R's jump out of your function is then held, as is that of an interrupt:
#'
#' * In C, the call returns a failure that is not `NULL`. Free what you own and pass it to
#'   `anygpu_check()`, which resumes the jump. Only that and `anygpu_connect()` ever jump.
#' * In C++, the call throws `anygpu::Unwind`. A function exported by Rcpp resumes the jump by
#'   itself. In any other, write `return anygpu::guard([&] { ... });`.
#'
#' Never drop a failure: R's handlers have already seen it.
#'
#' @section Borrowing:
#' `borrow_opencl(a)` gives the `context`, `device` and in-order `queue` of an array, or with no
#' argument those of the selected device. `a.borrow<float>()` and `a.borrow_for_writing<float>()`
#' give its `cl_mem`, and fail unless it is stored as that type. On the host each is an
#' `anygpu_error_device`, so test `device_id(a) != 0` first.
#'
#' * Queue your work on that queue, before you next use the array. anygpu's later work and reads
#'   then wait for it. Wait yourself for work on any other queue.
#' * Write only to a buffer borrowed for writing, which no other value shares.
#' * Borrow a buffer again for each call, since an update can move the array. It may be longer than
#'   the array. Release nothing.
#'
#' @section Versions:
#' The table only grows, so a built package works with every later anygpu. With one older than its
#' headers, its first call is an `anygpu_error_unsupported` that gives both versions. To accept an
#' older one, define `ANYGPU_API_NEEDED` before the include.
#'
#' @examples
#' list.files(system.file("include", package = "anygpu"), "[.]h")
#' @name anygpu-c-api
NULL
