// The platforms and devices that the stand-in claims to have, and the limits that it holds to.
#include <dlfcn.h>

#include <algorithm>
#include <cstring>

#include "standin.h"

namespace standin {
namespace {

std::vector<Pretender*> platforms;
std::vector<Pretender*> devices;
Pretender* newest = nullptr;
const Pretender* started = nullptr;  // the device of the last context

Pretender& pretender(const void* handle) {
  return *static_cast<Pretender*>(const_cast<void*>(handle));
}

template <class Id>
cl_int list(const std::vector<Pretender*>& all, cl_uint room, Id* ids, cl_uint* count) {
  if (count != nullptr) *count = static_cast<cl_uint>(all.size());
  for (size_t i = 0; i < std::min<size_t>(room, all.size()); ++i) {
    ids[i] = reinterpret_cast<Id>(all[i]);
  }
  return all.empty() ? CL_DEVICE_NOT_FOUND : CL_SUCCESS;
}

// False if it has no answer of its own.
bool answer(const void* handle, cl_uint what, size_t room, void* value, size_t* size) {
  const Pretender& asked = pretender(handle);
  const auto give = [&](const void* data, size_t bytes) {
    if (size != nullptr) *size = bytes;
    if (value != nullptr) std::memcpy(value, data, std::min(bytes, room));
    return true;
  };
  if (const auto text = asked.texts.find(what); text != asked.texts.end()) {
    return give(text->second.c_str(), text->second.size() + 1);
  }
  const auto found = asked.numbers.find(what);
  return found != asked.numbers.end() && give(&found->second, sizeof(cl_ulong));
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
              const size_t* global, const size_t* local, cl_uint waits, const cl_event* events,
              cl_event* event) {
  size_t items = 1;
  size_t group = 1;
  for (cl_uint d = 0; d < dimensions; ++d) {
    items *= global[d];
    if (local != nullptr) group *= local[d];
  }
  const auto limit = started->numbers.find(CL_KERNEL_WORK_GROUP_SIZE);
  if (limit != started->numbers.end() && group > limit->second) return CL_INVALID_WORK_GROUP_SIZE;
  cl_ulong local_bytes = 0;
  pocl().table->clGetKernelWorkGroupInfo(kernel, pocl().device, CL_KERNEL_LOCAL_MEM_SIZE,
                                         sizeof local_bytes, &local_bytes, nullptr);
  record_most("most_items", static_cast<double>(items));
  record_most("most_group", static_cast<double>(group));
  record_most("most_local_bytes", static_cast<double>(local_bytes));
  return pocl().table->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                              waits, events, event);
}

cl_icd_dispatch make_table() {
  cl_icd_dispatch table = *pocl().table;
  table.clGetPlatformIDs = [](auto... rest) { return list(platforms, rest...); };
  table.clGetPlatformInfo = [](cl_platform_id id, auto... rest) {
    return answer(id, rest...) ? CL_SUCCESS
                               : pocl().table->clGetPlatformInfo(pocl().platform, rest...);
  };
  table.clGetDeviceIDs = [](cl_platform_id id, cl_device_type, auto... rest) {
    const Pretender& platform = pretender(id);
    return platform.failure != CL_SUCCESS ? platform.failure : list(platform.devices, rest...);
  };
  table.clGetDeviceInfo = [](cl_device_id id, auto... rest) {
    return answer(id, rest...) ? CL_SUCCESS : pocl().table->clGetDeviceInfo(pocl().device, rest...);
  };
  table.clGetKernelWorkGroupInfo = [](cl_kernel kernel, cl_device_id id, auto... rest) {
    return answer(id, rest...)
               ? CL_SUCCESS
               : pocl().table->clGetKernelWorkGroupInfo(kernel, pocl().device, rest...);
  };
  table.clCreateContext = [](const cl_context_properties*, cl_uint, const cl_device_id* ids,
                             auto notify, void* data, cl_int* code) -> cl_context {
    if ((*code = pretender(*ids).failure) != CL_SUCCESS) return nullptr;
    started = &pretender(*ids);
    set("started", static_cast<double>(std::find(devices.begin(), devices.end(), started) -
                                       devices.begin() + 1));
    return pocl().table->clCreateContext(nullptr, 1, &pocl().device, notify, data, code);
  };
  table.clCreateCommandQueue = [](cl_context context, cl_device_id, auto... rest) {
    return pocl().table->clCreateCommandQueue(context, pocl().device, rest...);
  };
  table.clCreateProgramWithBinary = [](cl_context context, cl_uint, const cl_device_id*,
                                       auto... rest) {
    return pocl().table->clCreateProgramWithBinary(context, 1, &pocl().device, rest...);
  };
  table.clBuildProgram = [](cl_program program, cl_uint, const cl_device_id*, auto... rest) {
    return pocl().table->clBuildProgram(program, 1, &pocl().device, rest...);
  };
  table.clGetProgramBuildInfo = [](cl_program program, cl_device_id, auto... rest) {
    return pocl().table->clGetProgramBuildInfo(program, pocl().device, rest...);
  };
  table.clEnqueueNDRangeKernel = launch;
  table.clEnqueueCopyBuffer = [](cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                                 size_t offset, size_t bytes, auto... rest) {
    record_most("most_bytes", static_cast<double>(bytes));
    return pocl().table->clEnqueueCopyBuffer(queue, from, to, from_offset, offset, bytes, rest...);
  };
  table.clEnqueueFillBuffer = [](cl_command_queue queue, cl_mem to, const void* pattern,
                                 size_t size, size_t offset, size_t bytes, auto... rest) {
    record_most("most_bytes", static_cast<double>(bytes));
    return pocl().table->clEnqueueFillBuffer(queue, to, pattern, size, offset, bytes, rest...);
  };
  return table;
}

Pocl find_pocl() {
  void* library = dlopen("libpocl.so.2", RTLD_NOW);
  const auto address_of =
      reinterpret_cast<void* (*)(const char*)>(dlsym(library, "clGetExtensionFunctionAddress"));
  Pocl found{};
  reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(address_of("clIcdGetPlatformIDsKHR"))(
      1, &found.platform, nullptr);
  found.table = *reinterpret_cast<const cl_icd_dispatch**>(found.platform);
  found.table->clGetDeviceIDs(found.platform, CL_DEVICE_TYPE_ALL, 1, &found.device, nullptr);
  return found;
}

}  // namespace

const Pocl& pocl() {
  static const Pocl found = find_pocl();
  return found;
}

const cl_icd_dispatch& sound_table() {
  static const cl_icd_dispatch table = make_table();
  return table;
}

extern "C" {

void standin_add_platform(const int* failure) {
  platforms.push_back(newest = new Pretender{&faulty_table(), {}, {}, {}, *failure});
}

void standin_add_device(const int* failure) {
  devices.push_back(newest = new Pretender{&faulty_table(), {}, {}, {}, *failure});
  platforms.back()->devices.push_back(newest);
}

// These two speak for whatever was added last.
void standin_text(const int* what, char** text) {
  newest->texts[static_cast<cl_uint>(*what)] = *text;
}

void standin_number(const int* what, const double* value) {
  newest->numbers[static_cast<cl_uint>(*what)] = static_cast<cl_ulong>(*value);
}

// Devices are counted from 1, in the order added.
void standin_refuse_to_start(const int* device, const int* failure) {
  devices.at(static_cast<size_t>(*device - 1))->failure = *failure;
}

// The one name that the loader needs.
void* clGetExtensionFunctionAddress(const char* name) {
  const std::map<std::string, void*> known = {
      {"clIcdGetPlatformIDsKHR", reinterpret_cast<void*>(faulty_table().clGetPlatformIDs)},
      {"clGetPlatformInfo", reinterpret_cast<void*>(faulty_table().clGetPlatformInfo)}};
  return known.count(name) != 0 ? known.at(name) : nullptr;
}

}  // extern "C"

}  // namespace standin
