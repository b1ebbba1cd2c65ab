// A Source, and what has been built from it in this process.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "kernel/device_program.h"
#include "kernel/host_program.h"
#include "kernel/reading.h"

namespace anygpu {

class Program {
 public:
  explicit Program(Source source);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  const Source& source() const { return source_; }
  const Reading& reading(bool single_precision);
  DeviceProgram& on(const std::shared_ptr<Context>& context, bool single_precision);
  HostProgram& on_host(bool single_precision);

 private:
  Source source_;
  std::map<bool, Reading> readings_;
  std::map<std::pair<const Context*, bool>, DeviceProgram> builds_;
  std::map<bool, HostProgram> host_builds_;
};

// The program known by `key`, made from `load()` if there is none. The last few hundred are kept.
std::shared_ptr<Program> find_program(const std::string& key, const std::function<Source()>& load);

using Defines = std::vector<std::pair<std::string, std::string>>;

// Text that goes before a file. It is made only if no program with this `key` is at hand.
struct Prelude {
  std::string_view key;
  std::function<std::string()> text;
};

// One of anygpu's own .cl files.
std::shared_ptr<Program> library_program(const std::string& file, const Defines& defines,
                                         const Prelude& prelude = {});

}  // namespace anygpu
