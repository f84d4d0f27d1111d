// What comes before any type: decoding a cell, and telling whether it is missing.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/buffer.h"
#include "base/text.h"
#include "io/encoding.h"
#include "keys/key.h"
#include "keys/types.h"

namespace rowsort::keys {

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

  // A decoded cell as the types that can be inferred read it: without the ="…" or the apostrophe by
  // which spreadsheets keep it as text, and with its digits in ASCII. Padded, until the next call.
  std::string_view plain_value(std::string_view cell, bool ascii) {
    if (cell.starts_with('=') || cell.starts_with('\'')) cell = unwrapped(cell);
    return ascii ? cell : with_ascii_digits(cell);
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
  [[nodiscard]] bool is_missing_value(std::string_view cell) const {
    if (!cell.empty() && is_digit(cell.front())) return is_named_missing(cell);
    return is_missing_unless_digit(cell);
  }

  // How the cells begin that are missing as values but not as text, or that plain_value() changes.
  static std::span<const PrefixPattern> prefixes();

 private:
  [[nodiscard]] bool is_missing_unless_digit(std::string_view cell) const;
  static std::string_view unwrapped(std::string_view cell);
  std::string_view with_ascii_digits(std::string_view cell);
  static std::uint64_t size_bit(std::string_view text) { return 1ULL << (text.size() % 64); }
  [[nodiscard]] bool is_listed(std::string_view cell) const;

  const CellRules& rules_;
  std::uint64_t named_sizes_ = 0;  // spares most cells the search
  io::CellDecoder decoder_;
  Bytes decoded_;
  Bytes plain_;
};

}  // namespace rowsort::keys
