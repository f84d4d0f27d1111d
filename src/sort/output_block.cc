#include "sort/output_block.h"

#include "sort/batch.h"

namespace rowsort::sorting {
namespace {

std::string_view result_of(const Record& record, bool key_tails) {
  return key_tails ? record.tail() : std::string_view(record.payload(), record.payload_size);
}

void gather_all(std::span<const Record> records, const KeySorter& order, bool key_tails,
                OutputBlock& block) {
  constexpr std::size_t kCopyStep = 32;
  char* to = block.bytes.data();
  for (std::size_t rank = 0; rank < records.size(); ++rank) {
    const std::string_view row = result_of(records[order[rank]], key_tails);
    copy_over<kCopyStep>(to, row.data(), row.size());
    to += row.size();
  }
  block.bytes.end_at(to);
  block.rows = records.size();
}

std::string_view group_of(std::string_view key) { return key.substr(0, noted_size(key)); }

void gather_demanded(std::span<const Record> records, const KeySorter& order, const Demand& demand,
                     OutputBlock& block) {
  const bool has_groups = demand.groups && !records.empty();
  std::string_view group = has_groups ? group_of(records[order[0]].key_view()) : "";
  block.first_group = group;
  std::string_view last_key;
  std::string_view last_row;
  std::string_view first_written;
  std::string_view last_written;
  bool is_past = false;
  std::uint64_t group_rows = 0;
  std::uint64_t key_rows = 0;
  for (std::size_t rank = 0; rank < records.size(); ++rank) {
    const Record& record = records[order[rank]];
    const std::string_view key = record.key_view();
    const std::string_view tying(key.data(), key.size() - demand.tie_breaker);
    const bool ties = rank == 0 ? block.continues_tie : tying == last_key;
    last_key = tying;
    Boundary boundary = ties ? Boundary::kTie : Boundary::kKey;
    if (!key.starts_with(group)) {
      group = group_of(key);
      group_rows = 0;
      boundary = Boundary::kGroup;
    }
    key_rows = ties ? key_rows + 1 : 1;
    if (key_rows > demand.rows_per_key) continue;
    const std::string_view row = result_of(record, demand.key_tails);
    if (!demand.copies && ties && rank > 0 && row == last_row) continue;
    last_row = row;
    if (!ties || !demand.whole_ties) is_past = group_rows >= demand.rows_per_group;
    ++group_rows;
    if (is_past) continue;
    if (block.ends.empty()) first_written = tying;
    last_written = tying;
    block.bytes.append(row);
    block.ends.push_back(static_cast<std::uint32_t>(block.bytes.size()));
    block.boundaries.push_back(boundary);
  }
  block.rows = block.ends.size();
  block.last_group = group;
  if (demand.tie_breaker == 0) return;
  block.first_key = first_written;
  block.last_key = last_written;
}

}  // namespace

void OutputBlock::gather(std::span<const Record> records, const KeySorter& order,
                         const Demand& demand) {
  bytes.clear();
  bytes.reserve(stored_bytes);
  ends.clear();
  boundaries.clear();
  demand.boundaries ? gather_demanded(records, order, demand, *this)
                    : gather_all(records, order, demand.key_tails, *this);
}

void BlockWriter::write(OutputBlock& block) {
  if (block.rows == 0) return;
  if (block.first_group != group_) block.boundaries[0] = Boundary::kGroup;
  group_ = block.last_group;
  if (!key_.empty() && block.first_key == key_) block.boundaries[0] = Boundary::kTie;
  key_ = block.last_key;
  sink_.write({block.rows, block.bytes.view(), block.bytes.data(), block.ends.data(),
               block.boundaries.data(), nullptr, block.is_encoded});
}

}  // namespace rowsort::sorting
