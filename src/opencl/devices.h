// Finds the machine's OpenCL devices, once, and ranks them.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "opencl/loader.h"

namespace anygpu {

struct Device {
  int id = 0;  // 1 for the best; 0 is the host, which is not a Device
  cl_platform_id platform_handle = nullptr;
  size_t platform_index = 0;  // in the Survey: a driver that is registered twice has one handle
  cl_device_id handle = nullptr;
  std::string name;
  std::string driver_name;  // differs from `name` on AMD cards: "gfx1100"
  std::string vendor;
  std::string type;  // "gpu", "accelerator" or "cpu"
  std::string platform;
  std::string platform_version;
  std::string driver_version;
  std::string opencl_version;
  std::string language_version;
  std::string extensions;
  size_t memory = 0;
  size_t max_allocation = 0;
  size_t cache_memory = 0;
  size_t local_memory = 0;
  size_t constant_memory = 0;
  size_t max_group = 0;
  std::array<size_t, 3> max_group_sides{};
  unsigned compute_units = 0;
  unsigned clock_mhz = 0;
  unsigned address_bits = 0;
  unsigned capability = 0;  // of an NVIDIA card: 90 for compute capability 9.0
  bool has_double = false;
  bool shares_host_memory = false;
  bool has_watchdog = false;  // the system resets it if one launch takes seconds
  int same_as = 0;            // the id of the same card under a better driver, if there is one
};

// The most work that one command of ours may hold. A unit is a byte moved, or as much arithmetic as
// takes that long.
size_t work_per_command(const Device& device);

struct Platform {
  std::string name;
  int devices = 0;
  std::string problem;
};

struct Survey {
  Loader loader;
  std::vector<Platform> platforms;
  std::vector<Device> devices;  // best first
};

// Loads the drivers at the first call. It never fails: what went wrong is in the result.
const Survey& survey();

}  // namespace anygpu
