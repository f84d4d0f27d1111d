#include "io/opened_source.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/text.h"
#include "io/access.h"
#include "io/sniff.h"

namespace rowsort::io {
namespace {

using Kind = Access::SourceKind;

void require_whole(std::size_t got, std::span<char> wanted, const FileLabel& label) {
  if (got == wanted.size()) return;
  label.fail(EIO, "the file shrank while it was being read. Sort it when nothing is changing it.");
}

}  // namespace

OpenedSource::OpenedSource(const Source& source, Monitor& monitor)
    : source_(source),
      monitor_(monitor),
      label_{Role::kInput, Access::name(source)},
      descriptor_(Access::descriptor(source)) {
  if (Access::kind(source) == Kind::kBuffer) {
    size_ = Access::bytes(source).size();
    head_ = Access::bytes(source).substr(0, kHeadSize);
  } else if (Access::kind(source) == Kind::kFile) {
    // With O_NONBLOCK, the wait for a FIFO's writer moves to read_some(), where it can be
    // cancelled.
    owned_ = open_file(label_.name, O_RDONLY | O_NONBLOCK, label_, &monitor);
    descriptor_ = owned_.get();
    measure_file();
  } else if (Access::kind(source) == Kind::kDescriptor) {
    measure_file();
  }
}

void OpenedSource::measure_file() {
  struct stat status {};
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
  // Whoever shares the descriptor finds the bytes consumed, as after read().
  if (!owned_) lseek(descriptor_, status.st_size, SEEK_SET);
}

std::unique_ptr<Input> OpenedSource::in_place(const std::shared_ptr<FilePool>& pool,
                                              Encoding encoding) {
  ReadAt read_at;
  if (Access::kind(source_) == Kind::kBuffer) {
    read_at = [bytes = Access::bytes(source_)](std::uint64_t offset, std::span<char> into) {
      bytes.copy(into.data(), into.size(), offset);
    };
  } else if (owned_) {
    const std::size_t number = pool->add(std::move(owned_), label_);
    read_at = [pool, number, begin = begin_, label = label_](std::uint64_t offset,
                                                             std::span<char> into) {
      require_whole(pool->read_at(number, begin + offset, into), into, label);
    };
  } else {
    read_at = [descriptor = descriptor_, begin = begin_, label = label_](std::uint64_t offset,
                                                                         std::span<char> into) {
      require_whole(read_all_at(descriptor, begin + offset, into, label), into, label);
    };
  }
  return make_input(printable(label_.name), size_.value_or(0), std::move(encoding),
                    std::move(read_at));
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
  if (Access::kind(source_) == Kind::kBuffer) {
    return Access::bytes(source_).copy(into.data(), into.size(), done_);
  }
  if (Access::kind(source_) == Kind::kReader) {
    const std::size_t size = Access::read(source_)(into.data(), into.size());
    if (size > into.size()) label_.fail(0, "its reader returned more bytes than were asked for.");
    return size;
  }
  if (!size_) return read_some(descriptor_, into, label_, &monitor_);
  into = into.first(std::min<std::uint64_t>(into.size(), *size_ - done_));
  require_whole(read_all_at(descriptor_, begin_ + done_, into, label_), into, label_);
  return into.size();
}

}  // namespace rowsort::io
