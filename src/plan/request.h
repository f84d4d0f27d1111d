// The user's options, checked, before any input has been seen.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/tuning.h"
#include "format/hints.h"
#include "keys/key.h"
#include "keys/let/definitions.h"
#include "keys/syntax/grammar.h"

namespace rowsort::plan {

// Which of the sorted rows are written, and how.
struct Selection {
  bool unique = false;
  std::optional<std::uint64_t> limit{};
  std::size_t per = 0;  // the limit holds for each group of this many leading keys
  bool with_ties = false;
  // The names of the columns to add, or empty. A count implies `unique`.
  std::string count{};
  std::string rank{};
  std::optional<std::uint64_t> shuffle_seed{};
  // Under `unique` with no key from the user: rows are equal only if their content is.
  bool compares_rows = false;
  Budget repeats_budget{};  // for that

  [[nodiscard]] bool heeds_ties() const { return unique || with_ties || !rank.empty(); }
};

struct Request {
  keys::KeyRequest keys{""};
  keys::TypeSpec key_type{};  // of the keys that have none, or else of the first column
  keys::Definitions let{};
  keys::CellRules rules{};
  format::Hints hints{};
  bool reverse = false;
  std::string tree_columns{};  // "ID,PARENT"
  Selection selection{};
  bool strict = false;
  // The job's name, if the input is one. Its first line then only stands in for the count.
  std::string job{};
  Budget budget{};
};

}  // namespace rowsort::plan
