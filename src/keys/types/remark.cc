#include "keys/types/remark.h"

#include <array>

#include "keys/encode/sortable.h"
#include "keys/types/decimal.h"
#include "keys/types/word_table.h"

namespace rowsort::keys {
namespace {

// Whether the word puts an amount below the plain one.
constexpr WordTable kQualifiers(std::to_array<Worded<bool>>({
    {"under below less fewer up almost nearly", true},
    {"over above more about around approx approximately c ca circa", false},
}));

constexpr auto kQualifierOpenings = std::to_array<Opening>({{"<>~\xE2"},
                                                            {"a", "blrp", "omp", "uvor"},
                                                            {"u", "np", "d ", "et"},
                                                            {"blf", "e", "lsw", "ose"},
                                                            {"mo", "ov", "re", "er"},
                                                            {"nc", "ei", "ar", "rc"},
                                                            {"c", "a.", "0123456789. "},
                                                            {"=", kDigits}});

}  // namespace

std::span<const Opening> qualifier_openings() { return kQualifierOpenings; }

bool take_qualifier(Cursor& at, Remark& remark) {
  Cursor after = at;
  bool below = false;
  if (is_letter(at.peek())) {
    const std::string_view word = after.take_letters();
    const bool* found = kQualifiers.find(word);
    if (found == nullptr) return false;
    const bool has_more = after.take_without_case(" than") || after.take_without_case(" to");
    if (!has_more && equal_without_case(word, "up")) return false;
    below = *found;
    const bool has_dot = after.take('.');
    // C.1 and C 5 are labels.
    if ((!after.take_spaces() && !has_dot) || (word.size() == 1 && (!has_dot || word == "C")))
      return false;
  } else {
    below = after.take_any({"<=", "<", "≤"});
    if (!below && !after.take_any({"~", "=", ">=", ">", "≥", "≈"})) return false;
    after.take_spaces();
  }
  remark = {after.since(at), below};
  at = after;
  return true;
}

bool take_remark(Cursor& at, Remark& remark) {
  const std::string_view rest = at.rest();
  Cursor after = at;
  const bool below = after.take_any(
      {"or less", "or fewer", "or under", "or below", "or younger", "and under", "and below"});
  if (!below && !after.take_any({"or more", "or over", "or above", "or older", "or higher",
                                 "and over", "and above", "and up", "and older"})) {
    while (after.take('*') || after.take('?') || after.take('#') || after.take_any({"†", "‡"})) {
    }
    if (Cursor note = after; after.left() < rest.size() && note.take_spaces()) {
      if (is_letter(note.peek()) || note.peek() == '(') after.skip(after.left());  // a footnote
    } else if (after.take_any({"±", "+/-", "+-"})) {
      after.take_spaces();
      if (is_digit(after.peek())) after.skip(after.left());
    } else if ((after.peek() == '(' || after.peek() == '[') &&
               (rest.ends_with(')') || rest.ends_with(']'))) {
      after.skip(after.left());
    }
  }
  if (rest.empty() || !after.done() || rest == "±") return false;
  remark = {rest, remark.below || below};
  at = after;
  return true;
}

void append_remark(Bytes& out, std::size_t begin, const Remark& remark) {
  if (remark.text.empty()) return;
  nudge_decimal(out, begin, remark.below);
  append_natural(out, remark.text);
}

}  // namespace rowsort::keys
