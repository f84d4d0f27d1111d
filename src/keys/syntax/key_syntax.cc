#include "keys/syntax/key_syntax.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "keys/types.h"

namespace rowsort::keys {
namespace {

// Removes a last word that has a blank before it.
bool drop_word(std::string_view& text, std::string_view word) {
  if (text.size() <= word.size()) return false;
  const std::size_t at = text.size() - word.size();
  if (!is_blank(text[at - 1]) || !equal_without_case(text.substr(at), word)) return false;
  text = trim(text.substr(0, at));
  return true;
}

bool drop_nulls(std::string_view& text, bool& first) {
  std::string_view rest = text;
  const bool is_first = drop_word(rest, "first");
  if ((!is_first && !drop_word(rest, "last")) || !drop_word(rest, "nulls")) return false;
  text = rest;
  first = is_first;
  return true;
}

bool drop_direction(std::string_view& text, bool& descending) {
  if (text.ends_with('+') || text.ends_with('-')) {
    descending = text.back() == '-';
    text = trim(text.substr(0, text.size() - 1));
    return true;
  }
  descending = drop_word(text, "desc");
  return descending || drop_word(text, "asc");
}

// Takes a type's name and its brackets, after the colon. Brackets nest, and an item in quotes may
// hold anything.
bool take_bracketed_type(Cursor& at) {
  Cursor after = at;
  after.take_while(is_blank);
  if (find_type(after.take_letters()) == nullptr) return false;
  after.take_while(is_blank);
  if (!after.take('(')) return false;
  bool starts_item = true;
  for (std::size_t depth = 1; depth > 0;) {
    after.take_while(is_blank);
    if (starts_item) take_quoted(after);
    if (after.done()) return false;
    const char c = after.peek();
    after.skip(1);
    if (c == '(') ++depth;
    if (c == ')') --depth;
    starts_item = c == ',';
  }
  at = after;
  return true;
}

// `text` is a start of `key`, and `tail` holds what was read from the rest.
void add_parse(std::string_view key, std::string_view text, Parse tail,
               std::vector<Parse>& parses) {
  if (text.empty()) return;
  Parse column = parse_column(text);
  tail.name = std::move(column.name);
  tail.is_position = column.is_position;
  tail.modifiers = key.substr(text.size());
  parses.push_back(std::move(tail));
}

void add_parses(std::string_view key, std::string_view text, const Parse& tail,
                std::vector<Parse>& parses) {
  add_parse(key, text, tail, parses);
  Cursor at(text);
  take_quoted(at);
  // A colon inside a type's brackets starts nothing, so the first type that fits is the one.
  for (std::size_t colon = text.find(':', text.size() - at.left()); colon != std::string_view::npos;
       colon = text.find(':', colon + 1)) {
    Parse typed = tail;
    if (!parse_type(text.substr(colon + 1), typed)) continue;
    add_parse(key, trim(text.substr(0, colon)), std::move(typed), parses);
    return;
  }
}

struct SortFlag {
  char letter;
  std::string_view type;
};

constexpr auto kSortFlags = std::to_array<SortFlag>({{'n', "number"},
                                                     {'g', "number"},
                                                     {'h', "size"},
                                                     {'V', "version"},
                                                     {'M', "month"},
                                                     {'f', "nocase"}});

// A position, and then the letters with which sort gives a key's order.
std::optional<Parse> parse_sort_key(std::string_view key) {
  Cursor at(key);
  Parse parse{.name = std::string(at.take_digits()), .is_position = true, .has_sort_flags = true};
  if (parse.name.empty() || parse.name.size() > 3 || parse.name[0] == '0' || at.done())
    return std::nullopt;
  for (const char flag : at.rest()) {
    const auto* const typed = std::ranges::find(kSortFlags, flag, &SortFlag::letter);
    if (typed == kSortFlags.end()) {
      if (flag != 'r' && flag != 'b') return std::nullopt;
    } else if (flag != 'f' || parse.type.name.empty()) {
      parse.type = lenient_type(typed->type);
    }
    parse.descending |= flag == 'r';
  }
  return parse;
}

}  // namespace

TypeSpec lenient_type(std::string_view name) {
  if (std::ranges::count(kSortFlags, name, &SortFlag::type) == 0) {
    fail(kUsage, "key_type is number, size, version, month or nocase, not {}", in_quotes(name));
  }
  return {.name = std::string(name), .is_lenient = true};
}

std::size_t Parse::position() const {
  const std::string_view digits = without_leading_zeros(name);
  return digits.size() > 18 ? SIZE_MAX : value_of(digits);
}

std::optional<std::string> take_quoted(Cursor& at, char quote) {
  Cursor after = at;
  if (!after.take(quote)) return std::nullopt;
  std::string text;
  while (true) {
    text += after.take_while([&](char c) { return c != quote; });
    if (!after.take(quote)) return std::nullopt;
    if (!after.take(quote)) break;
    text += quote;
  }
  at = after;
  return text;
}

std::string quote_name(std::string_view name) {
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

bool needs_quotes(std::string_view name) {
  bool unused = false;
  return is_digits(name) || name.find_first_of(",\":") != std::string_view::npos ||
         drop_nulls(name, unused) || drop_direction(name, unused);
}

std::vector<std::string_view> split_keys(std::string_view text) {
  std::vector<std::string_view> keys;
  Cursor at(text);
  do {
    at.take_while(is_blank);
    const Cursor start = at;
    take_quoted(at);
    while (true) {
      at.take_while([](char c) { return c != ',' && c != ':'; });
      if (!at.take(':')) break;
      take_bracketed_type(at);
    }
    keys.push_back(trim(at.since(start)));
  } while (at.take(','));
  return keys;
}

Parse parse_column(std::string_view text) {
  Cursor at(text);
  const std::optional<std::string> quoted = take_quoted(at);
  if (quoted && at.done()) return {.name = std::string(trim(*quoted))};
  return {.name = std::string(text), .is_position = is_digits(text)};
}

bool parse_type(std::string_view text, Parse& parse) {
  text = trim(text);
  Cursor at(text);
  const Type* type = find_type(at.take_letters());
  const std::string_view brackets = trim(at.rest());
  if (type == nullptr) return false;
  TypeSpec spec{.name = std::string(type->name)};
  if (!brackets.empty()) {
    Cursor whole(text);
    if (!take_bracketed_type(whole) || !whole.done()) return false;
    spec.argument = trim(brackets.substr(1, brackets.size() - 2));
  }
  try {
    if (type->prepare != nullptr) {
      type->prepare(spec);
    } else if (!spec.argument.empty()) {
      fail(kUsage, "the type {} takes nothing in brackets.", type->name);
    }
    parse.type = std::move(spec);
  } catch (const Error& error) {
    parse.type_error = error;
  }
  return true;
}

std::vector<Parse> parses_of(std::string_view key) {
  std::vector<Parse> parses;
  std::string_view text = key;
  Parse tail;
  add_parses(key, text, tail, parses);
  if (drop_nulls(text, tail.nulls_first)) add_parses(key, text, tail, parses);
  if (drop_direction(text, tail.descending)) add_parses(key, text, tail, parses);
  if (std::optional<Parse> flagged = parse_sort_key(key)) parses.push_back(std::move(*flagged));
  return parses;
}

}  // namespace rowsort::keys
