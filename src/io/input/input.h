// Plain, seekable bytes, whatever kind of source they came from.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/buffer.h"
#include "base/monitor.h"
#include "io/encoding.h"
#include "io/input/reader.h"
#include "io/input/spool.h"
#include "io/os/mapping.h"
#include "io/transcode.h"
#include "rowsort/options.h"
#include "rowsort/streams.h"

namespace rowsort::io {

// A byte, and the line that it is in.
struct LinePlace {
  std::uint64_t offset = 0;
  std::uint64_t line = 1;
};

// One source as seekable bytes: not compressed, and transcoded if need be. A byte order mark is
// kept, as the UTF-8 one.
class Input {
 public:
  Input(std::string name, std::uint64_t size, Encoding encoding)
      : name_(std::move(name)), size_(size), encoding_(std::move(encoding)) {}
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  virtual ~Input() = default;

  // Fills all of `into`, which must lie within size(). Threads may read at once.
  // Throws if the file has shrunk, or been rewritten or replaced.
  virtual void read_at(std::uint64_t offset, std::span<char> into) const = 0;
  // Likewise, copies the ranges end to end. `to` is padded.
  virtual void gather(std::span<const Range> ranges, char* to) const;
  // While the result is held, gather() is quick, and all the bytes count as resident. Null if that
  // cannot be had. No thread may be reading when it is taken or dropped.
  [[nodiscard]] virtual std::shared_ptr<const Mapping> map(unsigned /*threads*/) const {
    return nullptr;
  }
  // Whether it is a file that has been appended to. Reads then notice a change only at its ends.
  [[nodiscard]] virtual bool has_grown() const { return false; }

  // Fit for messages.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] const Encoding& encoding() const { return encoding_; }

  // Of a stream, size() may be only what has arrived, and some rows may be gone. Lines are then
  // counted on from a place that is not after `offset`.
  [[nodiscard]] virtual bool is_whole() const { return true; }
  [[nodiscard]] virtual bool has_gaps() const { return false; }
  [[nodiscard]] virtual LinePlace line_before(std::uint64_t /*offset*/) const { return {}; }

 protected:
  void resize(std::uint64_t size) { size_ = size; }

 private:
  std::string name_;
  std::uint64_t size_;
  Encoding encoding_;
};

using Inputs = std::vector<std::unique_ptr<Input>>;

// The bytes of `spool` from `begin` to its present end.
std::unique_ptr<Input> spooled_input(std::string name, const Spool& spool, std::uint64_t begin,
                                     Encoding encoding);

// Those in `ranges`, joined.
std::unique_ptr<Input> scattered_input(std::string name, const Spool& spool,
                                       std::span<const Spool::Range> ranges, Encoding encoding);

// An Input whose read_at() is the one given. `name` is fit for messages.
using ReadAt = std::function<void(std::uint64_t offset, std::span<char> into)>;
std::unique_ptr<Input> make_input(std::string name, std::uint64_t size, Encoding encoding,
                                  ReadAt read_at);
// The same, of bytes that must outlive it.
std::unique_ptr<Input> viewed_input(std::string name, std::string_view bytes, Encoding encoding);
// The same, of bytes that it keeps.
std::unique_ptr<Input> held_input(std::string name, Bytes bytes, Encoding encoding);

// Its bytes from the first. A `monitor`, which may be null, is polled at each read.
Reader::Fill read_in_order(std::shared_ptr<const Input> input, Monitor* monitor);

}  // namespace rowsort::io
