#include "io/output/atomic_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cassert>
#include <cerrno>
#include <system_error>
#include <utility>

#include "io/os/system.h"
#include "io/output/staging.h"

namespace rowsort::io {

AtomicFolder::AtomicFolder(std::string name) : label_{Role::kOutput, std::move(name)} {
  std::error_code error;
  path_ = std::filesystem::absolute(label_.name, error);
  if (error) label_.fail(ENOENT);
  if (!path_.has_filename()) path_ = path_.parent_path();  // it ends with a slash
  refuse_if_taken();
  if (faccessat(AT_FDCWD, path_.parent_path().c_str(), W_OK | X_OK, AT_EACCESS) != 0) {
    label_.fail(errno);
  }
}

AtomicFolder::~AtomicFolder() {
  if (!staging_.empty()) remove_staged(staging_.c_str());
}

void AtomicFolder::refuse_if_taken() const {
  struct stat status{};
  if (lstat(path_.c_str(), &status) == 0) {
    label_.fail(EEXIST, "it exists, but a split needs a new folder. Remove it, or name another.");
  }
  if (errno != ENOENT) label_.fail(errno);
}

std::unique_ptr<Output> AtomicFolder::create(std::string_view name) {
  assert(name.find('/') == std::string_view::npos);
  if (staging_.empty()) {
    staging_ = new_staging_path(path_.parent_path());
    if (system().mkdir(staging_.c_str(), 0777) != 0) label_.fail(errno);
  }
  FileLabel label{Role::kOutput, std::filesystem::path(label_.name) / name};
  const std::filesystem::path path = staging_ / name;
  Descriptor file(system().open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file && errno == EEXIST) {
    label.fail(EEXIST,
               "this file system takes that name for an earlier one, which may differ in case. "
               "Write to another file system.");
  }
  if (!file) label.fail(errno);
  return descriptor_output(std::move(file), std::move(label), nullptr);
}

void AtomicFolder::commit() {
  // A rename fails on a file or a filled folder that has appeared since, but not on an empty one.
  refuse_if_taken();
  if (system().rename(staging_.c_str(), path_.c_str()) != 0) label_.fail(errno);
  staging_.clear();
}

}  // namespace rowsort::io
