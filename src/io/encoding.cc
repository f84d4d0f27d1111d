#include "io/encoding.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "io/charset.h"

namespace rowsort::io {
namespace {

using Converter = icu::LocalUConverterPointer;

constexpr unsigned kFirstHighByte = 0x80;

Converter open_converter(const std::string& name) {
  Converter converter = open_icu_converter(name);
  if (converter.isNull() != 0) {
    fail(kUsage,
         "--encoding {}: there is no such encoding. Give a name such as UTF-16, windows-1252 or "
         "Shift_JIS.",
         in_quotes(name));
  }
  return converter;
}

char16_t character_of(Converter& converter, unsigned byte) {
  const auto from = static_cast<char>(byte);
  std::array<char16_t, 2> to{};
  UErrorCode status = U_ZERO_ERROR;
  const int size = ucnv_toUChars(converter.getAlias(), to.data(), to.size(), &from, 1, &status);
  return U_SUCCESS(status) && size == 1 ? to[0] : static_cast<char16_t>(kUnassignedBase + byte);
}

CellDecoder::HighBytes high_bytes_of(const std::string& name) {
  Converter converter = open_converter(name);
  CellDecoder::HighBytes table;
  for (unsigned i = 0; i < table.size(); ++i)
    table[i] = character_of(converter, kFirstHighByte + i);
  return table;
}

// Rows and cells are found by ASCII's bytes.
bool extends_ascii(Converter& converter) {
  const std::string_view samples = "\t\n\r \",09;AZaz|";
  return std::ranges::all_of(samples,
                             [&](unsigned char c) { return character_of(converter, c) == c; });
}

std::string_view own_name(const Converter& converter) {
  UErrorCode status = U_ZERO_ERROR;
  return converter.isNull() != 0 ? "" : ucnv_getName(converter.getAlias(), &status);
}

// Several converters may share a standard's name, which opens only one of them.
std::string usual_name(const std::string& name, const Converter& converter) {
  for (const char* standard : {"MIME", "IANA"}) {
    UErrorCode status = U_ZERO_ERROR;
    const char* usual = ucnv_getStandardName(name.c_str(), standard, &status);
    if (usual != nullptr && own_name(open_icu_converter(usual)) == own_name(converter))
      return usual;
  }
  return name;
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
  if (type == UCNV_UTF32) return {Encoding::Form::kCharset, "UTF-32LE"};
  const std::string usual = usual_name(name, converter);
  if (ucnv_getMaxCharSize(converter.getAlias()) == 1 && extends_ascii(converter)) {
    return {Encoding::Form::kSingleByte, usual};
  }
  // In SCSU a line's meaning depends on those above it.
  if (Bytes line_end; type == UCNV_SCSU || !Charset(usual).encode(u"\n", true, line_end)) {
    fail(kUsage,
         "--encoding {}: it has no lines that can be moved. Convert the file to UTF-8 first.",
         in_quotes(name));
  }
  return {Encoding::Form::kCharset, usual};
}

std::optional<std::string> as_in_input(std::string_view text, const Encoding& encoding) {
  if (!is_utf8(text)) return std::nullopt;
  const bool is_single_byte = encoding.form == Encoding::Form::kSingleByte;
  if (!is_single_byte && encoding.form != Encoding::Form::kCharset) return std::string(text);
  const auto units = icu::UnicodeString::fromUTF8(text);
  Bytes bytes;
  const std::u16string_view all(units.getBuffer(), static_cast<std::size_t>(units.length()));
  if (!Charset(encoding.name).encode(all, true, bytes)) return std::nullopt;
  return std::string(is_single_byte ? bytes.view() : text);
}

CellDecoder::CellDecoder(const Encoding& encoding)
    : keeps_utf8_(encoding.form != Encoding::Form::kSingleByte),
      has_escapes_(encoding.form == Encoding::Form::kCharset) {
  if (!keeps_utf8_) high_bytes_ = high_bytes_of(encoding.name);
}

std::string_view CellDecoder::decode(std::string_view cell, Bytes& scratch) const {
  if (is_all_ascii(cell) || (keeps_utf8_ && is_utf8(cell))) return cell;
  if (has_escapes_) return resolve_escapes(cell, scratch);
  static const HighBytes kWindows1252 = high_bytes_of("windows-1252");
  const HighBytes& high_bytes = keeps_utf8_ ? kWindows1252 : high_bytes_;
  scratch.clear();
  auto* out = reinterpret_cast<std::uint8_t*>(scratch.room(3 * cell.size()));
  std::size_t size = 0;
  for (const char c : cell) {
    const auto byte = static_cast<unsigned char>(c);
    const char32_t code = byte < kFirstHighByte ? byte : high_bytes[byte - kFirstHighByte];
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
