#include "system/cache.h"

#include <algorithm>
#include <chrono>
#include <tuple>
#include <vector>

#include "system/embedder.h"
#include "system/error.h"
#include "system/files.h"

namespace anygpu {
namespace {

constexpr uintmax_t max_cache_bytes = uintmax_t{128} << 20;
constexpr size_t max_entries = 2000;
// A writer that has been silent this long is dead. If it is not, it loses only its entry.
constexpr std::chrono::minutes longest_write{10};

// Entries are run as code, so a folder that someone else can write to is not used.
std::optional<fs::path> entry_path(std::string_view key) {
  const std::string root = embedder()->cache_folder();
  const fs::path folder = fs::u8path(root) / "programs";
  if (root.empty() || !make_private_folder(folder)) return std::nullopt;
  return folder / (fingerprint(key) + ".anygpu");
}

// A folder, since only one process can make it. It is named as an unfinished file is.
fs::path claim_path(fs::path entry) { return entry += ".claim.part"; }

std::string entry(std::string_view key, std::string_view bytes) {
  return concat(fingerprint(bytes), key, bytes);
}

void prune(const fs::path& folder) {
  std::vector<std::tuple<fs::file_time_type, uintmax_t, fs::path>> files;
  std::error_code error;
  for (fs::directory_iterator file(folder, error); !error && file != fs::end(file);
       file.increment(error)) {
    const fs::path& path = file->path();
    // The folder may be the user's choice, so only our own files are ever removed.
    const bool is_unfinished =
        path.extension() == ".part" && path.stem().stem().extension() == ".anygpu";
    if (path.extension() != ".anygpu" && !is_unfinished) continue;
    std::error_code gone;
    const fs::file_time_type time = file->last_write_time(gone);
    if (gone) continue;
    if (is_unfinished && time < fs::file_time_type::clock::now() - longest_write) {
      fs::remove(path, gone);
    } else if (const uintmax_t size = file->file_size(gone); !gone) {
      files.emplace_back(time, size, path);
    }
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

bool cache_claim(std::string_view key) {
  const auto path = entry_path(key);
  std::error_code error;
  // In this order: a writer gives up the claim only once its entry is there.
  return path && fs::create_directory(claim_path(*path), error) && !fs::exists(*path, error);
}

void cache_write(std::string_view key, std::string_view bytes) {
  const auto path = entry_path(key);
  // An entry that can't fit would push all the others out.
  if (!path || key.size() + bytes.size() > max_cache_bytes) return;
  replace_file(*path, entry(key, bytes));
  std::error_code error;
  fs::remove(claim_path(*path), error);
  // Also after a failure: what dead writers left may be what has filled the disk.
  prune(path->parent_path());
}

}  // namespace anygpu
