#include "io/encoding.h"

#include <unicode/ucnv.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <numeric>

#include "base/fail.h"
#include "base/text.h"

namespace rowsort::io {
namespace {

using Converter = icu::LocalUConverterPointer;

constexpr unsigned kFirstHighByte = 0x80;

// Windows-1252 is Latin-1 but for its first 32 high bytes. A table spares every run ICU's loading.
constexpr std::u16string_view kWindows1252 = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
static_assert(kWindows1252.size() == 32);

[[noreturn]] void refuse(const std::string& name, std::string_view reason) {
  fail(kUsage,
       "--encoding {}: {}. Give UTF-8, UTF-16 or a single-byte set such as windows-1252, or "
       "convert the file to UTF-8 with iconv.",
       in_quotes(name), reason);
}

Converter open_converter(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  Converter converter(ucnv_open(name.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  if (U_FAILURE(status)) refuse(name, "there is no such encoding");
  return converter;
}

// A byte that the set leaves unassigned gets a private character, so that it ties with no other.
char16_t character_of(Converter& converter, unsigned byte) {
  constexpr unsigned kPrivate = 0xF700;
  const auto from = static_cast<char>(byte);
  std::array<char16_t, 2> to{};
  UErrorCode status = U_ZERO_ERROR;
  const int size = ucnv_toUChars(converter.getAlias(), to.data(), to.size(), &from, 1, &status);
  return U_SUCCESS(status) && size == 1 ? to[0] : static_cast<char16_t>(kPrivate + byte);
}

// Rows and cells are found by ASCII's bytes.
bool extends_ascii(Converter& converter) {
  const std::string_view samples = "\t\n\r \",09;AZaz|";
  return std::ranges::all_of(samples,
                             [&](unsigned char c) { return character_of(converter, c) == c; });
}

std::string usual_name(const std::string& name) {
  for (const char* standard : {"MIME", "IANA"}) {
    UErrorCode status = U_ZERO_ERROR;
    if (const char* usual = ucnv_getStandardName(name.c_str(), standard, &status)) return usual;
  }
  return name;
}

bool is_ascii(std::string_view text) {
  char bits = 0;
  for (const char c : text) bits = static_cast<char>(bits | c);
  return static_cast<unsigned char>(bits) < kFirstHighByte;
}

}  // namespace

Encoding utf16_encoding(bool big_endian) {
  return big_endian ? Encoding{Encoding::Form::kUtf16Be, "UTF-16BE"}
                    : Encoding{Encoding::Form::kUtf16Le, "UTF-16LE"};
}

Encoding named_encoding(const std::string& name) {
  if (ucnv_compareNames(name.c_str(), "UTF-8-sig") == 0) return {};  // Python's name
  Converter converter = open_converter(name);
  const UConverterType type = ucnv_getType(converter.getAlias());
  if (type == UCNV_UTF8) return {};
  if (type == UCNV_UTF16 || type == UCNV_UTF16_LittleEndian || type == UCNV_UTF16_BigEndian) {
    return utf16_encoding(type == UCNV_UTF16_BigEndian);
  }
  if (ucnv_getMaxCharSize(converter.getAlias()) > 1) refuse(name, "it is a multi-byte encoding");
  if (!extends_ascii(converter)) refuse(name, "it is not a superset of ASCII");
  return {Encoding::Form::kSingleByte, usual_name(name)};
}

CellDecoder::CellDecoder(const Encoding& encoding)
    : keeps_utf8_(encoding.form != Encoding::Form::kSingleByte) {
  std::iota(high_bytes_.begin(), high_bytes_.end(), kFirstHighByte);
  if (keeps_utf8_) {
    std::ranges::copy(kWindows1252, high_bytes_.begin());
    return;
  }
  Converter converter = open_converter(encoding.name);
  for (char16_t& entry : high_bytes_) entry = character_of(converter, entry);
}

std::string_view CellDecoder::decode(std::string_view cell, Bytes& scratch) const {
  if (is_ascii(cell) || (keeps_utf8_ && is_utf8(cell))) return cell;
  scratch.clear();
  auto* out = reinterpret_cast<std::uint8_t*>(scratch.room(3 * cell.size()));
  std::size_t size = 0;
  for (const char c : cell) {
    const auto byte = static_cast<unsigned char>(c);
    const char32_t code = byte < kFirstHighByte ? byte : high_bytes_[byte - kFirstHighByte];
    U8_APPEND_UNSAFE(out, size, code);
  }
  scratch.resize(size);
  return scratch.view();
}

std::string CellDecoder::decode(std::string_view cell) const {
  Bytes scratch;
  return std::string(decode(cell, scratch));
}

}  // namespace rowsort::io
