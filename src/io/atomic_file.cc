#include "io/atomic_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <optional>
#include <tuple>

#include "io/descriptor.h"
#include "io/source_checks.h"
#include "io/system.h"

namespace rowsort::io {
namespace {

namespace fs = std::filesystem;

std::string proc_path(const Descriptor& file) {
  return fmt::format("/proc/self/fd/{}", file.get());
}

// An access list that the new file inherited from its directory could grant more than the old had.
void copy_access_list(const fs::path& from, int to) {
  constexpr const char* kAttribute = "system.posix_acl_access";
  const ssize_t size = getxattr(from.c_str(), kAttribute, nullptr, 0);
  if (size <= 0) {
    fremovexattr(to, kAttribute);
    return;
  }
  std::string list(static_cast<std::size_t>(size), '\0');
  if (getxattr(from.c_str(), kAttribute, list.data(), list.size()) == size) {
    fsetxattr(to, kAttribute, list.data(), list.size(), 0);
  }
}

// As far as the user's privileges and the file system allow.
void copy_permissions(const fs::path& from, const struct stat& status, int to) {
  constexpr auto kSameOwner = static_cast<uid_t>(-1);
  mode_t mode = status.st_mode & ALLPERMS;
  if (fchown(to, status.st_uid, status.st_gid) != 0) {
    mode &= ACCESSPERMS;  // set-user-ID must not pass to another owner
    std::ignore = fchown(to, kSameOwner, status.st_gid);
  }
  copy_access_list(from, to);
  fchmod(to, mode);
}

class AtomicFile final : public Output {
 public:
  AtomicFile(const fs::path& path, FileLabel label, std::span<const Source> sources)
      : path_(path), staging_(staging_path(path)), label_(std::move(label)) {
    if (struct stat status{}; stat(path_.c_str(), &status) == 0) {
      refuse_read_only(status);
      old_ = status;
      replaces_source_ = source_reading(status, sources) != nullptr;
    }
    create(old_ ? 0600 : 0666);
  }

  ~AtomicFile() override {
    if (staged_) unlink(staging_.c_str());
  }

  // Besides sparing each write the search for blocks, this stops ext4 from flushing the whole file
  // when it is renamed over another.
  void expect(std::uint64_t bytes) override {
    rlimit limit{};
    if (size_ > 0 || bytes == 0 || getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes > limit.rlim_cur) {
      return;
    }
    reserved_ = fallocate(file_.get(), 0, 0, static_cast<off_t>(bytes)) == 0;
    // Only a write can tell that the disk is too small. Give back what the attempt took.
    if (!reserved_) trim();
  }

  void write(std::string_view bytes) override {
    write_all(file_.get(), bytes, label_, nullptr);
    size_ += bytes.size();
  }

  void commit() override {
    if (reserved_) trim();
    if (old_) copy_permissions(path_, *old_, file_.get());
    if (replaces_source_) sync();
    if (!staged_) {
      // A link cannot replace a file, but where there is none it needs no other name.
      if (link_as(path_)) return;
      if (errno != EEXIST || !link_as(staging_)) label_.fail(errno);
      staged_ = true;
    }
    file_.close(label_);
    if (std::rename(staging_.c_str(), path_.c_str()) != 0) label_.fail(errno);
    staged_ = false;
  }

 private:
  // A rename would succeed whatever the file's own permissions say.
  void refuse_read_only(const struct stat& status) const {
    if ((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0) {
      label_.fail(
          EACCES,
          "cannot write it: it is read-only. Allow it with chmod u+w, or write to another file.");
    }
    if (faccessat(AT_FDCWD, path_.c_str(), W_OK, AT_EACCESS) != 0) label_.fail(errno);
  }

  void create(mode_t mode) {
    constexpr int kFlags = O_WRONLY | O_CLOEXEC;
    file_ = Descriptor(system().open(path_.parent_path().c_str(), kFlags | O_TMPFILE, mode));
    if (file_ && access(proc_path(file_).c_str(), F_OK) == 0) return;
    // There is no O_TMPFILE here, or no /proc to link through. Any other cause will show again.
    const int named = system().open(staging_.c_str(), kFlags | O_CREAT | O_EXCL, mode);
    if (named < 0) label_.fail(errno);
    file_ = Descriptor(named);
    staged_ = true;
  }

  void trim() {
    while (ftruncate(file_.get(), static_cast<off_t>(size_)) != 0) {
      if (errno != EINTR) label_.fail(errno);
    }
  }

  void sync() {
    // EINVAL: this file system has nothing to sync.
    while (system().fsync(file_.get()) != 0 && errno != EINVAL) {
      if (errno != EINTR) label_.fail(errno);
    }
  }

  bool link_as(const fs::path& name) {
    return linkat(AT_FDCWD, proc_path(file_).c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) ==
           0;
  }

  fs::path path_;
  fs::path staging_;
  FileLabel label_;
  std::optional<struct stat> old_;
  bool replaces_source_ = false;
  Descriptor file_;
  bool staged_ = false;  // staging_ names file_
  bool reserved_ = false;
  std::uint64_t size_ = 0;
};

}  // namespace

std::unique_ptr<Output> open_atomic_file(const fs::path& path, FileLabel label,
                                         std::span<const Source> sources) {
  return std::make_unique<AtomicFile>(path, std::move(label), sources);
}

fs::path staging_path(const fs::path& path) {
  // The time tells apart threads of one number on machines or containers that share the directory.
  static const auto kFirstUse = std::chrono::system_clock::now().time_since_epoch().count();
  // The file's own name may leave no room for additions, so only its hash is used.
  return path.parent_path() /
         fmt::format(".rowsort-{:x}-{}-{:x}", kFirstUse, gettid(), fs::hash_value(path.filename()));
}

}  // namespace rowsort::io
