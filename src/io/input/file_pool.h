// Regular files that are read in place: any number within the limit on open files, and each watched
// for changes.
#pragma once

#include <sys/stat.h>

#include <condition_variable>
#include <cstdint>
#include <ctime>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "io/input/input.h"
#include "io/os/descriptor.h"

namespace rowsort::io {

// Whether nothing was written to a file between two looks at it.
bool is_unchanged(const struct stat& before, const struct stat& after);

// A file from `begin` to its end, as it was when it was opened. It may grow, as a log does, but its
// old bytes must stay.
class FileVersion {
 public:
  // Whoever shares a borrowed `file` then finds the bytes consumed, as after read().
  FileVersion(const Descriptor& file, const struct stat& status, off_t begin, FileLabel label);

  // Fills all of `into` with bytes of this version, or throws. Threads may read at once.
  void read_at(int descriptor, std::uint64_t offset, std::span<char> into) const;
  // After reading it in another way: throws unless it is still this version, and the read
  // `is_whole`.
  void confirm(int descriptor, bool is_whole) const;
  [[nodiscard]] bool has_grown(int descriptor) const {
    return status_of(descriptor, label_).st_size > end_;
  }
  [[nodiscard]] std::unique_ptr<Mapping> map(int descriptor, unsigned threads) const {
    return Mapping::of(descriptor, begin_, end_, threads);
  }

  [[nodiscard]] std::uint64_t size() const { return static_cast<std::uint64_t>(end_ - begin_); }
  [[nodiscard]] const FileLabel& label() const { return label_; }

 private:
  [[nodiscard]] std::size_t hash_ends(int descriptor) const;

  FileLabel label_;
  off_t begin_;
  off_t end_;
  timespec modified_;
  std::size_t ends_;
};

// Reads any number of regular files through a few descriptors, closing the idlest and opening it
// again by its path when it is next needed. Threads may share one.
class FilePool {
 public:
  static constexpr std::size_t kMaxOpen = 10;

  // From now on add() closes its file, so that kMaxOpen threads may each have one open instead.
  void keep_none_open() { keeps_open_ = false; }
  // Takes `file`, which was opened from the path in its label, and returns its number here.
  std::size_t add(Descriptor file, FileVersion version);

  // Keeps the file open for the call. Throws if the path has come to name another file.
  using Use = std::function<void(const FileVersion& version, int descriptor)>;
  void lend(std::size_t number, const Use& use);

 private:
  // Inode numbers are reused at once, so the time of creation counts too, where there is one.
  struct Identity {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    std::int64_t born_second = 0;
    std::uint32_t born_nanosecond = 0;
    bool operator==(const Identity&) const = default;
  };
  struct File {
    Identity identity;
    FileVersion version;
    Descriptor descriptor;
    unsigned readers = 0;
  };

  static Identity identify(const Descriptor& file, const FileLabel& label);
  void borrow(std::size_t number);
  void give_back(std::size_t number);
  bool make_room(Descriptor& to_close);

  std::mutex mutex_;
  std::condition_variable freed_;
  std::deque<File> files_;         // add() may not run beside lend()
  std::vector<std::size_t> open_;  // least recently used first
  bool keeps_open_ = true;
};

// Reads `file` where it lies: through the pool, unless it is borrowed.
std::unique_ptr<Input> file_input(Descriptor file, FileVersion version, Encoding encoding,
                                  const std::shared_ptr<FilePool>& pool);

}  // namespace rowsort::io
