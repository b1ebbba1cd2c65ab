#include "kernel/host/translate.h"

#include "kernel/host/parser.h"
#include "kernel/preprocessor.h"

namespace anygpu {
namespace {

using host::Definition;
using host::quote;

// Each barrier gets its own loop over the work-items, holding only the stretch of the kernel that
// follows it. That made a scan 1.8 times as fast, but the compiler starts each loop from a copy of
// the whole kernel. Past this much text in copies (about half a second of GCC), one loop serves
// all.
constexpr size_t max_copied_bytes = 100000;

// Each _Pragma("text") is left in the tokens as this word and then the string.
constexpr std::string_view pragma_mark = "__anygpu_pragma";

CompilerMacros host_macros(const Source& source, bool single_precision) {
  CompilerMacros macros = assumed_macros(source.options, single_precision);
  macros["_Pragma(text)"] = concat(pragma_mark, " text");
  return macros;
}

// Acts on #error and #pragma, and takes each _Pragma out of the tokens.
host::Dialect read_remarks(const Source& source, Unit& unit) {
  host::Dialect dialect;
  if (one_of("-cl-single-precision-constant", source.options))
    dialect.floating_literal = Scalar::f32;
  check_error_directives(source, unit);
  for (const Tokens& remark : unit.remarks) {
    dialect.has_pragma_pack = dialect.has_pragma_pack || (remark.size() > 1 && remark[1] == "pack");
  }
  Tokens& tokens = unit.tokens;
  size_t kept = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] != pragma_mark) {
      tokens[kept++] = tokens[i];
    } else if (++i < tokens.size() && tokens[i].text.find("pack") != std::string_view::npos) {
      dialect.has_pragma_pack = true;
    }
  }
  tokens.resize(kept);
  return dialect;
}

// The `run` of anygpu_host_kernel.
std::string run_function(const Definition& kernel, const std::string& name) {
  const host::Callee& callee = kernel.callee;
  std::string text =
      concat("int ", name, "(const anygpu_host_work* work, ANYGPU_UNUSED int from) {\n");
  std::string arguments;
  for (size_t i = 0; i < kernel.declarator.parameters.size(); ++i) {
    const host::CType& type = kernel.declarator.parameters[i].type;
    const std::string given = concat("address(work->arguments[", i, "])");
    text +=
        concat("const auto a", i, " = ",
               type.is_pointer() ? given : read(object_at(unqualified(type), given)).code, ";\n");
    arguments += concat(", a", i);
  }
  const std::string start =
      concat("(work, [=](Item& it, Ptr frame) __attribute__((always_inline)) { ");
  if (callee.barriers == 0) {
    return concat(text, "return each_item<0>", start, callee.name, "(it, frame", arguments,
                  "); return 0; });\n}\n");
  }
  const auto loop_from = [&](const auto& barrier) {
    return concat("return each_item<", callee.frame_bytes, ">", start, "return ", callee.name,
                  "(it, frame, ", barrier, arguments, "); });\n");
  };
  if (callee.barriers * kernel.text_bytes > max_copied_bytes)
    return text + loop_from("from") + "}\n";
  for (size_t barrier = callee.barriers; barrier > 0; --barrier)
    text += concat("if (from == ", barrier, ") ", loop_from(barrier));
  return text + loop_from(0) + "}\n";
}

// Defines kernel_<index>, an anygpu_host_kernel.
std::string kernel_entry(const Definition& kernel, size_t index) {
  const std::string start = concat("const anygpu_host_kernel kernel_", index, " = {",
                                   quote(kernel.declarator.name), ", ");
  if (!kernel.unsupported.empty())
    return start + quote(kernel.unsupported) + ", nullptr, 0, nullptr, {0, 0, 0}, 0, 0, 0};\n";
  std::string sizes;
  for (const size_t size : kernel.parameter_sizes) sizes += concat(size, ", ");
  const auto& group = kernel.declarator.attributes.required_group;
  return concat(run_function(kernel, concat("run_", index)), "const size_t sizes_", index, "[] = {",
                sizes, "0};\n", start, "nullptr, run_", index, ", ", kernel.parameter_sizes.size(),
                ", sizes_", index, ", {", group[0], ", ", group[1], ", ", group[2], "}, ",
                kernel.local_bytes, ", ", kernel.callee.frame_bytes, ", ",
                kernel.callee.barriers > 0 ? 1 : 0, "};\n");
}

}  // namespace

HostSource translate(const Source& source, bool single_precision) {
  Unit unit = preprocess(source, host_macros(source, single_precision));
  const host::Dialect dialect = read_remarks(source, unit);
  host::Parser parser(source, unit.tokens, dialect);
  HostSource program;
  program.text = parser.run() + "#line 1 \"<anygpu>\"\n";
  std::string list;
  for (const Definition& definition : parser.definitions()) {
    if (!definition.is_kernel || definition.state != Definition::State::finished) continue;
    program.text += kernel_entry(definition, program.kernels.size());
    list += concat("&kernel_", program.kernels.size(), ", ");
    program.kernels.push_back({std::string(definition.declarator.name), definition.unsupported,
                               definition.parameter_sizes});
  }
  program.text += concat("const anygpu_host_kernel* const kernels[] = {", list, "nullptr};\n");
  return program;
}

std::string assemble_host_file(const std::vector<std::pair<std::string, HostSource>>& programs,
                               const std::string& entry) {
  TextStore store;
  const Tokens name = tokenize(entry, {}, store);
  if (name.size() != 1 || !name[0].is_word() || name[0] != entry)
    fail(Fault::argument, "'", entry, "' is not a C identifier.");
  std::string text =
      "// Written by anygpu from OpenCL C. Do not edit.\n#include "
      "<anygpu/host/kernel.h>\n\nnamespace anygpu_host {\nnamespace {\n";
  std::string list;
  for (size_t i = 0; i < programs.size(); ++i) {
    const auto& [key, program] = programs[i];
    text += concat("namespace program_", i, " {\n", program.text,
                   "const anygpu_host_program program = {", quote(key), ", ",
                   program.kernels.size(), ", kernels};\n}\n");
    list += concat("&program_", i, "::program, ");
  }
  return concat(text, "const anygpu_host_program* const programs[] = {", list, "nullptr};\n",
                "const anygpu_host_table table = {ANYGPU_HOST_ABI, ", programs.size(),
                ", programs};\n}\n}\n\n", "extern \"C\" ANYGPU_EXPORT const anygpu_host_table* ",
                entry, "(void) { return &anygpu_host::table; }\n");
}

}  // namespace anygpu
