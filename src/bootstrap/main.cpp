// Translates anygpu's own kernels while it is being built, when translate_kernels() can't yet run:
// main KERNEL_FOLDER OUTPUT FILE...
#include <iostream>

#include "kernel/host/shipping.h"
#include "system/files.h"

int main(int count, char** arguments) try {
  if (count < 3) return 2;
  anygpu::library_folder() = arguments[1];
  std::vector<anygpu::Source> sources;
  for (int i = 3; i < count; ++i) {
    anygpu::SourceReader reader(sources.emplace_back(), {arguments[1]});
    reader.add_root_file(arguments[i]);
    reader.read_includes();
  }
  return anygpu::replace_file(arguments[2], anygpu::ship(sources).text) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
