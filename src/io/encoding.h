// Names of encodings, and key cells as UTF-8.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "base/fields.h"

namespace rowsort::io {

// How an input's characters are stored. UTF-8 and single-byte supersets of ASCII stay as they are,
// and only their key cells are decoded. In the rest a byte that looks like a delimiter may be part
// of a character, so they become UTF-8 on the way in, and themselves again on the way out.
// Bytes that are no text have the name of their format.
struct Encoding {
  enum class Form { kUtf8, kUtf16Le, kUtf16Be, kSingleByte, kCharset, kBinary };
  Form form = Form::kUtf8;
  std::string name = "UTF-8";

  [[nodiscard]] bool is_utf16() const { return form == Form::kUtf16Le || form == Form::kUtf16Be; }
  [[nodiscard]] bool is_transcoded() const { return is_utf16() || form == Form::kCharset; }
  [[nodiscard]] bool is_binary() const { return form == Form::kBinary; }
  bool operator==(const Encoding&) const = default;
  ROWSORT_FIELDS(form, name)
};

// The encoding that the user calls `name`. Plain "UTF-16" and "UTF-32" are little-endian here; the
// content may say otherwise. Throws Error (kUsage) if ICU lacks it, or its lines cannot be moved.
Encoding named_encoding(const std::string& name);

Encoding utf16_encoding(bool big_endian);

// UTF-8 `text` as an Input of this encoding would hold it; or nothing if it lacks a character.
std::optional<std::string> as_in_input(std::string_view text, const Encoding& encoding);

// Turns the cells of an Input into valid UTF-8. Threads may share one.
class CellDecoder {
 public:
  using HighBytes = std::array<char16_t, 128>;  // what a single-byte set has above ASCII

  explicit CellDecoder(const Encoding& encoding = {});

  // Returns `cell` itself if it needs no decoding; otherwise a padded view of `scratch`. In UTF-8
  // and UTF-16, a cell that is not valid is read as Windows-1252.
  std::string_view decode(std::string_view cell, Bytes& scratch) const;
  [[nodiscard]] std::string decode(std::string_view cell) const;
  // Whether valid UTF-8 is returned as it is.
  [[nodiscard]] bool keeps_utf8() const { return keeps_utf8_; }

 private:
  bool keeps_utf8_ = true;
  bool has_escapes_ = false;
  HighBytes high_bytes_{};
};

}  // namespace rowsort::io
