#include "opencl/build.h"

#include <random>

#include "opencl/quiet.h"
#include "system/cache.h"
#include "system/embedder.h"
#include "system/threads.h"

namespace anygpu {
namespace {

// Empty if the driver gives none.
std::string binary_of(cl_program program) {
  size_t size = 0;
  cl::GetProgramInfo(program, cl::PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
  std::string binary(size, '\0');
  char* bytes = binary.data();
  const bool given = size > 0 && cl::GetProgramInfo(program, cl::PROGRAM_BINARIES, sizeof bytes,
                                                    &bytes, nullptr) == cl::SUCCESS;
  return given ? binary : "";
}

struct Compiled {
  Handle<cl_program> program;
  int32_t code = cl::SUCCESS;
  std::string binary;
};

// A compiler can't be stopped, so it runs on a thread that the user can walk away from.
Compiled compile(const Context& context, Handle<cl_program> program, const std::string& options,
                 bool wants_binary) {
  const auto result = std::make_shared<Compiled>();
  result->program = std::move(program);
  const KeptHandlers handlers;
  run_aside(
      [result, device = context.device().handle, options, wants_binary] {
        cl_program built = result->program.get();
        result->code = cl::BuildProgram(built, 1, &device, options.c_str(), nullptr, nullptr);
        if (result->code == cl::SUCCESS && wants_binary) result->binary = binary_of(built);
      },
      [&] {
        handlers.put_back();
        embedder()->check_interrupt();
      });
  return std::move(*result);
}

// PoCL crashes or fails when two processes build one program in its own cache. Other options make
// it another program, so all but the first process get a macro of their own.
std::string unshared_options(const std::string& key, const std::string& options) {
  return cache_claim(key) ? options : concat(options, " -DANYGPU_BUILD_", std::random_device()());
}

// Null if the driver won't have the binary.
Handle<cl_program> from_binary(const Context& context, const std::string& binary,
                               const std::string& options) {
  const Quiet quiet;
  const size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  int32_t code = cl::SUCCESS;
  Handle<cl_program> program(cl::CreateProgramWithBinary(
      context.handle(), 1, &context.device().handle, &size, &bytes, nullptr, &code));
  if (code != cl::SUCCESS) return {};
  Compiled loaded = compile(context, std::move(program), options, false);
  return loaded.code == cl::SUCCESS ? std::move(loaded.program) : nullptr;
}

Compiled from_source(const Context& context, const std::string& text, const std::string& options) {
  const Quiet quiet;
  const char* start = text.c_str();
  const size_t size = text.size();
  auto program =
      create("take a program", cl::CreateProgramWithSource, context.handle(), 1U, &start, &size);
  return compile(context, std::move(program), options, true);
}

// Fails if the build failed for no fault of the source's.
std::string log_of(const Context& context, const Compiled& failed) {
  const int32_t code = failed.code;
  std::string log;
  try {
    log = text_info(cl::GetProgramBuildInfo, failed.program.get(), context.device().handle,
                    cl::PROGRAM_BUILD_LOG);
  } catch (const DriverFailure&) {
    check(code, "build a program");
  }
  const bool is_sources_fault = code == cl::BUILD_PROGRAM_FAILURE ||
                                code == cl::INVALID_BUILD_OPTIONS || code == cl::INVALID_BINARY ||
                                log.find("error") != std::string::npos;
  if (!is_sources_fault) check(code, "build a program");
  return concat(log, "\n(", code_name(code), ")");
}

}  // namespace

Build build_program(Context& context, const std::string& text, const std::string& options,
                    const std::string& label) {
  const Device& device = context.device();
  const std::string key =
      concat(device.platform, "\n", device.platform_version, "\n", device.driver_name, "\n",
             device.opencl_version, "\n", device.driver_version, "\n", options, "\n", text);
  Build build;
  if (const auto binary = cache_read(key)) {
    context.perform(Work::load, label, binary->size(),
                    [&] { build.program = from_binary(context, *binary, options); });
    if (build.program) return build;
  }
  context.perform(Work::build, label, text.size(), [&] {
    Compiled made = from_source(context, text, unshared_options(key, options));
    if (made.code == cl::SUCCESS) {
      build.program = std::move(made.program);
    } else {
      build.log = log_of(context, made);
    }
    if (!made.binary.empty()) cache_write(key, made.binary);
  });
  return build;
}

DriverKernel::DriverKernel(std::shared_ptr<Context> context, cl_program program,
                           const std::string& name)
    : context_(std::move(context)) {
  const Quiet quiet;
  int32_t code = cl::SUCCESS;
  kernel_.reset(cl::CreateKernel(program, name.c_str(), &code));
  // PoCL renames built-in functions by macro, and with them a kernel called `step` or `dot`.
  if (code == cl::INVALID_KERNEL_NAME) {
    kernel_.reset(cl::CreateKernel(program, ("_cl_" + name).c_str(), &code));
  }
  const auto ask = [&](auto& value, uint32_t what) {
    value = info<std::decay_t<decltype(value)>>(cl::GetKernelWorkGroupInfo, kernel_.get(),
                                                context_->device().handle, what);
  };
  context_->watch([&] {
    check(code, "make a kernel");
    ask(limits_.max_group, cl::KERNEL_WORK_GROUP_SIZE);
    ask(limits_.group_multiple, cl::KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    ask(limits_.local_memory, cl::KERNEL_LOCAL_MEM_SIZE);
    ask(limits_.required_group, cl::KERNEL_COMPILE_WORK_GROUP_SIZE);
  });
}

void DriverKernel::set_argument(size_t index, size_t bytes, const void* value) {
  check(cl::SetKernelArg(kernel_.get(), static_cast<uint32_t>(index), bytes, value),
        "take a kernel's argument");
}

void DriverKernel::set_argument(size_t index, const Buffer& buffer) {
  cl_mem memory = buffer.memory();
  set_argument(index, sizeof(cl_mem), &memory);
}

int32_t DriverKernel::enqueue(unsigned dimensions, const size_t* offset, const size_t* global,
                              const size_t* local) {
  return cl::EnqueueNDRangeKernel(context_->queue(), kernel_.get(), dimensions, offset, global,
                                  local, 0, nullptr, nullptr);
}

}  // namespace anygpu
