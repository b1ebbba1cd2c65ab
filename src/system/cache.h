// Built programs on disk, so that a second process builds nothing. An entry holds its whole key and
// a checksum, so a damaged or mistaken one is only a miss. No failure here is an error.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace anygpu {

std::optional<std::string> cache_read(std::string_view key);

// Whether this is the first process to build the entry. At most one of several that ask at once is
// told so, and none waits.
bool cache_claim(std::string_view key);

// Drops the entries used longest ago to stay within the cache's size, and the unfinished files of
// writers that were killed.
void cache_write(std::string_view key, std::string_view bytes);

}  // namespace anygpu
