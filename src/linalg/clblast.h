// CLBlast's matrix product, if that library is installed.
#pragma once

#include <optional>

#include "linalg/product.h"

namespace anygpu {

// Binds it at the first call.
bool has_clblast();

// The bytes of workspace that it needs for this product; none if it can't do it.
std::optional<size_t> clblast_workspace(const Product& product);
void multiply_by_clblast(const Product& product, size_t workspace);

}  // namespace anygpu
