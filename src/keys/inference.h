// From tallies to readings. The sample gives a guess, and the whole column confirms or corrects it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "keys/key.h"
#include "keys/reading.h"
#include "keys/tally.h"
#include "rowsort/report.h"

namespace rowsort::keys {

// Turns a place in a tally into "file:line".
using Locate = std::function<std::string(std::uint64_t place)>;

// The reading that a tally from Encoder::survey() speaks for. An empty tally gives a usable one.
// Never throws: whether the column is undecidable is for judge() to say.
Reading choose(const ColumnKey& key, const CellRules& rules, const Tally& surveyed);

// Whether the whole column's tally from Encoder::encode() proves that choose() would give `reading`
// and holds all that judge() needs. If not, the column must be surveyed.
bool confirms(const ColumnKey& key, const CellRules& rules, const Reading& reading,
              const Tally& encoded);

// Returns the key's warnings, or throws if the column is undecidable. `encoded` is the whole
// column's under `reading`. `surveyed` may be null only if confirms() held.
std::vector<std::string> judge(const ColumnKey& key, const CellRules& rules, const Reading& reading,
                               const Tally& encoded, const Tally* surveyed, const Locate& locate);

// The runner-up is filled in only from `surveyed`.
KeyReport describe(const ColumnKey& key, const CellRules& rules, const Reading& reading,
                   const Tally& encoded, const Tally* surveyed);

// Whether --unique tells apart values that tie but are spelt differently.
bool keeps_spellings_apart(const ColumnKey& key, const Reading& reading);

// Whether `cell` is a value of a type that has missing-value words, as numbers and dates do.
// A header's name should not be.
bool is_typed_value(const ColumnKey& key, const CellRules& rules, const Reading& reading,
                    std::string_view cell);

}  // namespace rowsort::keys
