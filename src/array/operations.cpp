#include "array/operations.h"

#include <array>
#include <unordered_map>

namespace anygpu {
namespace {

constexpr bool warns = true;

// clang-format off
const Operation table[] = {
    {"+", "NN>N", "narrow(a, b, (long)a + b)", "a + b", "a + b", warns},
    {"-", "NN>N", "narrow(a, b, (long)a - b)", "a - b", "a - b", warns},
    {"*", "NN>N", "narrow(a, b, (long)a * b)", "a * b", "times_z(a, b)", warns},
    {"/", "NN>N", "", "a / b", "over_z(a, b)"},
    {"^", "NN>N", "", "power_$(a, b)", "power_z(a, b)"},
    {"%%", "NN>N", "modulo_i(a, b)", "modulo_$(a, b)"},
    {"%/%", "NN>N", "quotient_i(a, b)", "quotient_$(a, b)"},
    {"square", "N>N", "", "a * a", "times_z(a, a)"},
    {"unary+", "N>N", "a", "a", "a"},
    {"unary-", "N>N", "missing_i(a) ? a : -a", "-a", "-a"},

    {"==", "NN>L", "KNOWN($, a == b)", "KNOWN($, a == b)", "KNOWN(z, a.x == b.x && a.y == b.y)"},
    {"!=", "NN>L", "KNOWN($, a != b)", "KNOWN($, a != b)", "KNOWN(z, a.x != b.x || a.y != b.y)"},
    {"<", "NN>L", "KNOWN($, a < b)", "KNOWN($, a < b)"},
    {">", "NN>L", "KNOWN($, a > b)", "KNOWN($, a > b)"},
    {"<=", "NN>L", "KNOWN($, a <= b)", "KNOWN($, a <= b)"},
    {">=", "NN>L", "KNOWN($, a >= b)", "KNOWN($, a >= b)"},
    {"&", "LL>L", "a == 0 || b == 0 ? 0 : KNOWN(i, 1)"},
    {"|", "LL>L", "is_true(a) || is_true(b) ? 1 : KNOWN(i, 0)"},
    {"unary!", "L>L", "missing_i(a) ? a : a == 0"},
    {"is_true", "L>L", "is_true(a)"},
    {"is.na", "N>L", "missing_i(a)", "missing_$(a)", "missing_z(a)"},
    {"is.nan", "N>L", "0", "is_nan_$(a)", "is_nan_d(a.x) || is_nan_d(a.y)"},
    {"is.finite", "N>L", "!missing_i(a)", "!!isfinite(a)", "isfinite(a.x) && isfinite(a.y)"},
    {"is.infinite", "N>L", "0", "!!isinf(a)", "isinf(a.x) || isinf(a.y)"},

    {"ifelse", "LKK>K", "CHOOSE($)", "CHOOSE($)", "CHOOSE(z)"},
    {"pmin", "NN>N", "KNOWN(i, min(a, b))", "isnan(b) || b < a ? b : a"},
    {"pmax", "NN>N", "KNOWN(i, max(a, b))", "isnan(b) || b > a ? b : a"},
    {"pmin_known", "NN>N", "PREFER(i, b < a)", "PREFER($, b < a)"},
    {"pmax_known", "NN>N", "PREFER(i, b > a)", "PREFER($, b > a)"},

    {"abs", "N>P", "missing_i(a) || a >= 0 ? a : -a", "fabs(a)", "hypot(a.x, a.y)"},
    {"sign", "N>N", "missing_i(a) ? a : (a > 0) - (a < 0)", "a > 0 ? 1 : a < 0 ? -1 : a == 0 ? 0 : a"},
    {"floor", "N>N", "a", "floor(a)"},
    {"ceiling", "N>N", "a", "ceil(a)"},
    {"trunc", "N>N", "a", "trunc(a)"},
    {"round", "N>N", "a", "rint(a)", "rint(a)"},
    {"round_to", "NN>N", "", "round_to_$(a, b)", "round_to_z(a, b.x)"},
    {"signif_to", "NN>N", "", "signif_to_$(a, b)", "signif_to_z(a, b.x)"},
    {"sqrt", "N>N", "", "sqrt(a)", "sqrt_z(a)", warns},
    {"exp", "N>N", "", "exp(a)", "exp_z(a)"},
    {"expm1", "N>N", "", "expm1(a)"},
    {"log", "N>N", "", "log_$(a)", "log_z(a)", warns},
    {"log2", "N>N", "", "log2(a)", "log_z(a) / M_LN2", warns},
    {"log10", "N>N", "", "log10(a)", "log_z(a) / M_LN10", warns},
    {"log1p", "N>N", "", "log1p_$(a)", "", warns},
    {"sin", "N>N", "", "sin(a)", "turn_back(sinh_z(turn(a)))", warns},
    {"cos", "N>N", "", "cos(a)", "cosh_z(turn(a))", warns},
    {"tan", "N>N", "", "tan(a)", "turn_back(tanh_z(turn(a)))", warns},
    {"sinpi", "N>N", "", "sinpi(a) + 0", "", warns},
    {"cospi", "N>N", "", "cospi(a) + 0", "", warns},
    {"tanpi", "N>N", "", "tanpi_$(a)", "", warns},
    {"asin", "N>N", "", "asin(a)", "asin_z(a)", warns},
    {"acos", "N>N", "", "acos(a)", "acos_z(a)", warns},
    {"atan", "N>N", "", "atan(a)", "atan_z(a)"},
    {"sinh", "N>N", "", "sinh(a)", "sinh_z(a)"},
    {"cosh", "N>N", "", "cosh(a)", "cosh_z(a)"},
    {"tanh", "N>N", "", "tanh(a)", "tanh_z(a)"},
    {"asinh", "N>N", "", "asinh(a)", "turn_back(asin_z(turn(a)))"},
    {"acosh", "N>N", "", "acosh(a)", "turn(acos_z(a))", warns},
    {"atanh", "N>N", "", "atanh(a)", "plain_product((double2)(0, 1), atan_z(turn_back(a)))", warns},
    {"gamma", "N>N", "", "is_pole_$(a) ? NAN : tgamma(a)", "", warns},
    {"lgamma", "N>N", "", "is_pole_$(a) ? INFINITY : lgamma(a)"},
    {"digamma", "N>N", "", "digamma_$(a)", "", warns},
    {"trigamma", "N>N", "", "trigamma_$(a)"},
    {"pnorm", "N>N", "", "normal_probability_$(a)"},

    {"Re", "N>P", "", "a", "a.x"},
    {"Im", "N>P", "", "0", "a.y"},
    {"Mod", "N>P", "", "fabs(a)", "hypot(a.x, a.y)"},
    {"Arg", "N>P", "", "isnan(a) ? a : a < 0 ? PI_$ : 0", "atan2(a.y, a.x)"},
    {"Conj", "N>N", "", "a", "(double2)(a.x, -a.y)"},
    {"complex", "DD>Z", "(double2)(a, b)"},

    // The first is how a number becomes an array, and the rest are R's coercions.
    {"same", "K>K", "a", "a", "a"},
    {"as_logical", "N>L", "missing_i(a) ? a : a != 0", "missing_$(a) ? NA_i : a != 0",
     "missing_z(a) ? NA_i : a.x != 0 || a.y != 0"},
    {"as_single", "N>F", "missing_i(a) ? NA_f : (float)a", "is_na_$(a) ? NA_f : (float)a"},
    {"as_real", "N>D", "missing_i(a) ? NA_d : (double)a", "is_na_$(a) ? NA_d : (double)a"},
    {"as_complex", "D>Z", "is_na_d(a) ? NA_z : (double2)(a, 0)"},

    // Places, of which indexing and every change of shape are made.
    {"counter", ">X", "i"},
    {"take", "SX>S", "take"},
    {"place_of", "NX>X", "a >= 1 && a <= b ? a - 1 : -1", "PLACE_OF(a, b)"},
    {"digit", "XXX>X", "(unsigned_x)a / (unsigned_x)b % (unsigned_x)c"},
    {"wrap", "XX>X", "a < 0 ? a : (type_x)((unsigned_x)a % (unsigned_x)b)"},
    {"advance", "XXX>X", "a < 0 || b < 0 ? -1 : a + b * c"},
    {"skip", "XX>X", "a + (a >= b)"},
    {"unless_na", "LX>X", "missing_i(a) ? -1 : b"},
    {"is_place", "X>L", "a >= 0"},
    {"same_place", "XX>L", "a == b"},
    {"count_integer", "XXX>I", "a < 0 ? NA_i : (int)(b + a * c)"},
    {"count_real", "XXX>D", "a < 0 ? NA_d : (double)(b + a * c)"},
};
// clang-format on

}  // namespace

const KindFacts& facts(Kind type) {
  static constexpr std::array<KindFacts, 6> all = {{{'i', Scalar::i32, 1},
                                                    {'i', Scalar::i32, 1},
                                                    {'f', Scalar::f32, 1},
                                                    {'d', Scalar::f64, 1},
                                                    {'z', Scalar::f64, 2},
                                                    {'x', Scalar::i64, 1}}};
  return all.at(static_cast<size_t>(type));
}

std::string_view Operation::formula(Kind common) const {
  if (common == Kind::single || common == Kind::real) return floating;
  return common == Kind::complex ? complex : whole;
}

bool Operation::is_costly(Kind common) const {
  const std::string_view text = formula(common);
  return common > Kind::integer && common <= Kind::complex && form.back() == 'N' &&
         text.find('(') != std::string_view::npos;
}

const Operation* find_operation(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const Operation*> all;
    for (const Operation& operation : table) all.emplace(operation.name, &operation);
    return all;
  }();
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : found->second;
}

}  // namespace anygpu
