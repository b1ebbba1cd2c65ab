#include <algorithm>
#include <functional>
#include <mutex>
#include <utility>

#include "standin.h"

namespace standin {
namespace {

double change(const std::string& name, const std::function<double(double&)>& how) {
  static std::mutex mutex;
  static auto& numbers = *new std::map<std::string, double>;
  const std::lock_guard lock(mutex);
  return how(numbers[name]);
}

}  // namespace

double number(const std::string& name) { return add(name, 0); }

double add(const std::string& name, double amount) {
  return change(name, [&](double& held) { return held += amount; });
}

double set(const std::string& name, double value) {
  return change(name, [&](double& held) { return std::exchange(held, value); });
}

void record_most(const std::string& name, double value) {
  change(name, [&](double& held) { return held = std::max(held, value); });
}

}  // namespace standin

extern "C" void standin_get(char** name, double* value) { *value = standin::number(*name); }

extern "C" void standin_set(char** name, const double* value) { standin::set(*name, *value); }
