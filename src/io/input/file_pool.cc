#include "io/input/file_pool.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <functional>
#include <string_view>
#include <utility>

#include "base/bytes.h"

namespace rowsort::io {
namespace {

bool is_same_time(const timespec& a, const timespec& b) {
  return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

}  // namespace

bool is_unchanged(const struct stat& before, const struct stat& after) {
  return before.st_dev == after.st_dev && before.st_ino == after.st_ino &&
         before.st_size == after.st_size && is_same_time(before.st_mtim, after.st_mtim);
}

FileVersion::FileVersion(int descriptor, const struct stat& status, const FileLabel& label)
    : size_(status.st_size), modified_(status.st_mtim), ends_(hash_ends(descriptor, label)) {}

std::size_t FileVersion::hash_ends(int descriptor, const FileLabel& label) const {
  std::array<char, 8192> ends{};
  const auto size = static_cast<std::size_t>(size_);
  const std::size_t each = std::min(size, ends.size() / 2);
  read_all_at(descriptor, 0, {ends.data(), each}, label);
  if (size > each) read_all_at(descriptor, size - each, {ends.data() + each, each}, label);
  return std::hash<std::string_view>()({ends.data(), 2 * each});
}

// A write sets the time before it changes a byte, so a look after the read misses none. An append
// sets it too: a file that has grown is judged by the two ends of its old bytes.
void FileVersion::read_at(int descriptor, std::uint64_t offset, std::span<char> into,
                          const FileLabel& label) const {
  const std::size_t got = read_all_at(descriptor, offset, into, label);
  struct stat now{};
  if (fstat(descriptor, &now) != 0) label.fail(errno);
  if (got < into.size() || now.st_size < size_) {
    label.fail(EIO,
               "the file shrank while it was being read. Sort it when nothing is changing it.");
  }
  if (now.st_size == size_ ? !is_same_time(now.st_mtim, modified_)
                           : hash_ends(descriptor, label) != ends_) {
    label.fail(
        EIO,
        "the file was rewritten while it was being read. Sort it when nothing is changing it.");
  }
}

FilePool::Identity FilePool::identify(const Descriptor& file, const FileLabel& label) {
  struct stat status{};
  if (fstat(file.get(), &status) != 0) label.fail(errno);
  Identity identity{status.st_dev, status.st_ino};
  struct statx extended{};
  if (statx(file.get(), "", AT_EMPTY_PATH, STATX_BTIME, &extended) == 0 &&
      (extended.stx_mask & STATX_BTIME) != 0) {
    identity.born_second = extended.stx_btime.tv_sec;
    identity.born_nanosecond = extended.stx_btime.tv_nsec;
  }
  return identity;
}

std::size_t FilePool::add(Descriptor file, FileLabel label, const FileVersion& version) {
  const Identity identity = identify(file, label);
  make_room();
  files_.push_back({std::move(label), identity, version, std::move(file)});
  open_.push_back(files_.size() - 1);
  return open_.back();
}

// Finding a file's header and footer takes a dozen small reads in a row. With many small files,
// those would be most of the time.
std::shared_ptr<const std::string> FilePool::copy_if_read_again(std::size_t number) {
  constexpr std::uint64_t kMaxCopied = 64 * kKiB;
  const std::uint64_t size = files_[number].version.size();
  if (files_.size() <= kMaxOpen || size > kMaxCopied) return nullptr;
  std::unique_lock lock(mutex_);
  if (std::exchange(last_read_, number) != number) return last_read_copy_ = nullptr;
  if (last_read_copy_) return last_read_copy_;
  lock.unlock();
  auto copy = std::make_shared<std::string>(size, '\0');
  read_file(number, 0, *copy);
  lock.lock();
  if (last_read_ == number) last_read_copy_ = copy;
  return copy;
}

void FilePool::read_at(std::size_t number, std::uint64_t offset, std::span<char> into) {
  const auto copy = copy_if_read_again(number);
  if (!copy) return read_file(number, offset, into);
  copy->copy(into.data(), into.size(), offset);
}

void FilePool::read_file(std::size_t number, std::uint64_t offset, std::span<char> into) {
  struct Loan {
    FilePool& pool;
    std::size_t number;
    ~Loan() { pool.give_back(number); }
  };
  borrow(number);
  const Loan loan{*this, number};
  const File& file = files_[number];
  file.version.read_at(file.descriptor.get(), offset, into, file.label);
}

void FilePool::borrow(std::size_t number) {
  File& file = files_[number];
  std::unique_lock lock(mutex_);
  freed_.wait(lock, [&] { return file.descriptor || make_room(); });
  if (!file.descriptor) {
    Descriptor again = open_file(file.label.name, O_RDONLY | O_NONBLOCK, file.label);
    if (identify(again, file.label) != file.identity) {
      file.label.fail(
          ESTALE, "it was replaced while it was being read. Sort it when nothing is changing it.");
    }
    file.descriptor = std::move(again);
  }
  std::erase(open_, number);
  open_.push_back(number);
  ++file.readers;
}

void FilePool::give_back(std::size_t number) {
  const std::lock_guard lock(mutex_);
  if (--files_[number].readers == 0) freed_.notify_all();
}

bool FilePool::make_room() {
  if (open_.size() < kMaxOpen) return true;
  const auto idle =
      std::ranges::find_if(open_, [&](std::size_t each) { return files_[each].readers == 0; });
  if (idle == open_.end()) return false;
  files_[*idle].descriptor = Descriptor();
  open_.erase(idle);
  return true;
}

}  // namespace rowsort::io
