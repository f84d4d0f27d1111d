// File descriptors: transfers that outlast signals, short counts and non-blocking mode, and errors
// that name the file and a cure.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/monitor.h"

namespace rowsort::io {

// What a file is for, which decides what the user can do when it fails.
enum class Role { kInput, kOutput, kTemporary };

// A file as messages know it. A temporary file goes by its directory.
struct FileLabel {
  Role role;
  std::string name;  // as the user gave it

  // Throws Error (kSystem) for an errno value, with the usual cure.
  [[noreturn]] void fail(int code) const;
  // Likewise, in the caller's words. `code` may be 0.
  [[noreturn]] void fail(int code, std::string_view explanation) const;
};

// One descriptor, or none.
class Descriptor {
 public:
  Descriptor() = default;
  // Owns it. A negative `number`, as a failed open() returns, is none.
  explicit Descriptor(int number) : number_(number), is_owned_(number >= 0) {}
  // One that another opened, and that is never closed here.
  static Descriptor borrow(int number) {
    Descriptor borrowed;
    borrowed.number_ = number;
    return borrowed;
  }
  Descriptor(Descriptor&& other) noexcept { *this = std::move(other); }
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    std::swap(is_owned_, other.is_owned_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] bool is_owned() const { return is_owned_; }
  explicit operator bool() const { return number_ >= 0; }

  // Throws if the file system reports a failed write only now, as NFS does.
  void close(const FileLabel& label);

 private:
  int number_ = -1;
  bool is_owned_ = false;
};

inline bool is_same_file(const struct stat& a, const struct stat& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

// These throw through `label`. A `monitor`, which may be null, is polled while the
// call waits, so that the user can cancel.

// Opens a file that exists. O_CLOEXEC is implied. Even with O_NONBLOCK, it waits out a lease,
// and waits for the reader of a FIFO that it is to write.
Descriptor open_file(const std::string& path, int flags, const FileLabel& label,
                     Monitor* monitor = nullptr);

struct stat status_of(int descriptor, const FileLabel& label);

// Waits for some bytes and returns how many; 0 means the end.
std::size_t read_some(int descriptor, std::span<char> into, const FileLabel& label,
                      Monitor* monitor);

// Returns less than `into.size()` only at the end of the file.
std::size_t read_all_at(int descriptor, std::uint64_t offset, std::span<char> into,
                        const FileLabel& label);

void write_all(int descriptor, std::string_view bytes, const FileLabel& label, Monitor* monitor);
void write_all_at(int descriptor, std::uint64_t offset, std::string_view bytes,
                  const FileLabel& label);

// Lets a pipe hold more, so that its two ends take turns less often. Leaves other files alone.
void enlarge_pipe(int descriptor);

// Throws unless temporary files can be made in `directory`.
void check_temp_dir(const std::string& directory);

// A private file with no name, so that nothing is left however the process ends.
// Threads may use different ranges at once.
class TempFile {
 public:
  explicit TempFile(const std::string& directory);

  void write_at(std::uint64_t offset, std::string_view bytes);
  // Fills all of `into`.
  void read_at(std::uint64_t offset, std::span<char> into) const;
  // Frees the disk space of a range that will not be read again, if the file system can.
  void discard(std::uint64_t offset, std::uint64_t size);
  [[nodiscard]] int descriptor() const { return file_.get(); }

 private:
  FileLabel label_;
  Descriptor file_;
};

}  // namespace rowsort::io
