#include "keys/unicode.h"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "keys/cursor.h"
#include "keys/swar.h"

namespace rowsort::keys {
namespace {

struct Range {
  UChar32 first;
  UChar32 last;
};

// Characters that NFC never changes, reorders or joins to the one before.
constexpr std::array<Range, 11> kStable = {{
    {0x0000, 0x02FF},    // Latin
    {0x0388, 0x0482},    // Greek, Cyrillic
    {0x05D0, 0x05F4},    // Hebrew letters
    {0x0620, 0x064A},    // Arabic letters
    {0x1E00, 0x1EFF},    // Vietnamese
    {0x2002, 0x20CF},    // punctuation, currencies
    {0x3000, 0x3029},    // CJK punctuation
    {0x3041, 0x3096},    // hiragana
    {0x30A0, 0x9FFF},    // katakana, Han
    {0xAC00, 0xD7A3},    // Hangul syllables
    {0x1F300, 0x1FAFF},  // emoji
}};

bool is_stable(UChar32 code) {
  for (const Range& range : kStable) {
    if (code <= range.last) return code >= range.first;
  }
  return false;
}

// Negative if the text does not start with valid UTF-8.
inline UChar32 take_code_point(std::string_view& text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const auto size = static_cast<std::int32_t>(std::min<std::size_t>(text.size(), U8_MAX_LENGTH));
  std::int32_t used = 0;
  UChar32 code = 0;
  U8_NEXT(bytes, used, size, code);
  text.remove_prefix(static_cast<std::size_t>(used));
  return code;
}

void check(UErrorCode status) {
  if (U_FAILURE(status) != 0) fail(kLimit, "ICU could not process a cell: {}", u_errorName(status));
}

icu::StringPiece piece(std::string_view text) {
  return {text.data(), static_cast<std::int32_t>(text.size())};
}

}  // namespace

bool is_plainly_nfc(std::string_view text) {
  while (!text.empty()) {
    if (text.size() >= 8) {
      const std::uint64_t high = load<std::uint64_t>(text.data()) & swar::kHighBits;
      text.remove_prefix(static_cast<std::size_t>(std::countr_zero(high)) / 8);
      if (high == 0) continue;
    }
    if (!is_stable(take_code_point(text))) return false;
  }
  return true;
}

std::string_view to_nfc(std::string_view text, std::string& scratch) {
  if (is_plainly_nfc(text)) return text;
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* nfc = icu::Normalizer2::getNFCInstance(status);
  check(status);
  if (nfc->isNormalizedUTF8(piece(text), status) != 0) return text;
  scratch.clear();
  icu::StringByteSink<std::string> sink(&scratch);
  nfc->normalizeUTF8(0, piece(text), sink, nullptr, status);
  check(status);
  return scratch;
}

void fold_case(std::string_view text, std::string& folded) {
  if (std::all_of(text.begin(), text.end(), is_ascii)) {
    folded.resize(text.size());
    std::transform(text.begin(), text.end(), folded.begin(), to_lower);
    return;
  }
  // NFC before, so that equivalent spellings fold alike, and after, since folding can undo it.
  std::string scratch;
  UErrorCode status = U_ZERO_ERROR;
  folded.clear();
  icu::StringByteSink<std::string> sink(&folded);
  icu::CaseMap::utf8Fold(0, piece(to_nfc(text, scratch)), sink, nullptr, status);
  check(status);
  if (to_nfc(folded, scratch).data() != folded.data()) folded.swap(scratch);
}

}  // namespace rowsort::keys
