// What a caller must know about a kernel: its parameters, and what it asks of a launch.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "kernel/access.h"
#include "kernel/outline.h"

namespace anygpu {

struct Parameter {
  std::string name;
  std::string text;  // the declaration as written, macros expanded
  Type type;
  std::string unsupported;  // what it is, if anygpu can't pass it: "an image"
  Access access;

  bool is_array() const { return type.space == Space::global || type.space == Space::constant; }
  bool is_writable() const { return type.space == Space::global && !type.is_const; }
};

// Each is true if it holds for the kernel or for any function that it calls.
struct Usage {
  int dimensions = 0;   // the highest that it asks about, counted from 1
  bool groups = false;  // local memory, barriers, or local or group ids
  bool extent = false;  // it can tell how large the launch is, so the launch can't be split
  bool prints = false;
};

struct Signature {
  std::string name;
  std::vector<Parameter> parameters;
  Usage usage;
  // From reqd_work_group_size; zeros if there is none, or if only the compiler can work it out.
  std::array<size_t, 3> required_group{};
};

// The kernels that preprocessed `tokens` define, in order.
std::vector<Signature> read_signatures(const Tokens& tokens);

// A prototype with every typedef resolved. A compiler rejects it unless it agrees.
std::string prototype(const Signature& signature);

}  // namespace anygpu
