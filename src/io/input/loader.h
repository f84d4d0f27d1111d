// Turns sources of every kind into inputs.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/monitor.h"
#include "io/input/input.h"
#include "io/input/line_limit.h"
#include "io/input/spool.h"

namespace rowsort::io {

class FilePool;
class OpenedSource;
struct PackedInput;

// The encoding to open inputs with. Rows that end with NUL look like UTF-16 or like no text at all,
// so for them nothing is detected.
inline std::string stated_encoding(const Options& options) {
  return options.zero_terminated && options.encoding.empty() ? "UTF-8" : options.encoding;
}

struct Decoding {
  std::string encoding{};  // the user's, or empty
  unsigned threads = 1;
  LineLimit limit{};
  Escapes escapes = Escapes::kKeep;
  std::uint64_t spare_memory = 0;  // for the decoders that work beside the first
  bool takes_parquet = false;      // as it is, or else that is refused as other binary files are
};

struct Decoded {
  Reader bytes;
  Encoding encoding{};
  bool is_plain = true;  // it needed no decoding
};

// The same bytes in memory; or null, unless they are few and all at hand. Detection and sampling
// make many small reads, which would be much of a small table's time.
std::unique_ptr<Input> copy_if_small(const Input& input);

// Passes `raw` through the stages that it turns out to need. `name` is fit for messages.
Decoded decode(Reader raw, const std::string& name, const Decoding& decoding);

// For each source in turn: call open(), then load_more() until that returns false, then finish().
//
// Pipes, compressed files and transcoded text go to the spool, which must outlive the inputs. Those
// hold at most 12 descriptors at a time, however many they are. Binary files are refused by name.
class Loader {
 public:
  Loader(Decoding decoding, Spool& spool, Monitor& monitor);
  ~Loader();

  void open(const Source& source);
  bool load_more();
  // After that has returned true: what has been spooled.
  [[nodiscard]] std::unique_ptr<Input> so_far() const;
  std::unique_ptr<Input> finish(bool is_alone);

  // Instead, all of that at once, with archives unpacked side by side. Pipes and readers are still
  // read in their turn on the calling thread, and of several faults the first input's is thrown.
  Inputs load_all(std::span<const Source> sources);
  // Of Decoding::spare_memory, what may stay resident: malloc keeps each thread's last window.
  [[nodiscard]] std::uint64_t kept_bytes() const { return kept_bytes_; }

 private:
  class Spooling;

  [[nodiscard]] std::optional<Encoding> encoding_in_place(const OpenedSource& opened) const;
  void start(const std::shared_ptr<OpenedSource>& opened);
  void open_side_by_side(std::span<const Source> sources, Inputs& inputs);
  std::unique_ptr<Input> load_rest(bool is_alone);
  void unpack(std::vector<PackedInput> archives, Inputs& inputs);

  Decoding decoding_;
  Spool& spool_;
  Monitor& monitor_;
  std::shared_ptr<FilePool> files_;
  std::unique_ptr<Input> in_place_;
  std::unique_ptr<Spooling> spooling_;  // instead
  std::uint64_t kept_bytes_ = 0;
};

// Loader::load_all().
Inputs open_inputs(std::span<const Source> sources, Decoding decoding, Spool& spool,
                   Monitor& monitor);

// Like open_inputs() for one source, but stops at `size` bytes, perhaps in the middle of a row.
std::unique_ptr<Input> open_start(const Source& source, const std::string& encoding,
                                  std::size_t size);

}  // namespace rowsort::io
