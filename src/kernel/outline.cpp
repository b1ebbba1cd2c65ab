#include "kernel/outline.h"

#include <algorithm>
#include <optional>

#include "system/error.h"

namespace anygpu {
namespace {

constexpr int max_declarator_depth = 64;
constexpr size_t max_declared = size_t{1} << 20;

constexpr std::string_view words_without_effect =
    "typedef static extern inline __inline __inline__ register restrict __restrict __restrict__ "
    "private __private kernel __kernel read_only __read_only write_only __write_only read_write "
    "__read_write";

// Built-in names that stand for another element type.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> builtin_aliases = {{
    {"size_t uintptr_t atomic_ulong", "ulong"},
    {"ptrdiff_t intptr_t atomic_long", "long"},
    {"bool _Bool", "uchar"},
    {"atomic_int", "int"},
    {"atomic_uint", "uint"},
    {"atomic_float", "float"},
    {"atomic_double", "double"},
}};

bool opens(const Token& token) { return token == "(" || token == "[" || token == "{"; }
bool is_attribute(const Token& token) { return one_of(token.text, "__attribute__ __attribute"); }

Element element_named(std::string_view name) {
  for (const auto& [names, builtin] : builtin_aliases) {
    if (one_of(name, names)) name = builtin;
  }
  return builtin_element(name).value_or(Element{Scalar::u8, 1, true});
}

bool qualify(Type& type, std::string_view word) {
  if (starts_with(word, "__")) word.remove_prefix(2);
  if (word == "const") {
    type.is_const = true;
  } else if (word == "volatile") {
    type.is_volatile = true;
  } else if (word == "global") {
    type.space = Space::global;
  } else if (word == "constant") {
    type.space = Space::constant;
  } else if (word == "local") {
    type.space = Space::local;
  } else {
    return false;
  }
  return true;
}

class Scanner {
 public:
  explicit Scanner(const Tokens& tokens) : tokens_(tokens), outline_{Brackets(tokens), {}, {}} {}

  Outline run() {
    size_t begin = 0;
    size_t parameters = 0;  // the last "(" that follows a name; 0 for none
    bool initialized = false;
    size_t next_kernel = 0;
    for (size_t at = 0; at < tokens_.size(); ++at) {
      const Token& token = tokens_[at];
      // A missing ";" or bracket must not hide the next kernel: only a build can explain it.
      if (at >= next_kernel) {
        next_kernel = find(at + 1, tokens_.size(), "kernel __kernel");
        if (initialized || parameters != 0) begin = at;
        parameters = 0;
        initialized = false;
      }
      if (is_attribute(token) && at + 1 < tokens_.size()) {
        at = close(at + 1, next_kernel);
        continue;
      }
      initialized = initialized || token == "=";
      const size_t open = at;
      if (token == "(" && at > begin && tokens_[at - 1].is_word()) parameters = at;
      if (opens(token)) at = close(at, next_kernel);
      const bool is_body = token == "{" && parameters != 0 && !initialized;
      if (is_body) add_function(begin, parameters, open, std::max(at, open + 1));
      if (token == "{" && !is_body && !initialized) {
        outline_.has_array_members = outline_.has_array_members || has_array(open, at);
      }
      if (token == ";") add_declaration(begin, at, parameters);
      if (is_body || token == ";") {
        begin = at + 1;
        parameters = 0;
        initialized = false;
      }
    }
    return std::move(outline_);
  }

 private:
  size_t find(size_t begin, size_t end, std::string_view words) const {
    while (begin < end && !one_of(tokens_[begin].text, words)) ++begin;
    return begin;
  }

  // Each use of a typedef or a prototype copies it, so a short text can ask for any amount of
  // memory.
  void spend(size_t amount) {
    spent_ += amount;
    if (spent_ > max_declared) {
      fail(Fault::build, "A kernel's source may declare at most ", max_declared,
           " functions, parameters and types. A long type counts as several.");
    }
  }

  const Type& counted(const Type& type) {
    spend(weight(type.base));
    for (const std::string& step : type.steps) spend(weight(step));
    return type;
  }

  // The ranges between the commas that are outside brackets in [begin, end).
  std::vector<std::pair<size_t, size_t>> split_at_commas(size_t begin, size_t end) const {
    std::vector<std::pair<size_t, size_t>> ranges;
    for (size_t at = begin; at < end; ++at) {
      if (tokens_[at] == ",") {
        ranges.emplace_back(begin, at);
        begin = at + 1;
      } else if (opens(tokens_[at])) {
        at = outline_.brackets.closing(at);
      }
    }
    if (begin < end) ranges.emplace_back(begin, end);
    return ranges;
  }

  // The bracket that closes `open`; or if none does before `end`, the last token of its own.
  size_t close(size_t open, size_t end) const {
    const size_t closing = outline_.brackets.closing(open, end);
    if (closing < end) return closing;
    return (tokens_[open] == "{" ? end : find(open, end, "{")) - 1;
  }

  bool has_array(size_t begin, size_t end) const {
    for (size_t at = begin; at < end; ++at) {
      const auto named = typedefs_.find(tokens_[at].text);
      if (tokens_[at] == "[" || (named != typedefs_.end() && !named->second.steps.empty())) {
        return true;
      }
    }
    return false;
  }

  size_t after_brackets(size_t open, size_t end) const {
    return open < end ? outline_.brackets.closing(open, end - 1) + 1 : end;
  }

  // Reads `struct Tag { ... }`, where the tag and the members are both optional.
  void read_tagged(Type& type, size_t& at, size_t end) const {
    const Token& keyword = tokens_[at++];
    type.element = keyword == "enum" ? Element{Scalar::i32} : element_named("");
    type.base = "?";
    while (at < end && is_attribute(tokens_[at])) at = after_brackets(at + 1, end);
    if (at < end && tokens_[at].is_word())
      type.base = concat(keyword.text, " ", tokens_[at++].text);
    if (at < end && tokens_[at] == "{") at = after_brackets(at, end);
  }

  // Reads all that comes before the declarator.
  Type read_specifiers(size_t& at, size_t end) {
    Type type;
    std::vector<std::string_view> qualifiers;
    std::string integer;
    bool is_unsigned = false;
    while (at < end && tokens_[at].is_word()) {
      const std::string_view word = tokens_[at].text;
      if (is_attribute(tokens_[at])) {
        at = after_brackets(at + 1, end);
        continue;
      }
      if (one_of(word, "struct union enum")) {
        read_tagged(type, at, end);
        continue;
      }
      if (Type unused; qualify(unused, word)) {
        qualifiers.push_back(word);
      } else if (one_of(word, "unsigned signed char short int long")) {
        is_unsigned = is_unsigned || word == "unsigned";
        if (integer.empty()) integer = "int";
        if (one_of(word, "char short long")) integer = word;
        type.base += concat(type.base.empty() ? "" : " ", word);
        type.element = element_named((is_unsigned ? "u" : "") + integer);
      } else if (!one_of(word, words_without_effect)) {
        if (!type.base.empty()) break;
        const auto named = typedefs_.find(word);
        type.base = word;
        type.element = element_named(word);
        if (named != typedefs_.end()) type = counted(named->second);
      }
      ++at;
    }
    // A qualifier on a typedef of a pointer applies to the pointer, not to its target.
    if (std::find(type.steps.begin(), type.steps.end(), "*") == type.steps.end()) {
      for (const std::string_view word : qualifiers) qualify(type, word);
    }
    return type;
  }

  void read_declarator(Declared& declared, std::vector<std::string>& steps, size_t at, size_t end,
                       int depth) const {
    size_t pointers = 0;
    while (at < end) {
      const Token& token = tokens_[at];
      const size_t next = opens(token)          ? after_brackets(at, end)
                          : is_attribute(token) ? after_brackets(at + 1, end)
                                                : at + 1;
      Type unused;
      if (token == "*") {
        ++pointers;
      } else if (token == "[") {
        steps.push_back(spell(tokens_, at, next));
      } else if (token == "(" && !declared.name.empty()) {
        steps.emplace_back("()");
      } else if (token == "(" && depth < max_declarator_depth) {
        read_declarator(declared, steps, at + 1, next - 1, depth + 1);
      } else if (token.is_word() && declared.name.empty() && !is_attribute(token) &&
                 !qualify(unused, token.text) && !one_of(token.text, words_without_effect)) {
        declared.name = token.text;
      }
      at = next;
    }
    steps.insert(steps.end(), pointers, "*");
  }

  Declared declare(const Type& specifiers, size_t begin, size_t end) const {
    Declared declared{"", "", specifiers};
    std::vector<std::string> steps;
    read_declarator(declared, steps, begin, end, 0);
    declared.type.steps.insert(declared.type.steps.begin(), steps.begin(), steps.end());
    if (declared.type.steps.size() > max_declarator_depth) {
      declared.type.steps.resize(max_declarator_depth);
    }
    return declared;
  }

  // The ranges of the arguments of the first `name(...)` in [begin, end).
  std::vector<Tokens> arguments_of(std::string_view name, size_t begin, size_t end) const {
    const size_t open = find(begin, end, name) + 1;
    std::vector<Tokens> arguments;
    if (open >= end || tokens_[open] != "(") return arguments;
    for (const auto& [first, last] :
         split_at_commas(open + 1, outline_.brackets.closing(open, end))) {
      arguments.emplace_back(tokens_.begin() + static_cast<ptrdiff_t>(first),
                             tokens_.begin() + static_cast<ptrdiff_t>(last));
    }
    return arguments;
  }

  std::vector<Tokens> required_group(size_t begin, size_t end) const {
    return arguments_of("reqd_work_group_size __reqd_work_group_size__", begin, end);
  }

  void add_declaration(size_t begin, size_t end, size_t parameters) {
    if (find(begin, end, "typedef") == end) {
      auto group = required_group(begin, end);
      if (parameters != 0 && !group.empty()) prototypes_[tokens_[parameters - 1].text] = group;
      return;
    }
    size_t at = begin;
    const Type specifiers = read_specifiers(at, end);
    // A typedef that an attribute turns into a vector is opaque: the compiler knows its size.
    const bool opaque = find(begin, end, "ext_vector_type vector_size") != end;
    std::string untagged = specifiers.base;
    for (const auto& [first, last] : split_at_commas(at, end)) {
      Declared declared = declare(specifiers, first, last);
      if (opaque) declared.type.element = element_named("");
      if ((untagged == "?" || opaque) && declared.type.steps.empty()) untagged = declared.name;
      declared.type.base = untagged;
      typedefs_[declared.name] = counted(declared.type);
    }
  }

  void add_function(size_t begin, size_t parameters, size_t open, size_t end) {
    Function function;
    function.place = tokens_[parameters - 1];
    function.name = function.place.text;
    function.is_kernel = find(begin, parameters, "kernel __kernel") != parameters;
    function.required_group = required_group(begin, open);
    if (function.required_group.empty()) function.required_group = prototypes_[function.place.text];
    spend(1 + function.required_group.size());
    for (const Tokens& size : function.required_group) {
      for (const Token& token : size) spend(weight(token.text));
    }
    function.body_begin = open + 1;
    function.body_end = end;
    for (const auto& [first, last] :
         split_at_commas(parameters + 1, outline_.brackets.closing(parameters, open))) {
      size_t at = first;
      const Type specifiers = read_specifiers(at, last);
      Declared declared = declare(specifiers, at, last);
      counted(declared.type);
      declared.text = spell(tokens_, first, last);
      if (declared.text != "void") function.parameters.push_back(std::move(declared));
    }
    outline_.index.emplace(function.name, outline_.functions.size());
    outline_.functions.push_back(std::move(function));
  }

  const Tokens& tokens_;
  std::map<std::string, Type, std::less<>> typedefs_;
  std::map<std::string_view, std::vector<Tokens>> prototypes_;
  Outline outline_;
  size_t spent_ = 0;
};

}  // namespace

Outline outline(const Tokens& tokens) { return Scanner(tokens).run(); }

}  // namespace anygpu
