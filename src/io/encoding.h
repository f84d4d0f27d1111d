#pragma once

#include <array>
#include <string>
#include <string_view>

#include "io/buffer.h"

namespace rowsort::io {

// How an input's characters are stored. UTF-16 becomes UTF-8 on the way in and UTF-16 again on the
// way out, with no loss. Other inputs stay as they are, and only their key cells are decoded.
struct Encoding {
  enum class Form { kUtf8, kUtf16Le, kUtf16Be, kSingleByte };
  Form form = Form::kUtf8;
  std::string name = "UTF-8";

  [[nodiscard]] bool is_utf16() const { return form == Form::kUtf16Le || form == Form::kUtf16Be; }
  bool operator==(const Encoding&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    archive(form, name);
  }
};

// The encoding that the user calls `name`. Plain "UTF-16" is little-endian here; the content may
// say otherwise. Throws Error (kUsage) unless it is UTF-8, UTF-16 or a single-byte superset of
// ASCII.
Encoding named_encoding(const std::string& name);

Encoding utf16_encoding(bool big_endian);

// Turns the cells of an Input into valid UTF-8. Threads may share one.
class CellDecoder {
 public:
  explicit CellDecoder(const Encoding& encoding = {});

  // Returns `cell` itself if it needs no decoding; otherwise a padded view of `scratch`. Outside a
  // single-byte encoding, a cell that is not valid UTF-8 is read as Windows-1252.
  std::string_view decode(std::string_view cell, Bytes& scratch) const;
  [[nodiscard]] std::string decode(std::string_view cell) const;
  // Whether valid UTF-8 is returned as it is.
  [[nodiscard]] bool keeps_utf8() const { return keeps_utf8_; }

 private:
  bool keeps_utf8_ = true;
  std::array<char16_t, 128> high_bytes_{};
};

}  // namespace rowsort::io
