// The start of an input, which is read once for all the formats that look at it.
#pragma once

#include <span>

#include "base/buffer.h"
#include "io/input/input.h"

namespace rowsort::detection {

// It has the input's offsets. A format that reads further, as Markdown does to find its table,
// reaches the input itself. For one thread.
class Sample : public io::Input {
 public:
  // `input` must outlive it.
  explicit Sample(const io::Input& input)
      : Input(input.name(), input.size(), input.encoding()), input_(input) {}

  void read_at(std::uint64_t offset, std::span<char> into) const override;
  [[nodiscard]] bool is_whole() const override { return input_.is_whole(); }
  [[nodiscard]] bool has_gaps() const override { return input_.has_gaps(); }
  [[nodiscard]] io::LinePlace line_before(std::uint64_t offset) const override {
    return input_.line_before(offset);
  }

 private:
  const io::Input& input_;
  mutable Bytes start_;  // as far as it has been asked for
};

}  // namespace rowsort::detection
