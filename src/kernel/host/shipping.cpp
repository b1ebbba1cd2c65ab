#include "kernel/host/shipping.h"

#include <set>

#include "kernel/host/translate.h"
#include "kernel/reading.h"
#include "system/error.h"

namespace anygpu {

std::string host_key(const Source& source, bool single_precision) {
  return content_key(source) + (single_precision ? "-float" : "");
}

Shipment ship(const std::vector<Source>& sources) {
  Shipment shipment;
  std::vector<std::pair<std::string, HostSource>> programs;
  std::set<std::string> seen;
  for (const Source& source : sources) {
    if (!seen.insert(content_key(source)).second) continue;
    // A file may be a fragment, or need `defines`, so one that fails here stops no other.
    try {
      const Reading reading = read_program(source, false);
      for (const bool single_precision : {false, true}) {
        if (reading.signatures.empty() || (single_precision && !reading.has_real)) break;
        programs.emplace_back(host_key(source, single_precision),
                              translate(source, single_precision));
        shipment.keys.push_back(programs.back().first);
        for (const HostSource::Kernel& kernel : programs.back().second.kernels) {
          if (!kernel.unsupported.empty()) shipment.notes.push_back(kernel.unsupported);
        }
      }
    } catch (const Error& error) {
      shipment.notes.emplace_back(error.what());
    }
  }
  shipment.text = assemble_host_file(programs, host_entry);
  return shipment;
}

}  // namespace anygpu
