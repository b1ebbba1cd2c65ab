// A Source as one device's compiler sees it: the signatures there, and the built kernels.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "kernel/launch.h"
#include "kernel/preprocessor.h"
#include "kernel/signature.h"

namespace anygpu {

class DeviceProgram {
 public:
  DeviceProgram(const Source& source, std::shared_ptr<Context> context, bool single_precision);

  // As scanned: the sizes of structs are known only in kernel().
  const Signature& signature(const std::string& name) const;

  const std::vector<Signature>& signatures() const { return signatures_; }

  // Builds the program at the first call.
  DeviceKernel& kernel(const std::string& name);

 private:
  Unit preprocess_as_compiler(bool single_precision);
  std::string appendix(const std::vector<std::string>& structs) const;
  void build();
  [[noreturn]] void fail_build(const std::string& log) const;

  const Source& source_;
  std::shared_ptr<Context> context_;
  std::string text_;
  std::set<std::string> macro_names_;
  std::vector<Signature> signatures_;
  Handle<cl_program> program_;
  std::string failure_;  // the log of a failed build, which is not tried again
  std::map<std::string, DeviceKernel> kernels_;
};

}  // namespace anygpu
