#include "kernel/preprocessor.h"

#include <algorithm>

#include "kernel/constant.h"
#include "kernel/macros.h"
#include "system/error.h"

namespace anygpu {
namespace {

// An #include counts as this much text at least, so that a storm of empty files ends quickly.
constexpr size_t least_include_bytes = 256;

constexpr std::string_view standard_macros =
    "_Pragma(text)\n"
    "__kernel_exec(size, type) __kernel\n"
    "kernel_exec(size, type) __kernel\n";

bool only_compiler_defines(std::string_view name) {
  for (const char* prefix : {"_", "cl_", "cles_", "CL_", "CLK_", "FP_", "FLT_", "DBL_", "POCL_"}) {
    if (starts_with(name, prefix)) return true;
  }
  return false;
}

// Copies whole lines of one file to the compiler's text.
class LineCopier {
 public:
  LineCopier(std::string_view text, int file, std::string& output)
      : rest_(text), file_(file), output_(output) {}

  void copy_before(int32_t line) {
    // The line break stops a backslash at the end of the last file from joining this to it.
    output_ += concat("\n#line ", next_, " \"", file_alias(file_), "\"\n");
    output_ += take_before(line);
  }

  std::string_view take_before(int32_t line) {
    size_t end = 0;
    for (; next_ < line && end < rest_.size(); ++next_) {
      end = std::min(rest_.find('\n', end), rest_.size() - 1) + 1;
    }
    const std::string_view lines = rest_.substr(0, end);
    rest_.remove_prefix(end);
    return lines;
  }

 private:
  std::string_view rest_;
  int file_;
  int32_t next_ = 1;
  std::string& output_;
};

class Preprocessor {
 public:
  Preprocessor(const Source& source, const std::function<void(int, const std::string&)>& hook)
      : source_(source), before_include_(hook), macros_(source, *unit_.store) {}

  Unit run(const CompilerMacros& compiler_macros) {
    std::string predefined(standard_macros);
    std::string defines;
    for (const auto& [name, value] : compiler_macros) predefined += concat(name, " ", value, "\n");
    for (const auto& [name, value] : source_.defines) {
      defines += concat("#define ", name, " ", value, "\n");
    }
    Lexer lexer(predefined, Source::defines_file, *unit_.store);
    for (Line line; lexer.next(line);) macros_.define(line.tokens);
    if (!defines.empty()) read(Source::defines_file, defines, 0);
    for (size_t root = 0; root < source_.roots; ++root) {
      read(static_cast<int>(root), source_.files[root].text, 0);
    }
    flush();
    for (const std::string& name : unit_.defined_names) unit_.compiler_names.erase(name);
    return std::move(unit_);
  }

 private:
  struct Branch {
    bool active;
    bool settled;  // no later #elif or #else can be taken
  };

  bool active() const { return branches_.empty() || branches_.back().active; }

  void flush() {
    macros_.expand(waiting_, unit_.tokens);
    waiting_.clear();
  }

  void read(int file, const std::string& original, size_t depth) {
    // A copy, because an #include may add to the Source's files and so move this one.
    const std::string& text = unit_.store->emplace_back(original);
    bytes_ += depth == 0 ? text.size() : std::max(text.size(), least_include_bytes);
    if (bytes_ > max_source_bytes + source_.files.size() * least_include_bytes) {
      fail_source_too_large();
    }
    Lexer lexer(text, file, *unit_.store);
    LineCopier copier(text, file, unit_.text);
    for (Line line; lexer.next(line);) {
      const Tokens& tokens = line.tokens;
      if (tokens[0] != "#") {
        if (active()) waiting_.insert(waiting_.end(), tokens.begin(), tokens.end());
        continue;
      }
      if (tokens.size() == 1) continue;
      const Token& directive = tokens[1];
      const Tokens operands(tokens.begin() + 2, tokens.end());
      if (branch(directive, operands) || !active()) continue;
      if (directive == "pragma" || directive == "error") {
        if (!operands.empty() && operands[0] == "once") once_.insert(file);
        unit_.remarks.emplace_back(tokens.begin() + 1, tokens.end());
        continue;
      }
      flush();
      if (directive == "include") {
        copier.copy_before(line.first);
        copier.take_before(line.last + 1);
        include(directive, operands, depth + 1);
      } else if (directive == "define" && !operands.empty()) {
        macros_.define(operands);
        unit_.defined_names.emplace(operands[0].text);
      } else if (directive == "undef" && !operands.empty()) {
        macros_.undefine(operands[0].text);
      }
    }
    copier.copy_before(INT32_MAX);
  }

  void include(const Token& directive, const Tokens& operands, size_t depth) {
    auto name = included_name(operands);
    if (!name) {
      Tokens expanded;
      macros_.expand(operands, expanded);
      name = included_name(expanded);
    }
    const std::string place = source_.place(directive);
    if (!name) fail(Fault::build, place, ": #include needs \"file\" or <file>.");
    if (depth > max_include_depth) {
      fail(Fault::build, place, ": includes may nest ", max_include_depth, " deep. Does '", *name,
           "' include itself?");
    }
    if (*name == library_header) {
      if (!unit_.uses_library) read(Source::library_file, read_library_file(*name), depth);
      unit_.uses_library = true;
      return;
    }
    if (before_include_) before_include_(directive.file, *name);
    const auto& includes = source_.files.at(static_cast<size_t>(directive.file)).includes;
    const auto found = includes.find(*name);
    if (found == includes.end()) {
      fail(Fault::build, place, ": can't find the included file '", *name, "'.");
    }
    const int file = found->second;
    if (once_.count(file) == 0) read(file, source_.files.at(static_cast<size_t>(file)).text, depth);
  }

  void note_name(const Token& name, bool for_value) {
    if (!name.is_word() || !only_compiler_defines(name.text)) return;
    bool& needs_value = unit_.compiler_names[std::string(name.text)];
    needs_value = needs_value || for_value;
  }

  bool is_defined(const Token& name) {
    note_name(name, false);
    return macros_.has(name.text);
  }

  bool holds(const Tokens& condition) {
    // Expansion would hide the names whose values are only assumed.
    for (const Token& token : condition) {
      if (one_of(token.text, "__OPENCL_VERSION__ __OPENCL_C_VERSION__")) note_name(token, true);
    }
    Tokens expanded;
    macros_.expand(condition, expanded, true);
    Tokens numbers;
    for (size_t i = 0; i < expanded.size(); ++i) {
      Token token = expanded[i];
      if (token.is_word()) {
        const bool has_bracket = i + 1 < expanded.size() && expanded[i + 1] == "(";
        const size_t operand = i + (has_bracket ? 2 : 1);
        bool value = token == "true";
        if (token == "defined" && operand < expanded.size()) {
          value = is_defined(expanded[operand]);
          i = operand + (has_bracket ? 1 : 0);
        } else if (has_bracket) {
          i = closing_bracket(expanded, i + 1);  // such as __has_builtin(x)
        } else {
          note_name(token, true);
        }
        token.kind = Token::Kind::number;
        token.text = value ? "1" : "0";
      }
      numbers.push_back(token);
    }
    return evaluate_constant(numbers).value_or(0) != 0;
  }

  // False if the directive is not a conditional one.
  bool branch(const Token& directive, const Tokens& operands) {
    if (one_of(directive.text, "if ifdef ifndef")) {
      branches_.push_back({false, !active()});
    } else if (!one_of(directive.text, "elif else endif")) {
      return false;
    }
    if (branches_.empty()) return true;
    if (directive == "endif") {
      branches_.pop_back();
      return true;
    }
    Branch& branch = branches_.back();
    if (branch.settled) {
      branch.active = false;
    } else if (directive == "if" || directive == "elif") {
      branch.active = holds(operands);
    } else {
      branch.active = directive == "else" ||
                      (!operands.empty() && is_defined(operands[0]) == (directive == "ifdef"));
    }
    branch.settled = branch.settled || branch.active;
    return true;
  }

  const Source& source_;
  const std::function<void(int, const std::string&)>& before_include_;
  Unit unit_;
  Macros macros_;
  Tokens waiting_;  // not yet expanded: a macro's arguments may span lines and conditions
  std::vector<Branch> branches_;
  std::set<int> once_;
  size_t bytes_ = 0;
};

}  // namespace

CompilerMacros assumed_macros(bool single_precision) {
  CompilerMacros macros = {{"__OPENCL_VERSION__", "120"},
                           {"__OPENCL_C_VERSION__", "120"},
                           {"CL_VERSION_1_0", "100"},
                           {"CL_VERSION_1_1", "110"},
                           {"CL_VERSION_1_2", "120"},
                           {"__ENDIAN_LITTLE__", "1"},
                           {"cl_khr_fp64", "1"},
                           {"cl_khr_byte_addressable_store", "1"},
                           {"cl_khr_global_int32_base_atomics", "1"},
                           {"cl_khr_global_int32_extended_atomics", "1"},
                           {"cl_khr_local_int32_base_atomics", "1"},
                           {"cl_khr_local_int32_extended_atomics", "1"},
                           {"cl_khr_int64_base_atomics", "1"},
                           {"cl_khr_int64_extended_atomics", "1"}};
  if (single_precision) macros[single_precision_macro] = "1";
  return macros;
}

std::string file_alias(int file) {
  return concat("anygpu_file_", file - Source::library_file, "_");
}

Unit preprocess(const Source& source, const CompilerMacros& macros,
                const std::function<void(int, const std::string&)>& before_include) {
  return Preprocessor(source, before_include).run(macros);
}

}  // namespace anygpu
