// The first two kernels of host.cl as plain loops: loops NAME N THREADS prints NAME and seconds.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "system/ledger.h"

template <class Formula>
double time_loop(size_t n, size_t threads, Formula formula) {
  std::mt19937_64 generator;
  std::vector<double> x(n), y(n), result(n);
  for (size_t i = 0; i < n; ++i)
    x[i] = y[n - 1 - i] = std::generate_canonical<double, 53>(generator);
  double* out = result.data();
  const int calls = 5;
  std::vector<double> times;
  for (int round = 0; round < 8; ++round) {
    const double start = anygpu::seconds_now();
    for (int call = 0; call < calls; ++call) {
      std::vector<std::thread> running;
      for (size_t t = 0; t < threads; ++t) {
        running.emplace_back([=, a = x.data(), b = y.data()] {
          const size_t end = n * (t + 1) / threads;
          for (size_t i = n * t / threads; i < end; ++i) out[i] = formula(a[i], b[i]);
        });
      }
      for (std::thread& thread : running) thread.join();
    }
    times.push_back((anygpu::seconds_now() - start) / calls);
  }
  if (out[n - 1] != formula(x[n - 1], y[n - 1])) std::exit(1);

  std::sort(times.begin() + 1, times.end());
  return times[4];
}

int main(int count, char** arguments) {
  if (count != 4) return 2;
  const std::string name = arguments[1];
  const size_t n = std::stoull(arguments[2]);
  const size_t threads = std::stoull(arguments[3]);
  const auto axpy = [](double x, double y) { return 2 * x + y; };
  const auto chain = [](double x, double y) { return y * x - std::log1p(std::exp(x)); };
  std::cout << name << " "
            << (name == "axpy" ? time_loop(n, threads, axpy) : time_loop(n, threads, chain))
            << "\n";
}
