#include "keys/encode/batch.h"

#include <limits>

#include "base/fail.h"
#include "base/text.h"
#include "keys/unicode.h"

namespace rowsort::keys {
namespace {

constexpr std::uint8_t kMisfitLead = 0xFE;
constexpr std::uint8_t kMissingLast = 0xFF;
constexpr std::uint8_t kMissingFirst = 0x00;

char before_direction(std::uint8_t byte, const ColumnKey& key) {
  return static_cast<char>(key.descending ? ~byte : byte);
}

}  // namespace

char missing_byte(const ColumnKey& key) {
  return before_direction(key.nulls_first ? kMissingFirst : kMissingLast, key);
}

Batch::Batch(EncoderState& state, const Cells& cells, KeyBytes& out, ColumnStats& stats)
    : state_(state),
      cells_(cells),
      out_(out),
      stats_(stats),
      misfit_lead_(before_direction(kMisfitLead, state.key)),
      missing_byte_(missing_byte(state.key)) {
  state.non_evidence.clear();
  out.bytes.resize(0);
  out.bounds.resize(cells.cells.size() + 1);
  out.bounds[0] = 0;
}

bool Batch::is_missing(std::string_view text) {
  CellReader& cell_reader = state_.reader;
  if (state_.type.inferable()) return cell_reader.is_missing_value(text);
  if (!state_.type.raw || text.empty()) return cell_reader.is_missing_text(text);
  return cell_reader.has_named() && cell_reader.is_named_missing(cell_reader.decode(trim(text)));
}

void Batch::encode_cell(std::size_t index) {
  Bytes& bytes = out_.bytes;
  std::string_view text = cells_.cells[index];
  const bool ascii = swar::is_ascii(text);
  if (!ascii && !state_.type.raw) text = state_.reader.decode(text);
  Cell cell{state_.type.inferable() ? state_.reader.plain_value(text, ascii) : text, text,
            cells_.offset(index), stats_};
  cell.zone = cells_.zone;
  const std::size_t begin = bytes.size();
  if (is_missing(text)) {
    ++stats_.missing;
    bytes.push_back(missing_byte_);
  } else if (state_.parser->write(cell, bytes)) {
    ++stats_.values;
  } else {
    ++stats_.misfits;
    stats_.note(CommonStat::kMisfit, cell.offset, text);
    stats_.sample(CommonStat::kMisfit, random_rank(text), cell.offset, text);
    cell.is_evidence = false;
    bytes.resize(begin);
    bytes.push_back(misfit_lead_);
    cell.text = text;
    if (!state_.misfit_parser || !state_.misfit_parser->write(cell, bytes)) {
      values::append_string(bytes, to_nfc(text, state_.scratch));
    }
  }
  if (!cell.is_evidence) state_.non_evidence.push_back(static_cast<std::uint32_t>(index));
  out_.bounds[index + 1] = static_cast<std::uint32_t>(bytes.size());
}

void Batch::encode_plainly() {
  for (std::size_t i = 0; i < cells_.cells.size(); ++i) encode_cell(i);
}

// A cell that the user named as missing is copied as an empty one. Returns how many are empty.
std::size_t Batch::copy_cells() {
  const std::span<const std::string_view> cells = cells_.cells;
  std::size_t size = cells.size();
  for (const std::string_view cell : cells) size += cell.size();
  char* const begin = out_.bytes.room(size);
  std::uint32_t* const ends = out_.bounds.data() + 1;
  const bool has_named = reader().has_named();
  std::size_t used = 0;
  std::size_t empty = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    std::string_view cell = cells[i];
    if (has_named && is_missing(state_.type.raw ? cell : state_.reader.decode(cell))) {
      cell.remove_suffix(cell.size());
    }
    copy_over<32>(begin + used, cell.data(), cell.size());
    used += cell.size();
    begin[used++] = values::kEndOfString;
    ends[i] = static_cast<std::uint32_t>(used);
    empty += cell.empty() ? 1 : 0;
  }
  out_.bytes.resize(used);
  return empty;
}

void Batch::keep_copies(std::size_t empty) {
  const std::size_t missing = reader().rules().nothing_is_missing ? 0 : empty;
  stats_.missing += missing;
  stats_.values += cells_.cells.size() - missing;
  if (missing == 0) return;
  for (std::size_t i = 0; i < cells_.cells.size(); ++i) {
    char& lead = out_.bytes[out_.bounds[i]];
    lead = lead == values::kEndOfString ? missing_byte_ : lead;
  }
}

void Batch::finish() {
  if (out_.bytes.size() > std::numeric_limits<std::uint32_t>::max()) {
    fail(kLimit, "a cell of {} is too long to sort as {}: its key would pass 4 GiB. Use {}.",
         label(state_.key), state_.type.name, spelling(state_.key, "bytes"));
  }
  if (state_.key.descending) values::invert(out_.bytes.begin(), out_.bytes.end());
}

}  // namespace rowsort::keys
