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
  for (const char* prefix :
       {"_", "cl_", "cles_", "CL_", "CLK_", "FP_", "FLT_", "DBL_", "HALF_", "M_", "POCL_"}) {
    if (starts_with(name, prefix)) return true;
  }
  return false;
}

// Copies whole lines of one file to the compiler's text.
class LineCopier {
 public:
  LineCopier(std::string_view text, int file, std::string& output)
      : rest_(text), file_(file), output_(output) {}

  // Call at the start of the file, and after another file's lines.
  void resume() {
    // The line break stops a backslash at the end of the last file from joining this to it.
    output_ += concat("\n#line ", next_, " \"", file_alias(file_), "\"\n");
  }

  // Copies the lines before `line`, or as many empty ones.
  void copy_before(int32_t line, bool as_they_are) {
    const std::string_view lines = take_before(line);
    if (as_they_are) {
      output_ += lines;
    } else {
      output_.append(static_cast<size_t>(std::count(lines.begin(), lines.end(), '\n')), '\n');
    }
  }

 private:
  std::string_view take_before(int32_t line) {
    size_t end = 0;
    for (; next_ < line && end < rest_.size(); ++next_) {
      end = std::min(rest_.find('\n', end), rest_.size() - 1) + 1;
    }
    const std::string_view lines = rest_.substr(0, end);
    rest_.remove_prefix(end);
    return lines;
  }

  std::string_view rest_;
  int file_;
  int32_t next_ = 1;
  std::string& output_;
};

class Preprocessor {
 public:
  Preprocessor(const Source& source, const CompilerMacros& compiler_macros,
               const std::function<void(int, const std::string&)>& hook)
      : source_(source),
        compiler_macros_(compiler_macros),
        before_include_(hook),
        macros_(source, *unit_.store) {}

  Unit run() {
    std::string predefined(standard_macros);
    std::string defines;
    for (const auto& [name, value] : compiler_macros_) predefined += concat(name, " ", value, "\n");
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
    if (!branches_.empty())
      fail(Fault::build, source_.place(branches_.back().start), ": this #if has no #endif.");
    return std::move(unit_);
  }

 private:
  struct Branch {
    Token start;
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
    copier.resume();
    for (Line line; lexer.next(line);) {
      const Tokens& tokens = line.tokens;
      if (tokens[0] != "#") {
        if (active()) waiting_.insert(waiting_.end(), tokens.begin(), tokens.end());
        continue;
      }
      if (tokens.size() == 1) continue;
      const Token& directive = tokens[1];
      const Tokens operands(tokens.begin() + 2, tokens.end());
      copier.copy_before(line.first, active());
      if (branch(directive, operands) || !active()) {
        copier.copy_before(line.last + 1, false);
        continue;
      }
      if (directive == "pragma" || directive == "error") {
        if (!operands.empty() && operands[0] == "once") once_.insert(file);
        unit_.remarks.emplace_back(tokens.begin() + 1, tokens.end());
        continue;
      }
      flush();
      if (directive == "include") {
        copier.copy_before(line.last + 1, false);
        include(directive, operands, depth + 1);
        copier.resume();
      } else if (directive == "define" && !operands.empty()) {
        define(operands);
      } else if (directive == "undef" && !operands.empty()) {
        macros_.undefine(operands[0].text);
      }
    }
    copier.copy_before(INT32_MAX, active());
    if (const int32_t line = lexer.open_comment()) {
      fail(Fault::build, source_.file_name(file), ":", line, ": this comment has no end.");
    }
  }

  void define(const Tokens& operands) {
    macros_.define(operands);
    unit_.defined_names.emplace(operands[0].text);
    // An include guard is the source's own, whatever its name looks like.
    if (operands.size() == 1) unit_.compiler_names.erase(std::string(operands[0].text));
    note_versions(operands);
  }

  // Negative if there is none.
  int find_file(int from, const std::string& name) {
    if (from < 0) return -1;
    if (before_include_) before_include_(from, name);
    const auto& includes = source_.files.at(static_cast<size_t>(from)).includes;
    const auto found = includes.find(name);
    return found == includes.end() ? -1 : found->second;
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
    const int file = find_file(directive.file, *name);
    if (file < 0) fail(Fault::build, place, ": can't find the included file '", *name, "'.");
    if (once_.count(file) == 0) read(file, source_.files.at(static_cast<size_t>(file)).text, depth);
  }

  void note_name(const Token& name, bool for_value) {
    if (!only_compiler_defines(name.text) || unit_.defined_names.count(std::string(name.text)) != 0)
      return;
    bool& needs_value = unit_.compiler_names[std::string(name.text)];
    needs_value = needs_value || for_value;
  }

  bool is_defined(const Token& name) {
    note_name(name, false);
    return macros_.has(name.text);
  }

  // Expansion would hide these names, whose values are only assumed.
  void note_versions(const Tokens& tokens) {
    for (const Token& token : tokens) {
      if (one_of(token.text, "__OPENCL_VERSION__ __OPENCL_C_VERSION__")) note_name(token, true);
    }
  }

  // `call` is a name and its brackets, such as __has_builtin(x).
  bool call_holds(const Tokens& call) {
    if (call[0] == "__has_include") {
      const auto name = included_name({call.begin() + 2, call.end()});
      return name && (*name == library_header || find_file(call[0].file, *name) >= 0);
    }
    const std::string question = concat("(", spell(call, 0, call.size()), ")");
    if (only_compiler_defines(call[0].text)) unit_.compiler_names[question] = false;
    return compiler_macros_.count(question) != 0;
  }

  bool holds(const Token& directive, const Tokens& condition) {
    note_versions(condition);
    Tokens expanded;
    macros_.expand(condition, expanded, true);
    const Brackets brackets(expanded);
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
          const auto start = expanded.begin() + static_cast<ptrdiff_t>(i);
          i = brackets.closing(i + 1, expanded.size() - 1);
          value = call_holds({start, expanded.begin() + static_cast<ptrdiff_t>(i + 1)});
        } else {
          note_name(token, true);
        }
        token.kind = Token::Kind::number;
        token.text = value ? "1" : "0";
      }
      numbers.push_back(token);
    }
    const auto value = evaluate_constant(numbers);
    if (!value)
      fail(Fault::build, source_.place(directive),
           ": this condition is not an integer expression that nests at most ", max_constant_depth,
           " deep.");
    return *value != 0;
  }

  // False if the directive is not a conditional one.
  bool branch(const Token& directive, const Tokens& operands) {
    if (one_of(directive.text, "if ifdef ifndef")) {
      branches_.push_back({directive, false, !active()});
    } else if (!one_of(directive.text, "elif else endif")) {
      return false;
    }
    if (branches_.empty())
      fail(Fault::build, source_.place(directive), ": this #", directive.text, " has no #if.");
    if (directive == "endif") {
      branches_.pop_back();
      return true;
    }
    Branch& branch = branches_.back();
    if (branch.settled) {
      branch.active = false;
    } else if (directive == "if" || directive == "elif") {
      branch.active = holds(directive, operands);
    } else {
      branch.active = directive == "else" ||
                      (!operands.empty() && is_defined(operands[0]) == (directive == "ifdef"));
    }
    branch.settled = branch.settled || branch.active;
    return true;
  }

  const Source& source_;
  const CompilerMacros& compiler_macros_;
  const std::function<void(int, const std::string&)>& before_include_;
  Unit unit_;
  Macros macros_;
  Tokens waiting_;  // not yet expanded: a macro's arguments may span lines and conditions
  std::vector<Branch> branches_;
  std::set<int> once_;
  size_t bytes_ = 0;
};

}  // namespace

void check_error_directives(const Source& source, const Unit& unit) {
  for (const Tokens& remark : unit.remarks) {
    if (remark[0] != "error") continue;
    fail(Fault::build, source.place(remark[0]), ": #", spell(remark, 0, remark.size()));
  }
}

std::string file_alias(int file) {
  return concat("anygpu_file_", file - Source::library_file, "_");
}

Unit preprocess(const Source& source, const CompilerMacros& macros,
                const std::function<void(int, const std::string&)>& before_include) {
  return Preprocessor(source, macros, before_include).run();
}

}  // namespace anygpu
