#include "keys/types/alpha.h"

#include <unicode/coleitr.h>
#include <unicode/normalizer2.h>
#include <unicode/tblcoll.h>
#include <unicode/uchar.h>
#include <unicode/uniset.h>
#include <unicode/usetiter.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <memory>
#include <string>

#include "base/fail.h"
#include "base/text.h"
#include "keys/unicode.h"
#include "values/cursor.h"

namespace rowsort::keys::alpha {
namespace {

// ICU names the start of each script by this and one of its characters, which may be ASCII.
constexpr char32_t kScriptMarker = 0xFDD1;

void require_success(UErrorCode status) {
  if (U_FAILURE(status) != 0) fail(kLimit, "ICU could not collate a cell: {}", u_errorName(status));
}

class RootCollation {
 public:
  static const RootCollation& shared() {
    static const RootCollation kRoot;
    return kRoot;
  }

  // `text` must have no number.
  void append(const icu::UnicodeString& text, Bytes& out) const {
    for_each_weight(text, [&](std::uint32_t weight) { out.end_at(put(out.room(5), weight)); });
  }

  // Whether the character's weights may depend on the one before it, as in a contraction.
  [[nodiscard]] bool may_follow(UChar32 code) const {
    // Listing the contractions takes milliseconds, which Latin text is spared.
    if (code < 0x300 || (code >= 0x1E00 && code < 0x20D0)) return code == u'·';
    static const icu::UnicodeSet kFollowers = list_followers();
    return kFollowers.contains(code) != 0;
  }

 private:
  RootCollation() {
    UErrorCode status = U_ZERO_ERROR;
    collator_.reset(dynamic_cast<icu::RuleBasedCollator*>(
        icu::Collator::createInstance(icu::Locale::getRoot(), status)));
    require_success(status);
    collator_->setAttribute(UCOL_NORMALIZATION_MODE, UCOL_ON, status);
    collator_->setAttribute(UCOL_NUMERIC_COLLATION, UCOL_ON, status);
    require_success(status);
    auto* next = ascii_.begin();
    for_each_weight(icu::UnicodeString::fromUTF8(kAsciiOrder),
                    [&](std::uint32_t weight) { *next++ = weight; });
  }

  // ICU gives a weight in two halves, and marks the second.
  template <class Visit>
  void for_each_weight(const icu::UnicodeString& text, Visit visit) const {
    constexpr std::uint32_t kContinuation = 0xC0;
    const std::unique_ptr<icu::CollationElementIterator> elements(
        collator_->createCollationElementIterator(text));
    UErrorCode status = elements ? U_ZERO_ERROR : U_MEMORY_ALLOCATION_ERROR;
    require_success(status);
    std::uint32_t weight = 0;
    for (std::int32_t next = elements->next(status);
         next != icu::CollationElementIterator::NULLORDER; next = elements->next(status)) {
      const auto half = static_cast<std::uint32_t>(next);
      if ((half & kContinuation) == kContinuation) {
        weight |= half >> 16;
        continue;
      }
      if (weight != 0) visit(weight);
      weight = half & 0xFFFF0000;
    }
    require_success(status);
    if (weight != 0) visit(weight);
  }

  // Without its trailing zero bytes, none of ICU's weights is a prefix of another.
  char* put(char* to, std::uint32_t weight) const {
    const auto* const above = std::ranges::lower_bound(ascii_, weight);
    if (above != ascii_.end()) {
      const std::uint8_t next = kAsciiWeights.at(kAsciiOrder[above - ascii_.begin()]);
      *to++ = static_cast<char>(*above == weight ? next : next - 1);
      if (*above == weight) return to;
    } else {
      // The bytes after z stand for ICU's first bytes, as far as they last.
      const std::uint32_t lead = kAsciiWeights['z'] + 1 + (weight >> 24) - (ascii_.back() >> 24);
      *to++ = static_cast<char>(std::min<std::uint32_t>(lead, values::kMaxLead));
      if (lead < values::kMaxLead) weight <<= 8;
    }
    for (; weight != 0; weight <<= 8) *to++ = static_cast<char>(weight >> 24);
    return to;
  }

  [[nodiscard]] icu::UnicodeSet list_followers() const {
    UErrorCode status = U_ZERO_ERROR;
    icu::UnicodeSet contractions;
    ucol_getContractionsAndExpansions(collator_->toUCollator(), contractions.toUSet(), nullptr,
                                      /*addPrefixes=*/1, &status);
    require_success(status);
    icu::UnicodeSet followers;
    for (icu::UnicodeSetIterator each(contractions); each.next() != 0;) {
      const icu::UnicodeString& text = each.getString();
      if (text[0] != kScriptMarker) followers.addAll(text.tempSubString(text.moveIndex32(0, 1)));
    }
    return followers;
  }

  std::unique_ptr<icu::RuleBasedCollator> collator_;
  std::array<std::uint32_t, kAsciiOrder.size()> ascii_{};
};

char32_t next_code(std::string_view text, std::size_t& at) {
  UChar32 code = 0;
  U8_NEXT_UNSAFE(text, at, code);
  return static_cast<char32_t>(code);
}

bool is_any_digit(char32_t code) {
  return code < 0x80 ? is_digit(static_cast<char>(code))
                     : Character::of(code).is(Character::kDigit);
}

// Moves past the digits at `at`, in any script, and returns them in ASCII.
std::string take_any_digits(std::string_view text, std::size_t& at) {
  std::string digits;
  for (std::size_t next = at; at < text.size(); at = next) {
    const char32_t code = next_code(text, next);
    if (!is_any_digit(code)) break;
    digits += static_cast<char>('0' + u_charDigitValue(static_cast<UChar32>(code)));
  }
  return digits;
}

// Moves up to the next number, and returns what it passed.
std::string_view take_words(std::string_view text, std::size_t& at) {
  const std::size_t begin = at;
  char32_t last = 0;
  for (std::size_t next = at; at < text.size(); at = next) {
    const char32_t code = next_code(text, next);
    if (is_any_digit(code) && (last != kScriptMarker || code != '4')) break;
    last = code;
  }
  return text.substr(begin, at - begin);
}

// Returns false, having appended some, if they depend on each other.
bool append_each(std::string_view words, Bytes& out) {
  for (std::size_t at = 0; at < words.size();) {
    const char32_t code = next_code(words, at);
    if (code < 0x80) {
      if (kAsciiWeights[code] != 0) out.push_back(static_cast<char>(kAsciiWeights[code]));
      continue;
    }
    const Character character = Character::of(code);
    if (!character.is(Character::kAlone)) return false;
    out.end_at(character.put(out.room(Character::kMaxSize)));
  }
  return true;
}

}  // namespace

char* put_number(char* to, std::string_view digits, bool& is_cut) {
  constexpr std::size_t kMaxInWord = 19;
  while (!digits.empty()) {
    digits = without_leading_zeros(digits);
    const std::string_view number = digits.substr(0, kMaxDigits);
    digits.remove_prefix(number.size());
    is_cut = is_cut || number.size() == kMaxDigits;
    if (number.size() <= kMaxInWord) return put_value(to, value_of(number));
    *to++ = static_cast<char>(kAsciiWeights['0'] + kNumberLeads - 1);
    *to++ = static_cast<char>(number.size());
    to = std::ranges::copy(number, to).out;
  }
  return to;
}

constinit std::array<std::atomic<std::uint64_t>, Character::kRemembered> Character::known_{};

Character Character::learn(char32_t code) {
  const auto point = static_cast<UChar32>(code);
  const icu::UnicodeString text(point);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* const nfc = icu::Normalizer2::getNFCInstance(status);
  const icu::Normalizer2* const nfd = icu::Normalizer2::getNFDInstance(status);
  require_success(status);

  std::uint64_t flags = kKnown;
  std::uint64_t word = 0;
  if (nfc->hasBoundaryBefore(point) != 0 && nfc->isNormalized(text, status) != 0) flags |= kNormal;
  if ((icu::UnicodeString(text).foldCase() == text) != 0) flags |= kCaseless;
  if (u_isdigit(point) != 0) {
    flags |= kDigit;
  } else {
    const RootCollation& root = RootCollation::shared();
    Bytes weights;
    root.append(text, weights);
    // A mark that has a weight may change places with one in the letter before it.
    const bool stays = weights.empty() || nfd->hasBoundaryBefore(point) != 0;
    if (stays && weights.size() <= kMaxSize && code != kScriptMarker && !root.may_follow(point)) {
      flags |= kAlone | weights.size();
      std::ranges::copy(weights, reinterpret_cast<char*>(&word));
    }
  }
  word |= flags << 56;
  if (code < kRemembered) known_[code].store(word, std::memory_order_relaxed);
  return Character(word);
}

const LatinWeights& latin_weights(bool ignores_case) {
  static const auto kTables = [] {
    std::array<LatinWeights, 2> tables{};
    for (char32_t i = 0; i < tables[0].size(); ++i) {
      const Character letter = Character::of(kFirstAccented + i);
      std::array<char, sizeof(letter)> weights{};
      if (!letter.is(Character::kAlone | Character::kNormal) ||
          letter.put(weights.data()) != &weights[1]) {
        continue;
      }
      tables[0][i] = static_cast<std::int8_t>(weights[0]);
      if (letter.is(Character::kCaseless)) tables[1][i] = tables[0][i];
    }
    return tables;
  }();
  return kTables[ignores_case ? 1 : 0];
}

bool append_weights(std::string_view text, Bytes& out) {
  bool is_cut = false;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view words = take_words(text, at);
    if (const std::size_t begin = out.size(); !append_each(words, out)) {
      out.resize(begin);
      std::string scratch;
      RootCollation::shared().append(icu::UnicodeString::fromUTF8(to_stream_safe(words, scratch)),
                                     out);
    }
    const std::string digits = take_any_digits(text, at);
    out.end_at(put_number(out.room(2 * digits.size()), digits, is_cut));
  }
  return is_cut;
}

void append_tie_break(std::string_view text, Bytes& out) {
  std::size_t run = 0;
  const auto note = [&](Deviation deviation) {
    out.end_at(put_deviation(out.room(run / 32 + 1), run, deviation));
    run = 0;
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<std::uint8_t>(text[at]);
    if (byte < ' ' || byte >= 0x7F || (byte == '0' && (at == 0 || !is_digit(text[at - 1])))) {
      note(deviation_of(text[at]));
      return values::append_string(out, text.substr(at));
    }
    if (is_capital(text[at])) {
      note(Deviation::kCapital);
    } else {
      ++run;
    }
  }
  note(Deviation::kEnd);
}

}  // namespace rowsort::keys::alpha
