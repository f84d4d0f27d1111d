// Lists, and keys that sort's flags have typed, promise no type: words may follow their values.
#pragma once

#include "keys/infer/column_stats.h"
#include "keys/key.h"
#include "keys/resolved_type.h"

namespace rowsort::keys {

// Whether a key's misfits are only words, in the order that people expect, and so need no warning.
bool are_stray_words(const ColumnKey& key, const CellRules& rules, const ResolvedType& resolved,
                     const ColumnStats& encoded);

}  // namespace rowsort::keys
