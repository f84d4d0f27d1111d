#include "io/output/destination.h"

#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <cerrno>
#include <charconv>
#include <optional>

#include "io/access.h"
#include "io/os/descriptor.h"

namespace rowsort::io {
namespace {

namespace fs = std::filesystem;

// Such a link leads to an open file, whatever name it shows.
bool is_descriptor_link(const fs::path& path) {
  struct statfs system{};
  std::error_code error;
  return statfs(path.parent_path().c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC &&
         fs::canonical(path.parent_path(), error).filename() == "fd";
}

std::optional<int> own_descriptor(const fs::path& path) {
  const fs::path directory = path.parent_path();
  std::error_code error;
  if (directory != "/dev/fd" && directory != "/proc/self/fd" &&
      !fs::equivalent(directory, "/proc/self/fd", error)) {
    return std::nullopt;
  }
  const std::string digits = path.filename();
  int number = -1;
  const char* end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, number).ptr != end) return std::nullopt;
  return number;
}

}  // namespace

Destination find_destination(const Target& target) {
  using Kind = Destination::Kind;
  if (Access::kind(target) == Access::TargetKind::kDescriptor) {
    return {.kind = Kind::kDescriptor, .descriptor = Access::descriptor(target)};
  }
  const FileLabel label{Role::kOutput, Access::name(target)};
  std::error_code error;
  const fs::path given = fs::absolute(label.name, error);
  if (error) label.fail(ENOENT);
  struct stat status{};
  const bool exists = stat(given.c_str(), &status) == 0;
  if (!exists && errno != ENOENT) label.fail(errno);
  if (exists && S_ISDIR(status.st_mode)) label.fail(EISDIR);

  // A link at a time, since the last may dangle.
  constexpr int kMaxLinks = 40;
  fs::path path = given;
  for (int links = 0; links <= kMaxLinks; ++links) {
    if (const std::optional<int> descriptor = own_descriptor(path)) {
      return {.kind = Kind::kDescriptor, .descriptor = *descriptor};
    }
    const fs::path next = fs::read_symlink(path, error);
    if (error) {
      if (exists && !S_ISREG(status.st_mode)) return {Kind::kDevice, given};
      return {Kind::kFile, path};
    }
    if (is_descriptor_link(path)) {
      // The link's own mode tells how the descriptor was opened.
      const fs::perms mode = fs::symlink_status(path, error).permissions();
      const bool is_file = S_ISREG(status.st_mode);
      if (is_file && (mode & fs::perms::owner_write) == fs::perms::none) label.fail(EBADF);
      return {.kind = Kind::kDevice, .path = path, .appends = is_file};
    }
    path = path.parent_path() / next;
  }
  label.fail(ELOOP);
}

}  // namespace rowsort::io
