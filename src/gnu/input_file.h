// Inputs as raw bytes and as whole lines, from start to end. Nothing is detected or converted.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "base/buffer.h"
#include "io/input/file_pool.h"
#include "io/input/reader.h"
#include "io/os/descriptor.h"

namespace rowsort::gnu {

// A line and its key must fit a record of the Sorter.
inline constexpr std::uint64_t kMaxLineBytes = 1024 * kMiB;
[[noreturn]] void refuse_long_line();

// Throws unless all can be read. It opens none, since that would release the writer of a FIFO.
void check_readable(std::span<const std::string> names);

// A file that is open for reading, or standard input if its name is "-".
class InputFile {
 public:
  explicit InputFile(const std::string& name);

  // Waits for some bytes and returns how many; 0 means the end.
  std::size_t read(std::span<char> into);
  // Closes a regular file until the next read(), if the process is running short of descriptors.
  void rest();
  // Instead of those: the rest of a large regular file, read where it lies. Null for any other.
  std::unique_ptr<io::Input> in_place(const std::shared_ptr<io::FilePool>& pool);

  [[nodiscard]] const struct stat& status() const { return status_; }
  [[nodiscard]] bool is_regular() const { return S_ISREG(status_.st_mode); }

 private:
  struct stat open();

  io::FileLabel label_;
  io::Descriptor file_;  // none while it rests
  struct stat status_;
  std::uint64_t offset_ = 0;
};

// It rests between reads.
io::Reader::Fill read_file(InputFile file);

// Cuts a stream into blocks of whole lines. The last line gets a terminator if it has none.
class LineStream {
 public:
  LineStream(io::Reader::Fill fill, char terminator)
      : fill_(std::move(fill)), terminator_(terminator) {}

  // Replaces `text` with about `bytes` of lines, or with as many as have come: at least one.
  // Returns false at the end.
  bool read(Bytes& text, std::size_t bytes);

 private:
  io::Reader::Fill fill_;  // empty once it has ended
  char terminator_;
  std::string unfinished_;  // the start of the next line
};

}  // namespace rowsort::gnu
