#include "opencl/loader.h"

#ifndef _WIN32
#include <pthread.h>
#endif

#include "system/library.h"

namespace anygpu {
namespace {

#if defined(_WIN32)
constexpr const char* loader_name = "OpenCL.dll";
#elif defined(__APPLE__)
constexpr const char* loader_name = "/System/Library/Frameworks/OpenCL.framework/OpenCL";
#else
constexpr const char* loader_name = "libOpenCL.so.1";
#endif

bool has_forked = false;

}  // namespace

Loader bind_loader() {
  // Never closed: drivers leave threads running.
  static const Library& library = *new Library(loader_name);
  if (!library.is_open()) return {"", library.problem()};
  std::string missing;
#define ANYGPU_BIND(result, name, parameters) \
  if (!library.bind(cl::name, "cl" #name)) missing = "cl" #name;
  ANYGPU_CL_FUNCTIONS(ANYGPU_BIND)
#undef ANYGPU_BIND
  if (!missing.empty()) return {"", concat(loader_name, " lacks ", missing, " of OpenCL 1.2")};

#ifndef _WIN32
  pthread_atfork(nullptr, nullptr, [] { has_forked = true; });
#endif
  return {loader_name, ""};
}

bool driver_is_parents() { return has_forked; }

std::string code_name(int32_t code) {
#define ANYGPU_NAME(name, value) \
  if (code == (value)) return "CL_" #name;
  ANYGPU_CL_CODES(ANYGPU_NAME)
#undef ANYGPU_NAME
  return concat("OpenCL error ", code);
}

bool means_no_memory(int32_t code) {
  return code == cl::MEM_OBJECT_ALLOCATION_FAILURE || code == cl::OUT_OF_HOST_MEMORY;
}

DriverFailure::DriverFailure(int32_t code, const char* doing, const std::string& device)
    : Error(means_no_memory(code) ? Fault::memory : Fault::device,
            concat(device, means_no_memory(code) ? " had too little memory to " : " failed to ",
                   doing, " (", code_name(code), ").")),
      code(code),
      doing(doing) {}

void check_outcome(int32_t status) {
  if (status == cl::SUCCESS) return;
  DriverFailure failure(status, "finish its work");
  failure.ended_work = true;
  throw failure;
}

}  // namespace anygpu
