// Binds the ICD loader, and gives the layer above errors and handles in C++'s terms.
#pragma once

#include <memory>
#include <string>
#include <type_traits>

#include "opencl/api.h"
#include "system/error.h"

namespace anygpu {

struct Loader {
  std::string name;     // empty if none could be bound
  std::string problem;  // why not
};

Loader bind_loader();

// True in a forked child of a process that had bound the loader. Any call to a driver would hang.
bool driver_is_parents();

std::string code_name(int32_t code);

bool means_no_memory(int32_t code);

// A call that a driver refused. Context::watch() puts the device's name to it.
class DriverFailure : public Error {
 public:
  // `doing` completes "The device failed to ...".
  DriverFailure(int32_t code, const char* doing, const std::string& device = "The device");

  int32_t code;
  const char* doing;
  bool ended_work = false;  // a command failed after it had been queued
};

inline void check(int32_t code, const char* doing) {
  if (code != cl::SUCCESS) throw DriverFailure(code, doing);
}

// The same for the outcome of a queued command.
void check_outcome(int32_t status);

struct Release {
  template <class Object>
  void operator()(Object* object) const {
    if (!driver_is_parents()) release(object);
  }

 private:
  static void release(cl_context object) { cl::ReleaseContext(object); }
  static void release(cl_command_queue object) { cl::ReleaseCommandQueue(object); }
  static void release(cl_mem object) { cl::ReleaseMemObject(object); }
  static void release(cl_program object) { cl::ReleaseProgram(object); }
  static void release(cl_kernel object) { cl::ReleaseKernel(object); }
  static void release(cl_event object) { cl::ReleaseEvent(object); }
};

template <class Pointer>
using Handle = std::unique_ptr<std::remove_pointer_t<Pointer>, Release>;

// Calls one of the clCreate functions, whose last argument receives the error code.
template <class Create, class... Arguments>
auto create(const char* doing, Create function, Arguments... arguments) {
  int32_t code = cl::SUCCESS;
  Handle<decltype(function(arguments..., &code))> handle(function(arguments..., &code));
  check(code, doing);
  return handle;
}

// Calls one of the clGet...Info functions for a text.
template <class Get, class... Arguments>
std::string text_info(Get function, Arguments... arguments) {
  size_t size = 0;
  check(function(arguments..., 0, nullptr, &size), "answer a query");
  std::string text(size + 1, '\0');
  if (size > 0) check(function(arguments..., size, text.data(), nullptr), "answer a query");
  text.resize(text.find('\0'));
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  return text.erase(0, text.find_first_not_of(" \t\r\n"));
}

// The same for a value of fixed size.
template <class Value, class Get, class... Arguments>
Value info(Get function, Arguments... arguments) {
  Value value{};
  check(function(arguments..., sizeof value, &value, nullptr), "answer a query");
  return value;
}

}  // namespace anygpu
