// Gives each line one key, whose bytes compare as GNU sort compares the lines.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/buffer.h"
#include "gnu/marks.h"
#include "gnu/orderings/byte_order.h"
#include "gnu/orderings/collator.h"
#include "gnu/orderings/conventions.h"
#include "gnu/settings.h"
#include "pipeline/key_prefixes.h"

namespace rowsort::gnu {

// The code in which every key ends with its whole line, if they do.
std::optional<ByteOrder> line_code(const Order& order);

// For one thread. It follows the process's locale.
class LineEncoder {
 public:
  // With `prefixes`, it gives no more of a key than suffices. Both must outlive it.
  explicit LineEncoder(const Order& order, const pipeline::KeyPrefixes* prefixes = nullptr);

  // Takes whole lines, which are padded and must stay until they are encoded.
  void open(std::string_view text);
  // Replaces `keys` with those of the next lines, which stop once they pass `limit` bytes.
  // Returns how many; 0 means the end.
  std::size_t encode(Bytes& keys, std::uint64_t limit = UINT64_MAX);

  [[nodiscard]] bool done() const { return next_ + 1 == line_bounds_.size(); }
  // Where each of those lines starts in the text and in the keys, and where the last ends.
  [[nodiscard]] const std::uint32_t* line_bounds() const { return &line_bounds_[first_]; }
  [[nodiscard]] const std::uint32_t* key_bounds() const {
    return is_bare_ ? line_bounds() : key_bounds_.data();
  }

 private:
  // Offsets in the text, without the terminator.
  struct Line {
    std::uint32_t begin;
    std::uint32_t end;
  };

  [[nodiscard]] std::uint32_t advance(std::uint32_t field, const Position& by, Line line) const;
  [[nodiscard]] std::string_view cut(const Key& key, Line line) const;
  void append_text(std::string_view text, Bytes& keys);
  void append_ordered(std::string_view text, Ordering ordering, Bytes& keys);
  // It may stop once `keys` has `enough` bytes.
  void append_key(const Key& key, Line line, Bytes& keys, std::size_t enough = SIZE_MAX);
  bool append_prefix(Line line, Bytes& keys);
  void append_whole(Line line, Bytes& keys);

  const Order& order_;
  const pipeline::KeyPrefixes* prefixes_;
  Conventions conventions_;
  std::optional<Collator> collator_;
  std::optional<ByteOrder> line_code_;
  bool is_bare_;  // the keys are just the lines
  bool has_fields_;

  std::string_view text_;
  Buffer<std::uint32_t> line_bounds_;
  FieldMarks marks_;
  std::size_t first_ = 0;  // of the lines that were last encoded
  std::size_t next_ = 0;
  Buffer<std::uint32_t> key_bounds_;
  Bytes filtered_;
};

}  // namespace rowsort::gnu
