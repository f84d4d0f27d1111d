#include "io/recoder.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <array>

namespace rowsort::io {

CellRecoder::CellRecoder(const Encoding& from, const Encoding& to)
    : decoder_(from),
      is_decoded_(from.is_utf16()),
      is_single_byte_(to.form == Encoding::Form::kSingleByte) {
  if (is_single_byte_ || to.form == Encoding::Form::kCharset) charset_.emplace(to.name);
}

// One at a time, since ICU drops an invisible character that a set lacks, and reports nothing.
char CellRecoder::byte_for(char32_t code) {
  if (!charset_) return 1;
  const auto [known, is_new] = bytes_.try_emplace(code, 0);
  if (!is_new) return known->second;
  std::array<char16_t, 2> units{};
  std::size_t size = 0;
  U16_APPEND_UNSAFE(units, size, code);
  Bytes bytes;
  if (charset_->encode({units.data(), size}, true, bytes) && !bytes.empty()) {
    known->second = is_single_byte_ ? bytes[0] : '\1';
  }
  return known->second;
}

std::optional<std::string_view> CellRecoder::recode(std::string_view cell) {
  const std::string_view text = is_decoded_ ? cell : decoder_.decode(cell, decoded_);
  encoded_.clear();
  char* to = encoded_.room(text.size());
  for (std::size_t at = 0; at < text.size();) {
    char32_t code = 0;
    U8_NEXT_UNSAFE(text, at, code);
    char byte = static_cast<char>(code);
    if (code >= 0x80) {
      byte = U_IS_SURROGATE(code) ? '\0' : byte_for(code);
      lacking_ = code;
      if (byte == 0) return std::nullopt;
    }
    *to++ = byte;
  }
  encoded_.end_at(to);
  return is_single_byte_ ? encoded_.view() : text;
}

}  // namespace rowsort::io
