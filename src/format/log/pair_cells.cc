#include "format/log/pair_cells.h"

#include <algorithm>
#include <bit>

#include "base/bytes.h"
#include "format/log/levels.h"
#include "values/swar.h"

namespace rowsort::format {
namespace {

std::uint64_t head_of(std::string_view name) {
  if (name.empty()) return 0;
  return load<std::uint64_t>(name.data()) &
         swar::first_bytes(std::min<std::size_t>(name.size(), 8));
}

}  // namespace

// Few slots are taken, so that most of the names that are not wanted meet an empty one.
PairCells::PairCells(std::span<const Wanted> wanted, bool (*is_pair)(const Wanted&))
    : slots_(std::bit_ceil(4 * wanted.size() + 128)) {
  for (const Wanted& each : wanted) {
    if (is_pair != nullptr && !is_pair(each)) {
      columns_.emplace_back();
      continue;
    }
    const std::string_view name = each.name;
    const std::string_view kin = name == "time" ? "ts" : name == "ts" ? "time" : name;
    columns_.push_back({add_name(name), add_name(kin), each.type == kLevelType});
  }
}

inline PairCells::Name& PairCells::slot_of(std::string_view name) {
  constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15ULL;
  const std::uint64_t head = head_of(name);
  const auto tail = load<std::uint64_t>(name.data() + left_after(name.size(), 8));
  const std::uint64_t hash = (head + (name.size() > 8 ? std::rotl(tail, 29) : 0)) * kOdd;
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t at = hash >> std::countl_zero(mask);; at = (at + 1) & mask) {
    Name& slot = slots_[at];
    if (slot.place == kNone || (slot.head == head && slot.text.size() == name.size() &&
                                (name.size() <= 8 || slot.text == name))) {
      return slot;
    }
  }
}

std::uint32_t PairCells::add_name(std::string_view name) {
  const std::string padded = std::string(name) + std::string(8, ' ');
  const std::string_view copy(padded.data(), name.size());
  Name& slot = slot_of(copy);
  if (slot.place == kNone) slot = {name, head_of(copy), names_++};
  return slot.place;
}

void PairCells::read(std::size_t row, std::string_view line) {
  values_.resize(is_read_.size() * names_);
  const std::span values(&values_[row * names_], names_);
  std::ranges::fill(values, std::string_view());
  for (std::size_t lacking = names_; lacking > 0 && !line.empty();) {
    for (const Pair& pair : std::span(pairs_).first(take_pairs(line, pairs_))) {
      const std::uint32_t place = slot_of(pair.name).place;
      if (place == kNone || values[place].data() != nullptr) continue;
      values[place] = pair.value;
      --lacking;
    }
  }
  is_read_[row] = 1;
}

std::string_view PairCells::cell(std::size_t row, std::string_view line, std::size_t index,
                                 char*& to) {
  if (is_read_[row] == 0) read(row, line);
  const Column column = columns_[index];
  std::string_view value = values_[row * names_ + column.own];
  if (value.data() == nullptr) value = values_[row * names_ + column.kin];
  value = unquote_word(value, to);
  return column.is_level ? Level{value, level_named(value)}.cell(kLevelType, to) : value;
}

}  // namespace rowsort::format
