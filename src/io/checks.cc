#include "io/checks.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "base/fail.h"
#include "base/text.h"
#include "io/access.h"
#include "io/os/descriptor.h"
#include "io/output/destination.h"

namespace rowsort::io {
namespace {

bool is_in_file_system(const Source& source) {
  return Access::is_file(source) || Access::kind(source) == Access::SourceKind::kDescriptor;
}

// Of a Source or a Target. Sets errno if it returns false.
bool get_status(const auto& stream, struct stat& status) {
  return Access::is_file(stream) ? stat(Access::name(stream).c_str(), &status) == 0
                                 : fstat(Access::descriptor(stream), &status) == 0;
}

bool is_path_of(mode_t type, const Source& source) {
  struct stat status{};
  return Access::is_file(source) && get_status(source, status) && (status.st_mode & S_IFMT) == type;
}

// Does not open the file: that would release the writer of a FIFO, and then break its pipe.
void check_readable(const Source& source) {
  const FileLabel label{Role::kInput, Access::name(source)};
  struct stat status{};
  if (!get_status(source, status)) label.fail(errno);
  if (S_ISDIR(status.st_mode)) label.fail(EISDIR);
  if (Access::is_file(source)) {
    if (faccessat(AT_FDCWD, label.name.c_str(), R_OK, AT_EACCESS) != 0) label.fail(errno);
  } else if ((fcntl(Access::descriptor(source), F_GETFL) & O_ACCMODE) == O_WRONLY) {
    label.fail(EBADF);
  }
}

[[noreturn]] void refuse_as_output(const Source& source, std::string_view harm) {
  fail(kUsage, "{}: it is also the output, {}. To sort a file onto itself, use --in-place or -o.",
       printable(Access::name(source)), harm);
}

constexpr std::string_view kMingled = "so the sorted rows would be written among those being read";

void check_not_a_source(int output, std::span<const Source> sources) {
  struct stat status{};
  const Source* source = fstat(output, &status) == 0 ? source_reading(status, sources) : nullptr;
  if (source == nullptr) return;
  const bool emptied = status.st_size == 0 && (fcntl(output, F_GETFL) & O_APPEND) == 0;
  refuse_as_output(*source,
                   emptied ? "and the shell emptied it for `>` before rowsort started" : kMingled);
}

// A reader is read to its end before the first write, so it may share its file with a writer.
void check_writer(int output, std::span<const Source> sources) {
  struct stat status{};
  if (output < 0 || fstat(output, &status) != 0) return;
  for (const Source& source : sources) {
    if (source_reading(status, {&source, 1}) == nullptr) continue;
    if (status.st_size == 0) refuse_as_output(source, "and opening it for writing has emptied it");
    if (is_in_file_system(source)) refuse_as_output(source, kMingled);
  }
}

}  // namespace

const Source* source_reading(const struct stat& file, std::span<const Source> sources) {
  if (!S_ISREG(file.st_mode)) return nullptr;
  for (const Source& source : sources) {
    struct stat status{};
    if (get_status(source, status) && is_same_file(status, file)) return &source;
  }
  return nullptr;
}

void check_sources(std::span<const Source> sources, const Target* target) {
  for (const Source& source : sources) {
    if (is_in_file_system(source)) check_readable(source);
  }
  if (target == nullptr) return;
  if (Access::kind(*target) == Access::TargetKind::kWriter) {
    return check_writer(Access::descriptor(*target), sources);
  }
  const Destination destination = find_destination(*target);
  if (destination.kind == Destination::Kind::kDescriptor) {
    check_not_a_source(destination.descriptor, sources);
  } else if (struct stat status{};
             stat(destination.path.c_str(), &status) == 0 && destination.appends) {
    if (const Source* source = source_reading(status, sources)) refuse_as_output(*source, kMingled);
  }
}

bool is_a_source(const Target& target, std::span<const Source> sources) {
  std::error_code absent;
  return Access::is_file(target) && std::filesystem::exists(Access::name(target), absent) &&
         std::ranges::any_of(sources, [&](const Source& source) {
           return Access::is_file(source) &&
                  std::filesystem::equivalent(Access::name(source), Access::name(target), absent);
         });
}

const Source* source_written(const Target& target, std::span<const Source> sources) {
  struct stat status{};
  return get_status(target, status) ? source_reading(status, sources) : nullptr;
}

bool is_folder(const Source& source) { return is_path_of(S_IFDIR, source); }

bool can_be_read_again(const Source& source) {
  return Access::kind(source) == Access::SourceKind::kBuffer || is_path_of(S_IFREG, source);
}

}  // namespace rowsort::io
