#include "kernel/program.h"

#include <algorithm>
#include <unordered_map>

namespace anygpu {
namespace {

// A loop may make kernels without end. One that is dropped comes back from the disk cache.
constexpr size_t max_programs = 256;

}  // namespace

Program::Program(Source source) : source_(std::move(source)) {}

const Reading& Program::reading(bool single_precision) {
  const auto known = readings_.find(single_precision);
  if (known != readings_.end()) return known->second;
  return readings_.emplace(single_precision, read_program(source_, single_precision)).first->second;
}

DeviceProgram& Program::on(const std::shared_ptr<Context>& context, bool single_precision) {
  return builds_.try_emplace({context.get(), single_precision}, source_, context, single_precision)
      .first->second;
}

HostProgram& Program::on_host(bool single_precision) {
  return host_builds_.try_emplace(single_precision, source_, single_precision).first->second;
}

std::shared_ptr<Program> find_program(const std::string& key, const std::function<Source()>& load) {
  struct Entry {
    std::shared_ptr<Program> program;
    uint64_t used;
  };
  // Never destroyed: at exit, a driver may already have shut itself down.
  static auto& programs = *new std::unordered_map<std::string, Entry>;
  static uint64_t clock = 0;
  auto entry = programs.find(key);
  if (entry == programs.end()) {
    auto program = std::make_shared<Program>(load());
    if (programs.size() >= max_programs) {
      programs.erase(std::min_element(programs.begin(), programs.end(), [](auto& a, auto& b) {
        return a.second.used < b.second.used;
      }));
    }
    entry = programs.emplace(key, Entry{std::move(program), 0}).first;
  }
  entry->second.used = ++clock;
  return entry->second.program;
}

std::shared_ptr<Program> library_program(const std::string& file, const Defines& defines,
                                         const Prelude& prelude) {
  std::string key = file;
  for (const auto& [name, value] : defines) key.append(" ").append(name).append("=").append(value);
  key.append("\n").append(prelude.key);
  return find_program(key, [&] {
    Source source;
    SourceReader reader(source, {library_folder()});
    if (prelude.text) reader.add_root_text(prelude.text());
    reader.add_root_file(concat(library_folder(), "/", file));
    for (const auto& [name, value] : defines) reader.define(name, value);
    reader.read_includes();
    return source;
  });
}

}  // namespace anygpu
