// anygpu's C API for C++14: arrays and kernels that protect themselves, and exceptions in place of
// R's long jumps. help("anygpu-c-api", package = "anygpu") has the rules and examples.
//
// A function exported by Rcpp needs nothing more. Any other that R calls wraps its body in guard().
#ifndef ANYGPU_HPP
#define ANYGPU_HPP

// Decided by LinkingTo and not by the order of includes, so that all of a package's files agree.
#if !defined(RCPP_VERSION) && defined(__has_include)
#if __has_include(<Rcpp.h>)
#include <Rcpp.h>
#endif
#endif

#ifndef R_NO_REMAP
#define R_NO_REMAP
#endif

#include <array>
#include <csetjmp>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "anygpu.h"

// Each package keeps its own copy of this code, and so makes its own check of the version.
#if defined(__GNUC__) && !defined(_WIN32)
#define ANYGPU_PRIVATE __attribute__((visibility("hidden")))
#else
#define ANYGPU_PRIVATE
#endif

// Some linkers merge inline functions across packages, and these two kinds throw different types.
#ifdef RCPP_VERSION
#define ANYGPU_FLAVOR rcpp_v1
#else
#define ANYGPU_FLAVOR plain_v1
#endif

namespace anygpu {
inline namespace ANYGPU_FLAVOR {

// Thrown while R's jump, from an error or an interrupt, is on hold. If you catch it, rethrow it.
#ifdef RCPP_VERSION
using Unwind = Rcpp::LongjumpException;
#else
struct Unwind {
  explicit Unwind(SEXP held) : token(held) {}
  SEXP token;
};
#endif

namespace detail {

// Runs R API calls that may jump; a jump leaves as an exception.
template <class Code>
void in_r(Code code) {
  SEXP token = PROTECT(R_MakeUnwindCont());
  std::jmp_buf here;
  if (setjmp(here) != 0) {
    R_PreserveObject(token);
    UNPROTECT(1);
    throw Unwind(token);
  }
  const auto run = [](void* data) {
    (*static_cast<Code*>(data))();
    return R_NilValue;
  };
  const auto leave = [](void* data, Rboolean is_jumping) {
    if (is_jumping == TRUE) std::longjmp(*static_cast<std::jmp_buf*>(data), 1);
  };
  R_UnwindProtect(run, &code, leave, &here, token);
  UNPROTECT(1);
}

ANYGPU_PRIVATE inline const anygpu_api& api() {
  static const anygpu_api* table = nullptr;
  if (table == nullptr) in_r([] { table = anygpu_connect(); });
  return *table;
}

inline void check(anygpu_failure failure) {
  if (failure != nullptr) throw Unwind(reinterpret_cast<SEXP>(failure));
}

// Keeps an R object from the garbage collector.
class Held {
 public:
  explicit Held(SEXP object) : object_(object) {
    const struct Unprotect {
      ~Unprotect() { UNPROTECT(1); }
    } unprotect{};
    PROTECT(object);
    in_r([&] { R_PreserveObject(object); });
  }
  Held(const Held& other) : Held(other.object_) {}
  Held& operator=(Held other) noexcept {
    swap(other);
    return *this;
  }
  ~Held() { R_ReleaseObject(object_); }

  void swap(Held& other) noexcept { std::swap(object_, other.object_); }
  SEXP get() const { return object_; }

 private:
  SEXP object_;
};

template <class T>
const char* type_name() {
  static_assert(std::is_arithmetic<T>::value && !std::is_same<T, bool>::value && sizeof(T) <= 8,
                "OpenCL has no such type");
  const bool is_signed = std::is_signed<T>::value;
  if (std::is_floating_point<T>::value) return sizeof(T) == 4 ? "float" : "double";
  if (sizeof(T) == 1) return is_signed ? "char" : "uchar";
  if (sizeof(T) == 2) return is_signed ? "short" : "ushort";
  if (sizeof(T) == 4) return is_signed ? "int" : "uint";
  return is_signed ? "long" : "ulong";
}

}  // namespace detail

// Gives what `body` gives. An exception becomes an R error once the body's objects are destroyed.
// So declare none outside it.
template <class Body>
SEXP guard(Body body) {
  SEXP token = nullptr;
  std::array<char, 4096> message{};
  try {
    return body();
  } catch (const Unwind& unwind) {
    token = unwind.token;
  } catch (const std::exception& error) {
    std::snprintf(message.data(), message.size(), "%s", error.what());
  } catch (...) {
    std::snprintf(message.data(), message.size(), "A C++ exception of unknown type was thrown.");
  }
  if (token == nullptr) (Rf_error)("%s", message.data());
  PROTECT(token);
  R_ReleaseObject(token);
  R_ContinueUnwind(token);
}

// Numbers on a device, or on the host. It is a value: updating a copy leaves the original alone.
class Array {
 public:
  // Holds nothing until it is given to output().
  Array() : handle_(make()) {}
  // as_gpu(x, type)
  explicit Array(SEXP x, const char* type = nullptr) : Array() {
    detail::check(detail::api().array_from_r(handle(), x, type));
  }
  template <class T>
  Array(const T* data, size_t length) : Array() {
    detail::check(detail::api().array_from_memory(handle(), detail::type_name<T>(), data, length));
  }
  template <class T>
  explicit Array(const std::vector<T>& values) : Array(values.data(), values.size()) {}
  template <class T>
  static Array zeros(size_t length) {
    return Array(static_cast<const T*>(nullptr), length);
  }

  Array(const Array& other) : Array() { *this = other; }
  Array& operator=(const Array& other) {
    if (this != &other) detail::check(detail::api().array_assign(handle(), other.handle()));
    return *this;
  }
  ~Array() { detail::api().array_clear(handle()); }
  friend void swap(Array& a, Array& b) noexcept { a.handle_.swap(b.handle_); }

  // How many numbers it holds.
  size_t size() const {
    size_t count = 0;
    detail::check(detail::api().array_count(handle(), &count));
    return count;
  }

  // The value where it is, and as a plain vector. Neither is protected.
  SEXP to_r() const { return value(0); }
  SEXP to_host() const { return value(1); }

  template <class T>
  void read(T* data, size_t length) const {
    detail::check(detail::api().array_to_memory(handle(), detail::type_name<T>(), data, length));
  }
  template <class T>
  std::vector<T> read() const {
    std::vector<T> values(size());
    read(values.data(), values.size());
    return values;
  }

  // Its cl_mem, for another OpenCL library. Queue that work before you next use the array.
  template <class T>
  anygpu_buffer borrow() const {
    return buffer(detail::type_name<T>(), 0);
  }
  template <class T>
  anygpu_buffer borrow_for_writing() {
    return buffer(detail::type_name<T>(), 1);
  }

  // For the C API.
  anygpu_array handle() const { return handle_.get(); }

 private:
  static anygpu_array make() {
    anygpu_array array = nullptr;
    detail::check(detail::api().array_new(&array));
    return array;
  }

  SEXP value(int to_host) const {
    SEXP x = nullptr;
    detail::check(detail::api().array_to_r(handle(), to_host, &x));
    return x;
  }

  anygpu_buffer buffer(const char* type, int for_writing) const {
    anygpu_buffer memory = nullptr;
    detail::check(detail::api().borrow_buffer(handle(), type, for_writing, &memory));
    return memory;
  }

  detail::Held handle_;
};

// 1 to 3 sizes: `n`, or `{rows, columns}`.
struct Sizes : anygpu_sizes {
  Sizes(size_t x) : anygpu_sizes(anygpu_1d(x)) {}
  template <class X, class Y>
  Sizes(X x, Y y) : anygpu_sizes(anygpu_2d(static_cast<size_t>(x), static_cast<size_t>(y))) {}
  template <class X, class Y, class Z>
  Sizes(X x, Y y, Z z)
      : anygpu_sizes(
            anygpu_3d(static_cast<size_t>(x), static_cast<size_t>(y), static_cast<size_t>(z))) {}
};

// Range().global({rows, columns}).local({8, 8}). What is not set has the default that it has in R.
class Range {
 public:
  Range global(const Sizes& sizes) const { return with(&anygpu_range::global, sizes); }
  Range local(const Sizes& sizes) const { return with(&anygpu_range::local, sizes); }
  Range offset(const Sizes& sizes) const { return with(&anygpu_range::offset, sizes); }
  // The `real` of <anygpu.cl>: float or double.
  template <class T>
  Range real() const {
    return with(&anygpu_range::real, detail::type_name<T>());
  }

  const anygpu_range* get() const { return &range_; }

 private:
  template <class Member, class Value>
  Range with(Member member, const Value& value) const {
    Range changed = *this;
    changed.range_.*member = value;
    return changed;
  }

  anygpu_range range_{};
};

inline anygpu_argument inplace(Array& array) { return anygpu_inplace(array.handle()); }

inline anygpu_argument output(Array& array, const Sizes& dim, double fill = 0) {
  return anygpu_output(array.handle(), dim, fill);
}

inline anygpu_argument unset_output(Array& array, const Sizes& dim) {
  return anygpu_unset_output(array.handle(), dim);
}

inline anygpu_argument local(size_t length) { return anygpu_local(length); }

// A struct, passed by value.
template <class T>
anygpu_argument bytes(const T& value) {
  static_assert(std::is_trivially_copyable<T>::value, "a kernel gets only the object's bytes");
  return anygpu_bytes(&value, sizeof(T));
}

namespace detail {

inline anygpu_argument argument(const anygpu_argument& made) { return made; }
inline anygpu_argument argument(const Array& array) { return anygpu_input(array.handle()); }
inline anygpu_argument argument(SEXP x) { return anygpu_input(x); }
inline anygpu_argument argument(const std::vector<double>& numbers) {
  return anygpu_numbers(numbers.data(), numbers.size());
}

template <class T, std::enable_if_t<std::is_arithmetic<T>::value, int> = 0>
anygpu_argument argument(T number) {
  const auto nearest = static_cast<double>(number);
  const double past_largest = std::is_signed<T>::value ? 9223372036854775808.0  // 2^63 and 2^64
                                                       : 18446744073709551616.0;
  if (std::is_integral<T>::value &&
      (nearest >= past_largest || static_cast<T>(nearest) != number)) {
    throw std::range_error("A kernel's scalars pass through a double, which can't hold " +
                           std::to_string(number) + ".");
  }
  return anygpu_number(nearest);
}

}  // namespace detail

class Kernel {
 public:
  // A function from gpu_kernel().
  explicit Kernel(SEXP function) : function_(function) {}
  explicit Kernel(const anygpu_source& source) : function_(make(source)) {}
  Kernel(const Kernel&) = default;
  Kernel& operator=(const Kernel&) = default;

  // gpu_kernel(file =, package =, name =), whose host code is built with the package.
  static Kernel from_file(const char* file, const char* package, const char* name = nullptr) {
    return Kernel({nullptr, file, package, name, nullptr, nullptr, nullptr});
  }
  static Kernel from_source(const char* source, const char* name = nullptr) {
    return Kernel({source, nullptr, nullptr, name, nullptr, nullptr, nullptr});
  }

  // Takes an argument for each parameter, in order: an Array or R vector to read, a number, a
  // std::vector<double>, or inplace(), output(), unset_output(), local() or bytes().
  template <class... Arguments>
  void operator()(const Range& range, const Arguments&... arguments) const {
    const std::initializer_list<anygpu_argument> all = {detail::argument(arguments)...};
    detail::check(detail::api().launch(to_r(), range.get(), all.begin(), sizeof...(arguments)));
  }
  template <class... Arguments>
  void operator()(const Arguments&... arguments) const {
    (*this)(Range(), arguments...);
  }

  SEXP to_r() const { return function_.get(); }

 private:
  static SEXP make(const anygpu_source& source) {
    SEXP function = nullptr;
    detail::check(detail::api().kernel_new(&source, &function));
    return function;
  }

  detail::Held function_;
};

// Waits for all queued work, a borrower's too.
inline void finish() { detail::check(detail::api().finish()); }

// These are about the selected device, or that of an array. The host's id is 0.
inline int device_id(anygpu_array array = nullptr) {
  int id = 0;
  detail::check(detail::api().device_id(array, &id));
  return id;
}
inline int device_id(const Array& array) { return device_id(array.handle()); }

inline anygpu_opencl borrow_opencl(anygpu_array array = nullptr) {
  anygpu_opencl opencl{};
  detail::check(detail::api().borrow_opencl(array, &opencl));
  return opencl;
}
inline anygpu_opencl borrow_opencl(const Array& array) { return borrow_opencl(array.handle()); }

}  // namespace ANYGPU_FLAVOR
}  // namespace anygpu

#undef ANYGPU_FLAVOR
#undef ANYGPU_PRIVATE

#endif
