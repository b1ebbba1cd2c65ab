#include "system/files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <memory>
#include <random>

#include "system/error.h"

namespace anygpu {

std::optional<fs::path> find_file(const std::string& folder, const std::string& name) try {
  const fs::path path = fs::u8path(folder) / fs::u8path(name);
  std::error_code error;
  if (!fs::exists(path, error)) return std::nullopt;
#ifdef _WIN32
  // MinGW's canonical() and absolute() take a network share for a folder of the current drive.
  const std::unique_ptr<wchar_t, decltype(&std::free)> whole(_wfullpath(nullptr, path.c_str(), 0),
                                                             std::free);
  return whole ? fs::path(whole.get()) : path;
#else
  return fs::canonical(path);
#endif
} catch (const fs::filesystem_error&) {
  return std::nullopt;  // On Windows, a name that is not UTF-8 can't even be made into a path.
}

std::optional<std::string> read_file(const fs::path& path, size_t limit) {
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error) return std::nullopt;
  std::string bytes(std::min<uintmax_t>(size, limit), '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) return std::nullopt;
  return bytes;
}

bool replace_file(const fs::path& path, std::string_view bytes) {
  fs::path aside = path;
  aside += concat(".", getpid(), "-", std::random_device()(), ".part");
  std::error_code error;
  std::ofstream file(aside, std::ios::binary);
  fs::permissions(aside, fs::perms::owner_read | fs::perms::owner_write, error);
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  file.close();
  if (file) fs::rename(aside, path, error);
  const bool done = file && !error;
  if (!done) fs::remove(aside, error);
  return done;
}

bool make_private_folder(const fs::path& path) {
  std::error_code error;
#ifdef _WIN32
  fs::create_directories(path, error);
  return fs::is_directory(path, error);  // A user's profile folder is already closed to others.
#else
  fs::create_directories(path.parent_path(), error);
  // In one step, so that a process that is killed here leaves no folder open to others.
  mkdir(path.c_str(), S_IRWXU);
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
#endif
}

std::string fingerprint(std::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (const char byte : bytes) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001b3U;
  return concat(std::hex, std::setfill('0'), std::setw(16), hash);
}

}  // namespace anygpu
