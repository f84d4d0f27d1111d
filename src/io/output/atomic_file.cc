#include "io/output/atomic_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/capability.h>
#include <linux/limits.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "base/text.h"
#include "io/checks.h"
#include "io/input/file_pool.h"
#include "io/os/descriptor.h"
#include "io/os/system.h"
#include "io/output/staging.h"

namespace rowsort::io {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPosixAcl = "system.posix_acl_access";
constexpr const char* kNfsAcl = "system.nfs4_acl";

bool may_act_as_any_owner() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> sets{};
  return syscall(SYS_capget, &header, sets.data()) != 0 ||
         (sets[0].effective & CAP_TO_MASK(CAP_FOWNER)) != 0;
}

// All zero if it cannot be had, which leaves the verdict to the rename.
struct statx extended_status(const fs::path& path) {
  struct statx status{};
  statx(AT_FDCWD, path.c_str(), 0, STATX_MODE | STATX_UID, &status);
  return status;
}

// Those that the user may read, by name.
std::map<std::string, std::string> attributes_of(const fs::path& path) {
  std::map<std::string, std::string> attributes;
  if (listxattr(path.c_str(), nullptr, 0) <= 0) return attributes;
  std::vector<char> names(XATTR_LIST_MAX);
  std::vector<char> value(XATTR_SIZE_MAX);
  const ssize_t end = listxattr(path.c_str(), names.data(), names.size());
  for (ssize_t at = 0; at < end; at += static_cast<ssize_t>(std::strlen(&names[at])) + 1) {
    const ssize_t size = getxattr(path.c_str(), &names[at], value.data(), value.size());
    if (size >= 0) attributes[&names[at]].assign(value.begin(), value.begin() + size);
  }
  // These vouch for the old content, and a write would void them too.
  for (const char* name : {"security.capability", "security.ima", "security.evm"}) {
    attributes.erase(name);
  }
  return attributes;
}

bool set_attribute(int file, const std::string& name, const std::string& value) {
  return fsetxattr(file, name.c_str(), value.data(), value.size(), 0) == 0;
}

// In a file of another group, that group's members pass from "others" to "group", and the old
// group's the other way. So both classes get only what both had.
mode_t mode_for_another_group(mode_t mode) {
  const mode_t common = mode >> 3 & mode & S_IRWXO;
  return (mode & S_IRWXU) | common << 3 | common;
}

// Likewise. A member of the new group may also be in a named one that was denied.
std::string acl_for_another_group(std::string acl) {
  constexpr std::size_t kFirst = sizeof(posix_acl_xattr_header);
  std::vector<posix_acl_xattr_entry> entries((acl.size() - kFirst) / sizeof(posix_acl_xattr_entry));
  const std::size_t bytes = entries.size() * sizeof(posix_acl_xattr_entry);
  std::memcpy(entries.data(), &acl[kFirst], bytes);
  const auto allowed_by_all = [&](unsigned tags) {
    std::uint16_t allowed = S_IRWXO;
    for (const auto& entry : entries) allowed &= (entry.e_tag & tags) != 0 ? entry.e_perm : allowed;
    return allowed;
  };
  const std::uint16_t group = allowed_by_all(ACL_GROUP_OBJ | ACL_GROUP | ACL_OTHER);
  const std::uint16_t others = allowed_by_all(ACL_GROUP_OBJ | ACL_MASK | ACL_OTHER);
  for (auto& entry : entries) {
    if (entry.e_tag == ACL_GROUP_OBJ) entry.e_perm = group;
    if (entry.e_tag == ACL_OTHER) entry.e_perm = others;
  }
  std::memcpy(&acl[kFirst], entries.data(), bytes);
  return acl;
}

// Throws if the regular file at `path` is read-only, or if a rename over it is sure to fail.
void check_replaceable(const fs::path& path, const struct stat& status, const FileLabel& label) {
  // A rename would succeed whatever the file's own permissions say.
  if ((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0) {
    label.fail(
        EACCES,
        "cannot write it: it is read-only. Allow it with chmod u+w, or write to another file.");
  }
  if (faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0) label.fail(errno);

  const struct statx file = extended_status(path);
  const struct statx directory = extended_status(path.parent_path());
  if ((file.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0) {
    label.fail(EBUSY,
               "cannot replace it: the file is a mount point. Mount its directory instead, or "
               "write to another file and cp that onto it.");
  }
  if (((file.stx_attributes | directory.stx_attributes) & STATX_ATTR_APPEND) != 0) {
    label.fail(EPERM,
               "cannot replace it: it or its directory is append-only. Allow it with chattr -a, or "
               "write to another file.");
  }
  if ((directory.stx_mode & S_ISVTX) != 0 && status.st_uid != geteuid() &&
      directory.stx_uid != geteuid() && !may_act_as_any_owner()) {
    label.fail(EPERM,
               "cannot replace it: it is another user's file in a sticky directory. Write to "
               "another file, and cp that onto it if you must.");
  }
}

// Gives `to`, a new and private file, the owner, group, mode, access list and extended attributes
// of `from`, as far as the user may. Where that falls short, nobody else gains access. Throws if an
// attribute of the user's own would be lost.
void copy_permissions(const fs::path& from, const struct stat& status, int to,
                      const FileLabel& label) {
  auto attributes = attributes_of(from);
  const auto posix_acl = attributes.extract(kPosixAcl);
  const auto nfs_acl = attributes.extract(kNfsAcl);
  for (const auto& [name, value] : attributes) {
    if (set_attribute(to, name, value) || !name.starts_with("user.")) continue;
    const int code = errno;
    label.fail(code, fmt::format("cannot keep its attribute {}: {}. Write to another file.",
                                 in_quotes(name), std::generic_category().message(code)));
  }
  // A list that the new file inherited from its directory could grant more than the old had.
  fremovexattr(to, kPosixAcl);

  constexpr auto kSameOwner = static_cast<uid_t>(-1);
  const bool kept_both = fchown(to, status.st_uid, status.st_gid) == 0;
  const bool kept_group = kept_both || fchown(to, kSameOwner, status.st_gid) == 0;
  // Set-user-ID and set-group-ID must not pass to another.
  mode_t mode = status.st_mode & (kept_both ? ALLPERMS : ACCESSPERMS);
  if (!kept_group) mode = mode_for_another_group(mode);
  // Without its list, such a mode would grant too much. Setting the list restores the bits.
  if (posix_acl) mode &= ~static_cast<mode_t>(S_IRWXG | S_IRWXO);
  fchmod(to, mode);
  if (posix_acl) {
    const std::string& acl = posix_acl.mapped();
    set_attribute(to, kPosixAcl, kept_group ? acl : acl_for_another_group(acl));
  }
  if (nfs_acl && kept_group) set_attribute(to, kNfsAcl, nfs_acl.mapped());
}

std::string proc_path(const Descriptor& file) {
  return fmt::format("/proc/self/fd/{}", file.get());
}

class AtomicFile final : public Output {
 public:
  AtomicFile(const fs::path& path, FileLabel label, std::span<const Source> sources)
      : path_(path), staging_(new_staging_path(path.parent_path())), label_(std::move(label)) {
    if (struct stat status{}; stat(path_.c_str(), &status) == 0) {
      check_replaceable(path_, status, label_);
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
    if (old_) {
      struct stat latest = *old_;
      stat(path_.c_str(), &latest);  // a chmod during the sort must hold
      copy_permissions(path_, latest, file_.get(), label_);
    }
    if (replaces_source_) sync();
    if (!staged_) {
      // A link cannot replace a file, but where there is none it needs no other name.
      if (!old_ && link_as(path_)) return;
      if (!link_as(staging_)) label_.fail(errno);
      staged_ = true;
    }
    file_.close(label_);
    if (replaces_source_) refuse_if_changed();
    if (system().rename(staging_.c_str(), path_.c_str()) != 0) label_.fail(errno);
    staged_ = false;
  }

 private:
  void refuse_if_changed() const {
    if (struct stat now{}; stat(path_.c_str(), &now) == 0 && is_unchanged(*old_, now)) return;
    label_.fail(ESTALE,
                "it changed while it was being sorted, so it is left as it is. Sort it when "
                "nothing is changing it, or write to another file.");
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

}  // namespace rowsort::io
