// An OpenCL driver for tests. It has PoCL do the work, while it reports other makers' devices and
// fails as it is told. tests/testthat/helper-standin.R builds it and gives the orders, by .C().
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

#include <map>
#include <string>
#include <vector>

namespace standin {

// A platform or a device. Whatever it has no answer to, PoCL's own answers.
struct Pretender {
  const cl_icd_dispatch* table;  // The loader looks for this at the start of every object.
  std::map<cl_uint, std::string> texts;
  std::map<cl_uint, cl_ulong> numbers;
  std::vector<Pretender*> devices;
  cl_int failure = CL_SUCCESS;  // of listing a platform's devices, or of starting a device
};

struct Pocl {
  const cl_icd_dispatch* table;
  cl_platform_id platform;
  cl_device_id device;
};

const Pocl& pocl();

// The calls as a sound driver would answer them.
const cl_icd_dispatch& sound_table();
// The same calls with faults. This is what the loader gets.
const cl_icd_dispatch& faulty_table();

// Named numbers, 0 at first, by which tests and the driver talk. Any thread may use them.
double number(const std::string& name);
// Gives the sum.
double add(const std::string& name, double amount);
// Gives the old value.
double set(const std::string& name, double value);
// Keeps the larger.
void record_most(const std::string& name, double value);

}  // namespace standin
