#include "detect/cell_fit.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "keys/encode/encoder.h"
#include "keys/infer/inference.h"
#include "keys/types.h"

namespace rowsort::detection {

format::Fit fit_cell(std::span<const std::string> column, std::string_view cell) {
  Bytes text;
  text.append(cell);
  for (const std::string& other : column) text.append(other);
  std::vector<std::string_view> cells{text.view().substr(0, cell.size())};
  for (const std::string& other : column) cells.emplace_back(cells.back().end(), other.size());

  // The cell has its say in the type, since it alone may show a unit or a decimal mark.
  const keys::ColumnKey key;
  const keys::CellRules rules;
  keys::ColumnStats profile;
  keys::Encoder examiner(key, {}, rules);
  examiner.skim({cells}, profile);
  const keys::ResolvedType type = keys::choose(key, rules, profile);
  if (!keys::type_named(type.type).inferable()) {
    examiner.take_shape({cells}, profile);
    return {.is_code = profile.shape.is_of_codes()};
  }

  keys::Encoder encoder(key, type, rules);
  const auto count = [&](std::span<const std::string_view> some) {
    keys::KeyBytes unused;
    keys::ColumnStats stats;
    encoder.encode({some}, unused, stats);
    return stats;
  };
  const keys::ColumnStats below = count(std::span(cells).subspan(1));
  if (below.values <= 3 * below.misfits) return {};
  const keys::ColumnStats own = count(std::span(cells).first(1));
  using enum format::Fit::Kind;
  const auto unless_missing = own.values > 0 ? kValue : kMisfit;
  return {own.missing > 0 ? kMissing : unless_missing, below.misfits, type.type == "number"};
}

}  // namespace rowsort::detection
