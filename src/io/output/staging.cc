#include "io/output/staging.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <string>

#include "base/bytes.h"

namespace rowsort::io {
namespace {

struct StagingNames {
  std::string path;
  std::string doomed;  // which it takes before it is removed, since a handler cannot allocate
};

// Whoever takes the names out owns them, so a signal handler never reads one that is being freed.
std::atomic<const StagingNames*> latest_names;

// Returns whether it removed any. Unlike readdir(), it allocates nothing.
bool remove_files_in(const char* path) {
  const int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) return false;
  bool has_removed = false;
  std::array<char, 4096> entries{};
  for (ssize_t size = 0; (size = getdents64(folder, entries.data(), entries.size())) > 0;) {
    for (const char* entry = entries.data(); entry < entries.data() + size;
         entry += load<std::uint16_t>(entry + offsetof(dirent64, d_reclen))) {
      has_removed |= unlinkat(folder, entry + offsetof(dirent64, d_name), 0) == 0;
    }
  }
  close(folder);
  return has_removed;
}

}  // namespace

// The time tells apart threads of one number on machines or containers that share the directory.
std::filesystem::path new_staging_path(const std::filesystem::path& directory) {
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  std::filesystem::path path = directory / fmt::format(".rowsort-{:x}-{}", now, gettid());
  delete latest_names.exchange(new StagingNames{path, path.string() + "-removed"});
  return path;
}

void remove_staged(const char* path) noexcept {
  if (unlink(path) == 0 || errno == ENOENT) return;
  while (rmdir(path) != 0 && remove_files_in(path)) continue;
}

void remove_latest_staged() noexcept {
  const StagingNames* const names = latest_names.exchange(nullptr);
  // Under another name, a folder can gain no file, and cannot be committed half empty.
  if (names != nullptr && std::rename(names->path.c_str(), names->doomed.c_str()) == 0) {
    remove_staged(names->doomed.c_str());
  }
}

}  // namespace rowsort::io
