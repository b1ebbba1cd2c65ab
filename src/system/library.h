// A shared library, opened at run time.
#pragma once

#include <string>

namespace anygpu {

class Library {
 public:
  // On Windows a bare name is sought in the system folder alone.
  explicit Library(const std::string& name);
  ~Library();
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;

  bool is_open() const { return handle_ != nullptr; }
  const std::string& problem() const { return problem_; }

  // False if the library lacks the function.
  template <class Function>
  bool bind(Function*& function, const char* name) const {
    function = reinterpret_cast<Function*>(find(name));
    return function != nullptr;
  }

 private:
  using AnyFunction = void();
  AnyFunction* find(const char* name) const;

  void* handle_ = nullptr;
  std::string problem_;
};

// Keeps the library that holds this code in memory until the process ends.
void keep_own_library_loaded();

}  // namespace anygpu
