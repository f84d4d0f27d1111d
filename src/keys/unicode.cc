#include "keys/unicode.h"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <numeric>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "values/cursor.h"
#include "values/sortable.h"
#include "values/swar.h"

namespace rowsort::keys {
namespace {

void check(UErrorCode status) {
  if (U_FAILURE(status) != 0) fail(kLimit, "ICU could not process a cell: {}", u_errorName(status));
}

icu::StringPiece piece(std::string_view text) {
  return {text.data(), static_cast<std::int32_t>(text.size())};
}

const icu::Normalizer2& normalizer(const icu::Normalizer2* (*get)(UErrorCode&)) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* found = get(status);
  check(status);
  return *found;
}
const icu::Normalizer2& nfc() { return normalizer(icu::Normalizer2::getNFCInstance); }
const icu::Normalizer2& nfd() { return normalizer(icu::Normalizer2::getNFDInstance); }

// ICU orders a run of combining marks by insertion, in time that is quadratic in its length. A run
// of this many bytes, which no language has, is put in order before ICU sees it.
constexpr std::size_t kLongRun = 256;

// The end of the run of marks that starts at `at`, in valid UTF-8.
std::size_t end_of_marks(std::string_view text, std::size_t at) {
  const icu::Normalizer2& decomposer = nfd();
  for (std::size_t next = at; at < text.size(); at = next) {
    UChar32 code = 0;
    U8_NEXT_UNSAFE(text, next, code);
    if (decomposer.hasBoundaryBefore(code) != 0) break;
  }
  return at;
}

// True for any text with a long run, and for none without one of half that length.
bool may_have_long_run(std::string_view text) {
  if (text.size() < kLongRun) return false;
  for (std::size_t probe = 0; probe < text.size(); probe += kLongRun / 2) {
    if (is_ascii(text[probe])) continue;
    std::size_t at = probe;
    U8_SET_CP_START_UNSAFE(text, at);
    if (end_of_marks(text, at) - at >= kLongRun / 2) return true;
  }
  return false;
}

// Appends `marks` decomposed and in canonical order: a counting sort by combining class.
void append_in_order(std::string_view marks, std::string& out) {
  const icu::Normalizer2& decomposer = nfd();
  const auto for_each_mark = [&](auto visit) {
    icu::UnicodeString parts;
    for (std::size_t at = 0; at < marks.size();) {
      UChar32 code = 0;
      U8_NEXT_UNSAFE(marks, at, code);
      if (decomposer.getDecomposition(code, parts) == 0) parts.setTo(code);
      for (std::int32_t i = 0; i < parts.length(); i = parts.moveIndex32(i, 1)) {
        visit(parts.char32At(i), decomposer.getCombiningClass(parts.char32At(i)));
      }
    }
  };
  std::array<std::size_t, 257> offsets{out.size()};
  for_each_mark([&](UChar32 code, std::uint8_t rank) { offsets[rank + 1] += U8_LENGTH(code); });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  out.resize(offsets.back());
  for_each_mark(
      [&](UChar32 code, std::uint8_t rank) { U8_APPEND_UNSAFE(out, offsets[rank], code); });
}

// An equivalent text, whose runs of marks ICU can normalise in one pass.
std::string with_marks_in_order(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = end_of_marks(text, at);
    if (end == at) U8_FWD_1_UNSAFE(text, end);
    if (end - at < kLongRun) {
      out += text.substr(at, end - at);
    } else {
      append_in_order(text.substr(at, end - at), out);
    }
  }
  return out;
}

// NFC changes nothing below U+0300, whose first byte is 0xCC. Vectors rule that out in a fifth of
// the time that ICU takes.
bool is_surely_normalized(std::string_view text) {
  std::uint8_t highest = 0;
  for (const char c : text) highest = std::max(highest, static_cast<std::uint8_t>(c));
  UErrorCode status = U_ZERO_ERROR;
  return highest < 0xCC ||
         (!may_have_long_run(text) && nfc().isNormalizedUTF8(piece(text), status) != 0);
}

// What NFC does with characters, as far as ICU has been asked. Threads share it, and only the pages
// that are used become resident.
class Composition {
 public:
  // What joined() gives in place of a character.
  static constexpr UChar32 kApart = 0;
  static constexpr UChar32 kChanged = 1;

  // Whether NFC leaves the character as it is, and never joins it to those before it.
  static bool starts_anew(UChar32 code) {
    const auto ask = [&] {
      UErrorCode status = U_ZERO_ERROR;
      return nfc().hasBoundaryBefore(code) != 0 &&
             nfc().isNormalized(icu::UnicodeString(code), status) != 0;
    };
    if (code >= std::ssize(starts_)) return ask();
    std::uint8_t known = starts_[code].load(std::memory_order_relaxed);
    if (known == 0) [[unlikely]] {
      known = ask() ? 2 : 1;
      starts_[code].store(known, std::memory_order_relaxed);
    }
    return known == 2;
  }

  // The one character that NFC makes of two.
  static UChar32 joined(UChar32 first, UChar32 second) {
    constexpr int kCodeBits = 21;
    const std::uint64_t pair =
        static_cast<std::uint64_t>(first) << kCodeBits | static_cast<unsigned>(second);
    std::atomic<std::uint64_t>& slot = pairs_[pair * 0x9E3779B97F4A7C15ULL >> (64 - kPairBits)];
    std::uint64_t known = slot.load(std::memory_order_relaxed);
    if (known >> kCodeBits != pair) [[unlikely]] {
      known = pair << kCodeBits | static_cast<unsigned>(ask_joined(first, second));
      slot.store(known, std::memory_order_relaxed);
    }
    return static_cast<UChar32>(known % (1U << kCodeBits));
  }

 private:
  static constexpr int kPairBits = 15;  // Korean has thousands of pairs

  [[gnu::noinline]] static UChar32 ask_joined(UChar32 first, UChar32 second) {
    const icu::UnicodeString both = icu::UnicodeString(first).append(second);
    UErrorCode status = U_ZERO_ERROR;
    const icu::UnicodeString normal = nfc().normalize(both, status);
    check(status);
    if (normal.countChar32() == 1) return normal.char32At(0);
    return (normal == both) != 0 ? kApart : kChanged;
  }

  static inline constinit std::array<std::atomic<std::uint8_t>, 0x20000> starts_{};
  static inline constinit std::array<std::atomic<std::uint64_t>, 1U << kPairBits> pairs_{};
};

}  // namespace

char* put_nfc(std::string_view text, char* to) {
  constexpr UChar32 kNone = -1;
  const auto* at = reinterpret_cast<const std::uint8_t*>(text.data());
  const auto* const end = at + text.size();
  UChar32 last = kNone;  // the character that a mark may join, which was written at `last_at`
  char* last_at = to;
  while (at < end) {
    if (*at < 0x80) {
      const auto bytes = load<std::uint64_t>(at);
      const std::uint64_t unescaped =
          (bytes | swar::kHighBits) - swar::each_byte(values::kMinLead + 1);
      const std::uint64_t stops = (bytes | ~unescaped) & swar::kHighBits;
      const std::ptrdiff_t size = std::min<std::ptrdiff_t>(std::countr_zero(stops) / 8, end - at);
      if (size == 0) return nullptr;
      store(to, bytes);
      at += size;
      to += size;
      if (at == end || *at < 0x80) continue;
      last = at[-1];
      last_at = to - 1;
    }
    std::ptrdiff_t size = 0;
    UChar32 code = 0;
    U8_NEXT(at, size, end - at, code);
    if (code < 0) return nullptr;
    store(to, load<std::uint32_t>(at));
    at += size;
    if (Composition::starts_anew(code)) {
      last = code;
      last_at = std::exchange(to, to + size);
      continue;
    }
    last = last == kNone ? Composition::kChanged : Composition::joined(last, code);
    if (last == Composition::kChanged) return nullptr;
    if (last == Composition::kApart) {
      last = kNone;  // a second mark may have to pass this one
      to += size;
      continue;
    }
    size = 0;
    U8_APPEND_UNSAFE(last_at, size, last);
    to = last_at + size;
  }
  return to;
}

bool is_nfc(std::string_view text) { return is_utf8(text) && is_surely_normalized(text); }

std::string_view to_nfc(std::string_view text, std::string& scratch) {
  if (is_surely_normalized(text)) return text;
  std::string ordered;
  if (may_have_long_run(text)) text = ordered = with_marks_in_order(text);
  UErrorCode status = U_ZERO_ERROR;
  scratch.clear();
  icu::StringByteSink<std::string> sink(&scratch);
  nfc().normalizeUTF8(0, piece(text), sink, nullptr, status);
  check(status);
  return scratch;
}

std::string_view to_stream_safe(std::string_view text, std::string& scratch) {
  if (!may_have_long_run(text)) return text;
  constexpr int kMaxMarks = 30;
  constexpr std::string_view kGraphemeJoiner = "\u034F";
  const icu::Normalizer2& decomposer = nfd();
  const std::string normal(to_nfc(text, scratch));
  scratch.clear();
  int marks = 0;
  for (std::size_t at = 0, end = 0; at < normal.size(); at = end) {
    UChar32 code = 0;
    U8_NEXT_UNSAFE(normal, end, code);
    marks = decomposer.hasBoundaryBefore(code) != 0 ? 0 : marks + 1;
    if (marks > kMaxMarks) {
      scratch += kGraphemeJoiner;
      marks = 1;
    }
    scratch.append(normal, at, end - at);
  }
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

std::string_view to_comparable(std::string_view text, bool ignores_case, std::string& scratch) {
  if (!ignores_case) return to_nfc(text, scratch);
  fold_case(text, scratch);
  return scratch;
}

}  // namespace rowsort::keys
