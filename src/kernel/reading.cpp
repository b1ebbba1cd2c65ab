#include "kernel/reading.h"

#include "kernel/preprocessor.h"
#include "system/error.h"
#include "system/files.h"

namespace anygpu {

Reading read_program(const Source& source, bool single_precision) {
  const Unit unit = preprocess(source, assumed_macros(source.options, single_precision));
  return {read_signatures(unit.tokens), unit.uses_library};
}

std::string content_key(const Source& source) {
  std::string content = concat(source.roots, " ", source.options, "\n");
  for (const auto& [name, value] : source.defines) content += concat(name, " ", value, "\n");
  for (const SourceFile& file : source.files) {
    content += concat("\n", file.text.size(), " ", file.includes.size(), "\n", file.text);
    for (const auto& [name, index] : file.includes) content += concat(index, " ", name, "\n");
  }
  return concat(fingerprint(content), "-", content.size());
}

}  // namespace anygpu
