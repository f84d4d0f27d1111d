// Stops the spooling of a line that is too long to be a row.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "base/monitor.h"
#include "io/input/input.h"
#include "io/input/reader.h"

namespace rowsort::io {

// The longest line that is worth spooling. Without it, one that never ends would fill the disk.
struct LineLimit {
  std::uint64_t bytes = UINT64_MAX;
  std::string advice{};       // what follows "this row is longer than"
  std::string ends = "\n\r";  // the bytes that end a line, the commonest first

  // In some formats a line may be longer than a row.
  struct Leeway {
    bool is_unlimited = false;
    char row_end = 0;  // also ends a row
    char footer = 0;   // once a line starts with it, there is no limit
  };
  std::function<Leeway(std::string_view start)> leeway{};  // by an input's first bytes
};

// Reads a stream until a line passes the limit.
class LimitedStream {
 public:
  // Both must outlive it.
  LimitedStream(Reader& stream, const LineLimit& limit)
      : stream_(stream), limit_(limit), ends_(limit.ends) {}

  // As Reader::Fill.
  std::size_t read(std::span<char> into);
  // Throws if it stopped at the limit. `input` holds all that it has read.
  void check_end(const Input& input, Monitor& monitor) const;

 private:
  [[nodiscard]] bool is_past_limit() const;
  void allow_for_format(std::string_view text);

  Reader& stream_;
  const LineLimit& limit_;
  std::string ends_;
  std::string start_;
  LineLimit::Leeway leeway_;
  bool has_footer_ = false;
  char last_ = 0;
  std::uint64_t line_bytes_ = 0;
};

}  // namespace rowsort::io
