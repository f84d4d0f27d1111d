// The encoding of one batch of cells, as a parser sees it.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "keys/encode/cell_reader.h"
#include "keys/encode/encoder.h"

namespace rowsort::keys {

// The key of a missing cell, before any inversion for a descending key.
char missing_byte(const ColumnKey& key);

// Whether a cell was a value, from its bytes. Not for an empty string.
inline bool is_value(const KeyBytes& keys, std::size_t index) {
  const auto lead = static_cast<std::uint8_t>(keys.bytes[keys.bounds[index]]);
  return lead >= values::kMinLead && lead <= values::kMaxLead;
}

// What encoding one key needs, from batch to batch.
struct EncoderState {
  const ColumnKey& key;
  const Type& type;
  std::unique_ptr<Parser> parser;
  CellReader& reader;
  std::unique_ptr<Parser> misfit_parser{};  // with none, misfits are ordered as text
  // The last batch's misfits, and its values that were no evidence for the type. Ascending.
  std::vector<std::uint32_t> non_evidence{};
  std::string scratch{};
};

// A parser calls one of the encode functions. Missing cells, misfits and direction are dealt with
// here.
class Batch {
 public:
  // The most that a quick function may write for a cell, with anything that it overwrites.
  static constexpr std::size_t kMaxQuickBytes = 24;

  Batch(EncoderState& state, const Cells& cells, KeyBytes& out, ColumnStats& stats);

  // Parser::write() for each cell.
  void encode_plainly();

  // Tries `quick(cell, to)` first, which writes a value and returns its end, or returns
  // null to leave the cell to Parser::write(). It sees every cell undecoded, even an empty one, so
  // it must accept nothing but ASCII. Returns how many cells it accepted.
  template <class Quick>
  [[gnu::always_inline]] std::size_t encode_quickly(Quick quick) {
    return encode_by_index(
        [&, all = cells()](std::size_t index, char* to) { return quick(all[index], to); });
  }

  // The same, with `quick(index, to)`.
  template <class Quick>
  std::size_t encode_by_index(Quick quick);

  // For keys of any size. `run(cells, bytes, ends)` appends the values of some leading cells, sets
  // their ends, and returns their count. The next is left to Parser::write(). Cells are undecoded.
  template <class Run>
  void encode_in_runs(Run run);

  // Copies all the cells as strings. If none needs an escape, `accept(bytes, is_ascii)` says
  // whether that will do, and may change the bytes in place. Otherwise it encodes plainly.
  template <class Accept>
  void encode_verbatim(Accept accept) {
    const std::size_t empty = copy_cells();
    const values::ByteCounts found = values::count_bytes(out_.bytes.view());
    if (found.to_escape != cells_.cells.size() ||
        !accept(std::span(out_.bytes.data(), out_.bytes.size()), found.ascii)) {
      out_.bytes.clear();
      return encode_plainly();
    }
    keep_copies(empty);
  }

  // Applies the key's direction. Call it last.
  void finish();

  [[nodiscard]] const CellReader& reader() const { return state_.reader; }
  [[nodiscard]] std::span<const std::string_view> cells() const { return cells_.cells; }
  [[nodiscard]] const values::LocalZone* zone() const { return cells_.zone; }
  // Of a cell that has been encoded.
  [[nodiscard]] bool is_value_so_far(std::size_t index) const { return is_value(out_, index); }
  [[nodiscard]] ColumnStats& stats() { return stats_; }

 private:
  void encode_cell(std::size_t index);
  [[nodiscard]] bool is_missing(std::string_view text);
  std::size_t copy_cells();
  void keep_copies(std::size_t empty);

  EncoderState& state_;
  const Cells& cells_;
  KeyBytes& out_;
  ColumnStats& stats_;
  // Inverted beforehand in a descending key, so that finish() puts them right.
  char misfit_lead_;
  char missing_byte_;
};

// A fast path keeps no examples. It declines a batch's first cell of each kind, so that
// Parser::write() sees that one.
class FirstExamples {
 public:
  static constexpr std::uint64_t bit(Stat stat, bool present = true) {
    return static_cast<std::uint64_t>(present) << stat % 64;  // no type has as many
  }

  bool any_is_new(std::uint64_t stats) {
    if ((stats & ~seen_) == 0) return false;
    seen_ |= stats;
    return true;
  }

 private:
  std::uint64_t seen_ = 0;
};

template <class Quick>
[[gnu::always_inline]] inline std::size_t Batch::encode_by_index(Quick quick) {
  // Locals, because each byte written might otherwise be changing a member.
  const std::span<const std::string_view> cells = cells_.cells;
  std::uint32_t* const ends = out_.bounds.data() + 1;
  const bool has_named = reader().has_named();
  std::size_t accepted = cells.size();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    char* to = out_.bytes.room((cells.size() - i) * kMaxQuickBytes);
    const char* const begin = out_.bytes.data();
    for (; i < cells.size(); ++i) {
      if (has_named && reader().is_named_missing(cells[i])) break;
      char* const end = quick(i, to);
      if (end == nullptr) break;
      assert(end - to <= std::ptrdiff_t{kMaxQuickBytes});
      to = end;
      ends[i] = static_cast<std::uint32_t>(to - begin);
    }
    out_.bytes.end_at(to);
    if (i < cells.size()) {
      encode_cell(i);
      --accepted;
    }
  }
  stats_.values += accepted;
  return accepted;
}

template <class Run>
void Batch::encode_in_runs(Run run) {
  const std::span<const std::string_view> cells = cells_.cells;
  std::size_t stop = reader().has_named() ? 0 : cells.size();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    stop = std::max(stop, i);
    while (stop < cells.size() && !reader().is_named_missing(cells[stop])) ++stop;
    const std::size_t done = run(cells.subspan(i, stop - i), out_.bytes, &out_.bounds[i + 1]);
    stats_.values += done;
    i += done;
    if (i < cells.size()) encode_cell(i);
  }
}

}  // namespace rowsort::keys
