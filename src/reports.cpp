#include "reports.h"

#include "kernel/geometry.h"
#include "session.h"
#include "system/embedder.h"
#include "system/machine.h"

namespace anygpu {
namespace {

using Rcpp::List;
using Rcpp::Named;
using Rcpp::NumericVector;

double number(size_t size) { return static_cast<double>(size); }

List describe(const Device& device) {
  List list;
  const auto text = [&](const char* name, const std::string& value) {
    list[name] = Rcpp::String(value, CE_UTF8);
  };
  list["id"] = device.id;
  text("name", device.name);
  text("vendor", device.vendor);
  text("type", device.type);
  text("platform", device.platform);
  list["memory"] = number(device.memory);
  list["double"] = device.has_double;
  list["selected"] = false;
  list["max_allocation"] = number(device.max_allocation);
  list["unified_memory"] = device.shares_host_memory;
  list["watchdog"] = device.has_watchdog;
  list["same_as"] = device.same_as == 0 ? NA_INTEGER : device.same_as;
  list["compute_units"] = static_cast<int>(device.compute_units);
  list["clock_mhz"] = device.clock_mhz == 0 ? NA_INTEGER : static_cast<int>(device.clock_mhz);
  list["max_work_group"] = number(device.max_group);
  list["max_work_item_sizes"] =
      NumericVector(device.max_group_sides.begin(), device.max_group_sides.end());
  list["local_memory"] = number(device.local_memory);
  list["constant_memory"] = number(device.constant_memory);
  list["cache_memory"] = device.cache_memory == 0 ? NA_REAL : number(device.cache_memory);
  list["address_bits"] = static_cast<int>(device.address_bits);
  text("driver_name", device.driver_name);
  text("driver_version", device.driver_version);
  text("opencl_version", device.opencl_version);
  text("opencl_c_version", device.language_version);
  text("extensions", device.extensions);
  return list;
}

}  // namespace

SEXP report_drivers() {
  const Survey& found = survey();
  List platforms;
  for (const Platform& platform : found.platforms) {
    platforms.push_back(List::create(Named("name") = platform.name,
                                     Named("devices") = platform.devices,
                                     Named("problem") = platform.problem));
  }
  List devices;
  for (const Device& device : found.devices) devices.push_back(describe(device));
  return List::create(Named("loader") = found.loader.name, Named("problem") = found.loader.problem,
                      Named("platforms") = platforms, Named("devices") = devices);
}

SEXP report_host() {
  Device host;
  host.name = host.driver_name = host.type = "host";
  host.vendor = host.platform = "R";
  host.memory = host.max_allocation = host.constant_memory = physical_memory();
  host.has_double = host.shares_host_memory = true;
  host.compute_units = static_cast<unsigned>(embedder()->threads());
  host.max_group = host_max_group;
  host.max_group_sides.fill(host_max_group);
  host.local_memory = host_local_memory;
  host.address_bits = 8 * sizeof(void*);
  host.language_version = "OpenCL C 1.2";
  return describe(host);
}

SEXP report_trouble(SEXP id) { return r_string(trouble_with(Rf_asInteger(id))); }

SEXP report_memory() {
  const auto context = selected_context();
  return NumericVector::create(
      Named("in_use") = number(context ? context->pool().in_use() : 0),
      Named("pooled") = number(context ? context->pool().pooled() : 0),
      Named("limit") = number(context ? context->pool().limit() : physical_memory()));
}

SEXP report_stats(SEXP reset) {
  NumericVector stats = NumericVector::create(
      Named("launches") = ledger.launches, Named("builds") = ledger.builds,
      Named("bytes_up") = ledger.bytes_up, Named("bytes_down") = ledger.bytes_down,
      Named("buffers") = ledger.buffers);
  if (Rf_asLogical(reset) == TRUE) {
    ledger.launches = ledger.builds = ledger.bytes_up = ledger.bytes_down = 0;
  }
  return stats;
}

SEXP start_profile() {
  ++ledger.profiles;
  return NumericVector::create(number(ledger.records.size()), seconds_now());
}

SEXP stop_profile(SEXP mark) {
  constexpr std::array<const char*, 7> work_names = {"launch",   "build", "load", "upload",
                                                     "download", "copy",  "fill"};
  const std::vector<Record> records(ledger.records.begin() + static_cast<ptrdiff_t>(REAL(mark)[0]),
                                    ledger.records.end());
  if (--ledger.profiles == 0) ledger.records = {};
  const auto column = [&](auto get) {
    std::vector<decltype(get(records[0]))> values;
    values.reserve(records.size());
    for (const Record& record : records) values.push_back(get(record));
    return Rcpp::RObject(Rcpp::wrap(values));
  };
  return List::create(
      Named("kind") = column(
          [&](const Record& r) { return std::string(work_names.at(static_cast<size_t>(r.work))); }),
      Named("name") = column([](const Record& r) { return r.name; }),
      Named("device") = column([](const Record& r) { return r.device; }),
      Named("bytes") = column([](const Record& r) { return r.bytes; }),
      Named("start") = column([&](const Record& r) { return r.start - REAL(mark)[1]; }),
      Named("seconds") = column([](const Record& r) { return r.seconds; }),
      Named("call") = column([](const Record& r) { return r.call; }));
}

}  // namespace anygpu
