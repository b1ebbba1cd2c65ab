#include "opencl/quiet.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#endif

namespace anygpu {
namespace {

#ifdef _WIN32
constexpr const char* nowhere = "NUL";
#else
constexpr const char* nowhere = "/dev/null";
#endif

void point(int descriptor, int target) {
  std::fflush(nullptr);
  dup2(target, descriptor);
#ifdef _WIN32
  // A driver may have a C runtime of its own, which knows only the system's handles.
  SetStdHandle(descriptor == 1 ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE,
               reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)));
#endif
}

}  // namespace

Redirect::Redirect(int descriptor, std::FILE* target)
    : descriptor_(descriptor), saved_(dup(descriptor)) {
  if (saved_ < 0) return;  // The descriptor is closed, as in a program with no console.
  const int sink = target != nullptr ? dup(fileno(target)) : open(nowhere, O_WRONLY);
  if (sink < 0) return;
  point(descriptor, sink);
  close(sink);
}

Redirect::~Redirect() {
  if (saved_ < 0) return;
  point(descriptor_, saved_);
  close(saved_);
}

Capture::Capture() : file_(std::tmpfile(), std::fclose) {
  if (file_) redirect_ = std::make_unique<Redirect>(1, file_.get());
}

std::string Capture::finish() {
  redirect_.reset();
  std::string text;
  if (!file_) return text;
  std::rewind(file_.get());
  std::array<char, 4096> block{};
  while (const size_t size = std::fread(block.data(), 1, block.size(), file_.get())) {
    text.append(block.data(), size);
  }
  return text;
}

}  // namespace anygpu
