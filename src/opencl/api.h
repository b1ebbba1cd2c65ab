// The part of OpenCL 1.2 that anygpu calls, declared here so that building needs no SDK.
// tools/check-opencl-header.cpp compares every name with Khronos's headers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#ifdef _WIN32
#define ANYGPU_CL_CALL __stdcall
#else
#define ANYGPU_CL_CALL
#endif

// NOLINTBEGIN(bugprone-reserved-identifier): other OpenCL libraries must see the same types.
using cl_platform_id = struct _cl_platform_id*;
using cl_device_id = struct _cl_device_id*;
using cl_context = struct _cl_context*;
using cl_command_queue = struct _cl_command_queue*;
using cl_mem = struct _cl_mem*;
using cl_program = struct _cl_program*;
using cl_kernel = struct _cl_kernel*;
using cl_event = struct _cl_event*;
// NOLINTEND(bugprone-reserved-identifier)

// clang-format off
#define ANYGPU_CL_CODES(X)                                                                        \
  X(SUCCESS, 0) X(DEVICE_NOT_FOUND, -1) X(DEVICE_NOT_AVAILABLE, -2) X(COMPILER_NOT_AVAILABLE, -3) \
  X(MEM_OBJECT_ALLOCATION_FAILURE, -4) X(OUT_OF_RESOURCES, -5) X(OUT_OF_HOST_MEMORY, -6)          \
  X(MEM_COPY_OVERLAP, -8) X(BUILD_PROGRAM_FAILURE, -11) X(MAP_FAILURE, -12)                       \
  X(EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, -14) X(INVALID_VALUE, -30)                         \
  X(INVALID_PLATFORM, -32) X(INVALID_DEVICE, -33) X(INVALID_CONTEXT, -34)                         \
  X(INVALID_COMMAND_QUEUE, -36) X(INVALID_MEM_OBJECT, -38) X(INVALID_BINARY, -42)                 \
  X(INVALID_BUILD_OPTIONS, -43) X(INVALID_PROGRAM, -44) X(INVALID_PROGRAM_EXECUTABLE, -45)        \
  X(INVALID_KERNEL_NAME, -46) X(INVALID_KERNEL_DEFINITION, -47) X(INVALID_KERNEL, -48)            \
  X(INVALID_ARG_INDEX, -49) X(INVALID_ARG_VALUE, -50) X(INVALID_ARG_SIZE, -51)                    \
  X(INVALID_KERNEL_ARGS, -52) X(INVALID_WORK_DIMENSION, -53) X(INVALID_WORK_GROUP_SIZE, -54)      \
  X(INVALID_WORK_ITEM_SIZE, -55) X(INVALID_GLOBAL_OFFSET, -56) X(INVALID_EVENT, -58)              \
  X(INVALID_OPERATION, -59) X(INVALID_BUFFER_SIZE, -61) X(INVALID_GLOBAL_WORK_SIZE, -63)          \
  X(PLATFORM_NOT_FOUND_KHR, -1001)

#define ANYGPU_CL_CONSTANTS(X)                                                                    \
  X(PLATFORM_VERSION, 0x0901) X(PLATFORM_NAME, 0x0902) X(CONTEXT_PLATFORM, 0x1084)                \
  X(DEVICE_TYPE_CPU, 2) X(DEVICE_TYPE_GPU, 4) X(DEVICE_TYPE_ALL, 0xFFFFFFFF)                      \
  X(DEVICE_TYPE, 0x1000) X(DEVICE_MAX_COMPUTE_UNITS, 0x1002)                                      \
  X(DEVICE_MAX_WORK_GROUP_SIZE, 0x1004) X(DEVICE_MAX_WORK_ITEM_SIZES, 0x1005)                     \
  X(DEVICE_MAX_CLOCK_FREQUENCY, 0x100C) X(DEVICE_ADDRESS_BITS, 0x100D)                            \
  X(DEVICE_MAX_MEM_ALLOC_SIZE, 0x1010) X(DEVICE_GLOBAL_MEM_CACHE_SIZE, 0x101E)                    \
  X(DEVICE_GLOBAL_MEM_SIZE, 0x101F) X(DEVICE_MAX_CONSTANT_BUFFER_SIZE, 0x1020)                    \
  X(DEVICE_LOCAL_MEM_SIZE, 0x1023) X(DEVICE_AVAILABLE, 0x1027)                                    \
  X(DEVICE_COMPILER_AVAILABLE, 0x1028) X(DEVICE_NAME, 0x102B) X(DEVICE_VENDOR, 0x102C)            \
  X(DRIVER_VERSION, 0x102D) X(DEVICE_VERSION, 0x102F) X(DEVICE_EXTENSIONS, 0x1030)                \
  X(DEVICE_HOST_UNIFIED_MEMORY, 0x1035) X(DEVICE_OPENCL_C_VERSION, 0x103D)                        \
  X(DEVICE_KERNEL_EXEC_TIMEOUT_NV, 0x4005) X(DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, 0x4000)          \
  X(DEVICE_COMPUTE_CAPABILITY_MINOR_NV, 0x4001)                                                   \
  X(DEVICE_BOARD_NAME_AMD, 0x4038) X(MEM_READ_WRITE, 1) X(MEM_USE_HOST_PTR, 8)                    \
  X(MEM_ALLOC_HOST_PTR, 16)                                                                       \
  X(MAP_READ, 1) X(MAP_WRITE, 2) X(PROGRAM_BINARY_SIZES, 0x1165) X(PROGRAM_BINARIES, 0x1166)      \
  X(PROGRAM_BUILD_LOG, 0x1183) X(KERNEL_WORK_GROUP_SIZE, 0x11B0)                                  \
  X(KERNEL_COMPILE_WORK_GROUP_SIZE, 0x11B1) X(KERNEL_LOCAL_MEM_SIZE, 0x11B2)                      \
  X(KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 0x11B3)                                            \
  X(EVENT_COMMAND_EXECUTION_STATUS, 0x11D3)

#define ANYGPU_CL_INFO uint32_t, size_t, void*, size_t*
#define ANYGPU_CL_EVENTS uint32_t, const cl_event*, cl_event*

#define ANYGPU_CL_FUNCTIONS(X)                                                                    \
  X(int32_t, GetPlatformIDs, (uint32_t, cl_platform_id*, uint32_t*))                              \
  X(int32_t, GetPlatformInfo, (cl_platform_id, ANYGPU_CL_INFO))                                   \
  X(int32_t, GetDeviceIDs, (cl_platform_id, uint64_t, uint32_t, cl_device_id*, uint32_t*))        \
  X(int32_t, GetDeviceInfo, (cl_device_id, ANYGPU_CL_INFO))                                       \
  X(cl_context, CreateContext, (const intptr_t*, uint32_t, const cl_device_id*,                   \
    void(ANYGPU_CL_CALL*)(const char*, const void*, size_t, void*), void*, int32_t*))             \
  X(cl_command_queue, CreateCommandQueue, (cl_context, cl_device_id, uint64_t, int32_t*))         \
  X(cl_mem, CreateBuffer, (cl_context, uint64_t, size_t, void*, int32_t*))                        \
  X(cl_program, CreateProgramWithSource, (cl_context, uint32_t, const char**, const size_t*,      \
    int32_t*))                                                                                    \
  X(cl_program, CreateProgramWithBinary, (cl_context, uint32_t, const cl_device_id*,              \
    const size_t*, const unsigned char**, int32_t*, int32_t*))                                    \
  X(int32_t, BuildProgram, (cl_program, uint32_t, const cl_device_id*, const char*,               \
    void(ANYGPU_CL_CALL*)(cl_program, void*), void*))                                             \
  X(int32_t, GetProgramInfo, (cl_program, ANYGPU_CL_INFO))                                        \
  X(int32_t, GetProgramBuildInfo, (cl_program, cl_device_id, ANYGPU_CL_INFO))                     \
  X(cl_kernel, CreateKernel, (cl_program, const char*, int32_t*))                                 \
  X(int32_t, GetKernelWorkGroupInfo, (cl_kernel, cl_device_id, ANYGPU_CL_INFO))                   \
  X(int32_t, SetKernelArg, (cl_kernel, uint32_t, size_t, const void*))                            \
  X(int32_t, EnqueueNDRangeKernel, (cl_command_queue, cl_kernel, uint32_t, const size_t*,         \
    const size_t*, const size_t*, ANYGPU_CL_EVENTS))                                              \
  X(int32_t, EnqueueReadBuffer, (cl_command_queue, cl_mem, uint32_t, size_t, size_t, void*,       \
    ANYGPU_CL_EVENTS))                                                                            \
  X(int32_t, EnqueueWriteBuffer, (cl_command_queue, cl_mem, uint32_t, size_t, size_t,             \
    const void*, ANYGPU_CL_EVENTS))                                                               \
  X(int32_t, EnqueueCopyBuffer, (cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t,        \
    ANYGPU_CL_EVENTS))                                                                            \
  X(int32_t, EnqueueFillBuffer, (cl_command_queue, cl_mem, const void*, size_t, size_t, size_t,   \
    ANYGPU_CL_EVENTS))                                                                            \
  X(void*, EnqueueMapBuffer, (cl_command_queue, cl_mem, uint32_t, uint64_t, size_t, size_t,       \
    ANYGPU_CL_EVENTS, int32_t*))                                                                  \
  X(int32_t, EnqueueUnmapMemObject, (cl_command_queue, cl_mem, void*, ANYGPU_CL_EVENTS))          \
  X(int32_t, EnqueueMarkerWithWaitList, (cl_command_queue, ANYGPU_CL_EVENTS))                     \
  X(int32_t, GetEventInfo, (cl_event, ANYGPU_CL_INFO))                                            \
  X(int32_t, WaitForEvents, (uint32_t, const cl_event*))                                          \
  X(int32_t, Flush, (cl_command_queue))                                                           \
  X(int32_t, Finish, (cl_command_queue))                                                          \
  X(int32_t, ReleaseContext, (cl_context))                                                        \
  X(int32_t, ReleaseCommandQueue, (cl_command_queue))                                             \
  X(int32_t, ReleaseMemObject, (cl_mem))                                                          \
  X(int32_t, ReleaseProgram, (cl_program))                                                        \
  X(int32_t, ReleaseKernel, (cl_kernel))                                                          \
  X(int32_t, ReleaseEvent, (cl_event))
// clang-format on

namespace anygpu::cl {

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and types.
#define ANYGPU_DECLARE(name, value) constexpr int32_t name = value;
ANYGPU_CL_CODES(ANYGPU_DECLARE)
#undef ANYGPU_DECLARE

#define ANYGPU_DECLARE(name, value) constexpr uint32_t name = value;
ANYGPU_CL_CONSTANTS(ANYGPU_DECLARE)
#undef ANYGPU_DECLARE

// Null until bind() has succeeded.
#define ANYGPU_DECLARE(result, name, parameters) \
  inline result(ANYGPU_CL_CALL* name) parameters = nullptr;
ANYGPU_CL_FUNCTIONS(ANYGPU_DECLARE)
#undef ANYGPU_DECLARE
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace anygpu::cl
