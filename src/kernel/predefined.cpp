#include "kernel/predefined.h"

#include "kernel/lexer.h"

namespace anygpu {
namespace {

CompilerMacros standard_macros() {
  return {{"NULL", "((void*)0)"},
          {"CHAR_BIT", "8"},
          {"CHAR_MAX", "127"},
          {"CHAR_MIN", "(-128)"},
          {"SCHAR_MAX", "127"},
          {"SCHAR_MIN", "(-128)"},
          {"UCHAR_MAX", "255"},
          {"SHRT_MAX", "32767"},
          {"SHRT_MIN", "(-32768)"},
          {"USHRT_MAX", "65535"},
          {"INT_MAX", "2147483647"},
          {"INT_MIN", "(-2147483647 - 1)"},
          {"UINT_MAX", "0xffffffffU"},
          {"LONG_MAX", "0x7fffffffffffffffL"},
          {"LONG_MIN", "(-0x7fffffffffffffffL - 1)"},
          {"ULONG_MAX", "0xffffffffffffffffUL"},
          {"FLT_DIG", "6"},
          {"FLT_MANT_DIG", "24"},
          {"FLT_MAX_10_EXP", "38"},
          {"FLT_MAX_EXP", "128"},
          {"FLT_MIN_10_EXP", "(-37)"},
          {"FLT_MIN_EXP", "(-125)"},
          {"FLT_RADIX", "2"},
          {"FLT_MAX", "0x1.fffffep127f"},
          {"FLT_MIN", "0x1p-126f"},
          {"FLT_EPSILON", "0x1p-23f"},
          {"DBL_DIG", "15"},
          {"DBL_MANT_DIG", "53"},
          {"DBL_MAX_10_EXP", "308"},
          {"DBL_MAX_EXP", "1024"},
          {"DBL_MIN_10_EXP", "(-307)"},
          {"DBL_MIN_EXP", "(-1021)"},
          {"DBL_RADIX", "2"},
          {"DBL_MAX", "0x1.fffffffffffffp1023"},
          {"DBL_MIN", "0x1p-1022"},
          {"DBL_EPSILON", "0x1p-52"},
          {"MAXFLOAT", "0x1.fffffep127f"},
          {"HUGE_VALF", "1e999f"},
          {"HUGE_VAL", "((double)1e999)"},
          {"INFINITY", "1e999f"},
          {"NAN", "as_float(0x7fffffff)"},
          {"FP_ILOGB0", "(-2147483647 - 1)"},
          {"FP_ILOGBNAN", "2147483647"},
          {"CLK_LOCAL_MEM_FENCE", "1"},
          {"CLK_GLOBAL_MEM_FENCE", "2"},
          {"CLK_IMAGE_MEM_FENCE", "4"}};
}

CompilerMacros mathematical_constants() {
  return {{"M_E", "2.718281828459045235"},        {"M_LOG2E", "1.442695040888963407"},
          {"M_LOG10E", "0.4342944819032518277"},  {"M_LN2", "0.6931471805599453094"},
          {"M_LN10", "2.302585092994045684"},     {"M_PI", "3.141592653589793238"},
          {"M_PI_2", "1.570796326794896619"},     {"M_PI_4", "0.7853981633974483096"},
          {"M_1_PI", "0.3183098861837906715"},    {"M_2_PI", "0.6366197723675813431"},
          {"M_2_SQRTPI", "1.128379167095512574"}, {"M_SQRT2", "1.414213562373095049"},
          {"M_SQRT1_2", "0.7071067811865475244"}};
}

}  // namespace

CompilerMacros assumed_macros(const std::string& options, bool single_precision) {
  CompilerMacros macros = {{"__OPENCL_VERSION__", "120"},
                           {"__OPENCL_C_VERSION__", "120"},
                           {"CL_VERSION_1_0", "100"},
                           {"CL_VERSION_1_1", "110"},
                           {"CL_VERSION_1_2", "120"},
                           {"__ENDIAN_LITTLE__", "1"},
                           {"__has_include", "__has_include"},
                           {"cl_khr_fp64", "1"},
                           {"cl_khr_byte_addressable_store", "1"},
                           {"cl_khr_global_int32_base_atomics", "1"},
                           {"cl_khr_global_int32_extended_atomics", "1"},
                           {"cl_khr_local_int32_base_atomics", "1"},
                           {"cl_khr_local_int32_extended_atomics", "1"},
                           {"cl_khr_int64_base_atomics", "1"},
                           {"cl_khr_int64_extended_atomics", "1"}};
  macros.merge(standard_macros());
  for (const auto& [name, digits] : mathematical_constants()) {
    macros[name] = digits;
    macros[name + "_F"] = digits + "f";
  }
  for (const std::string version : {"1.1", "2.0", "3.0"}) {
    if (!one_of("-cl-std=CL" + version, options)) continue;
    macros["__OPENCL_C_VERSION__"] = {version[0], version[2], '0'};
    if (version[0] >= '2') macros["CL_VERSION_2_0"] = "200";
    if (version[0] == '3') macros["CL_VERSION_3_0"] = "300";
  }
  if (one_of("-cl-fast-relaxed-math", options)) macros["__FAST_RELAXED_MATH__"] = "1";
  if (single_precision) macros[single_precision_macro] = "1";
  return macros;
}

}  // namespace anygpu
