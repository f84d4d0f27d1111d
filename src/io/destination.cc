#include "io/destination.h"

#include <sys/stat.h>

#include <cerrno>
#include <charconv>
#include <optional>

#include "io/access.h"
#include "io/file_error.h"

namespace rowsort::io {
namespace {

namespace fs = std::filesystem;

std::optional<int> descriptor_named(const fs::path& path) {
  const fs::path directory = path.parent_path();
  if (directory != "/dev/fd" && directory != "/proc/self/fd") return std::nullopt;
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
  struct stat status {};
  const bool exists = stat(given.c_str(), &status) == 0;
  if (!exists && errno != ENOENT) label.fail(errno);
  if (exists && S_ISDIR(status.st_mode)) label.fail(EISDIR);

  // A link at a time, since the last may dangle.
  constexpr int kMostLinks = 40;
  fs::path path = given;
  for (int links = 0; links <= kMostLinks; ++links) {
    if (const std::optional<int> descriptor = descriptor_named(path)) {
      return {.kind = Kind::kDescriptor, .descriptor = *descriptor};
    }
    const fs::path next = fs::read_symlink(path, error);
    if (error) {
      if (exists && !S_ISREG(status.st_mode)) return {Kind::kDevice, given};
      return {Kind::kFile, path};
    }
    path = path.parent_path() / next;
  }
  label.fail(ELOOP);
}

}  // namespace rowsort::io
