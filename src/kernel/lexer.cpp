#include "kernel/lexer.h"

#include <algorithm>
#include <array>

namespace anygpu {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_part(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || is_digit(c);
}

size_t symbol_length(std::string_view rest) {
  if (rest.size() < 2 || std::string_view("<>=.+-&|#").find(rest[1]) == std::string_view::npos) {
    return 1;
  }
  if (rest.size() > 2 && one_of(rest.substr(0, 3), "<<= >>= ...")) return 3;
  return one_of(rest.substr(0, 2), "-> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ##")
             ? 2
             : 1;
}

}  // namespace

Lexer::Lexer(std::string_view text, int32_t file, TextStore& store) : file_(file) {
  std::string& joined = store.emplace_back();
  joined.reserve(text.size());
  for (size_t begin = 0; begin < text.size();) {
    line_starts_.push_back(joined.size());
    const size_t end = std::min(text.find('\n', begin), text.size());
    const std::string_view line = text.substr(begin, end - begin);
    const size_t last = line.find_last_not_of(" \t");
    if (last != std::string_view::npos && line[last] == '\\') {
      joined += line.substr(0, last);
    } else {
      joined.append(line).push_back('\n');
    }
    begin = end + 1;
  }
  text_ = joined;
}

int32_t Lexer::line_here() {
  while (lines_passed_ < line_starts_.size() && line_starts_[lines_passed_] <= at_) ++lines_passed_;
  return static_cast<int32_t>(lines_passed_);
}

bool Lexer::skip_blank() {
  const size_t start = at_;
  while (at_ < text_.size()) {
    const std::string_view rest = text_.substr(at_);
    if (rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\f' || rest[0] == '\v') {
      ++at_;
    } else if (starts_with(rest, no_break_space)) {
      at_ += no_break_space.size();
    } else if (starts_with(rest, "//")) {
      at_ += std::min(rest.find('\n'), rest.size());
    } else if (starts_with(rest, "/*")) {
      const size_t end = rest.find("*/", 2);
      if (end == std::string_view::npos) open_comment_ = line_here();
      at_ += std::min(end, rest.size() - 2) + 2;
    } else {
      break;
    }
  }
  return at_ != start;
}

Token::Kind Lexer::skip_token() {
  const auto peek = [&](size_t ahead) {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\n';
  };
  const char first = peek(0);
  if (is_digit(first) || (first == '.' && is_digit(peek(1)))) {
    while (is_word_part(peek(0)) || peek(0) == '.') {
      const bool exponent = std::string_view("eEpP").find(peek(0)) != std::string_view::npos;
      at_ += exponent && (peek(1) == '+' || peek(1) == '-') ? 2 : 1;
    }
    return Token::Kind::number;
  }
  if (is_word_part(first)) {
    while (is_word_part(peek(0))) ++at_;
    return Token::Kind::word;
  }
  if (first == '"' || first == '\'') {
    ++at_;
    while (peek(0) != first && peek(0) != '\n') at_ += peek(0) == '\\' && peek(1) != '\n' ? 2 : 1;
    if (peek(0) != first) return Token::Kind::symbol;
    ++at_;
    return first == '"' ? Token::Kind::string : Token::Kind::character;
  }
  at_ += symbol_length(text_.substr(at_));
  return Token::Kind::symbol;
}

bool Lexer::next(Line& line) {
  line.tokens.clear();
  while (line.tokens.empty() && at_ < text_.size()) {
    line.first = line.last = static_cast<int32_t>(lines_passed_) + 1;
    while (true) {
      Token token;
      token.after_space = skip_blank() || line.tokens.empty();
      token.file = file_;
      token.line = line.last = line_here();
      if (at_ >= text_.size() || text_[at_] == '\n') break;
      const size_t start = at_;
      token.kind = skip_token();
      token.text = text_.substr(start, at_ - start);
      line.tokens.push_back(token);
    }
    ++at_;
  }
  return !line.tokens.empty();
}

Tokens tokenize(std::string_view text, const Token& place, TextStore& store) {
  Tokens tokens;
  Lexer lexer(text, place.file, store);
  for (Line line; lexer.next(line);) {
    tokens.insert(tokens.end(), line.tokens.begin(), line.tokens.end());
  }
  for (Token& token : tokens) token.line = place.line;
  if (!tokens.empty()) tokens.front().after_space = place.after_space;
  return tokens;
}

std::string spell(const Tokens& tokens, size_t begin, size_t end) {
  std::string text;
  for (size_t i = begin; i < end; ++i) {
    const Token& token = tokens[i];
    if (i > begin &&
        (token.after_space || (is_word_part(text.back()) && is_word_part(token.text.front())))) {
      text += ' ';
    }
    text += token.text;
  }
  return text;
}

Brackets::Brackets(const Tokens& tokens)
    : closers_(tokens.size(), static_cast<uint32_t>(tokens.size())) {
  constexpr std::string_view pairs = "()[]{}";
  std::array<std::vector<uint32_t>, 3> open;
  for (uint32_t at = 0; at < closers_.size(); ++at) {
    const size_t which = pairs.find(tokens[at].text.front());
    if (which == std::string_view::npos) continue;
    std::vector<uint32_t>& waiting = open[which / 2];
    if (which % 2 == 0) {
      waiting.push_back(at);
    } else if (!waiting.empty()) {
      closers_[waiting.back()] = at;
      waiting.pop_back();
    }
  }
}

bool one_of(std::string_view word, std::string_view words) {
  if (word.empty()) return false;
  for (size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    const bool starts_word = at == 0 || words[at - 1] == ' ';
    if (starts_word && std::min(words.find(' ', at), words.size()) == at + word.size()) return true;
  }
  return false;
}

}  // namespace anygpu
