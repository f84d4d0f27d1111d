#include "gnu/syntax/keys.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/fail.h"
#include "gnu/syntax/values.h"
#include "values/cursor.h"

namespace rowsort::gnu {
namespace {

bool has_letter(std::string_view letters, char letter) {
  return letters.find(letter) != std::string_view::npos;
}

[[noreturn]] void refuse_key(std::string_view why, std::string_view key) {
  fail(kUsage, "{}: invalid field specification {}", why, quote(key));
}

void refuse_rest(const Cursor& at, std::string_view key) {
  if (!at.done()) refuse_key("stray character in field spec", key);
}

std::uint64_t take_number(Cursor& at, std::string_view where) {
  const std::optional<Count> count = take_count(at);
  if (!count)
    fail(kUsage, "invalid number {}: invalid count at start of {}", where, quote(at.rest()));
  return count->value;
}

void take_letters(Cursor& at, Position& position, std::string& letters) {
  const std::string_view taken = at.take_while([](char c) { return has_letter("bdfghiMnRrV", c); });
  position.skips_blanks = has_letter(taken, 'b');
  letters += taken;
}

// What follows the number of the last field.
Position take_end(Cursor& at, std::uint64_t field, std::string& letters) {
  Position end{field, at.take('.') ? take_number(at, "after '.'") : 0};
  take_letters(at, end, letters);
  return end;
}

void check_compatible(std::string_view letters) {
  const auto has = [&](char letter) { return has_letter(letters, letter); };
  const auto orderings = std::ranges::count_if(std::string_view("ghMn"), has) +
                         (std::ranges::any_of(std::string_view("diRV"), has) ? 1 : 0);
  if (orderings < 2) return;
  std::string named;
  for (const char letter : std::string_view("dfghiMnRV")) {
    if (has(letter) && (letter != 'i' || !has('d'))) named += letter;
  }
  fail(kUsage, "options '-{}' are incompatible", named);
}

Key resolve_key(const KeyDefinition& definition) {
  using enum Ordering;
  // Only the last two can be given together, and then the last wins.
  constexpr auto kByLetter = std::to_array<std::pair<char, Ordering>>({{'n', kNumeric},
                                                                       {'g', kGeneral},
                                                                       {'h', kHuman},
                                                                       {'M', kMonth},
                                                                       {'V', kVersion},
                                                                       {'R', kRandom}});
  check_compatible(definition.letters);
  const auto has = [&](char letter) { return has_letter(definition.letters, letter); };
  Key key{definition.start, definition.end};
  for (const auto& [letter, ordering] : kByLetter) {
    if (has(letter)) key.ordering = ordering;
  }
  if (has('i')) key.kept = Kept::kPrintable;
  if (has('d')) key.kept = Kept::kDictionary;
  key.folds_case = has('f');
  key.reverse = has('r');
  return key;
}

}  // namespace

KeyDefinition parse_key(std::string_view text) {
  Cursor at(text);
  const auto take_ordinal = [&](std::string_view where, std::string_view what) {
    const std::uint64_t number = take_number(at, where);
    if (number == 0) refuse_key(fmt::format("{} is zero", what), text);
    return number - 1;
  };
  KeyDefinition key;
  key.start.field = take_ordinal("at field start", "field number");
  if (at.take('.')) key.start.bytes = take_ordinal("after '.'", "character offset");
  take_letters(at, key.start, key.letters);
  if (at.take(',')) key.end = take_end(at, take_ordinal("after ','", "field number"), key.letters);
  refuse_rest(at, text);
  return key;
}

std::optional<KeyDefinition> parse_obsolete_start(std::string_view text) {
  Cursor at(text);
  const std::optional<Count> field = take_count(at);
  const std::optional<Count> bytes = at.take('.') ? take_count(at) : Count{};
  if (!field || !bytes) return std::nullopt;
  KeyDefinition key{{field->value, bytes->value}};
  take_letters(at, key.start, key.letters);
  if (!at.done()) return std::nullopt;
  return key;
}

void parse_obsolete_end(std::string_view word, KeyDefinition& key) {
  Cursor at(word.substr(1));
  Position end = take_end(at, take_number(at, "after '-'"), key.letters);
  refuse_rest(at, word);
  if (end.bytes == 0 && end.field > 0) --end.field;
  key.end = end;
}

std::vector<Key> resolve_keys(std::vector<KeyDefinition> definitions,
                              const std::string& global_letters) {
  if (definitions.empty() && global_letters.find_first_not_of('r') != std::string::npos) {
    definitions.emplace_back();
  }
  std::vector<Key> keys;
  for (KeyDefinition& key : definitions) {
    if (key.letters.empty()) {
      key.letters = global_letters;
      key.start.skips_blanks = has_letter(global_letters, 'b');
      if (key.end) key.end->skips_blanks = key.start.skips_blanks;
    }
    keys.push_back(resolve_key(key));
  }
  return keys;
}

}  // namespace rowsort::gnu
