#include "io/input/opened_source.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/fail.h"
#include "base/text.h"
#include "io/access.h"
#include "io/compression/compression.h"
#include "io/input/sniff.h"
#include "io/output/destination.h"

namespace rowsort::io {
namespace {

using SourceKind = Access::SourceKind;

bool is_in_file_system(const Source& source) {
  return Access::kind(source) == SourceKind::kFile ||
         Access::kind(source) == SourceKind::kDescriptor;
}

// Sets errno if it returns false.
bool get_status(const Source& source, struct stat& status) {
  return Access::kind(source) == SourceKind::kFile
             ? stat(Access::name(source).c_str(), &status) == 0
             : fstat(Access::descriptor(source), &status) == 0;
}

// Does not open the file: that would release the writer of a FIFO, and then break its pipe.
void check_readable(const Source& source) {
  const FileLabel label{Role::kInput, Access::name(source)};
  struct stat status{};
  if (!get_status(source, status)) label.fail(errno);
  if (S_ISDIR(status.st_mode)) label.fail(EISDIR);
  if (Access::kind(source) == SourceKind::kFile) {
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

OpenedSource::OpenedSource(const Source& source, Monitor& monitor)
    : source_(source),
      monitor_(monitor),
      label_{Role::kInput, Access::name(source)},
      descriptor_(Access::descriptor(source)) {
  if (Access::kind(source) == SourceKind::kBuffer) {
    size_ = Access::bytes(source).size();
    head_ = Access::bytes(source).substr(0, kHeadSize);
  } else if (Access::kind(source) == SourceKind::kFile) {
    // With O_NONBLOCK, the wait for a FIFO's writer moves to read_some(), where it can be
    // cancelled.
    owned_ = open_file(label_.name, O_RDONLY | O_NONBLOCK, label_, &monitor);
    descriptor_ = owned_.get();
    measure_file();
  } else if (Access::kind(source) == SourceKind::kDescriptor) {
    measure_file();
  }
}

void OpenedSource::measure_file() {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) label_.fail(errno);
  if (S_ISFIFO(status.st_mode)) enlarge_pipe(descriptor_);
  if (!S_ISREG(status.st_mode)) return;
  const off_t position = lseek(descriptor_, 0, SEEK_CUR);
  if (position < 0 || position >= status.st_size) return;
  begin_ = static_cast<std::uint64_t>(position);
  const auto size = static_cast<std::uint64_t>(status.st_size - position);
  head_.resize(std::min<std::uint64_t>(size, kHeadSize));
  // Files in /proc claim no bytes, and those in /sys too many. Both are read as streams.
  if (read_all_at(descriptor_, begin_, head_, label_) < head_.size()) return;
  size_ = size;
  version_ = FileVersion(descriptor_, status, label_);
  // Whoever shares the descriptor finds the bytes consumed, as after read().
  if (!owned_) lseek(descriptor_, status.st_size, SEEK_SET);
}

std::optional<Encoding> OpenedSource::plain_encoding(const std::string& stated) const {
  if (!size_ || compression_of_content(head_) != nullptr) return std::nullopt;
  Encoding found = sniff(head_, stated, printable(label_.name));
  if (found.is_transcoded()) return std::nullopt;
  return found;
}

std::unique_ptr<Input> OpenedSource::in_place(const std::shared_ptr<FilePool>& pool,
                                              Encoding encoding) {
  std::string name = printable(label_.name);
  if (Access::kind(source_) == SourceKind::kBuffer) {
    return viewed_input(std::move(name), Access::bytes(source_), std::move(encoding));
  }
  ReadAt read_at;
  if (owned_) {
    const std::size_t number = pool->add(std::move(owned_), label_, version_);
    read_at = [pool, number, begin = begin_](std::uint64_t offset, std::span<char> into) {
      pool->read_at(number, begin + offset, into);
    };
  } else {
    read_at = [descriptor = descriptor_, begin = begin_, label = label_, version = version_](
                  std::uint64_t offset, std::span<char> into) {
      version.read_at(descriptor, begin + offset, into, label);
    };
  }
  return make_input(std::move(name), size_.value_or(0), std::move(encoding), std::move(read_at));
}

Reader OpenedSource::reader() {
  return Reader([this](std::span<char> into) {
    const std::size_t size = read(into);
    done_ += size;
    monitor_.advance(size);
    return size;
  });
}

std::size_t OpenedSource::read(std::span<char> into) {
  if (Access::kind(source_) == SourceKind::kBuffer) {
    return Access::bytes(source_).copy(into.data(), into.size(), done_);
  }
  if (Access::kind(source_) == SourceKind::kReader) {
    const std::size_t size = Access::read(source_)(into.data(), into.size());
    if (size > into.size()) label_.fail(0, "its reader returned more bytes than were asked for.");
    return size;
  }
  if (!size_) return read_some(descriptor_, into, label_, &monitor_);
  into = into.first(std::min<std::uint64_t>(into.size(), *size_ - done_));
  version_.read_at(descriptor_, begin_ + done_, into, label_);
  return into.size();
}

const Source* source_reading(const struct stat& file, std::span<const Source> sources) {
  if (!S_ISREG(file.st_mode)) return nullptr;
  for (const Source& source : sources) {
    struct stat status{};
    if (get_status(source, status) && status.st_dev == file.st_dev &&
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

}  // namespace rowsort::io
