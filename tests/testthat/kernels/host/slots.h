// Every kernel in this folder takes (global OUT *out, global const IN *in), and must give the same
// on an OpenCL device and on the host. `out` is zeros, 16 for each of the 256 work-items. `in` is
// 4096 random values: floating ones in (-4, 4), integers of any size.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

#define ID ((int)get_global_id(0))
#define OUT(slot) out[ID * 16 + (slot)]
#define IN(slot) in[ID + 256 * (slot)]
#define GROUP(x, y, z) __attribute__((reqd_work_group_size(x, y, z)))
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

// Every bit of a 64-bit value or of a vector counts towards these.
static uint fold(ulong x) { return (uint)x * 31u + (uint)(x >> 32); }
static uint fold4(long4 v) { return fold(v.x) + 3u * fold(v.y) + 5u * fold(v.z) + 7u * fold(v.w); }
#define FOLD4(v) fold4(convert_long4(v))
