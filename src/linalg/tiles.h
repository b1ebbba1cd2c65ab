// Launches anygpu's own product kernels, in the shape that suits a product and a device.
#pragma once

#include "linalg/product.h"

namespace anygpu {

// Whether tiles would be mostly empty.
bool is_thin(const Product& product);
void multiply_thin(const Product& product);

// For doubles. Later cards have the instructions too, but most run them slowly.
inline bool has_tensor_cores(const Device& device) {
  return device.type == "gpu" && (device.capability == 80 || device.capability == 90);
}

// With `is_trial`, the largest tile is used whatever the size.
void multiply_tiled(const Product& product, bool on_tensor_cores, bool is_trial = false);

// The work of one multiplication and addition, in the units of work_per_command(), is 1 over this.
size_t terms_per_work(const Matrix& like);

}  // namespace anygpu
