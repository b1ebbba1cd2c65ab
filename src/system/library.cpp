#include "system/library.h"

#ifdef _WIN32
#include <windows.h>

#include <system_error>

#include "system/files.h"
#else
#include <dlfcn.h>
#endif

namespace anygpu {

#ifdef _WIN32

Library::Library(const std::string& name) {
  const fs::path path = fs::u8path(name).make_preferred();
  handle_ =
      LoadLibraryExW(path.c_str(), nullptr, path.is_absolute() ? 0 : LOAD_LIBRARY_SEARCH_SYSTEM32);
  if (handle_ == nullptr) {
    problem_ = name + ": " + std::system_category().message(static_cast<int>(GetLastError()));
  }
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
