// Stands before every function that anygpu calls. These numbers steer it; F is a function's name
// without its "cl".
//
//   fail_in         the call that fails: 1 for the next. It counts down.
//   fail_from:F     from this call of F on, all fail. It counts down to 1.
//   code            what a failed call returns
//   loses           if set, fail_in's call takes every context with it
//   ends_work       if set, the next wait finds that its command failed
//   interrupt:F     the next call of F sends SIGINT
//   hold:F          F does not end while this is set; for GetEventInfo, the command does not
//   pause:F         seconds that each call of F takes
//
// It counts calls:F, failed:F, and `live` objects.
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <thread>
#include <tuple>
#include <utility>

#include "api.h"  // src/opencl/api.h, which the tests copy here
#include "standin.h"

namespace standin {
namespace {

void sleep_for(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

// How many losses there had been when an object was made. With `made`, that is now.
double birth(const void* object, bool made = false) {
  static std::mutex mutex;
  static auto& births = *new std::map<const void*, double>;
  const std::lock_guard lock(mutex);
  if (made) births[object] = number("losses");
  return births.count(object) != 0 ? births[object] : number("losses");
}

// Sends the later calls on one of PoCL's objects here.
void adopt(void* object) {
  if (object == nullptr) return;
  *static_cast<const cl_icd_dispatch**>(object) = &faulty_table();
  birth(object, true);
  add("live", 1);
}

bool ignores_interrupts() {
  struct sigaction action {};
  sigaction(SIGINT, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

// As real drivers do, only worse.
void misbehave(const std::string& name) {
  if (name == "GetPlatformIDs" || name == "CreateContext" || name == "BuildProgram") {
    std::fputs("The stand-in is talking.\n", stderr);
    std::signal(SIGINT, SIG_IGN);
  }
  if (set("interrupt:" + name, 0) != 0) {
    while (ignores_interrupts()) sleep_for(1e-3);
    kill(getpid(), SIGINT);
  }
  if (number("pause:" + name) > 0) sleep_for(number("pause:" + name));
  while (name != "GetEventInfo" && number("hold:" + name) != 0) sleep_for(1e-3);
}

// Asking again about a command that still runs does not count, so that counts repeat.
bool is_new_call(const std::string& name, const void* object) {
  thread_local const void* polled = nullptr;
  const void* event = name == "GetEventInfo" ? object : nullptr;
  return std::exchange(polled, event) != event || event == nullptr;
}

bool must_fail(const std::string& name, const void* object) {
  if (!is_new_call(name, object)) return false;
  add("calls:" + name, 1);
  if (number("fail_from:" + name) == 1) return true;
  if (number("fail_from:" + name) > 1) add("fail_from:" + name, -1);
  if (number("fail_in") <= 0 || add("fail_in", -1) != 0) return false;
  add("failed:" + name, 1);
  if (number("loses") != 0) add("losses", 1);
  return true;
}

template <class Result, class First, class... Rest>
Result intercept(const std::string& name, Result (*sound)(First, Rest...), First first,
                 Rest... rest) {
  const void* object = nullptr;
  if constexpr (std::is_pointer_v<First>) object = first;
  const std::tuple<First, Rest...> arguments(first, rest...);
  const auto last = std::get<sizeof...(Rest)>(arguments);
  if constexpr (std::is_same_v<decltype(last), const cl_event* const>) object = *last;
  misbehave(name);
  const bool is_lost = birth(object) < number("losses");
  const bool fails = must_fail(name, object) || is_lost;
  const auto code = is_lost ? CL_OUT_OF_RESOURCES : static_cast<cl_int>(number("code"));

  if constexpr (std::is_pointer_v<Result>) {
    if (fails) return *last = code, nullptr;
    Result made = sound(first, rest...);
    if (name != "EnqueueMapBuffer") adopt(made);
    return made;
  } else if constexpr (sizeof...(Rest) == 0) {
    // A release that fails still releases: what leaks must be the caller's fault.
    const bool releases = name.rfind("Release", 0) == 0;
    if (releases) add("live", -1);
    if (releases || !fails) sound(first);
    return fails ? code : CL_SUCCESS;
  } else {
    if (fails) return code;
    if (name == "WaitForEvents" && set("ends_work", 0) != 0) {
      return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    const cl_int result = sound(first, rest...);
    if constexpr (std::is_same_v<First, cl_event>) {
      auto* status = static_cast<cl_int*>(std::get<3>(arguments));
      if (number("hold:" + name) != 0) *status = CL_RUNNING;
      if (set("ends_work", 0) != 0) *status = CL_OUT_OF_RESOURCES;
    } else if constexpr (std::is_same_v<decltype(last), cl_event* const>) {
      if (result == CL_SUCCESS && last != nullptr) adopt(*last);
    }
    return result;
  }
}

cl_icd_dispatch make_table() {
  cl_icd_dispatch table{};
#define INTERCEPT(result, name, parameters)                        \
  table.cl##name = [](auto... arguments) {                         \
    return intercept(#name, sound_table().cl##name, arguments...); \
  };
  ANYGPU_CL_FUNCTIONS(INTERCEPT)
  return table;
}

}  // namespace

const cl_icd_dispatch& faulty_table() {
  static const cl_icd_dispatch table = make_table();
  return table;
}

// The names of the functions, with a space after each.
extern "C" void standin_functions(const char** names) {
#define NAME(result, name, parameters) #name " "
  *names = ANYGPU_CL_FUNCTIONS(NAME);
}

}  // namespace standin
