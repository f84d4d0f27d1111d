// The text of keys, apart from any header, and advice on those that name no column.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "keys/key.h"
#include "rowsort/error.h"
#include "values/cursor.h"

namespace rowsort::keys {

// One way to take a key apart into a column and what follows it.
struct Parse {
  std::string name{};  // trimmed and unquoted; the digits, if it is a position
  bool is_position = false;
  std::string modifiers{};  // what follows the column, as written
  TypeSpec type{};
  std::optional<Error> type_error{};  // to be thrown if this turns out to be the one meant
  bool descending = false;
  bool nulls_first = false;
  bool has_sort_flags = false;  // as in 2nr, which gives way to a column of that name

  // From 1. Too many digits give a position beyond any table.
  [[nodiscard]] std::size_t position() const;
};

// Splits at the commas that are not in a quoted name or in a type's brackets. Keys are trimmed.
std::vector<std::string_view> split_keys(std::string_view text);

// Every way to take one key apart. The last leaves the least to the column.
std::vector<Parse> parses_of(std::string_view key);

// A type as one of sort's flags gives it. Throws if none does.
TypeSpec lenient_type(std::string_view name);

// Reads a column alone: a name, a quoted name or a position.
Parse parse_column(std::string_view text);

// Sets the type or the type error from text such as "date(dmy)". Fails if it names no type.
bool parse_type(std::string_view text, Parse& parse);

// Takes text in quotes, in which a quote is doubled, or else nothing.
std::optional<std::string> take_quoted(Cursor& at, char quote = '"');
std::string quote_name(std::string_view name);

// Whether a name might be misread without quotes.
bool needs_quotes(std::string_view name);

// A column that a key may mean, and the parse by which it does.
struct Match {
  const Parse* parse;
  std::size_t column;
};

// What to tell someone whose key does not resolve.
// The messages lack the file's name. `plainest` is the key's last parse, and `foreign` what
// explain_foreign_key() says of it.
std::string explain_no_match(const Parse& plainest, std::span<const std::string> names,
                             std::size_t width, std::string_view foreign);
std::string explain_many_matches(std::string_view key, std::span<const Match> matches,
                                 std::span<const std::string> names, bool has_positions);
std::string explain_unknown_type(std::string_view type);

}  // namespace rowsort::keys
