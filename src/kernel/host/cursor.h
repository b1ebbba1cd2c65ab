// The parser's place in a program's tokens.
#pragma once

#include <algorithm>

#include "kernel/host/literals.h"
#include "kernel/host/refusal.h"
#include "kernel/source.h"

namespace anygpu::host {

class Cursor {
 public:
  Cursor(const Source& source, const Tokens& tokens)
      : source_(source), tokens_(tokens), brackets_(tokens) {}

  size_t position() const { return at_; }
  void move_to(size_t position) { at_ = position; }
  bool at_end() const { return at_ >= tokens_.size(); }

  const Token& peek(size_t ahead = 0) const {
    return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : end_;
  }
  const Token& take() {
    if (at_end()) reject("the program ends too soon");
    return tokens_[at_++];
  }
  bool accept(std::string_view text) {
    if (peek() != text) return false;
    ++at_;
    return true;
  }
  void expect(std::string_view text) {
    if (!accept(text)) fail_expecting(concat("`", text, "`"));
  }
  std::string_view take_name() {
    if (!peek().is_word()) fail_expecting("a name");
    return take().text;
  }
  [[noreturn]] void fail_expecting(std::string_view what) const {
    reject("expected ", what, at_end() ? " at the end" : concat(" before `", peek().text, "`"));
  }

  // Passes over the bracket that opens here, and all that is in it.
  void skip_brackets() {
    const size_t close = at_end() ? at_ : brackets_.closing(at_);
    const Token& open = take();
    if (close == tokens_.size()) reject("this `", open.text, "` is never closed");
    at_ = close + 1;
  }

  // Of the token taken last.
  std::string place() const { return source_.place(last()); }
  std::string line_directive() const {
    if (tokens_.empty()) return "";
    return "#line " + std::to_string(std::max(last().line, 1)) + " " +
           quote(source_.file_name(last().file)) + "\n";
  }

 private:
  const Token& last() const { return tokens_.at(std::max<size_t>(at_, 1) - 1); }

  const Source& source_;
  const Tokens& tokens_;
  Brackets brackets_;
  Token end_;
  size_t at_ = 0;
};

}  // namespace anygpu::host
