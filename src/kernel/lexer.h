// Splits OpenCL C into preprocessing tokens. It accepts any bytes: the compiler judges them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace anygpu {

struct Token {
  enum class Kind : uint8_t { word, number, string, character, symbol };

  std::string_view text;
  int32_t file = 0;  // index in Source::files
  int32_t line = 0;
  Kind kind = Kind::symbol;
  bool after_space = false;
  bool frozen = false;  // a macro's name met inside its own expansion, never expanded again

  bool is_word() const { return kind == Kind::word; }
  bool operator==(std::string_view other) const { return text == other; }
  bool operator!=(std::string_view other) const { return text != other; }
};

using Tokens = std::vector<Token>;

// Keeps the text that tokens point into.
using TextStore = std::deque<std::string>;

// A logical line: the lines `first` to `last` of a file, joined by backslashes or block comments.
struct Line {
  int32_t first = 0;
  int32_t last = 0;
  Tokens tokens;
};

class Lexer {
 public:
  Lexer(std::string_view text, int32_t file, TextStore& store);

  // The next line that has tokens; false at the end.
  bool next(Line& line);

  // The line of a block comment that ran to the end of the text, or 0.
  int32_t open_comment() const { return open_comment_; }

 private:
  int32_t line_here();
  bool skip_blank();
  Token::Kind skip_token();

  std::string_view text_;
  std::vector<size_t> line_starts_;
  size_t at_ = 0;
  size_t lines_passed_ = 0;
  int32_t file_;
  int32_t open_comment_ = 0;
};

// The tokens of a short text, as if they stood at `place`.
Tokens tokenize(std::string_view text, const Token& place, TextStore& store);

// Tokens as text, with a space wherever the source had one or two tokens would merge.
std::string spell(const Tokens& tokens, size_t begin, size_t end);

// What a text costs to copy or compare, counted in tokens of ordinary length. Limits on work count
// this, since one token may be megabytes long.
inline size_t weight(std::string_view text) { return 1 + text.size() / sizeof(Token); }

// Where each bracket of some tokens closes. Brackets of other shapes play no part in that.
class Brackets {
 public:
  explicit Brackets(const Tokens& tokens);

  // The index of the bracket that closes the one at `open`, or if none does before `end`, that or
  // the number of tokens.
  size_t closing(size_t open, size_t end = SIZE_MAX) const {
    return std::min<size_t>(closers_[open], end);
  }

 private:
  std::vector<uint32_t> closers_;
};

// Whether `word` is among the space-separated `words`.
bool one_of(std::string_view word, std::string_view words);

inline bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

}  // namespace anygpu
