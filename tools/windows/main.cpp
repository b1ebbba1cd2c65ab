// check.exe device | host | system. `host` compares its results with those that `device` saved.
#include <iostream>

#include "harness.h"
#include "kernel/source.h"
#include "system/files.h"

namespace anygpu {
namespace {

std::string whole_path(const std::string& name) {
  return fs::absolute(fs::u8path(accented) / name).u8string();
}

}  // namespace

void test(const std::string& name, const std::function<void()>& body) {
  try {
    body();
    std::cout << "passed: " << name << std::endl;
  } catch (const std::exception& error) {
    std::cout << "failed: " << name << ": " << error.what() << std::endl;
  }
}

std::string Session::cache_folder() { return whole_path("cache"); }

std::string Session::scratch_folder() { return whole_path("scratch"); }

std::string Session::compile(const std::string& /*text*/, const std::string& /*label*/) {
  return read_file("host/kernels.dll", SIZE_MAX).value();
}

}  // namespace anygpu

int main(int count, char** arguments) {
  anygpu::embedder() = &anygpu::session;
  anygpu::library_folder() = anygpu::accented + "/anygpu/kernels";
  const std::string part = count == 2 ? arguments[1] : "";
  if (part == "device") {
    anygpu::test_device();
  } else if (part == "host") {
    anygpu::test_host();
  } else if (part == "system") {
    anygpu::test_system();
  } else {
    return 2;
  }
}
