// Turns cells, as one Input holds them, into cells as another would.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "base/buffer.h"
#include "io/charset.h"
#include "io/encoding.h"

namespace rowsort::io {

// Each thread needs its own. ASCII never changes.
class CellRecoder {
 public:
  // From UTF-8, a cell that is not valid is read as Windows-1252, as a key is.
  CellRecoder(const Encoding& from, const Encoding& to);

  // Returns `cell` or a padded view that lasts until the next call; or nothing if the second
  // encoding lacks a character, which lacking() then gives.
  std::optional<std::string_view> recode(std::string_view cell);
  [[nodiscard]] char32_t lacking() const { return lacking_; }

 private:
  // In a single-byte set, its byte. Elsewhere any but 0, which is for one that the set lacks.
  char byte_for(char32_t code);

  CellDecoder decoder_;
  bool is_decoded_;
  bool is_single_byte_;
  std::optional<Charset> charset_;  // unless it is Unicode
  std::unordered_map<char32_t, char> bytes_;
  Bytes decoded_;
  Bytes encoded_;
  char32_t lacking_ = 0;
};

}  // namespace rowsort::io
