#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/encoding.h"
#include "io/monitor.h"
#include "io/spool.h"
#include "rowsort/streams.h"

namespace rowsort::io {

// One source as seekable bytes: not compressed, and not UTF-16. A byte order mark is kept, as the
// UTF-8 one.
class Input {
 public:
  Input(std::string name, std::uint64_t size, Encoding encoding)
      : name_(std::move(name)), size_(size), encoding_(std::move(encoding)) {}
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  virtual ~Input() = default;

  // Fills all of `into`, which must lie within size(). Threads may read at once.
  // Throws if the file has shrunk or been replaced.
  virtual void read_at(std::uint64_t offset, std::span<char> into) const = 0;

  // Fit for messages.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] const Encoding& encoding() const { return encoding_; }

 private:
  std::string name_;
  std::uint64_t size_;
  Encoding encoding_;
};

using Inputs = std::vector<std::unique_ptr<Input>>;

// Throws if a source is a path that cannot be read, or if `target` is a descriptor that writes to
// one of them. Reads nothing. `target` may be null.
void check_sources(std::span<const Source> sources, const Target* target);

// Opens the sources, in order. Pipes, compressed files and UTF-16 go to `spool`, which must outlive
// the inputs. They hold at most 12 descriptors at a time, however many they are. Binary files are
// refused by name. `encoding` is the user's, or empty.
Inputs open_inputs(std::span<const Source> sources, const std::string& encoding, unsigned threads,
                   Spool& spool, Monitor& monitor);

// Like open_inputs() for one source, but stops at `size` bytes, perhaps in the middle of a row.
std::unique_ptr<Input> open_start(const Source& source, const std::string& encoding,
                                  std::size_t size);

// The bytes of `spool` from `begin` to its present end.
std::unique_ptr<Input> spooled_input(std::string name, const Spool& spool, std::uint64_t begin,
                                     Encoding encoding);

// An Input whose read_at() is the one given. `name` is fit for messages.
using ReadAt = std::function<void(std::uint64_t offset, std::span<char> into)>;
std::unique_ptr<Input> make_input(std::string name, std::uint64_t size, Encoding encoding,
                                  ReadAt read_at);

}  // namespace rowsort::io
