#include "keys/infer/examiner.h"

#include <algorithm>
#include <stdexcept>

#include "base/text.h"
#include "keys/encode/batch.h"
#include "keys/encode/cell_reader.h"
#include "keys/infer/text_proofs.h"
#include "keys/infer/value_like.h"
#include "keys/types.h"
#include "keys/types/number_parser.h"

namespace rowsort::keys {
namespace {

using swar::Lanes;

// Of what values::take_qualifier() takes.
constexpr auto kQualifierPrefixes = std::to_array<PrefixPattern>({{"<>~\xE2"},
                                                                  {"a", "blrp", "omp", "uvor"},
                                                                  {"u", "np", "d ", "et"},
                                                                  {"blf", "e", "lsw", "ose"},
                                                                  {"mo", "ov", "re", "er"},
                                                                  {"nc", "ei", "ar", "rc"},
                                                                  {"c", "a.", "0123456789. "},
                                                                  {"=", kDigits}});

void allow(std::string_view bytes, PrefixFilter::Bits bit, std::span<PrefixFilter::Bits> table) {
  if (bytes.empty()) {
    for (PrefixFilter::Bits& bits : table) bits |= bit;
  }
  for (const char c : bytes) {
    table[static_cast<std::uint8_t>(c)] |= bit;
    if (is_letter(c)) table[static_cast<std::uint8_t>(c & ~0x20)] |= bit;
  }
}

// UUIDs and hashes are common keys, and start as numbers do. But no type has a value that starts
// with sixteen hexadecimal digits or hyphens, among which a digit follows an a, b, c or f.
bool is_hexadecimal_id(std::string_view cell) {
  if (cell.size() <= sizeof(Lanes)) return false;
  const auto bytes = load<Lanes>(cell.data());
  const Lanes letter = (bytes | 0x20) - 'a';
  const auto digit_follows = load<Lanes>(cell.data() + 1) - '0' < 10;
  return !swar::any_of(~((bytes - '0' < 10) | (letter < 6) | (bytes == '-'))) &&
         swar::any_of(((letter < 3) | (letter == 5)) & digit_follows);
}

// Digits, with at most one point among them.
bool is_bare_number(std::string_view text) {
  Cursor at(text);
  at.take_digits();
  if (at.take('.')) at.take_digits();
  return at.done();
}

// Whether no more numbers with units can change how many cells fit `number`, as the units differ.
bool are_units_unlike(const ColumnStats& stats) {
  return stats.first_unlike(unit_stat('.')) != nullptr &&
         stats.first_unlike(unit_stat(',')) != nullptr &&
         stats.count(NumberStat::kSmallScale) < stats.count(NumberStat::kWithUnit);
}

bool is_number(std::string_view text) {
  values::WrittenNumber unused;
  return values::parse_number(text, unused);
}

// Takes out the indexes that pass, which are tried in their order.
template <class Test>
void erase_where(Buffer<std::uint32_t>& indexes, Test test) {
  std::uint32_t* kept = indexes.data();
  for (const std::uint32_t index : indexes) {
    *kept = index;
    kept += test(index) ? 0 : 1;
  }
  indexes.end_at(kept);
}

}  // namespace

const PrefixFilter& PrefixFilter::shared(bool utf8) {
  static const PrefixFilter kForUtf8(true);
  static const PrefixFilter kForSingleBytes(false);
  return utf8 ? kForUtf8 : kForSingleBytes;
}

PrefixFilter::PrefixFilter(bool utf8) : utf8_(utf8) {
  const Bits qualifiers = add(kQualifierPrefixes);
  const auto types = inferable_types();
  for (std::size_t i = 0; i < types.size(); ++i) {
    const Type& type = *types[i];
    of_type_.at(i) = add(type.prefixes) | (type.starts_with_name ? kName : 0) |
                     (type.starts_with_qualifier ? qualifiers : 0);
    if (type.fits_bare_numbers) of_bare_numbers_ |= of_type_[i] & ~qualifiers;
  }
  add(CellReader::prefixes());
  add(value_like_prefixes());

  // Decoding may turn a byte above ASCII into a symbol. The exception is one that can start a UTF-8
  // character: in Windows-1252 those are letters, × and ÷.
  std::fill(allowed_[0].begin() + 0x80, allowed_[0].begin() + (utf8 ? 0xC0 : 0x100), ~kName);
}

PrefixFilter::Bits PrefixFilter::add(std::span<const PrefixPattern> prefixes) {
  Bits added = 0;
  for (const PrefixPattern& pattern : prefixes) {
    if (next_bit_ == 0) throw std::logic_error("PrefixFilter::Bits is too narrow for the types");
    for (std::size_t i = 0; i < pattern.size(); ++i) {
      allow(pattern[i], next_bit_, allowed_[i]);
      // A space or a digit may be another script's.
      if (i == 0 || !is_ascii(pattern[0].front()) || std::ranges::all_of(pattern[i], is_letter)) {
        continue;
      }
      for (std::size_t byte = 0x80; byte < 0x100; ++byte) allowed_[i][byte] |= next_bit_;
    }
    added |= next_bit_;
    next_bit_ <<= 1;
  }
  return added;
}

inline bool Examiner::is_missing_text(std::string_view cell) {
  return cell.empty() || (reader_.has_named() && reader_.is_named_missing(reader_.decode(cell)));
}

inline bool Examiner::plainly_fits_none(std::string_view cell) {
  if (is_missing_text(cell)) return false;
  if (filter_.prefixes_of(cell) != 0) return is_hexadecimal_id(cell);
  return !may_be_labelled_value(cell);
}

Examiner::Finding Examiner::examine(const Cells& batch, std::size_t index, const Type* except,
                                    ColumnStats& stats, bool in_profile) {
  const bool is_plain = plainly_fits_none(trim(batch.cells[index]));
  const std::string_view written = reader_.decode(trim(batch.cells[index]));
  if (reader_.is_missing_value(written)) return Finding::kMissing;
  ++stats.examined;
  const std::uint64_t offset = batch.offset(index);
  if (in_profile) stats.sample(CommonStat::kAnyCell, random_rank(written), offset, written);
  Finding finding = Finding::kFitsNone;
  const std::string_view text = reader_.plain_value(written, swar::is_ascii(written));
  PrefixFilter::Bits prefixes = filter_.prefixes_of(text);
  if (is_bare_number(text)) prefixes &= filter_.prefixes_of_bare_numbers();
  const auto types = inferable_types();
  for (std::size_t i = 0; i < types.size(); ++i) {
    if ((prefixes & filter_.prefixes_of_type(i)) == 0 || types[i] == except) continue;
    Cell cell{text, written, offset, stats, /*is_evidence=*/true, in_profile};
    scratch_.clear();
    if (types[i]->examine(cell, scratch_)) {
      ++stats.fits[i];
      finding = Finding::kFitsSome;
    }
  }
  if (except == nullptr && !is_plain && count_value_like(text, written, offset, stats))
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
  // A cell with digits may be counted in some stat even though it fits nothing.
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
  // An exception turns the count of value-like cells off, and text is never tried anyway.
  for (std::size_t i = 0; i < batch.cells.size(); ++i) examine(batch, i, &kTextType, stats);
}

// Street addresses are value-like, so a warning may need the samples that a profile would give.
void Examiner::count_numbered_names(const Cells& batch, std::uint64_t goal, ColumnStats& stats) {
  ValueLikeSamples samples(stats, batch.offset(0));
  bool units_differ = are_units_unlike(stats);
  ranks_.clear();
  const auto pass = [&](std::uint32_t index, bool is_name) {
    if (ranks_.empty()) {
      ranks_.resize(batch.cells.size());
      random_ranks(batch.cells, ranks_.data());
    }
    const std::string_view cell = batch.cells[index];
    const std::string_view written = reader_.decode(trim(cell));
    const bool is_same = written.data() == cell.data() && written.size() == cell.size();
    const std::uint64_t offset = batch.offset(index);
    if (!samples.leave_out(written, is_same ? ranks_[index] : random_rank(written), offset) ||
        (is_name && !units_differ &&
         is_number(reader_.plain_value(written, swar::is_ascii(written))))) {
      examine(batch, index, nullptr, stats);
      samples = {stats, offset};
      units_differ = are_units_unlike(stats);
    } else {
      ++(is_name ? stats.examined : stats.unexamined);
      stats.add(is_name ? CommonStat::kValueLike : CommonStat::kPassedOver);
    }
  };
  std::uint64_t names = 0;
  erase_where(doubtful_, [&](std::uint32_t index) {
    if (names == goal || !is_numbered_name(trim(batch.cells[index]), filter_.names())) return false;
    ++names;
    pass(index, /*is_name=*/true);
    return true;
  });
  if (names < goal) return;
  samples = {stats, batch.offset(0)};
  erase_where(doubtful_, [&](std::uint32_t index) {
    const bool starts_with_digit = is_digit(Cursor(batch.cells[index]).peek());
    if (starts_with_digit) pass(index, /*is_name=*/false);
    return starts_with_digit;
  });
}

// Text stands if half of the cells fit nothing and are not value-like. Aiming higher leaves slack
// for batches that fall short. The cheapest proofs are tried first.
void Examiner::verify_text(const Cells& batch, std::uint64_t values, ColumnStats& stats) {
  const std::span<const std::string_view> cells = batch.cells;
  const std::uint64_t goal = values - values * 2 / 5;
  std::uint64_t fit_none = 0;
  doubtful_.resize(cells.size());
  std::uint32_t* const doubtful = doubtful_.data();
  std::uint32_t tried = 0;
  for (; tried < cells.size() && fit_none < goal; ++tried) {
    doubtful[tried - fit_none] = tried;
    fit_none += plainly_fits_none(cells[tried]) ? 1 : 0;
  }
  doubtful_.resize(fit_none < goal ? tried - fit_none : 0);

  erase_where(doubtful_, [&](std::uint32_t index) {
    const std::string_view cell = cells[index];
    if (fit_none == goal ||
        (is_missing_text(cell) && reader_.is_missing_text(reader_.decode(cell))))
      return true;
    const bool is_text =
        is_short_hash(cell) || is_plain_telephone_number(cell) || is_decomposed_korean(cell);
    fit_none += is_text ? 1 : 0;
    return is_text;
  });
  stats.examined += fit_none;

  std::uint64_t left = values - fit_none;
  if (fit_none < goal) {
    left -= doubtful_.size();
    count_numbered_names(batch, goal, stats);
    left += doubtful_.size();
  }
  for (std::size_t i = 0; i < doubtful_.size() && fit_none < goal; ++i, --left) {
    fit_none += examine_text(batch, doubtful_[i], stats) == Finding::kFitsNone ? 1 : 0;
  }
  stats.unexamined += left;
}

// Another type gains on this one only through a non-evidence cell that it fits, and falls behind
// with each examined value that it does not fit. `number` wins a tie, so it needs no lead.
void Examiner::verify_type(const Type& type, const Cells& batch, const KeyBytes& keys,
                           std::span<const std::uint32_t> non_evidence, std::uint64_t evidence,
                           ColumnStats& stats) {
  std::uint64_t wanted = &type == &kNumberType ? 0 : 1;
  for (const std::uint32_t index : non_evidence) {
    if (examine(batch, index, &type, stats) == Finding::kFitsSome) wanted += 2;
  }
  // A value that fits another type too may prove nothing, so a few more tries are allowed.
  std::uint64_t tries = wanted + (stats.unexamined == 0 ? 8 : 0);
  std::uint64_t left = evidence;
  for (std::size_t i = 0; i < batch.cells.size() && wanted > 0 && tries > 0; ++i) {
    if (!is_value(keys, i) || std::binary_search(non_evidence.begin(), non_evidence.end(), i))
      continue;
    if (examine(batch, i, &type, stats) == Finding::kFitsNone) --wanted;
    --tries;
    --left;
  }
  stats.unexamined += left;
}

}  // namespace rowsort::keys
