// The routines that R may call. They are registered by hand because Rcpp's generated wrappers leave
// each result counted as shared, which would cost gpu_inplace() a copy.
#include <utility>

#include "altrep.h"
#include "arithmetic.h"
#include "array_sorting.h"
#include "array_steps.h"
#include "arrays.h"
#include "c_api.h"
#include "call.h"
#include "decompositions.h"
#include "products.h"
#include "reports.h"
#include "session.h"
#include "statistics.h"
#include "summaries.h"
#include "system/library.h"

namespace anygpu {
namespace {

template <auto function, class... Arguments>
SEXP guarded(Arguments... arguments) {
  return show_warnings(guard([&] { return function(arguments...); }));
}

template <auto function, class... Arguments>
R_CallMethodDef routine(const char* name, SEXP (* /*signature*/)(Arguments...)) {
  const auto any_function = reinterpret_cast<void (*)()>(guarded<function, Arguments...>);
  return {name, reinterpret_cast<DL_FUNC>(any_function), sizeof...(Arguments)};
}

#define ROUTINE(function) routine<function>(#function, function)

const R_CallMethodDef routines[] = {ROUTINE(allow_interrupt),
                                    ROUTINE(answer_sharing),
                                    ROUTINE(apply_operation),
                                    ROUTINE(as_gpu),
                                    ROUTINE(as_host),
                                    ROUTINE(check_operands),
                                    ROUTINE(compact_array),
                                    ROUTINE(compute_array),
                                    ROUTINE(count_places),
                                    ROUTINE(cumulate_array),
                                    ROUTINE(describe_kernel),
                                    ROUTINE(finish_work),
                                    ROUTINE(for_r),
                                    ROUTINE(has_core_limit),
                                    ROUTINE(invert_places),
                                    ROUTINE(join_arrays),
                                    ROUTINE(lift_array),
                                    ROUTINE(locate_array),
                                    ROUTINE(make_output),
                                    ROUTINE(mean_of_array),
                                    ROUTINE(operate_on_one),
                                    ROUTINE(operate_on_two),
                                    ROUTINE(peek_array),
                                    ROUTINE(rank_array),
                                    ROUTINE(read_kernels),
                                    ROUTINE(renew_class),
                                    ROUTINE(report_bare),
                                    ROUTINE(report_drivers),
                                    ROUTINE(report_host),
                                    ROUTINE(report_kernel_limits),
                                    ROUTINE(report_memory),
                                    ROUTINE(report_stats),
                                    ROUTINE(report_trouble),
                                    ROUTINE(select_array),
                                    ROUTINE(select_device),
                                    ROUTINE(selected_device),
                                    ROUTINE(sequence_ends),
                                    ROUTINE(ship_programs),
                                    ROUTINE(sort_array),
                                    ROUTINE(stand_in),
                                    ROUTINE(start_profile),
                                    ROUTINE(start_session),
                                    ROUTINE(stop_profile),
                                    ROUTINE(sum_array_rows),
                                    ROUTINE(sum_margin),
                                    ROUTINE(summarize_array),
                                    ROUTINE(survey_array),
                                    ROUTINE(tabulate_array),
                                    ROUTINE(transpose_array),
                                    ROUTINE(update_array),
                                    ROUTINE(variance_of_array),
                                    ROUTINE(multiply_arrays),
                                    ROUTINE(multiply_layers),
                                    ROUTINE(force_route),
                                    ROUTINE(report_routes),
                                    ROUTINE(cholesky_array),
                                    ROUTINE(invert_cholesky),
                                    ROUTINE(solve_triangle),
                                    ROUTINE(solve_array),
                                    ROUTINE(solve_array_layers),
                                    ROUTINE(determinant_array),
                                    ROUTINE(decompose_array),
                                    ROUTINE(reflect_array),
                                    ROUTINE(eigen_array),
                                    ROUTINE(svd_array),
                                    ROUTINE(measure_rows),
                                    ROUTINE(sum_clusters),
                                    ROUTINE(find_nearest_rows),
                                    ROUTINE(cluster_distances),
                                    ROUTINE(relate_columns),
                                    {nullptr, nullptr, 0}};

const R_ExternalMethodDef externals[] = {{"call_kernel", ROUTINE(call_kernel).fun, 1},
                                         {nullptr, nullptr, 0}};

}  // namespace
}  // namespace anygpu

extern "C" void R_init_anygpu(DllInfo* dll) {
  R_registerRoutines(dll, nullptr, anygpu::routines, nullptr, anygpu::externals);
  R_useDynamicSymbols(dll, FALSE);
  anygpu::register_c_api();
  // Arrays, their finalizers and abandoned builds may all outlive an unload, so this code stays.
  static bool is_reloaded = false;
  if (std::exchange(is_reloaded, true)) return;
  anygpu::keep_own_library_loaded();
  anygpu::register_altrep_classes();
  anygpu::settle_drivers_at_exit();
}
