// Whole files as bytes. Paths are UTF-8 on every system.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace anygpu {

namespace fs = std::filesystem;

// The one name of the file that `name` means in `folder`; nothing if there is no such file.
std::optional<fs::path> find_file(const std::string& folder, const std::string& name);

// At most `limit` bytes of a regular file; nothing if it cannot be read.
std::optional<std::string> read_file(const fs::path& path, size_t limit);

// Writes beside `path` and renames, so that no reader sees half a file. Only the owner may read it.
bool replace_file(const fs::path& path, std::string_view bytes);

// Creates a folder for its owner alone. False if that fails, or if others can write to it.
bool make_private_folder(const fs::path& path);

// 16 hexadecimal digits (FNV-1a), the same on every system and in every release.
std::string fingerprint(std::string_view bytes);

}  // namespace anygpu
