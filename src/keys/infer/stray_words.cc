#include "keys/infer/stray_words.h"

#include <algorithm>

#include "base/text.h"
#include "keys/infer/trial.h"
#include "keys/types.h"

namespace rowsort::keys {
namespace {

// As a file's name among years, and unlike a value that is spelt wrongly.
bool is_stray_word(std::string_view cell) {
  return std::ranges::none_of(cell, is_digit) || (is_letter(cell[0]) && first_word(cell) == cell);
}

}  // namespace

bool are_stray_words(const ColumnKey& key, const CellRules& rules, const ResolvedType& resolved,
                     const ColumnStats& encoded) {
  const std::vector<std::string> misfits = Specimens({encoded, 0}, {CommonClue::kMisfit}).cells;
  if (misfits.empty()) return false;
  const auto trial = [&](std::string_view type) {
    return Trial(misfits, {.name = std::string(type)}, rules);
  };
  if (encoded.values > 0) {
    // April, May and June may be people, like the others.
    if (!key.type.is_lenient && resolved.type == "month") return false;
    return std::ranges::all_of(misfits, is_stray_word) &&
           (key.type.is_lenient || !trial("text").reversed_by(trial("alpha")));
  }
  // -n and -V also ask for the numbers in words to count by value, as they do in `alpha`.
  const auto orders_otherwise = [&](const Type* type) {
    const Trial other = trial(type->facts().name);
    return other.fits_all() && other.reversed_by(trial("alpha"));
  };
  return key.type.is_lenient && (resolved.type == "number" || resolved.type == "version") &&
         std::ranges::none_of(inferable_types(), orders_otherwise);
}

}  // namespace rowsort::keys
