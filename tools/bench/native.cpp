// What plain C++ gets from OpenCL with no R: native WORK N DEVICE_ID prints WORK and its seconds.
//   copy      one copy of N doubles on the device
//   advance   1000 launches that each add 1 to N doubles in place
#include <algorithm>
#include <iostream>
#include <numeric>
#include <vector>

#include "opencl/devices.h"
#include "system/ledger.h"

using namespace anygpu;

int main(int count, char** arguments) {
  if (count != 4) return 2;
  const std::string work = arguments[1];
  const size_t n = std::stoull(arguments[2]);
  const size_t bytes = n * sizeof(double);
  const Device& device = survey().devices.at(std::stoull(arguments[3]) - 1);
  const auto context =
      create("start", cl::CreateContext, nullptr, 1U, &device.handle, nullptr, nullptr);
  const auto queue = create("start", cl::CreateCommandQueue, context.get(), device.handle, 0U);
  const auto buffer = [&] {
    return create("allocate", cl::CreateBuffer, context.get(), cl::MEM_READ_WRITE, bytes, nullptr);
  };
  const auto x = buffer();
  const auto y = buffer();
  std::vector<double> values(n);
  std::iota(values.begin(), values.end(), 0.5);
  cl::EnqueueWriteBuffer(queue.get(), x.get(), 1, 0, bytes, values.data(), 0, nullptr, nullptr);

  const char* source = "kernel void advance(global double *x) { x[get_global_id(0)] += 1; }";
  const auto program =
      create("build", cl::CreateProgramWithSource, context.get(), 1U, &source, nullptr);
  check(cl::BuildProgram(program.get(), 1, &device.handle, "", nullptr, nullptr), "build");
  const auto kernel = create("build", cl::CreateKernel, program.get(), "advance");
  cl_mem argument = x.get();
  cl::SetKernelArg(kernel.get(), 0, sizeof(cl_mem), &argument);

  const bool copies = work == "copy";
  const int calls = copies ? 100 : 1000;
  const int rounds = 4;
  std::vector<double> times;
  for (int round = 0; round < rounds; ++round) {
    const double start = seconds_now();
    for (int call = 0; call < calls; ++call) {
      check(copies ? cl::EnqueueCopyBuffer(queue.get(), x.get(), y.get(), 0, 0, bytes, 0, nullptr,
                                           nullptr)
                   : cl::EnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &n, nullptr, 0,
                                              nullptr, nullptr),
            "work");
    }
    cl::Finish(queue.get());
    times.push_back((seconds_now() - start) / (copies ? calls : 1));
  }
  const double expected = values.back() + (copies ? 0 : calls * rounds);
  cl::EnqueueReadBuffer(queue.get(), copies ? y.get() : x.get(), 1, 0, bytes, values.data(), 0,
                        nullptr, nullptr);
  if (values.back() != expected) return 1;
  std::sort(times.begin() + 1, times.end());
  std::cout << work << " " << times[rounds / 2] << "\n";
}
