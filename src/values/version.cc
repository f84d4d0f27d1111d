#include "values/version.h"

#include <algorithm>
#include <array>

#include "values/cursor.h"
#include "values/sortable.h"
#include "values/word_table.h"

namespace rowsort::values {
namespace {

// What comes after a part, in rising order.
constexpr char kPrerelease = kMinLead;
constexpr char kRelease = kMinLead + 1;
constexpr char kPostrelease = kMinLead + 2;
constexpr char kAnotherPart = kMinLead + 3;

// What comes after an identifier of a suffix, in rising order.
constexpr char kDevelopment = 1;
constexpr char kNoMore = 2;
constexpr char kNumeric = 3;
constexpr char kAlphanumeric = 4;

constexpr WordTable kStages(std::to_array<WordEntry<char>>({
    {"dev a alpha b beta c rc cr pre preview snapshot", kPrerelease},
    {"final release ga", kRelease},
    {"post rev r p pl patch sp u", kPostrelease},
}));

// Returns how many parts there are. Java puts an underscore before the fourth.
std::size_t write_parts(Cursor& at, Bytes& out) {
  at.take_without_case("v");
  std::size_t parts = 0;
  std::size_t significant = out.size();  // without the zero parts at the end
  while (is_digit(at.peek())) {
    const std::string_view digits = at.take_digits();
    if (parts > 0) out.push_back(kAnotherPart);
    append_digits(out, digits);
    if (parts++ == 0 || !without_leading_zeros(digits).empty()) significant = out.size();
    if (!is_digit(at.peek(1)) || !(at.take('.') || (parts == 3 && at.take('_')))) break;
  }
  out.resize(significant);
  return parts;
}

enum class Identifiers { kSemantic, kNatural, kPython };

bool write_identifiers(Cursor& at, Identifiers style, Bytes& out) {
  const bool semantic = style == Identifiers::kSemantic;
  do {
    const std::string_view word = at.take_while(
        [&](char c) { return is_letter(c) || is_digit(c) || c == '-' || (c == '_' && !semantic); });
    if (word.empty()) return false;
    if (semantic && !is_digits(word)) {
      out.push_back(kAlphanumeric);
      append_string(out, word);
    } else {
      const bool development = style == Identifiers::kPython && word.starts_with("dev");
      out.push_back(development ? kDevelopment : kNumeric);
      append_natural(out, word);
    }
  } while (at.take('.'));
  out.push_back(kNoMore);
  return true;
}

// No build comes before any.
bool write_build(Cursor& at, Bytes& out) {
  if (at.take('+')) return write_identifiers(at, Identifiers::kNatural, out) && at.done();
  out.push_back(kNoMore);
  return at.done();
}

// In Semantic Versioning, a build must be well formed but has no part in the order.
bool skip_build(Cursor& at, Bytes& out) {
  const std::size_t size = out.size();
  if (at.take('+') && !write_identifiers(at, Identifiers::kSemantic, out)) return false;
  out.resize(size);
  return at.done();
}

// With no hyphen before it. Zero if it is no suffix.
char stage_of_suffix(Cursor& at, std::size_t parts) {
  const bool spaced = at.take(' ');
  const bool apart = spaced || at.take('.') || at.take('_');
  Cursor after = at;
  const std::string_view word = after.take_letters();
  if (word.size() == 1 && after.done() && !apart) return kPostrelease;  // OpenSSL's 1.1.1w
  const char* stage = kStages.find(word);
  if (stage == nullptr && word == "M") return kPrerelease;  // a milestone
  if (stage == nullptr) return parts >= 3 && !spaced && word.size() > 1 ? kPostrelease : '\0';
  if (*stage == kRelease) at = after;
  return *stage;
}

// A tilde sorts before the end of a run of non-digits, letters after it, and the rest last.
void write_debian_part(std::string_view text, Bytes& out) {
  constexpr char kTilde = 1;
  constexpr char kEndOfRun = 2;
  Cursor at(text);
  do {
    for (const char c : at.take_while([](char c) { return !is_digit(c); })) {
      out.push_back(c == '~' ? kTilde : static_cast<char>(is_letter(c) ? c : c | 0x80));
    }
    out.push_back(kEndOfRun);
    append_digits(out, at.take_digits());
  } while (!at.done());
  out.push_back(kEndOfRun);
}

// Removes the epoch, and returns it.
std::string_view take_epoch(std::string_view& text) {
  Cursor at(text);
  const std::string_view epoch = at.take_digits();
  if (epoch.empty() || !at.take(':')) return {};
  text = at.rest();
  return epoch;
}

// Whether what follows the numbered parts names a stage, as rc1, -beta and .post2 do.
bool starts_with_stage(std::string_view suffix) {
  Cursor at(suffix);
  at.take_any({"-", "."});
  const std::string_view word = at.take_letters();
  return kStages.find(word) != nullptr && (word.size() > 2 || is_digit(at.peek()) || word == "rc");
}

// 5.3.2024 or 05.03.24, whether or not there is such a day.
bool is_shaped_like_a_date(std::string_view text) {
  Cursor at(text);
  std::array<std::size_t, 3> sizes{};
  for (std::size_t& size : sizes) {
    size = at.take_digits().size();
    at.take('.');
  }
  const auto [day, month, year] = sizes;
  return at.done() && (year == 4 ? day <= 2 && month <= 2 : year == 2 && day == 2 && month == 2);
}

}  // namespace

bool write_semantic_version(std::string_view text, Bytes& out) {
  Cursor at(text);
  if (write_parts(at, out) == 0) return false;
  const bool prerelease = at.take('-');
  out.push_back(prerelease ? kPrerelease : kRelease);
  return (!prerelease || write_identifiers(at, Identifiers::kSemantic, out)) && skip_build(at, out);
}

bool write_loose_version(std::string_view text, Bytes& out) {
  Cursor at(text);
  const std::size_t parts = write_parts(at, out);
  if (parts == 0) return false;
  const bool hyphen = at.take('-');
  char stage = kRelease;
  if (hyphen) {
    stage = at.rest().starts_with("post") ? kPostrelease : kPrerelease;
  } else if (!at.done() && at.peek() != '+') {
    stage = stage_of_suffix(at, parts);
  }
  out.push_back(stage);
  const Identifiers style = hyphen ? Identifiers::kNatural : Identifiers::kPython;
  return stage != '\0' && (stage == kRelease || write_identifiers(at, style, out)) &&
         write_build(at, out);
}

bool is_debian_version(std::string_view text) {
  const auto is_allowed = [](char c) {
    return is_digit(c) || c == '.' || is_letter(c) || c == '+' || c == '~' || c == '-';
  };
  take_epoch(text);
  return !text.empty() && is_digit(text.front()) && text.back() != '-' &&
         std::ranges::all_of(text, is_allowed);
}

bool write_debian_version(std::string_view text, Bytes& out) {
  if (!is_debian_version(text)) return false;
  append_digits(out, take_epoch(text));
  const std::size_t hyphen = text.rfind('-');
  write_debian_part(text.substr(0, hyphen), out);
  write_debian_part(hyphen == std::string_view::npos ? "" : text.substr(hyphen + 1), out);
  return true;
}

bool looks_like_a_version(std::string_view text) {
  Cursor at(text);
  bool is_marked = at.take_without_case("v");
  at.take_digits();
  if (at.take(':')) is_marked = !at.take_digits().empty();
  if (!at.take('.') || at.take_digits().empty()) return false;
  if (at.peek() == '.' && is_digit(at.peek(1))) return !is_shaped_like_a_date(text);
  return is_marked || (at.peek() == '-' && is_digit(at.peek(1))) || at.peek() == '~' ||
         starts_with_stage(at.rest());
}

}  // namespace rowsort::values
