// An input that is read as it arrives, and of which only a moving window is held.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/input/loader.h"
#include "io/input/reader.h"

namespace rowsort::io {

// From read_at(): call receive(), and try again.
struct NotArrived {};

class StreamInput;

// Where streams are many, only the one that was used last keeps its window and decoder. The others
// decode again from their start, until they have dropped some of it.
struct LastUsed {
  const StreamInput* stream = nullptr;
};

// Its size() ends at a line end, and grows as it receives more. One thread at a time may use it.
class StreamInput final : public Input {
 public:
  // Detection looks no further in a file.
  static constexpr std::uint64_t kStartLines = 10'100;
  static constexpr std::uint64_t kStartBytes = 8 * kMiB;

  // Returns the decoded bytes from the first.
  using Decode = std::function<Decoded()>;

  // `again` is empty if the source can be read only once; `last_used` may be null. `line_ends` are
  // as in LineLimit.
  StreamInput(std::string name, Decoded stream, Decode again, std::shared_ptr<LastUsed> last_used,
              std::string line_ends);

  // It may pass size(), up to arrived().
  void read_at(std::uint64_t offset, std::span<char> into) const override;
  [[nodiscard]] bool is_whole() const override { return has_ended_; }
  [[nodiscard]] bool has_gaps() const override { return first_.offset > 0; }
  [[nodiscard]] LinePlace line_before(std::uint64_t offset) const override;

  [[nodiscard]] bool may_wait() const { return !again_; }
  // Whether it gives up its memory to another stream, as long as it has no gaps.
  [[nodiscard]] bool takes_turns() const { return again_ && last_used_; }
  [[nodiscard]] std::uint64_t arrived() const { return arrived_; }

  // Makes size() that of the first `lines` lines, or of those in the first `bytes`, and at least
  // one unless it passes `line_limit`. It does not depend on how the bytes arrive.
  void receive_start(std::uint64_t lines, std::uint64_t bytes, std::uint64_t line_limit);
  // Waits for `least` more bytes or the end, and takes up to `most`.
  void receive(std::size_t least, std::size_t most);

  // Frees the bytes from `top` up to `first`. Later calls give the same `top`.
  void drop(std::uint64_t top, LinePlace first);
  // Keeps the line of a byte that will be dropped.
  void note(LinePlace place) { noted_.emplace(place.offset, place.line); }

 private:
  void wake() const;
  void fetch(std::size_t least, std::size_t most);
  [[nodiscard]] std::string_view from(std::uint64_t offset) const {
    return window_.view().substr(offset - window_begin_);
  }

  mutable std::optional<Reader> stream_;  // empty at the end, and while it sleeps
  mutable Bytes window_;
  mutable bool is_asleep_ = false;
  Decode again_;
  std::shared_ptr<LastUsed> last_used_;
  std::string line_ends_;
  std::string top_;
  std::uint64_t window_begin_ = 0;
  LinePlace first_;  // that is not dropped
  std::uint64_t arrived_ = 0;
  bool has_ended_ = false;
  std::exception_ptr failure_;  // bytes may be lost, so every later read fails too
  std::map<std::uint64_t, std::uint64_t> noted_;
};

// As open_inputs(), but what that would spool is a StreamInput that has received its first lines.
// They take turns if they are many, or are to be read `one_by_one`.
Inputs open_streams(std::span<const Source> sources, const std::string& encoding, Monitor& monitor,
                    const LineLimit& limit, bool one_by_one = false);

}  // namespace rowsort::io
