#include "opencl/quiet.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#endif

namespace anygpu {
namespace {

#ifdef _WIN32
constexpr const char* nowhere = "NUL";

DWORD standard_name(int descriptor) {
  return descriptor == 1 ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE;
}

HANDLE handle_of(int descriptor) { return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)); }
#else
constexpr const char* nowhere = "/dev/null";
#endif

// Where a hidden descriptor leads; negative if it can't be opened. These are never closed: on
// Windows, a driver with a C runtime of its own keeps the handles that it saw when it was loaded.
int sink(int descriptor) {
  static std::FILE* const errors = std::fopen(nowhere, "wb");
  static std::FILE* const output = std::tmpfile();
  std::FILE* file = descriptor == 1 && output != nullptr ? output : errors;
  return file != nullptr ? fileno(file) : -1;
}

void point(int descriptor, int target) {
  std::fflush(nullptr);
  dup2(target, descriptor);
}

}  // namespace

#ifdef _WIN32

// A program with no console, such as RGui, has no descriptors, but its drivers still get handles.
Redirect::Redirect(int descriptor)
    : descriptor_(descriptor),
      saved_(dup(descriptor)),
      saved_handle_(GetStdHandle(standard_name(descriptor))) {
  if (saved_ >= 0) {
    // dup2() would close the standard handle, which the rest of the process may have kept.
    SetHandleInformation(saved_handle_, HANDLE_FLAG_PROTECT_FROM_CLOSE,
                         HANDLE_FLAG_PROTECT_FROM_CLOSE);
    point(descriptor, sink(descriptor));
    SetHandleInformation(saved_handle_, HANDLE_FLAG_PROTECT_FROM_CLOSE, 0);
  }
  SetStdHandle(standard_name(descriptor), handle_of(sink(descriptor)));
}

#else

Redirect::Redirect(int descriptor) : descriptor_(descriptor), saved_(dup(descriptor)) {
  if (saved_ >= 0) point(descriptor, sink(descriptor));
}

#endif

Redirect::~Redirect() {
  if (saved_ >= 0) {
    point(descriptor_, saved_);
    close(saved_);
  }
#ifdef _WIN32
  SetStdHandle(standard_name(descriptor_), saved_handle_);
#endif
}

Capture::Capture() {
  if (ftruncate(sink(1), 0) == 0) lseek(sink(1), 0, SEEK_SET);
}

std::string Capture::finish() {
  redirect_.reset();
  std::string text;
  lseek(sink(1), 0, SEEK_SET);
  std::array<char, 4096> block{};
  for (ssize_t size = 0; (size = read(sink(1), block.data(), block.size())) > 0;) {
    text.append(block.data(), static_cast<size_t>(size));
  }
#ifdef _WIN32
  // A driver's runtime ends lines with CR LF, and R's would add another CR.
  text.erase(std::remove(text.begin(), text.end(), '\r'), text.end());
#endif
  return text;
}

}  // namespace anygpu
