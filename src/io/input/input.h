// Turns sources of every kind into plain, seekable bytes.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/monitor.h"
#include "io/encoding.h"
#include "io/input/spool.h"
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

// Throws if a source is a path that cannot be read, or if `target` is a descriptor that writes to
// one of them. Reads nothing. `target` may be null.
void check_sources(std::span<const Source> sources, const Target* target);

// The longest line that is worth spooling. Without it, one that never ends would fill the disk.
struct LineLimit {
  std::uint64_t bytes = UINT64_MAX;
  std::string advice{};       // what follows "this row is longer than"
  std::string ends = "\n\r";  // the bytes that end a line, the commonest first

  // In some formats a line may be longer than a row.
  struct Leeway {
    char row_end = 0;  // also ends a row
    char footer = 0;   // once a line starts with it, there is no limit
  };
  std::function<Leeway(std::string_view start)> leeway{};  // by an input's first bytes
};

// The encoding to open inputs with. Rows that end with NUL look like UTF-16 or like no text at all,
// so for them nothing is detected.
inline std::string stated_encoding(const Options& options) {
  return options.zero_terminated && options.encoding.empty() ? "UTF-8" : options.encoding;
}

// What to do while a source is spooled.
struct Arrival {
  // Gets what has been spooled, before each read.
  std::function<void(std::unique_ptr<Input> so_far)> growth;
};

// Opens the sources, in order. Pipes, compressed files and transcoded text go to `spool`, which
// must outlive the inputs. They hold at most 12 descriptors at a time, however many they are.
// Binary files are refused by name. `encoding` is the user's, or empty.
Inputs open_inputs(std::span<const Source> sources, const std::string& encoding, unsigned threads,
                   Spool& spool, Monitor& monitor, const LineLimit& limit = {},
                   Escapes escapes = Escapes::kKeep, const Arrival& arrival = {});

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
// The same, of bytes that must outlive it.
std::unique_ptr<Input> viewed_input(std::string name, std::string_view bytes, Encoding encoding);

}  // namespace rowsort::io
