// What detection is told of a table, by the user and by the keys. Whatever is empty is detected.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/suggestion.h"
#include "format/text/window.h"
#include "format/time_options.h"
#include "rowsort/options.h"

namespace rowsort::format {

inline constexpr std::size_t kHeadRows = 10'000;

// Enough rows to tell formats apart, and cheap enough for thousands of inputs.
inline constexpr std::size_t kRowsCompared = 100;

// How a cell fits the type of the cells below it.
struct Fit {
  enum Kind { kUntyped, kMissing, kMisfit, kValue };

  Kind kind = kUntyped;
  std::size_t misfits_below = 0;
  bool is_number = false;  // the type, under which any word after a number is its unit
  bool is_code = false;    // of an untyped column: its cells are, as hashes are
};

struct Hints {
  std::string format;
  std::string at;  // the path to the table in a document
  std::string pattern;
  std::uint64_t pattern_memory = 0;
  std::optional<char> delimiter;  // a space stands for runs of blanks
  std::optional<char> quote;      // 0 for none
  char escape = 0;
  bool zero_terminated = false;
  bool indented = false;
  bool is_overwritten = false;  // an input is the output too
  std::optional<std::uint64_t> header_rows;
  std::optional<std::uint64_t> footer_rows;
  ZoneOptions zones;
  std::vector<TimeBound> window;
  // The first detection ended in Misread.
  bool is_retry = false;
  // There will be a second if the rows end so, so a guess may stand for a pass over the input.
  bool may_guess = false;

  // The header must hold this many names, and `count_names` says how many of them a row holds.
  std::size_t names = 0;
  std::function<std::size_t(std::span<const std::string>)> count_names;
  // The names of all the columns that are used: as in `names`, or else as the user wrote them.
  std::function<std::vector<std::string>(std::span<const std::string> names, std::string_view file)>
      spell_keys;
  // The end of a message that no row has the field `path`, given those that rows do have.
  std::function<std::string(std::string_view path, std::span<const std::string> paths)>
      advise_on_field = suggestion;
  // A key is a position past the first.
  bool needs_columns = false;
  std::size_t last_position = 0;
  std::string first_type;  // that the user has given the first column, with no key
  std::function<Fit(std::span<const std::string> column, std::string_view cell)> fit;

  std::uint64_t row_limit = 0;
  unsigned threads = 1;  // for a pass over one input
  // Whether an input after the first passes a test, which may get only its start. How the first is
  // read may depend on that. It may be null.
  std::function<bool(const std::function<bool(const Extent&)>& test)> any_later_input;
  // If only the start of an input is at hand: how far detection may look on a mere chance.
  std::uint64_t reach = UINT64_MAX;
  std::size_t max_rows = kHeadRows;  // that detection looks at

  [[nodiscard]] bool has_keys() const { return names > 0 || last_position > 0; }
  [[nodiscard]] bool has_later_input() const {
    return any_later_input && any_later_input([](const Extent&) { return true; });
  }
  [[nodiscard]] bool has_dialect() const { return delimiter || quote || escape != 0; }
};

// Leaves out what comes from the keys and the budget. Throws for a wrong value.
Hints read_hints(const Options& options);

}  // namespace rowsort::format
