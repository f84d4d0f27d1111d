#include "engine/piece.h"

#include <algorithm>

namespace rowsort::engine {
namespace {

constexpr std::size_t kCopyStep = 32;

void copy_all(std::span<const Record> records, const KeySorter& order, Piece& piece) {
  char* to = piece.bytes.data();
  for (std::size_t rank = 0; rank < records.size(); ++rank) {
    const Record record = records[order[rank]];
    copy_over<kCopyStep>(to, record.row(), record.row_size);
    to += record.row_size;
  }
  piece.bytes.end_at(to);
  piece.rows = records.size();
}

void copy_selected(std::span<const Record> records, const KeySorter& order,
                   const Selection& selection, Piece& piece) {
  std::string_view group;
  std::uint64_t group_rows = 0;
  bool is_first_group = true;
  for (std::size_t rank = 0; rank < records.size(); ++rank) {
    const Record& record = records[order[rank]];
    const std::string_view key = record.key_view();
    if (selection.unique && rank > 0 && key == records[order[rank - 1]].key_view()) continue;
    if (selection.per_group && (rank == 0 || !key.starts_with(group))) {
      group = key.substr(0, noted_size(key));
      group_rows = 0;
      is_first_group = rank == 0;
      if (is_first_group) piece.first_group = group;
    }
    if (group_rows == selection.limit) continue;
    ++group_rows;
    ++piece.rows;
    piece.bytes.append({record.row(), record.row_size});
    if (selection.limit && is_first_group) {
      piece.first_group_ends.push_back(static_cast<std::uint32_t>(piece.bytes.size()));
    }
  }
  piece.last_group = group;
  piece.last_group_rows = group_rows;
}

}  // namespace

void fill_piece(std::span<const Record> records, const KeySorter& order, const Selection& selection,
                Piece& piece) {
  piece.bytes.clear();
  piece.bytes.reserve(piece.stored_bytes);
  piece.rows = 0;
  piece.first_group_ends.clear();
  if (selection.unique || selection.limit) {
    copy_selected(records, order, selection, piece);
  } else {
    copy_all(records, order, piece);
  }
}

void PieceWriter::write(const Piece& piece) {
  if (piece.rows == 0) return;
  const std::string_view bytes = piece.bytes.view();
  if (!selection_.limit) {
    output_.write(bytes);
    rows_ += piece.rows;
    return;
  }
  const auto& ends = piece.first_group_ends;
  const std::uint64_t before = piece.first_group == group_ ? group_rows_ : 0;
  const std::uint64_t kept = std::min<std::uint64_t>(ends.size(), *selection_.limit - before);
  if (kept > 0) output_.write(bytes.substr(0, ends[kept - 1]));
  if (ends.back() < bytes.size()) output_.write(bytes.substr(ends.back()));
  rows_ += piece.rows - ends.size() + kept;
  group_ = piece.last_group;
  group_rows_ = piece.rows == ends.size() ? before + kept : piece.last_group_rows;
}

}  // namespace rowsort::engine
