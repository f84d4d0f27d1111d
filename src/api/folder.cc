#include "api/folder.h"

#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <memory>
#include <set>
#include <string_view>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "io/os/descriptor.h"
#include "keys/encode/encoder.h"
#include "values/sortable.h"

namespace rowsort::api {
namespace {

bool is_hidden(std::string_view name) { return name.starts_with('.') || name.starts_with('_'); }

// Bytes that order names under memcmp. Those of a path are its names', joined.
class NameKeys {
 public:
  std::string of(std::string_view name) {
    padded_.resize(0);
    padded_.append(trim(name));
    const std::string_view cell = padded_.view();
    encoder_.encode_plainly({.cells = {&cell, 1}}, encoded_, stats_);
    encoded_.bytes.resize(encoded_.bounds[1]);
    values::append_string(encoded_.bytes, name);  // two spellings of a letter tie as `alpha`
    return std::string(encoded_.bytes.view());
  }

 private:
  keys::ColumnKey key_{.type = {.name = "alpha"}};
  keys::ResolvedType type_{.type = "alpha"};
  keys::CellRules rules_{.nothing_is_missing = true};
  keys::Encoder encoder_{key_, type_, rules_};
  keys::ColumnStats stats_;
  keys::KeyBytes encoded_;
  Bytes padded_;
};

using PathsByKey = std::map<std::string, std::string>;

std::vector<std::string> in_key_order(PathsByKey by_key) {
  std::vector<std::string> paths;
  paths.reserve(by_key.size());
  for (auto& [key, path] : by_key) paths.push_back(std::move(path));
  return paths;
}

// Visits the paths that pass the fewest links first, so the first name of anything is its best.
// It has one folder open at a time, and does not recurse.
class FolderWalk {
 public:
  // With `take_fault`, it walks for every_file_in().
  FolderWalk(const std::string& folder, Monitor& monitor, std::uint64_t memory,
             TakeFault take_fault)
      : folder_(folder), monitor_(monitor), memory_(memory), take_fault_(std::move(take_fault)) {}

  std::vector<std::string> run() {
    ahead_.insert({.path = folder_, .follows_link = true});
    while (!ahead_.empty()) visit(std::move(ahead_.extract(ahead_.begin()).value()));
    if (files_.empty() && !has_refused_) {
      refuse(folder_, ENOENT,
             "the folder has no file to read. Name any that start with . or _ one by one.");
    }
    return in_key_order(std::move(files_));
  }

 private:
  struct Entry {
    std::size_t links = 0;
    std::string key{};
    std::string path;
    bool follows_link = false;

    bool operator<(const Entry& other) const {
      return links != other.links ? links < other.links : key < other.key;
    }
  };

  // It returns only if the walk is to go on.
  void refuse(const std::string& path, int code, std::string_view explanation = "") {
    const io::FileLabel label{io::Role::kInput, path};
    try {
      explanation.empty() ? label.fail(code) : label.fail(code, explanation);
    } catch (const Error& error) {
      if (!take_fault_) throw;
      has_refused_ = true;
      take_fault_(path, error);
    }
  }

  void visit(Entry entry) {
    monitor_.poll();
    struct stat status{};
    const auto look = entry.follows_link ? stat : lstat;
    if (look(entry.path.c_str(), &status) != 0) return refuse(entry.path, errno);
    if (S_ISLNK(status.st_mode)) return put_off_link(std::move(entry));
    const bool may_repeat = take_fault_ && S_ISREG(status.st_mode);
    if (!may_repeat && !seen_.emplace(status.st_dev, status.st_ino).second) return;
    if (S_ISDIR(status.st_mode)) list(entry);
    if (S_ISREG(status.st_mode)) files_.emplace(std::move(entry.key), std::move(entry.path));
  }

  void put_off_link(Entry link) {
    struct stat status{};
    if (stat(link.path.c_str(), &status) != 0) {
      const int code = errno;
      if (code != ENOENT && code != ENOTDIR && code != ELOOP) return refuse(link.path, code);
      return refuse(link.path, code, "it is a link that leads to no file. Mend it, or remove it.");
    }
    // A link to a file comes last, since a linked folder may yet hold that file.
    link.links = S_ISDIR(status.st_mode) ? link.links + 1 : SIZE_MAX;
    link.follows_link = true;
    ahead_.insert(std::move(link));
  }

  void list(const Entry& folder) {
    struct Close {
      void operator()(DIR* open) const { closedir(open); }
    };
    const std::unique_ptr<DIR, Close> stream(opendir(folder.path.c_str()));
    if (!stream) return refuse(folder.path, errno);
    const std::string start = folder.path.substr(0, folder.path.find_last_not_of('/') + 1) + '/';
    while (true) {
      monitor_.poll();
      errno = 0;
      const dirent* const found = readdir(stream.get());
      if (found == nullptr) break;
      const std::string name = found->d_name;
      if (!is_hidden(name)) add({folder.links, folder.key + keys_.of(name), start + name});
    }
    if (errno != 0) refuse(folder.path, errno);
  }

  void add(Entry entry) {
    constexpr std::uint64_t kEntryBytes = 200;
    used_ += kEntryBytes + entry.key.size() + entry.path.size();
    if (used_ > memory_) {
      fail(kLimit,
           "{}: it holds too many files for the memory. Give a larger --memory, or sort them in "
           "groups.",
           printable(folder_));
    }
    ahead_.insert(std::move(entry));
  }

  const std::string& folder_;
  Monitor& monitor_;
  std::uint64_t memory_;
  TakeFault take_fault_;
  bool has_refused_ = false;
  std::uint64_t used_ = 0;
  NameKeys keys_;
  std::set<Entry> ahead_;
  std::set<std::pair<dev_t, ino_t>> seen_;
  PathsByKey files_;
};

}  // namespace

std::vector<std::string> files_in(const std::string& folder, Monitor& monitor,
                                  std::uint64_t memory) {
  return FolderWalk(folder, monitor, memory, nullptr).run();
}

std::vector<std::string> every_file_in(const std::string& folder, Monitor& monitor,
                                       std::uint64_t memory, const TakeFault& take_fault) {
  return FolderWalk(folder, monitor, memory, take_fault).run();
}

std::vector<std::string> files_among(const std::vector<std::string>& paths) {
  NameKeys keys;
  PathsByKey files;
  for (const std::string& path : paths) {
    std::string key;
    bool is_taken = true;
    for (std::size_t begin = 0, end = 0; is_taken && end < path.size(); begin = end + 1) {
      end = std::min(path.find('/', begin), path.size());
      const std::string_view name = std::string_view(path).substr(begin, end - begin);
      is_taken = !is_hidden(name);
      key += keys.of(name);
    }
    if (is_taken) files.emplace(std::move(key), path);
  }
  return in_key_order(std::move(files));
}

}  // namespace rowsort::api
