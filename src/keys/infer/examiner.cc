#include "keys/infer/examiner.h"

#include <algorithm>

#include "base/text.h"
#include "keys/cursor.h"
#include "keys/encode/batch.h"
#include "keys/infer/net.h"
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

inline bool Examiner::is_missing_text(std::string_view cell) {
  return cell.empty() || (reader_.has_named() && reader_.is_named_missing(reader_.decode(cell)));
}

inline bool Examiner::plainly_fits_none(std::string_view cell) {
  if (is_missing_text(cell)) return false;
  if (filter_.openings_of(cell) != 0) return is_hexadecimal_id(cell);
  return !may_be_labelled_value(cell);
}

Examiner::Finding Examiner::examine(const Cells& batch, std::size_t index, const Type* except,
                                    ColumnStats& stats, bool in_profile) {
  const bool is_plain = plainly_fits_none(trim(batch.cells[index]));
  const std::string_view written = reader_.decode(trim(batch.cells[index]));
  if (reader_.is_missing_value(written)) return Finding::kMissing;
  ++stats.examined;
  const std::uint64_t offset = batch.offset(index);
  if (in_profile) stats.sample(CommonClue::kAnyCell, random_rank(written), offset, written);
  Finding finding = Finding::kFitsNone;
  const std::string_view text = reader_.plain_value(written, swar::is_ascii(written));
  OpeningFilter::Bits openings = filter_.openings_of(text);
  if (is_bare_number(text)) openings &= filter_.openings_of_bare_numbers();
  const auto types = inferable_types();
  for (std::size_t i = 0; i < types.size(); ++i) {
    if ((openings & filter_.openings_of_type(i)) == 0 || types[i] == except) continue;
    Cell cell{text, written, offset, reader_.rules(), {stats, first_clue(i)}};
    cell.in_profile = in_profile;
    scratch_.clear();
    if (types[i]->examine(cell, scratch_)) {
      ++stats.fits[i];
      finding = Finding::kFitsSome;
    }
  }
  if (except == nullptr && !is_plain && count_suspect(text, written, offset, stats))
    return Finding::kFitsSome;
  return finding;
}

Examiner::Finding Examiner::examine_text(const Cells& batch, std::size_t index,
                                         ColumnStats& stats) {
  constexpr std::size_t kRemembered = 64;
  constexpr std::size_t kLongest = 32;
  const std::string_view cell = batch.cells[index];
  if (cell.empty() || cell.size() > kLongest || is_digit(cell.front())) {
    return examine(batch, index, nullptr, stats);
  }
  plain_words_.resize(kRemembered);
  const std::size_t hash = cell.size() * 7 + static_cast<std::uint8_t>(cell.front()) * 3U +
                           static_cast<std::uint8_t>(cell.back());
  std::string& remembered = plain_words_[hash % kRemembered];
  if (remembered == cell) {
    ++stats.examined;
    return Finding::kFitsNone;
  }
  const Finding finding = examine(batch, index, nullptr, stats);
  // A cell with digits may leave a clue even though it fits nothing.
  if (finding == Finding::kFitsNone && swar::is_ascii(cell) &&
      std::ranges::none_of(cell, is_digit)) {
    remembered = cell;
  }
  return finding;
}

void Examiner::take_shape(const Cells& batch, ColumnStats& stats) {
  if (!reader_.rules().collate.name.empty()) return;
  for (const std::string_view cell : batch.cells) {
    if (stats.shape.is_settled()) return;
    if (!is_missing_text(cell)) stats.shape.add(cell);
  }
}

void Examiner::profile(const Cells& batch, ColumnStats& stats) {
  take_shape(batch, stats);
  for (std::size_t i = 0; i < batch.cells.size(); ++i) {
    examine(batch, i, nullptr, stats, /*in_profile=*/true);
  }
}

void Examiner::skim(const Cells& batch, ColumnStats& stats) {
  std::size_t plain = 0;
  for (const std::string_view cell : batch.cells) plain += plainly_fits_none(trim(cell)) ? 1 : 0;
  if (plain * 2 > batch.cells.size()) {
    stats.examined += batch.cells.size();
    return;
  }
  // An exception turns the net off, and text is never tried anyway.
  const Type* const text = all_types()[inferable_types().size()];
  for (std::size_t i = 0; i < batch.cells.size(); ++i) examine(batch, i, text, stats);
}

// Text stands if half of the cells fit nothing and pass the net. Aiming higher leaves slack for
// batches that fall short.
void Examiner::defend_text(const Cells& batch, std::uint64_t values, ColumnStats& stats) {
  const std::span<const std::string_view> cells = batch.cells;
  const std::uint64_t goal = values - values * 2 / 5;
  std::uint64_t fit_none = 0;
  for (std::size_t i = 0; i < cells.size() && fit_none < goal; ++i) {
    fit_none += plainly_fits_none(cells[i]) ? 1 : 0;
  }
  stats.examined += fit_none;

  std::uint64_t left = values - fit_none;
  for (std::size_t i = 0; i < cells.size() && fit_none < goal; ++i) {
    if (plainly_fits_none(cells[i]) || reader_.is_missing_text(reader_.decode(cells[i]))) continue;
    fit_none += examine_text(batch, i, stats) == Finding::kFitsNone ? 1 : 0;
    --left;
  }
  stats.unexamined += left;
}

// Another type gains on this one only through an odd cell that it fits, and falls behind with each
// examined value that it does not fit. The first type wins a tie, so it needs no lead.
void Examiner::defend_type(const Type& type, const Cells& batch, const KeyBytes& keys,
                           std::span<const std::uint32_t> odd_cells, std::uint64_t telling,
                           ColumnStats& stats) {
  std::uint64_t wanted = &type == inferable_types().front() ? 0 : 1;
  for (const std::uint32_t index : odd_cells) {
    if (examine(batch, index, &type, stats) == Finding::kFitsSome) wanted += 2;
  }
  // A value that fits another type too may prove nothing, so a few more tries are allowed.
  std::uint64_t tries = wanted + (stats.unexamined == 0 ? 8 : 0);
  std::uint64_t left = telling;
  for (std::size_t i = 0; i < batch.cells.size() && wanted > 0 && tries > 0; ++i) {
    if (!is_value(keys, i) || std::binary_search(odd_cells.begin(), odd_cells.end(), i)) continue;
    if (examine(batch, i, &type, stats) == Finding::kFitsNone) --wanted;
    --tries;
    --left;
  }
  stats.unexamined += left;
}

}  // namespace rowsort::keys
