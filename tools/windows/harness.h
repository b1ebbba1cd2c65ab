// What the tests of the core on Windows share. tools/check-windows makes the files that they name.
#pragma once

#include <functional>
#include <string>

#include "system/embedder.h"
#include "system/error.h"

namespace anygpu {

// No single code page has all these letters.
inline const std::string accented = "Zoë's 数据 папка";

// Prints one line, which tools/check-windows counts.
void test(const std::string& name, const std::function<void()>& body);

template <class Value>
void expect_equal(const Value& actual, const std::common_type_t<Value>& expected,
                  const std::string& what) {
  if (actual != expected) {
    throw std::runtime_error(concat(what, " is <", actual, ">, not <", expected, ">"));
  }
}

inline void expect(bool holds, const std::string& what) { expect_equal(holds, true, what); }

// Stands for R.
struct Session : Embedder {
  struct Interrupt {};

  int threads() override { return thread_count; }
  std::string cache_folder() override;
  std::string scratch_folder() override;
  // A program under Wine can't wait for the compiler, so the library was built beforehand.
  std::string compile(const std::string& text, const std::string& label) override;
  void check_interrupt() override {
    if (is_interrupted) throw Interrupt();
  }
  void print(std::string_view text) override { printed += text; }

  int thread_count = 4;
  bool is_interrupted = false;
  std::string printed;
};

inline Session session;

void test_device();
void test_host();
void test_system();

}  // namespace anygpu
