#include "kernel/macros.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "system/error.h"

namespace anygpu {
namespace {

constexpr size_t max_expanded_tokens = size_t{1} << 24;
constexpr int max_argument_depth = 256;

}  // namespace

// Tokens still to be read: the input, with the results of macros pushed in front of it.
// A macro counts as expanding until the last token of its result has been left behind.
class Macros::Pending {
 public:
  explicit Pending(const Tokens& input) : input_(input) {}

  const Token* peek() {
    while (!results_.empty() && results_.back().second == pushed_.size()) {
      results_.back().first->expanding = false;
      results_.pop_back();
    }
    if (!pushed_.empty()) return &pushed_.back();
    return at_ < input_.size() ? &input_[at_] : nullptr;
  }

  // Only after peek() has given a token.
  Token take() {
    if (pushed_.empty()) return input_[at_++];
    const Token token = pushed_.back();
    pushed_.pop_back();
    return token;
  }

  void push(Macro& macro, const Tokens& result) {
    macro.expanding = true;
    results_.emplace_back(&macro, pushed_.size());
    pushed_.insert(pushed_.end(), result.rbegin(), result.rend());
  }

 private:
  const Tokens& input_;
  size_t at_ = 0;
  Tokens pushed_;
  std::vector<std::pair<Macro*, size_t>> results_;
};

void Macros::define(const Tokens& definition) {
  if (definition.empty() || !definition[0].is_word()) return;
  Macro macro;
  std::unordered_map<std::string_view, size_t> places;
  size_t at = 1;
  if (at < definition.size() && definition[at] == "(" && !definition[at].after_space) {
    macro.takes_arguments = true;
    for (++at; at < definition.size() && definition[at] != ")"; ++at) {
      if (definition[at].is_word()) places.emplace(definition[at].text, macro.parameters++);
      if (definition[at] != "...") continue;
      macro.variadic = true;
      if (!definition[at - 1].is_word()) places.emplace("__VA_ARGS__", macro.parameters++);
    }
    at = std::min(at + 1, definition.size());
  }
  macro.body.assign(definition.begin() + static_cast<ptrdiff_t>(at), definition.end());
  for (const Token& token : macro.body) {
    const auto place = places.find(token.text);
    macro.parameter_at.push_back(place == places.end() ? macro.parameters : place->second);
  }
  table_[definition[0].text] = std::move(macro);
}

void Macros::spend(size_t tokens, const Token& place) {
  spent_ += tokens;
  if (spent_ > max_expanded_tokens) {
    fail(Fault::build, source_.place(place), ": macros may expand to at most ", max_expanded_tokens,
         " tokens.");
  }
}

std::vector<Tokens> Macros::take_arguments(Pending& pending, const Macro& macro,
                                           const Token& name) {
  std::vector<Tokens> arguments(1);
  pending.take();
  for (int depth = 0; pending.peek() != nullptr;) {
    Token token = pending.take();
    spend(weight(token.text), name);
    if (token == ")" && depth-- == 0) {
      spend(macro.parameters, name);
      arguments.resize(macro.parameters);
      return arguments;
    }
    if (token == "(") ++depth;
    const bool in_last = macro.variadic && arguments.size() == macro.parameters;
    if (token == "," && depth == 0 && !in_last) {
      arguments.emplace_back();
      continue;
    }
    const auto found = table_.find(token.text);
    token.frozen = token.frozen || (found != table_.end() && found->second.expanding);
    arguments.back().push_back(token);
  }
  fail(Fault::build, source_.place(name), ": the call of macro `", name.text, "` has no `)`.");
}

Token Macros::stringify(const Tokens& argument, const Token& place) {
  std::string& text = store_.emplace_back("\"");
  for (const char c : spell(argument, 0, argument.size())) {
    if (c == '"' || c == '\\') text += '\\';
    text += c;
  }
  text += '"';
  spend(text.size(), place);
  Token token = place;
  token.text = text;
  token.kind = Token::Kind::string;
  return token;
}

Tokens Macros::substitute(const Macro& macro, std::vector<Tokens> arguments, const Token& name) {
  const Tokens& body = macro.body;
  const auto parameter_at = [&](size_t i) {
    return i < body.size() ? macro.parameter_at[i] : macro.parameters;
  };
  std::vector<std::optional<Tokens>> expanded(arguments.size());
  Tokens result;
  Tokens piece;
  bool left_is_empty = true;
  for (size_t i = 0; i < body.size(); ++i) {
    const bool pasted = body[i] == "##" && i + 1 < body.size();
    if (pasted) ++i;
    Token place = body[i];
    place.file = name.file;
    place.line = name.line;
    const size_t parameter = parameter_at(i);
    piece.assign(1, place);
    if (body[i] == "#" && parameter_at(i + 1) < arguments.size()) {
      piece = {stringify(arguments[parameter_at(++i)], place)};
    } else if (parameter < arguments.size()) {
      const bool as_written = pasted || (i + 1 < body.size() && body[i + 1] == "##");
      if (!as_written && !expanded[parameter]) {
        expand(arguments[parameter], expanded[parameter].emplace());
      }
      piece = as_written ? arguments[parameter] : *expanded[parameter];
      if (!piece.empty()) piece.front().after_space = place.after_space;
    }
    if (pasted && !left_is_empty) {
      if (macro.variadic && parameter + 1 == arguments.size() && result.back() == ",") {
        if (piece.empty()) result.pop_back();  // `, ## __VA_ARGS__` drops the comma.
        left_is_empty = piece.empty();
      } else if (!piece.empty()) {
        const std::string text = concat(result.back().text, piece.front().text);
        spend(text.size(), name);
        const Tokens joined = tokenize(text, result.back(), store_);
        result.pop_back();
        piece.erase(piece.begin());
        piece.insert(piece.begin(), joined.begin(), joined.end());
        left_is_empty = piece.empty();
      }
    } else {
      left_is_empty = piece.empty();
    }
    spend(1, name);
    for (const Token& token : piece) spend(weight(token.text), name);
    result.insert(result.end(), piece.begin(), piece.end());
  }
  if (!result.empty()) result.front().after_space = name.after_space;
  return result;
}

bool Macros::expand_builtin(const Token& name, Tokens& output) {
  if (name == "__FILE__") {
    Token file = name;
    const std::string text = source_.file_name(name.file);
    file.text = text;
    output.push_back(stringify({file}, name));
  } else if (name == "__LINE__" || name == "__COUNTER__") {
    const int value = name == "__LINE__" ? name.line : counter_++;
    Token& number = output.emplace_back(name);
    number.text = store_.emplace_back(std::to_string(value));
    number.kind = Token::Kind::number;
  } else {
    return false;
  }
  return true;
}

void Macros::expand(const Tokens& input, Tokens& output, bool in_condition) {
  if (input.empty()) return;
  if (++depth_ > max_argument_depth) {
    fail(Fault::build, source_.place(input[0]), ": macro calls may nest ", max_argument_depth,
         " deep.");
  }
  Pending pending(input);
  bool is_operand = false;
  while (pending.peek() != nullptr) {
    Token token = pending.take();
    const bool candidate = token.is_word() && !token.frozen && !is_operand;
    is_operand = in_condition && (token == "defined" || (is_operand && token == "("));
    const auto found = candidate ? table_.find(token.text) : table_.end();
    if (found == table_.end()) {
      if (!candidate || !expand_builtin(token, output)) output.push_back(token);
      continue;
    }
    Macro& macro = found->second;
    token.frozen = macro.expanding;
    const auto is_called = [&] { return pending.peek() != nullptr && *pending.peek() == "("; };
    if (token.frozen || (macro.takes_arguments && !is_called())) {
      output.push_back(token);
      continue;
    }
    std::vector<Tokens> arguments;
    if (macro.takes_arguments) arguments = take_arguments(pending, macro, token);
    pending.push(macro, substitute(macro, std::move(arguments), token));
  }
  --depth_;
}

}  // namespace anygpu
