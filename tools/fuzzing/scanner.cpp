// A libFuzzer target for all that gpu_kernel() does with a source before any compiler sees it.
#include <algorithm>
#include <cstdlib>
#include <string>

#include "kernel/preprocessor.h"
#include "kernel/reading.h"
#include "system/error.h"

namespace anygpu {
namespace {

// "@@" divides the input into the files "0", "1" and so on, which may include each other. They are
// never on the disk, so no input can name a real file.
Source source_of(std::string_view input) {
  constexpr size_t max_files = 4;
  Source source;
  source.roots = 1;
  while (source.files.size() < max_files) {
    const size_t end = std::min(input.find("@@"), input.size());
    source.files.push_back({concat(source.files.size()), concat(input.substr(0, end), "\n"), {}});
    input.remove_prefix(std::min(end + 2, input.size()));
  }
  for (SourceFile& file : source.files) {
    for (size_t i = 0; i < max_files; ++i) file.includes[concat(i)] = static_cast<int>(i);
  }
  return source;
}

void require(bool holds) {
  if (!holds) std::abort();
}

void scan(const Source& source) {
  // A device's hundred macros would take most of the time of each run.
  const Unit unit = preprocess(source, {{"__OPENCL_VERSION__", "120"}});
  for (const Token& token : unit.tokens) {
    require(!token.text.empty() && !source.place(token).empty());
  }
  for (const Signature& signature : read_signatures(unit.tokens)) {
    require(!signature.name.empty() && signature.usage.dimensions <= 3);
    for (const Parameter& parameter : signature.parameters) {
      require(parameter.type.element.bytes() > 0);
      require(parameter.access.at_own_id || !parameter.access.overwrites);
    }
    prototype(signature);
  }
  check_error_directives(source, unit);
}

}  // namespace
}  // namespace anygpu

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  anygpu::library_folder() = "inst/kernels";
  try {
    anygpu::scan(anygpu::source_of({reinterpret_cast<const char*>(data), size}));
  } catch (const anygpu::Error& refusal) {
    anygpu::require(refusal.fault() == anygpu::Fault::build);
  }
  return 0;
}
