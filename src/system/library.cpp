#include "system/library.h"

#ifdef _WIN32
#include <windows.h>

#include <array>

#include "system/error.h"
#include "system/files.h"
#else
#include <dlfcn.h>
#endif

namespace anygpu {

#ifdef _WIN32

Library::Library(const std::string& name) {
  const fs::path path = fs::u8path(name).make_preferred();
  // Windows would otherwise wait in a dialog box over a damaged library.
  DWORD mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
  handle_ = LoadLibraryExW(path.c_str(), nullptr,
                           path.has_parent_path() ? 0 : LOAD_LIBRARY_SEARCH_SYSTEM32);
  const DWORD code = GetLastError();
  SetThreadErrorMode(mode, nullptr);
  if (is_open()) return;
  // std::system_category() has no words for some of the loader's codes.
  std::array<char, 512> words{};
  FormatMessageA(
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
      nullptr, code, 0, words.data(), words.size(), nullptr);
  problem_ = concat(name, ": ", words.data(), "(error ", code, ")");
}

Library::~Library() {
  if (is_open()) FreeLibrary(static_cast<HMODULE>(handle_));
}

Library::AnyFunction* Library::find(const char* name) const {
  return reinterpret_cast<AnyFunction*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

void keep_own_library_loaded() {
  static const wchar_t inside = 0;
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     &inside, &module);
}

#else

Library::Library(const std::string& name) : handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) problem_ = dlerror();
}

Library::~Library() {
  if (is_open()) dlclose(handle_);
}

Library::AnyFunction* Library::find(const char* name) const {
  return reinterpret_cast<AnyFunction*>(dlsym(handle_, name));
}

void keep_own_library_loaded() {
  static const char inside = 0;
  Dl_info own{};
  if (dladdr(&inside, &own) != 0) dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

#endif

}  // namespace anygpu
