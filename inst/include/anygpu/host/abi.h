/* What passes between anygpu and kernels that were translated for the host.
 *
 * Packages built against an earlier version of this file must keep working. So a field is only
 * ever added, at the end of its struct, together with a rise of ANYGPU_HOST_ABI, and structs that
 * may grow are listed through pointers. No C++ exception crosses this interface. */
#ifndef ANYGPU_HOST_ABI_H
#define ANYGPU_HOST_ABI_H

#include <stddef.h>

#define ANYGPU_HOST_ABI 1

/* What `run` returns, other than the positive number of the barrier at which the group waits. */
enum { ANYGPU_HOST_DONE = 0, ANYGPU_HOST_DIVERGED = -1, ANYGPU_HOST_STOPPED = -2 };

enum { ANYGPU_HOST_SIGNED, ANYGPU_HOST_UNSIGNED, ANYGPU_HOST_FLOATING, ANYGPU_HOST_STRING };

/* An argument of printf. This struct never grows. */
typedef struct {
  int kind;
  int lane_bytes;
  int lanes;
  const void* data; /* the lanes, or a string's characters */
} anygpu_host_value;

/* What anygpu does for a running kernel. */
typedef struct {
  /* Called now and then from loops. The kernel must stop if the result is not zero. */
  int (*poll)(void* thread);
  /* OpenCL's printf. */
  int (*print)(void* thread, const char* format, const anygpu_host_value* values, size_t count);
} anygpu_host_runtime;

/* A box of work-items for one thread: a work-group, if the kernel can tell. */
typedef struct {
  const anygpu_host_runtime* runtime;
  void* thread;
  void* const*
      arguments;      /* for each parameter, the pointer itself or where the value's bytes are */
  char* local_memory; /* the kernel's local_bytes */
  char* frames;       /* its frame_bytes: for each work-item if it has barriers, else once */
  unsigned dimensions;
  size_t global_size[3];
  size_t global_offset[3];
  size_t group_count[3];
  size_t group_id[3];
  size_t first[3]; /* the global id of the box's first work-item */
  size_t size[3];
} anygpu_host_work;

typedef struct {
  const char* name;
  /* Null, or why the host can't run this kernel; then all that follows is zero. */
  const char* unsupported;
  /* Takes every work-item of the box from barrier `from` (0 is the start) to its next one. */
  int (*run)(const anygpu_host_work* work, int from);
  size_t parameter_count;
  const size_t* parameter_sizes; /* of each value, or of what a pointer points to (void: 1) */
  size_t required_group[3];      /* zeros if there is none */
  size_t local_bytes;            /* of the `local` variables that the kernel declares */
  size_t frame_bytes;
  int has_barriers;
} anygpu_host_kernel;

typedef struct {
  const char* key;
  size_t kernel_count;
  const anygpu_host_kernel* const* kernels;
} anygpu_host_program;

typedef struct {
  int abi; /* ANYGPU_HOST_ABI when it was compiled; anygpu can run any up to its own */
  size_t program_count;
  const anygpu_host_program* const* programs;
} anygpu_host_table;

/* The one function that a translated file exports. */
typedef const anygpu_host_table* (*anygpu_host_entry)(void);

#endif
