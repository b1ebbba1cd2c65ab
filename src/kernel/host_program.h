// A Source as the host runs it: by code that a package shipped, or else that is compiled now.
#pragma once

#include <anygpu/host/abi.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernel/host/translate.h"
#include "kernel/signature.h"
#include "system/library.h"

namespace anygpu {

// Valid for one call.
struct HostKernel {
  std::shared_ptr<Library> library;
  const anygpu_host_kernel* code = nullptr;
};

class HostProgram {
 public:
  HostProgram(const Source& source, bool single_precision);

  const std::string& key() const { return key_; }

  // `libraries()` gives the paths of those that may hold the code. It is seldom called.
  std::optional<HostKernel> shipped(const std::string& name,
                                    const std::function<std::vector<std::string>()>& libraries);
  HostKernel compiled(const std::string& name);

  // `scanned` with the sizes that only a compiler knows: from `code`, or with none by translating.
  const Signature& signature(const Signature& scanned, const anygpu_host_kernel* code);

 private:
  std::optional<HostKernel> find(std::shared_ptr<Library> library, const std::string& name) const;
  const HostSource& translation();

  const Source& source_;
  bool single_precision_;
  std::string key_;
  // A package's library is held only during a call, so that R can unload and replace it.
  std::string shipped_in_;
  std::shared_ptr<Library> compiled_;
  std::optional<HostSource> translation_;
  std::map<std::string, Signature> signatures_;
};

}  // namespace anygpu
