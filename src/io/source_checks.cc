#include "io/source_checks.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "base/fail.h"
#include "base/text.h"
#include "io/access.h"
#include "io/destination.h"
#include "io/file_error.h"
#include "io/input.h"

namespace rowsort::io {
namespace {

using Kind = Access::SourceKind;

bool is_in_file_system(const Source& source) {
  return Access::kind(source) == Kind::kFile || Access::kind(source) == Kind::kDescriptor;
}

// Sets errno if it returns false.
bool get_status(const Source& source, struct stat& status) {
  return Access::kind(source) == Kind::kFile ? stat(Access::name(source).c_str(), &status) == 0
                                             : fstat(Access::descriptor(source), &status) == 0;
}

// Does not open the file: that would release the writer of a FIFO, and then break its pipe.
void check_readable(const Source& source) {
  const FileLabel label{Role::kInput, Access::name(source)};
  struct stat status {};
  if (!get_status(source, status)) label.fail(errno);
  if (S_ISDIR(status.st_mode)) label.fail(EISDIR);
  if (Access::kind(source) == Kind::kFile) {
    if (faccessat(AT_FDCWD, label.name.c_str(), R_OK, AT_EACCESS) != 0) label.fail(errno);
  } else if ((fcntl(Access::descriptor(source), F_GETFL) & O_ACCMODE) == O_WRONLY) {
    label.fail(EBADF);
  }
}

void check_not_a_source(int output, std::span<const Source> sources) {
  struct stat status {};
  const Source* source = fstat(output, &status) == 0 ? source_reading(status, sources) : nullptr;
  if (source == nullptr) return;
  const bool emptied = status.st_size == 0 && (fcntl(output, F_GETFL) & O_APPEND) == 0;
  fail(kUsage, "{}: it is also the output, {}. To sort a file onto itself, use --in-place or -o.",
       printable(Access::name(*source)),
       emptied ? "and the shell emptied it for `>` before rowsort started"
               : "so the sorted rows would be written among those being read");
}

}  // namespace

const Source* source_reading(const struct stat& file, std::span<const Source> sources) {
  if (!S_ISREG(file.st_mode)) return nullptr;
  for (const Source& source : sources) {
    struct stat status {};
    if (is_in_file_system(source) && get_status(source, status) && status.st_dev == file.st_dev &&
        status.st_ino == file.st_ino) {
      return &source;
    }
  }
  return nullptr;
}

void check_sources(std::span<const Source> sources, const Target* target) {
  for (const Source& source : sources) {
    if (is_in_file_system(source)) check_readable(source);
  }
  if (target == nullptr || Access::kind(*target) == Access::TargetKind::kWriter) return;
  const Destination destination = find_destination(*target);
  if (destination.kind == Destination::Kind::kDescriptor) {
    check_not_a_source(destination.descriptor, sources);
  }
}

}  // namespace rowsort::io
