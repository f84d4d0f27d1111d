#include "io/input/opened_source.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.h"
#include "io/access.h"
#include "io/compression/compression.h"
#include "io/input/sniff.h"

namespace rowsort::io {

OpenedSource::OpenedSource(const Source& source, Monitor& monitor)
    : source_(source), monitor_(monitor), label_{Role::kInput, Access::name(source)} {
  switch (Access::kind(source)) {
    case Access::SourceKind::kBuffer:
      size_ = Access::bytes(source).size();
      head_ = Access::bytes(source).substr(0, kHeadSize);
      break;
    case Access::SourceKind::kFile:
      // With O_NONBLOCK, the wait for a FIFO's writer moves to read_some(), where it can be
      // cancelled.
      adopt(open_file(label_.name, O_RDONLY | O_NONBLOCK, label_, &monitor));
      break;
    case Access::SourceKind::kDescriptor:
      adopt(Descriptor::borrow(Access::descriptor(source)));
      break;
    case Access::SourceKind::kReader:
      break;
  }
}

void OpenedSource::adopt(Descriptor file) {
  file_ = std::move(file);
  const struct stat status = status_of(file_.get(), label_);
  if (S_ISFIFO(status.st_mode)) enlarge_pipe(file_.get());
  if (!S_ISREG(status.st_mode)) return;
  const off_t begin = file_.is_owned() ? 0 : lseek(file_.get(), 0, SEEK_CUR);
  if (begin < 0 || begin >= status.st_size) return;
  head_.resize(std::min<std::uint64_t>(status.st_size - begin, kHeadSize));
  // Files in /proc claim no bytes, and those in /sys too many. Both are read as streams.
  if (read_all_at(file_.get(), begin, head_, label_) < head_.size()) return;
  size_ = version_.emplace(file_, status, begin, label_).size();
}

std::string OpenedSource::name() const { return printable(label_.name); }

std::optional<Encoding> OpenedSource::plain_encoding(const std::string& stated) const {
  if (!size_ || compression_of_content(head_) != nullptr) return std::nullopt;
  Encoding found = sniff(head_, stated, name());
  if (found.is_transcoded()) return std::nullopt;
  return found;
}

std::unique_ptr<Input> OpenedSource::in_place(const std::shared_ptr<FilePool>& pool,
                                              Encoding encoding) {
  if (version_) return file_input(std::move(file_), *version_, std::move(encoding), pool);
  return viewed_input(name(), Access::bytes(source_), std::move(encoding));
}

std::size_t OpenedSource::read(std::span<char> into) {
  std::size_t size = 0;
  if (version_) {
    size = std::min<std::uint64_t>(into.size(), version_->size() - done_);
    version_->read_at(file_.get(), done_, into.first(size));
  } else if (file_) {
    size = read_some(file_.get(), into, label_, &monitor_);
  } else if (Access::kind(source_) == Access::SourceKind::kBuffer) {
    size = Access::bytes(source_).copy(into.data(), into.size(), done_);
  } else {
    size = Access::read(source_)(into.data(), into.size());
    if (size > into.size()) label_.fail(0, "its reader returned more bytes than were asked for.");
  }
  done_ += size;
  monitor_.advance(size);
  return size;
}

}  // namespace rowsort::io
