#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "io/buffer.h"
#include "io/encoding.h"
#include "keys/key.h"
#include "keys/opening.h"
#include "keys/swar.h"

namespace rowsort::keys {

// What comes before any type: decoding a cell, and telling whether it is missing.
class CellReader {
 public:
  // `rules` must outlive it.
  explicit CellReader(const CellRules& rules);

  [[nodiscard]] const CellRules& rules() const { return rules_; }
  [[nodiscard]] bool keeps_utf8() const { return decoder_.keeps_utf8(); }

  // Padded text in, padded UTF-8 out, which lasts until the next call.
  std::string_view decode(std::string_view cell) {
    return swar::is_ascii(cell) ? cell : decoder_.decode(cell, decoded_);
  }

  // Whether the user named any spellings of a missing cell.
  [[nodiscard]] bool has_named() const { return named_sizes_ != 0; }

  // These take decoded cells.
  [[nodiscard]] bool is_named_missing(std::string_view cell) const {
    return (named_sizes_ & size_bit(cell)) != 0 && is_listed(cell);
  }
  [[nodiscard]] bool is_missing_text(std::string_view cell) const {
    return cell.empty() ? !rules_.nothing_is_missing : is_named_missing(cell);
  }
  // For the types that can be inferred, to which "N/A" and "--" are missing too.
  [[nodiscard]] bool is_missing_value(std::string_view cell) const;

  // How the cells begin that are missing as values but not as text.
  static std::span<const Opening> missing_word_openings();

 private:
  static std::uint64_t size_bit(std::string_view text) { return 1ULL << (text.size() % 64); }
  [[nodiscard]] bool is_listed(std::string_view cell) const;

  const CellRules& rules_;
  std::uint64_t named_sizes_ = 0;  // spares most cells the search
  io::CellDecoder decoder_;
  io::Bytes decoded_;
};

}  // namespace rowsort::keys
