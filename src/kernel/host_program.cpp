#include "kernel/host_program.h"

#include <algorithm>
#include <random>

#include "kernel/host/shipping.h"
#include "system/cache.h"
#include "system/embedder.h"
#include "system/error.h"
#include "system/files.h"
#include "system/ledger.h"

namespace anygpu {
namespace {

std::shared_ptr<Library> load(const std::string& bytes) {
  // Systems know a loaded library by its path, so each gets a new one.
  const fs::path path = fs::u8path(embedder()->scratch_folder()) /
                        concat("anygpu-", std::random_device()(), "-", fingerprint(bytes), ".dll");
  if (!replace_file(path, bytes)) fail(Fault::build, "Can't write '", path.u8string(), "'.");
  // Windows keeps the file for as long as it is loaded. Elsewhere it can go at once.
  const auto remove = [path] {
    std::error_code error;
    fs::remove(path, error);
  };
  std::shared_ptr<Library> library(new Library(path.u8string()), [remove](Library* unused) {
    delete unused;
    remove();
  });
  remove();
  return library;
}

std::shared_ptr<Library> build(const std::string& text, const std::string& label) {
  const std::string key = embedder()->compiler_identity() + text;
  std::shared_ptr<Library> library;
  if (const auto bytes = cache_read(key)) {
    account(
        Work::load, label, 0, bytes->size(), [&] { library = load(*bytes); }, [] {});
    if (library->is_open()) return library;
  }
  std::string bytes;
  account(
      Work::build, label, 0, text.size(), [&] { bytes = embedder()->compile(text, label); }, [] {});
  library = load(bytes);
  if (!library->is_open()) {
    fail(Fault::build, "Can't load the host code of `", label, "`: ", library->problem());
  }
  cache_write(key, bytes);
  return library;
}

}  // namespace

HostProgram::HostProgram(const Source& source, bool single_precision)
    : source_(source),
      single_precision_(single_precision),
      key_(host_key(source, single_precision)) {}

const HostSource& HostProgram::translation() {
  if (!translation_) translation_ = translate(source_, single_precision_);
  return *translation_;
}

std::optional<HostKernel> HostProgram::find(std::shared_ptr<Library> library,
                                            const std::string& name) const {
  anygpu_host_entry entry = nullptr;
  if (!library->is_open() || !library->bind(entry, host_entry)) return std::nullopt;
  const anygpu_host_table& table = *entry();
  if (table.abi > ANYGPU_HOST_ABI) {
    fail(Fault::unsupported, "The package that has `", name,
         "` was built with a later release of anygpu. Update anygpu.");
  }
  for (size_t p = 0; p < table.program_count; ++p) {
    const anygpu_host_program& program = *table.programs[p];
    for (size_t k = 0; program.key == key_ && k < program.kernel_count; ++k) {
      const anygpu_host_kernel* code = program.kernels[k];
      // What an earlier release could not translate, this one may.
      if (code->name == name && code->unsupported == nullptr) return {{std::move(library), code}};
    }
  }
  return std::nullopt;
}

std::optional<HostKernel> HostProgram::shipped(
    const std::string& name, const std::function<std::vector<std::string>()>& libraries) {
  if (!shipped_in_.empty()) {
    if (auto kernel = find(std::make_shared<Library>(shipped_in_), name)) return kernel;
  }
  if (compiled_) return std::nullopt;
  for (const std::string& path : libraries()) {
    if (auto kernel = find(std::make_shared<Library>(path), name)) {
      shipped_in_ = path;
      return kernel;
    }
  }
  return std::nullopt;
}

HostKernel HostProgram::compiled(const std::string& name) {
  for (const HostSource::Kernel& kernel : translation().kernels) {
    if (kernel.name == name && !kernel.unsupported.empty()) {
      fail(Fault::unsupported, kernel.unsupported, " Give the kernel a `fallback =`.");
    }
  }
  if (!compiled_) compiled_ = build(assemble_host_file({{key_, translation()}}, host_entry), name);
  auto kernel = find(compiled_, name);
  if (!kernel) fail(Fault::build, "On the host, the source's conditions leave out `", name, "`.");
  return *std::move(kernel);
}

const Signature& HostProgram::signature(const Signature& scanned, const anygpu_host_kernel* code) {
  const std::string name = code == nullptr ? scanned.name + " with a fallback" : scanned.name;
  const auto known = signatures_.find(name);
  if (known != signatures_.end()) return known->second;
  Signature whole = scanned;
  std::vector<Parameter>& parameters = whole.parameters;
  const auto is_struct = [](const Parameter& parameter) {
    return parameter.type.element.is_struct;
  };
  std::vector<size_t> sizes;
  if (code != nullptr) {
    sizes.assign(code->parameter_sizes, code->parameter_sizes + code->parameter_count);
    std::copy_n(code->required_group, 3, whole.required_group.begin());
  } else if (std::any_of(parameters.begin(), parameters.end(), is_struct)) {
    try {
      for (const HostSource::Kernel& kernel : translation().kernels) {
        if (kernel.name == scanned.name) sizes = kernel.parameter_sizes;
      }
    } catch (const Error& error) {
      // What can't be translated is what a fallback is for. Its structs then count as bytes.
      if (error.fault() != Fault::unsupported) throw;
    }
  }
  bool agrees = code == nullptr || sizes.size() == parameters.size();
  for (size_t i = 0; i < std::min(sizes.size(), parameters.size()); ++i) {
    Type& type = parameters[i].type;
    if (type.steps.size() > 1) continue;  // The size is that of a row.
    if (type.element.is_struct) type.element.lanes = std::max<size_t>(sizes[i], 1);
    agrees = agrees && type.element.bytes() == sizes[i];
  }
  if (!agrees) {
    fail(Fault::build, "The host's compiler and anygpu read the parameter types of `", scanned.name,
         "` differently. Write the types out.");
  }
  return signatures_[name] = std::move(whole);
}

}  // namespace anygpu
