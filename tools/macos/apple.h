// Apple's headers are not free to copy. Included first, this makes glibc's and libc++'s differ in
// the ways that most often stop a build on macOS.

// libc++ refuses what the oldest macOS of the target lacks.
#undef __APPLE__
#define __linux__ 1
#include <__config>
#undef _LIBCPP_HAS_NO_VENDOR_AVAILABILITY_ANNOTATIONS
#define __APPLE__ 1
#include <__availability>
#undef __APPLE__

// uint64_t is not size_t, so std::min() can't take one of each.
#include <bits/types.h>
#define __int64_t long long
#define __uint64_t unsigned long long
#include <stdint.h>
#undef __int64_t
#undef __uint64_t

// These must know the C library that they really have.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <future>
#include <iomanip>
#include <map>
#include <random>
#include <sstream>

#undef MADV_HUGEPAGE
#undef __linux__
#define __APPLE__ 1
#pragma GCC poison sched_getaffinity memfd_create posix_fadvise posix_fallocate pipe2 dup3 prctl

static_assert(!std::is_same<uint64_t, size_t>::value, "");
