#include "api/file_list.h"

#include <sys/stat.h>

#include <filesystem>
#include <set>
#include <tuple>
#include <utility>

#include "api/folder.h"
#include "base/bytes.h"
#include "base/fail.h"
#include "io/access.h"
#include "io/checks.h"

namespace rowsort::api {
namespace {

class FileLister {
 public:
  FileLister(Monitor& monitor, std::uint64_t memory) : monitor_(monitor), memory_(memory) {}

  void add(const Source& source) {
    const std::string& name = io::Access::name(source);
    if (!io::Access::is_file(source)) return keep({.name = name, .stream = &source});
    if (!io::is_folder(source)) return add_path(name);
    const auto keep_fault = [&](const std::string& path, const Error& error) {
      keep({.name = path, .fault = error});
    };
    for (std::string& path :
         every_file_in(name, monitor_, left_after(memory_, list_.bytes), keep_fault)) {
      add_path(std::move(path));
    }
  }

  FileList finish() { return std::move(list_); }

 private:
  void add_path(std::string path) {
    monitor_.poll();
    struct stat status{};
    // What is wrong with it shows in its turn.
    if (stat(path.c_str(), &status) != 0) return keep({.name = std::move(path)});
    std::error_code unresolved;
    std::string link = status.st_nlink > 1 ? std::filesystem::canonical(path, unresolved) : "";
    if (unresolved) link = path;
    if (!seen_.emplace(status.st_dev, status.st_ino, std::move(link)).second) return;
    keep({.name = std::move(path), .size = static_cast<std::uint64_t>(status.st_size)});
  }

  void keep(ListedFile file) {
    constexpr std::uint64_t kFileBytes = 400;
    constexpr std::uint64_t kCopiesOfName = 3;
    list_.bytes += kFileBytes + kCopiesOfName * file.name.size();
    if (list_.bytes > memory_) {
      fail(kLimit,
           "there are too many files for the memory. Give a larger --memory, or take them in "
           "groups.");
    }
    list_.files.push_back(std::move(file));
  }

  Monitor& monitor_;
  std::uint64_t memory_;
  std::set<std::tuple<dev_t, ino_t, std::string>> seen_;
  FileList list_;
};

}  // namespace

FileList list_files(std::span<const Source> sources, Monitor& monitor, std::uint64_t memory) {
  FileLister lister(monitor, memory);
  for (const Source& source : sources) lister.add(source);
  return lister.finish();
}

}  // namespace rowsort::api
