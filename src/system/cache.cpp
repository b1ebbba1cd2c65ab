#include "system/cache.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "system/embedder.h"
#include "system/error.h"
#include "system/files.h"

namespace anygpu {
namespace {

constexpr uintmax_t max_cache_bytes = uintmax_t{128} << 20;
constexpr size_t max_entries = 2000;

// Entries are run as code, so a folder that someone else can write to is not used.
std::optional<fs::path> entry_path(std::string_view key) {
  const std::string root = embedder()->cache_folder();
  const fs::path folder = fs::u8path(root) / "programs";
  if (root.empty() || !make_private_folder(folder)) return std::nullopt;
  return folder / (fingerprint(key) + ".anygpu");
}

std::string entry(std::string_view key, std::string_view bytes) {
  return concat(fingerprint(bytes), key, bytes);
}

void prune(const fs::path& folder) {
  std::vector<std::tuple<fs::file_time_type, uintmax_t, fs::path>> files;
  std::error_code error;
  for (fs::directory_iterator file(folder, error); !error && file != fs::end(file);
       file.increment(error)) {
    // The folder may be the user's choice, so only our own files are ever removed.
    if (file->path().filename().u8string().find(".anygpu") == std::string::npos) continue;
    std::error_code gone;
    const uintmax_t size = file->file_size(gone);
    if (!gone) files.emplace_back(file->last_write_time(gone), size, file->path());
  }
  std::sort(files.rbegin(), files.rend());
  uintmax_t total = 0;
  size_t count = 0;
  for (const auto& [time, size, path] : files) {
    total += size;
    if (++count > max_entries || total > max_cache_bytes) fs::remove(path, error);
  }
}

}  // namespace

std::optional<std::string> cache_read(std::string_view key) {
  const auto path = entry_path(key);
  const auto stored = path ? read_file(*path, max_cache_bytes) : std::nullopt;
  const size_t header = entry(key, "").size();
  if (!stored || stored->size() < header) return std::nullopt;
  std::string bytes = stored->substr(header);
  if (*stored != entry(key, bytes)) return std::nullopt;
  std::error_code error;
  fs::last_write_time(*path, fs::file_time_type::clock::now(), error);
  return bytes;
}

void cache_write(std::string_view key, std::string_view bytes) {
  const auto path = entry_path(key);
  if (path && replace_file(*path, entry(key, bytes))) prune(path->parent_path());
}

}  // namespace anygpu
