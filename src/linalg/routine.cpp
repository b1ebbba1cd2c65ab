#include "linalg/routine.h"

namespace anygpu {
namespace {

Defines with_basics(Defines defines, const Matrix& like) {
  if (like.is_single()) defines.emplace_back(single_precision_macro, "1");
  defines.emplace_back("WIDEST_PANEL", std::to_string(Routine::widest_panel));
  return defines;
}

}  // namespace

void KernelArguments::add(const Matrix& matrix) {
  add(matrix.array);
  add_value(View{matrix.first, static_cast<int64_t>(matrix.rows),
                 static_cast<int64_t>(matrix.columns), matrix.down, matrix.across, matrix.behind});
}

void KernelArguments::add(double number) {
  is_single_ ? add_value(static_cast<float>(number)) : add_value(number);
}

Routine::Routine(const Matrix& like, const char* file, size_t most_group, Defines defines)
    : is_single_(like.is_single()),
      algorithm_(like.context(), file, most_group, with_basics(std::move(defines), like)) {}

}  // namespace anygpu
