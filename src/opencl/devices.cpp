#include "opencl/devices.h"

#include <algorithm>
#include <cctype>
#include <limits>
#include <set>
#include <tuple>

#include "opencl/quiet.h"

namespace anygpu {
namespace {

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

bool mentions(const std::string& text, const char* word) {
  return lower_case(text).find(word) != std::string::npos;
}

// Gives the message of the Error that `work` throws, if any.
template <class Work>
void note_failure(std::string& problem, Work work) {
  try {
    work();
  } catch (const Error& error) {
    problem = error.what();
  }
}

std::string short_vendor(const std::string& vendor) {
  if (mentions(vendor, "nvidia")) return "NVIDIA";
  if (mentions(vendor, "amd") || mentions(vendor, "advanced micro")) return "AMD";
  if (mentions(vendor, "intel")) return "Intel";
  if (mentions(vendor, "apple")) return "Apple";
  return vendor;
}

// Calls clGetPlatformIDs or clGetDeviceIDs. Drivers say "none here" with several codes.
template <class Id, class List, class... Arguments>
std::vector<Id> list_ids(List list, Arguments... arguments) {
  uint32_t count = 0;
  const int32_t code = list(arguments..., 0, nullptr, &count);
  if (code == cl::PLATFORM_NOT_FOUND_KHR || code == cl::DEVICE_NOT_FOUND ||
      code == cl::INVALID_VALUE) {
    return {};
  }
  check(code, "be listed");
  std::vector<Id> ids(count);
  if (count > 0) check(list(arguments..., count, ids.data(), nullptr), "be listed");
  return ids;
}

Device describe(cl_platform_id platform, cl_device_id handle) {
  const auto text = [&](uint32_t what) { return text_info(cl::GetDeviceInfo, handle, what); };
  const auto word = [&](uint32_t what) { return info<uint32_t>(cl::GetDeviceInfo, handle, what); };
  const auto bytes = [&](uint32_t what) {
    return static_cast<size_t>(info<uint64_t>(cl::GetDeviceInfo, handle, what));
  };
  Device device;
  device.platform_handle = platform;
  device.handle = handle;
  device.platform = text_info(cl::GetPlatformInfo, platform, cl::PLATFORM_NAME);
  device.platform_version = text_info(cl::GetPlatformInfo, platform, cl::PLATFORM_VERSION);
  device.driver_name = text(cl::DEVICE_NAME);
  device.vendor = short_vendor(text(cl::DEVICE_VENDOR));
  device.driver_version = text(cl::DRIVER_VERSION);
  device.opencl_version = text(cl::DEVICE_VERSION);
  device.language_version = text(cl::DEVICE_OPENCL_C_VERSION);
  device.extensions = text(cl::DEVICE_EXTENSIONS);
  if (mentions(device.extensions, "cl_amd_device_attribute_query")) {
    std::string not_a_card;  // AMD's CPU driver has the extension too.
    note_failure(not_a_card, [&] { device.name = text(cl::DEVICE_BOARD_NAME_AMD); });
  }
  if (device.name.empty()) device.name = device.driver_name;
  if (word(cl::DEVICE_AVAILABLE) == 0 || word(cl::DEVICE_COMPILER_AVAILABLE) == 0) {
    fail(Fault::device, device.name, " is not available, or has no compiler.");
  }
  if (mentions(device.opencl_version, "opencl 1.0") ||
      mentions(device.opencl_version, "opencl 1.1")) {
    fail(Fault::device, device.name, " has ", device.opencl_version, "; anygpu needs 1.2.");
  }
  const size_t type = bytes(cl::DEVICE_TYPE);
  // Windows offers its software renderer as a GPU.
  const bool is_software = mentions(device.name, "microsoft basic render");
  device.type = (type & cl::DEVICE_TYPE_GPU) != 0 && !is_software  ? "gpu"
                : (type & cl::DEVICE_TYPE_CPU) != 0 || is_software ? "cpu"
                                                                   : "accelerator";
  device.memory = bytes(cl::DEVICE_GLOBAL_MEM_SIZE);
  device.max_allocation = bytes(cl::DEVICE_MAX_MEM_ALLOC_SIZE);
  device.cache_memory = bytes(cl::DEVICE_GLOBAL_MEM_CACHE_SIZE);
  device.local_memory = bytes(cl::DEVICE_LOCAL_MEM_SIZE);
  device.constant_memory = bytes(cl::DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  device.max_group = info<size_t>(cl::GetDeviceInfo, handle, cl::DEVICE_MAX_WORK_GROUP_SIZE);
  device.max_group_sides =
      info<std::array<size_t, 3>>(cl::GetDeviceInfo, handle, cl::DEVICE_MAX_WORK_ITEM_SIZES);
  device.compute_units = word(cl::DEVICE_MAX_COMPUTE_UNITS);
  device.clock_mhz = word(cl::DEVICE_MAX_CLOCK_FREQUENCY);
  device.address_bits = word(cl::DEVICE_ADDRESS_BITS);
  device.has_double = mentions(device.extensions, "cl_khr_fp64");
  device.shares_host_memory = word(cl::DEVICE_HOST_UNIFIED_MEMORY) != 0;
  // Only NVIDIA says. The others have a limit whether or not they drive a display.
  device.has_watchdog = device.type == "gpu";
  if (mentions(device.extensions, "cl_nv_device_attribute_query")) {
    device.has_watchdog = word(cl::DEVICE_KERNEL_EXEC_TIMEOUT_NV) != 0;
    device.capability = 10 * word(cl::DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                        word(cl::DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
  }
  return device;
}

bool is_through_direct3d(const Device& device) { return mentions(device.platform, "openclon12"); }

// Larger is better. Accelerators come last because most are emulators of an FPGA.
auto merit(const Device& device) {
  return std::make_tuple(device.type == "gpu", device.type == "cpu", device.same_as == 0,
                         !is_through_direct3d(device), !device.shares_host_memory,
                         device.has_double, uint64_t{device.compute_units} * device.clock_mhz,
                         device.memory);
}

// Among drivers for one card: the maker's, then Mesa's two, then Microsoft's.
auto drivers_merit(const Device& device) {
  return std::make_tuple(!is_through_direct3d(device), !mentions(device.platform, "clover"),
                         !mentions(device.platform, "rusticl"), merit(device));
}

// Few drivers give a card's address, but all give its name. Mesa adds words at either end.
std::string card_name(const Device& device) {
  const std::string name = lower_case(device.name.substr(0, device.name.find(" (")));
  constexpr std::string_view mesa = "mesa ";
  return name.substr(name.compare(0, mesa.size(), mesa) == 0 ? mesa.size() : 0);
}

// Sorts the devices and numbers them. Within a platform, equal names are different cards.
void rank(std::vector<Device>& devices) {
  const auto sort_by = [&](auto key) {
    std::stable_sort(devices.begin(), devices.end(),
                     [&](const Device& a, const Device& b) { return key(a) > key(b); });
    std::vector<int> new_ids(devices.size() + 1);
    int id = 0;
    for (Device& device : devices) device.id = new_ids[static_cast<size_t>(device.id)] = ++id;
    new_ids[0] = 0;
    for (Device& device : devices) device.same_as = new_ids[static_cast<size_t>(device.same_as)];
  };
  sort_by(drivers_merit);
  std::set<std::pair<int, size_t>> offered;  // a card's id, and a platform that has it
  for (auto device = devices.begin(); device != devices.end(); ++device) {
    const auto first = std::find_if(devices.begin(), device, [&](const Device& other) {
      return other.type == "gpu" && other.same_as == 0 && card_name(other) == card_name(*device) &&
             offered.count({other.id, device->platform_index}) == 0;
    });
    if (first != device) device->same_as = first->id;
    offered.emplace(first->id, device->platform_index);
  }
  sort_by(merit);
}

Survey look() {
  const Quiet quiet;
  Survey found{bind_loader(), {}, {}};
  if (found.loader.name.empty()) return found;
  std::vector<cl_platform_id> ids;
  note_failure(found.loader.problem, [&] { ids = list_ids<cl_platform_id>(cl::GetPlatformIDs); });
  for (cl_platform_id id : ids) {
    Platform& platform = found.platforms.emplace_back();
    note_failure(platform.problem, [&] {
      platform.name = text_info(cl::GetPlatformInfo, id, cl::PLATFORM_NAME);
      for (auto* handle : list_ids<cl_device_id>(cl::GetDeviceIDs, id, cl::DEVICE_TYPE_ALL)) {
        note_failure(platform.problem, [&] {
          found.devices.push_back(describe(id, handle));
          found.devices.back().platform_index = found.platforms.size() - 1;
          ++platform.devices;
        });
      }
    });
  }
  rank(found.devices);
  return found;
}

}  // namespace

size_t work_per_command(const Device& device) {
  if (!device.has_watchdog) return std::numeric_limits<size_t>::max();
  // By their data sheets, GPUs move from 0.3 (Intel's Iris Xe) to 8 bytes for each compute unit and
  // clock tick. So a thirty-second of a second's ticks takes a tenth of a second at most.
  constexpr unsigned least_mhz = 300;  // Some drivers report none.
  const size_t ticks = size_t{std::max(device.compute_units, 1U)} *
                       std::max(device.clock_mhz, least_mhz) * 1000 * 1000;
  return ticks / 32;
}

const Survey& survey() {
  static const Survey found = look();
  static const Survey none{{"", "this is a forked copy of a process that has used OpenCL"}, {}, {}};
  return driver_is_parents() ? none : found;
}

}  // namespace anygpu
