// From stats to types. The sample gives a guess, and the whole column confirms or corrects it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "keys/infer/column_stats.h"
#include "keys/key.h"
#include "rowsort/report.h"

namespace rowsort::keys {

// Turns an offset in the stats into "file:line".
using Locate = std::function<std::string(std::uint64_t offset)>;

// The type that stats from Encoder::profile() speak for. Empty stats give a usable one.
// Never throws: whether the column is undecidable is for diagnose() to say.
ResolvedType choose(const ColumnKey& key, const CellRules& rules, const ColumnStats& profiled);

// Whether the whole column's stats from Encoder::encode() prove that choose() would give
// `resolved` and hold all that diagnose() needs. If not, the column must be profiled.
bool confirms(const ColumnKey& key, const CellRules& rules, const ResolvedType& resolved,
              const ColumnStats& encoded);

// Returns the key's warnings, or throws if the column is undecidable. `encoded` is the whole
// column's under `resolved`. `profiled` may be null only if confirms() held.
std::vector<std::string> diagnose(const ColumnKey& key, const CellRules& rules,
                                  const ResolvedType& resolved, const ColumnStats& encoded,
                                  const ColumnStats* profiled, const Locate& locate);

// Lists, and keys that sort's flags have typed, promise no type: words may follow their values.
// Whether a key's misfits are only words, in the order that people expect, and so need no warning.
bool are_stray_words(const ColumnKey& key, const CellRules& rules, const ResolvedType& resolved,
                     const ColumnStats& encoded);

// The runner-up is filled in only from `profiled`, and only if it would change the order.
KeyReport describe(const ColumnKey& key, const CellRules& rules, const ResolvedType& resolved,
                   const ColumnStats& encoded, const ColumnStats* profiled);

// What choose() gives if no type fits most cells.
ResolvedType choose_text(const ColumnKey& key, const CellRules& rules, const TextShape& shape);

// Whether the key's type is the one that --collate gives, or would replace.
bool is_inferred_text(const ColumnKey& key, const ResolvedType& resolved);

// Whether two decoded cells of such a key would be in order under --collate text, and not tie.
bool rises_as_text(const ColumnKey& key, CellRules rules, std::string_view first,
                   std::string_view second);

// Whether --unique tells apart cells that tie but are spelt differently.
bool keeps_spellings_apart(const ColumnKey& key, const ResolvedType& resolved);

// Whether `cell` is a value of a type that has missing-value words, as numbers and dates do.
// A header's name should not be.
bool is_typed_value(const ColumnKey& key, const CellRules& rules, const ResolvedType& resolved,
                    std::string_view cell);

}  // namespace rowsort::keys
