// File descriptors, and transfers that outlast signals, short counts and non-blocking mode.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/monitor.h"
#include "io/os/file_error.h"

namespace rowsort::io {

// Owns one descriptor, or none.
class Descriptor {
 public:
  Descriptor() = default;
  // A negative `number`, as a failed open() returns, is none.
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

  // Throws if the file system reports a failed write only now, as NFS does.
  void close(const FileLabel& label);

 private:
  int number_ = -1;
};

// Every function below throws through `label`. A `monitor`, which may be null, is polled while the
// call waits, so that the user can cancel.

// Opens a file that exists. O_CLOEXEC is implied. Even with O_NONBLOCK, it waits out a lease,
// and waits for the reader of a FIFO that it is to write.
Descriptor open_file(const std::string& path, int flags, const FileLabel& label,
                     Monitor* monitor = nullptr);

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

}  // namespace rowsort::io
