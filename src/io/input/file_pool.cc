#include "io/input/file_pool.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <functional>
#include <string_view>
#include <thread>
#include <utility>

#include "base/bytes.h"
#include "base/text.h"

namespace rowsort::io {
namespace {

bool is_same_time(const timespec& a, const timespec& b) {
  return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

[[noreturn]] void refuse_change(const FileLabel& label, int code, const std::string& change) {
  label.fail(code, change + " while it was being read. Sort it when nothing is changing it.");
}

class FileInput final : public Input {
 public:
  using Lend = std::function<void(const FilePool::Use&)>;

  FileInput(std::string name, std::uint64_t size, Encoding encoding, Lend lend)
      : Input(std::move(name), size, std::move(encoding)), lend_(std::move(lend)) {}

  void read_at(std::uint64_t offset, std::span<char> into) const override {
    if (const auto mapping = mapping_.lock()) return confirm(mapping->read_at(offset, into));
    lend_([&](const FileVersion& version, int file) { version.read_at(file, offset, into); });
  }

  void gather(std::span<const Range> ranges, char* to) const override {
    const auto mapping = mapping_.lock();
    mapping ? confirm(mapping->gather(ranges, to)) : Input::gather(ranges, to);
  }

  [[nodiscard]] std::shared_ptr<const Mapping> map(unsigned threads) const override {
    std::shared_ptr<const Mapping> mapping;
    lend_([&](const FileVersion& version, int file) { mapping = version.map(file, threads); });
    mapping_ = mapping;
    return mapping;
  }

  [[nodiscard]] bool has_grown() const override {
    bool grew = false;
    lend_([&](const FileVersion& version, int file) { grew = version.has_grown(file); });
    return grew;
  }

 private:
  void confirm(bool is_whole) const {
    lend_([&](const FileVersion& version, int file) { version.confirm(file, is_whole); });
  }

  Lend lend_;
  mutable std::weak_ptr<const Mapping> mapping_;
};

}  // namespace

bool is_unchanged(const struct stat& before, const struct stat& after) {
  return is_same_file(before, after) && before.st_size == after.st_size &&
         is_same_time(before.st_mtim, after.st_mtim);
}

FileVersion::FileVersion(const Descriptor& file, const struct stat& status, off_t begin,
                         FileLabel label)
    : label_(std::move(label)),
      begin_(begin),
      end_(status.st_size),
      modified_(status.st_mtim),
      ends_(hash_ends(file.get())) {
  if (!file.is_owned()) lseek(file.get(), end_, SEEK_SET);
}

std::size_t FileVersion::hash_ends(int descriptor) const {
  std::array<char, 8192> ends{};
  const auto size = static_cast<std::size_t>(end_);
  const std::size_t each = std::min(size, ends.size() / 2);
  read_all_at(descriptor, 0, {ends.data(), each}, label_);
  if (size > each) read_all_at(descriptor, size - each, {ends.data() + each, each}, label_);
  return std::hash<std::string_view>()({ends.data(), 2 * each});
}

void FileVersion::read_at(int descriptor, std::uint64_t offset, std::span<char> into) const {
  confirm(descriptor, read_all_at(descriptor, begin_ + offset, into, label_) == into.size());
}

// A write sets the time before it changes a byte, so a look after the read misses none. An append
// sets it too: a file that has grown is judged by the two ends of its old bytes.
void FileVersion::confirm(int descriptor, bool is_whole) const {
  constexpr int kLooks = 50;
  struct stat now = status_of(descriptor, label_);
  const auto is_only_touched = [&] {
    return now.st_size == end_ && !is_same_time(now.st_mtim, modified_);
  };
  // So it seems too in the middle of an append, whose size comes last.
  for (int look = 0; look < kLooks && is_only_touched(); ++look) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    now = status_of(descriptor, label_);
  }
  if (now.st_size < end_) refuse_change(label_, EIO, "the file shrank");
  if (is_only_touched() || (now.st_size > end_ && hash_ends(descriptor) != ends_)) {
    refuse_change(label_, EIO, "the file was rewritten");
  }
  if (!is_whole) label_.fail(EIO);
}

FilePool::Identity FilePool::identify(const Descriptor& file, const FileLabel& label) {
  struct statx extended{};
  if (statx(file.get(), "", AT_EMPTY_PATH, STATX_INO | STATX_BTIME, &extended) != 0) {
    const struct stat status = status_of(file.get(), label);
    return {status.st_dev, status.st_ino};
  }
  if ((extended.stx_mask & STATX_BTIME) == 0) extended.stx_btime = {};
  return {makedev(extended.stx_dev_major, extended.stx_dev_minor), extended.stx_ino,
          extended.stx_btime.tv_sec, extended.stx_btime.tv_nsec};
}

std::size_t FilePool::add(Descriptor file, FileVersion version) {
  const Identity identity = identify(file, version.label());
  const std::lock_guard lock(mutex_);
  files_.push_back({identity, std::move(version), {}});
  if (keeps_open_ && open_.size() < kMaxOpen) {
    files_.back().descriptor = std::move(file);
    open_.push_back(files_.size() - 1);
  }
  return files_.size() - 1;
}

void FilePool::lend(std::size_t number, const Use& use) {
  struct Loan {
    FilePool& pool;
    std::size_t number;
    ~Loan() { pool.give_back(number); }
  };
  borrow(number);
  const Loan loan{*this, number};
  const File& file = files_[number];
  use(file.version, file.descriptor.get());
}

// A file that has a reader but no descriptor is being opened. That is done without the lock, since
// it takes as long as reading a small file.
void FilePool::borrow(std::size_t number) {
  File& file = files_[number];
  Descriptor idlest;
  std::unique_lock lock(mutex_);
  freed_.wait(lock, [&] { return file.descriptor || (file.readers == 0 && make_room(idlest)); });
  std::erase(open_, number);
  open_.push_back(number);
  ++file.readers;
  if (file.descriptor) return;
  lock.unlock();
  idlest = Descriptor();
  try {
    const FileLabel& label = file.version.label();
    Descriptor again = open_file(label.name, O_RDONLY | O_NONBLOCK, label);
    if (identify(again, label) != file.identity) refuse_change(label, ESTALE, "it was replaced");
    lock.lock();
    file.descriptor = std::move(again);
    freed_.notify_all();
  } catch (...) {
    give_back(number);
    throw;
  }
}

void FilePool::give_back(std::size_t number) {
  const std::lock_guard lock(mutex_);
  File& file = files_[number];
  if (!file.descriptor) std::erase(open_, number);
  if (--file.readers == 0) freed_.notify_all();
}

bool FilePool::make_room(Descriptor& to_close) {
  if (open_.size() < kMaxOpen) return true;
  const auto idle =
      std::ranges::find_if(open_, [&](std::size_t each) { return files_[each].readers == 0; });
  if (idle == open_.end()) return false;
  to_close = std::move(files_[*idle].descriptor);
  open_.erase(idle);
  return true;
}

std::unique_ptr<Input> file_input(Descriptor file, FileVersion version, Encoding encoding,
                                  const std::shared_ptr<FilePool>& pool) {
  std::string name = printable(version.label().name);
  const std::uint64_t size = version.size();
  FileInput::Lend lend;
  if (file.is_owned()) {
    const std::size_t number = pool->add(std::move(file), std::move(version));
    lend = std::bind_front(&FilePool::lend, pool, number);
  } else {
    lend = [version, number = file.get()](const FilePool::Use& use) { use(version, number); };
  }
  return std::make_unique<FileInput>(std::move(name), size, std::move(encoding), std::move(lend));
}

}  // namespace rowsort::io
