#include "keys/examiner.h"

#include <algorithm>

#include "base/text.h"
#include "keys/batch.h"
#include "keys/cursor.h"
#include "keys/lanes.h"
#include "keys/types.h"

namespace rowsort::keys {
namespace {

// UUIDs and hashes are common keys, and open as numbers do. But no type has a value that starts
// with sixteen hexadecimal digits or hyphens, among which a digit follows an a, b, c or f.
bool is_hexadecimal_id(std::string_view cell) {
  if (cell.size() <= sizeof(Lanes)) return false;
  const auto bytes = load<Lanes>(cell.data());
  const Lanes letter = (bytes | 0x20) - 'a';
  const auto digit_follows = load<Lanes>(cell.data() + 1) - '0' < 10;
  return !any_of(~((bytes - '0' < 10) | (letter < 6) | (bytes == '-'))) &&
         any_of(((letter < 3) | (letter == 5)) & digit_follows);
}

// Digits, with at most one point among them.
bool is_bare_number(std::string_view text) {
  Cursor at(text);
  at.take_digits();
  if (at.take('.')) at.take_digits();
  return at.done();
}

}  // namespace

Examiner::Finding Examiner::examine(const Cells& batch, std::size_t index, const Type* except,
                                    Tally& tally) {
  const std::string_view text = reader_.decode(trim(batch.cells[index]));
  if (reader_.is_missing_value(text)) return Finding::kMissing;
  ++tally.examined;
  Finding finding = Finding::kFitsNone;
  OpeningFilter::Bits openings = filter_.openings_of(text);
  if (openings == 0) return finding;
  if (is_bare_number(text)) openings &= filter_.openings_of_bare_numbers();
  const auto types = inferable_types();
  for (std::size_t i = 0; i < types.size(); ++i) {
    if ((openings & filter_.openings_of_type(i)) == 0 || types[i] == except) continue;
    Cell cell{text, batch.place(index), reader_.rules(), tally};
    scratch_.clear();
    if (types[i]->examine(cell, scratch_)) {
      ++tally.fits[i];
      finding = Finding::kFitsSome;
    }
  }
  return finding;
}

void Examiner::survey(const Cells& batch, Tally& tally) {
  for (std::size_t i = 0; i < batch.cells.size(); ++i) examine(batch, i, nullptr, tally);
}

inline bool Examiner::plainly_fits_none(std::string_view cell) {
  if (reader_.has_named() && reader_.is_named_missing(reader_.decode(cell))) return false;
  const bool has_no_opening = (filter_.openings_of(cell) | (cell.empty() ? 1U : 0U)) == 0;
  return is_hexadecimal_id(cell) || has_no_opening;
}

// Text stands if half of the cells fit nothing. Aiming higher leaves slack for batches that fall
// short.
void Examiner::defend_text(const Cells& batch, std::uint64_t values, Tally& tally) {
  const std::span<const std::string_view> cells = batch.cells;
  const std::uint64_t goal = values - values * 2 / 5;
  std::uint64_t fit_none = 0;
  for (std::size_t i = 0; i < cells.size() && fit_none < goal; ++i) {
    fit_none += plainly_fits_none(cells[i]) ? 1 : 0;
  }
  tally.examined += fit_none;

  std::uint64_t left = values - fit_none;
  for (std::size_t i = 0; i < cells.size() && fit_none < goal; ++i) {
    if (plainly_fits_none(cells[i]) || reader_.is_missing_text(reader_.decode(cells[i]))) continue;
    fit_none += examine(batch, i, nullptr, tally) == Finding::kFitsNone ? 1 : 0;
    --left;
  }
  tally.unexamined += left;
}

// Another type gains on this one only through an odd cell that it fits, and falls behind with each
// examined value that it does not fit.
void Examiner::defend_type(const Type& type, const Cells& batch, const KeyBytes& keys,
                           std::span<const std::uint32_t> odd_cells, std::uint64_t telling,
                           Tally& tally) {
  std::uint64_t wanted = 1;
  for (const std::uint32_t index : odd_cells) {
    if (examine(batch, index, &type, tally) == Finding::kFitsSome) wanted += 2;
  }
  // A value that fits another type too may prove nothing, so a few more tries are allowed.
  std::uint64_t tries = wanted + (tally.unexamined == 0 ? 8 : 0);
  std::uint64_t left = telling;
  for (std::size_t i = 0; i < batch.cells.size() && wanted > 0 && tries > 0; ++i) {
    if (!is_value(keys, i) || std::binary_search(odd_cells.begin(), odd_cells.end(), i)) continue;
    if (examine(batch, i, &type, tally) == Finding::kFitsNone) --wanted;
    --tries;
    --left;
  }
  tally.unexamined += left;
}

}  // namespace rowsort::keys
