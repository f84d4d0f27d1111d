// The stream that joins the stages of decoding.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "base/buffer.h"

namespace rowsort::io {

// Bytes in order, with look-ahead. Each stage of decoding is a Reader that owns the one before.
class Reader {
 public:
  // Puts some bytes in `into`, which is not empty, and returns how many. 0 means the end, and it
  // is not called again after that.
  using Fill = std::function<std::size_t(std::span<char> into)>;

  explicit Reader(Fill fill) : fill_(std::move(fill)) {}

  // As Fill. What has not been peeked at goes straight to `into`.
  std::size_t read(std::span<char> into);

  // The next bytes, which stay unread: at least `least` of them, unless the end comes sooner.
  std::string_view peek(std::size_t least = 1);
  // Reads `size` of the bytes that peek() returned.
  void skip(std::size_t size) { begin_ += size; }
  // Makes `bytes` the next to be read.
  void put_back(std::string_view bytes);

 private:
  std::size_t fill(std::span<char> into);
  [[nodiscard]] std::string_view ahead() const { return ahead_.view().substr(begin_); }

  Fill fill_;
  bool ended_ = false;
  Bytes ahead_;
  std::size_t begin_ = 0;
};

// A Reader that keeps `stage` alive, whose read() is its Fill.
template <class Stage>
Reader reader_of(std::shared_ptr<Stage> stage) {
  return Reader([stage = std::move(stage)](std::span<char> into) { return stage->read(into); });
}

// Returns less than `into.size()` only at the end. The read() of `stream` is as Reader::Fill.
template <class Stream>
std::size_t read_all(Stream& stream, std::span<char> into) {
  std::size_t done = 0;
  for (std::size_t size = 1; size > 0 && done < into.size(); done += size) {
    size = stream.read(into.subspan(done));
  }
  return done;
}

// Moves as many of `bytes` as fit, and returns how many.
inline std::size_t take_front(std::string_view& bytes, std::span<char> into) {
  const std::size_t size = bytes.copy(into.data(), into.size());
  bytes.remove_prefix(size);
  return size;
}

}  // namespace rowsort::io
