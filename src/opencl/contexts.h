// The process's open devices.
#pragma once

#include <memory>
#include <string>

#include "opencl/context.h"

namespace anygpu {

// The context of the device with this id. It is opened at the first call, and again after a loss.
const std::shared_ptr<Context>& context_of(int id);

// Why the device can't be used; empty if nothing is known against it. One that has been lost, or
// has failed to start, is tried again.
std::string trouble_with(int id);

void finish_every_context();

// Call before the process exits: a driver that shuts down while it compiles will crash.
void let_drivers_settle() noexcept;

}  // namespace anygpu
