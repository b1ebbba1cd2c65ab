// What a kernel does with one of its arrays, as far as its tokens prove. Each fact saves a copy or
// a fill, or catches a mistake; where the text proves nothing, the answer is the cautious one.
#pragma once

#include <map>

#include "kernel/outline.h"

namespace anygpu {

struct Access {
  bool may_write = true;
  // Every work-item touches element get_global_id(0).
  bool at_own_id = false;
  // Every work-item assigns element get_global_id(0), and the array is not otherwise used.
  bool overwrites = false;
};

class AccessFinder {
 public:
  AccessFinder(const Tokens& tokens, const Outline& program) : tokens_(tokens), program_(program) {}

  Access find(const Function& kernel, const Declared& array);

 private:
  std::string_view text(size_t at) const { return at < tokens_.size() ? tokens_[at].text : ""; }
  bool names(size_t at, std::string_view variable) const;
  bool changes(size_t begin, size_t end) const;
  bool may_write(const Function& function, const Declared& pointer, int depth);
  bool call_may_write(size_t at, size_t body_begin, int depth);
  bool is_own_id(size_t begin, size_t end, const Function& kernel, size_t straight_end) const;

  const Tokens& tokens_;
  const Outline& program_;
  std::map<const Declared*, bool> known_;
};

}  // namespace anygpu
