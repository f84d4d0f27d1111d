#include "keys/encode/row_encoder.h"

#include <cstring>

#include "base/fail.h"
#include "keys/infer/inference.h"

namespace rowsort::keys {
namespace {

constexpr std::size_t kManyParts = 64;

// Raw pointers, which the compiler need not reload after each copy.
struct PartView {
  const char* bytes;
  const std::uint32_t* bounds;
};

template <class Parts>
char* join_row(const Parts& parts, std::size_t row, char* to) {
  for (const PartView& part : parts) {
    const std::uint32_t begin = part.bounds[row];
    const std::uint32_t size = part.bounds[row + 1] - begin;
    copy_over<32>(to, part.bytes + begin, size);
    to += size;
  }
  return to;
}

template <std::size_t Count>
char* join_rows(std::span<const PartView> views, std::size_t rows, const char* keys, char* to,
                std::uint32_t* ends) {
  std::array<PartView, Count> parts{};
  std::ranges::copy(views, parts.begin());
  for (std::size_t row = 0; row < rows; ++row) {
    to = join_row(parts, row, to);
    ends[row] = static_cast<std::uint32_t>(to - keys);
  }
  return to;
}

// A part at a time, since one row of very many parts would touch more lines than the cache has.
char* join_by_part(std::span<const PartView> parts, std::size_t rows, char* keys, const char* to,
                   std::uint32_t* ends) {
  std::fill_n(ends, rows, static_cast<std::uint32_t>(to - keys));
  for (const PartView& part : parts) {
    for (std::size_t row = 0; row < rows; ++row) ends[row] += part.bounds[row];
  }
  // Each has its row's start, and now moves to the row's end.
  for (const PartView part : parts) {
    for (std::size_t row = 0; row < rows; ++row) {
      const std::uint32_t size = part.bounds[row + 1] - part.bounds[row];
      std::memcpy(keys + ends[row], part.bytes + part.bounds[row], size);
      ends[row] += size;
    }
  }
  return keys + ends[rows - 1];
}

// Makes one more part, of the size that each row has in these.
void note_sizes(std::span<const PartView> parts, std::size_t rows, KeyBytes& out) {
  constexpr std::uint32_t kSize = sizeof(std::uint32_t);
  out.bounds.assign(rows + 1, 0);
  std::uint32_t* const sizes = out.bounds.data();
  for (const PartView part : parts) {
    for (std::size_t row = 0; row < rows; ++row)
      sizes[row] += part.bounds[row + 1] - part.bounds[row];
  }
  out.bytes.resize(rows * kSize);
  std::memcpy(out.bytes.data(), sizes, rows * kSize);
  for (std::uint32_t row = 0; row <= rows; ++row) sizes[row] = row * kSize;
}

}  // namespace

std::optional<std::size_t> KeyPlan::window_key() const {
  for (std::size_t key = 0; key < keys.size(); ++key) {
    const bool may_serve = key < sort_keys || keys[key].use == ColumnKey::Use::kWindow;
    if (may_serve && types[key].type == "date") return key;
  }
  return std::nullopt;
}

std::optional<std::size_t> KeyPlan::file_key() const {
  const auto found = std::ranges::find(keys, ColumnKey::Use::kFile, &ColumnKey::use);
  return found == keys.end() ? std::nullopt : std::optional<std::size_t>(found - keys.begin());
}

bool KeyPlan::numbers_rows() const {
  return std::ranges::any_of(terms, [](const Term& term) { return term.op == Term::Op::kRow; });
}

int KeyPlan::typing_rounds() const {
  return std::ranges::count(keys, ColumnKey::Use::kPresence, &ColumnKey::use) > 0 ? 2 : 1;
}

CellRules KeyPlan::rules_of(std::size_t key) const {
  CellRules own = rules;
  if (keys[key].term) {
    own.encoding = {};
    own.nothing_is_missing = false;
  }
  return own;
}

RowEncoder::RowEncoder(const KeyPlan& plan)
    : plan_(plan), joined_(plan.keys.size() - plan.operands) {
  for (std::size_t key = 0; key < plan.keys.size(); ++key) {
    encoders_.emplace_back(plan.keys[key], plan.types[key], plan.rules_of(key));
  }
  // Spellings follow the values of the group's keys, and then those of the other unique ones.
  places_.resize(joined_);
  std::size_t parts = 0;
  std::vector<std::size_t> parts_up_to(joined_ + 1);
  const auto place = [&](std::size_t begin, std::size_t end, bool keeps_spellings) {
    for (std::size_t key = begin; key < end; ++key) {
      places_[key].value = parts++;
      parts_up_to[key + 1] = parts;
    }
    for (std::size_t key = begin; keeps_spellings && key < end; ++key) {
      if (keeps_spellings_apart(plan.keys[key], plan.types[key])) places_[key].spelling = parts++;
    }
    parts_up_to[end] = parts;
  };
  const std::size_t spelt = std::max(plan.group_keys, plan.unique_keys);
  place(0, plan.group_keys, true);
  place(plan.group_keys, spelt, true);
  place(spelt, joined_, false);
  parts_.resize(parts);
  noted_sizes_.resize(plan.noted_keys.size());
  for (const std::size_t keys : plan.noted_keys) {
    noted_parts_.push_back(parts_up_to[keys] + (plan.file_leads ? 1 : 0));
  }
}

void RowEncoder::encode_parts(Extractor& rows, std::span<ColumnStats> stats) {
  for (std::size_t key = 0; key < joined_; ++key) {
    const auto [value, spelling] = places_[key];
    if (rows.encode_typed(key, parts_[value])) continue;
    const Cells cells = rows.extract(key);
    encoders_[key].encode(cells, parts_[value], stats[key]);
    if (spelling) encoders_[key].encode_spellings(cells, parts_[*spelling]);
  }
  if (file_key_)
    encoders_[*file_key_].encode(rows.extract(*file_key_), file_part_, stats[*file_key_]);
}

void RowEncoder::encode(Extractor& batch, std::span<ColumnStats> stats, Bytes& keys,
                        Buffer<std::uint32_t>& key_ends) {
  encode_parts(batch, stats);
  const std::size_t rows = (file_key_ ? file_part_ : parts_[0]).bounds.size() - 1;
  std::size_t size = 0;
  std::vector<PartView> parts;
  parts.reserve(1 + parts_.size() + noted_sizes_.size());
  const auto take = [&](const KeyBytes& part) {
    parts.push_back({part.bytes.data(), part.bounds.data()});
    size += part.bounds[rows];
  };
  if (plan_.file_leads) take(file_part_);
  std::ranges::for_each(parts_, take);
  for (std::size_t i = 0; i < noted_sizes_.size(); ++i) {
    note_sizes(std::span(parts).first(noted_parts_[i]), rows, noted_sizes_[i]);
    take(noted_sizes_[i]);
  }
  // Offsets into keys, and into the segments that hold them, have 32 bits.
  constexpr std::uint64_t kMaxKeyBytes = 3072 * kMiB;
  if (keys.size() + size > kMaxKeyBytes) {
    fail(kLimit, "the keys of one row take more than {}, which is the limit. Use fewer keys.",
         byte_size(kMaxKeyBytes));
  }
  char* to = keys.room(size);
  std::uint32_t* const ends = key_ends.room(rows);
  // The usual counts of keys get loops that keep their pointers in registers.
  const std::size_t count = parts.size();
  if (count == 1) {
    const auto base = static_cast<std::uint32_t>(keys.size());
    for (std::size_t row = 0; row < rows; ++row) ends[row] = base + parts[0].bounds[row + 1];
    to = std::copy_n(parts[0].bytes, size, to);
  } else if (count == 2) {
    to = join_rows<2>(parts, rows, keys.data(), to, ends);
  } else if (count == 3) {
    to = join_rows<3>(parts, rows, keys.data(), to, ends);
  } else if (count > kManyParts && rows > 0) {
    to = join_by_part(parts, rows, keys.data(), to, ends);
  } else {
    for (std::size_t row = 0; row < rows; ++row) {
      to = join_row(parts, row, to);
      ends[row] = static_cast<std::uint32_t>(to - keys.data());
    }
  }
  keys.end_at(to);
  key_ends.end_at(ends + rows);
}

void RowEncoder::mark_window(Extractor& batch, std::size_t rows, std::span<ColumnStats> stats,
                             Buffer<std::uint8_t>& kept) {
  if (plan_.keys.back().use == ColumnKey::Use::kWindow) {
    encoders_.back().encode(batch.extract(plan_.keys.size() - 1), window_part_, stats.back());
  }
  // With no date, the types are yet to change, or else the sort will fail.
  const std::optional<std::size_t> key = plan_.window_key();
  if (!key) return kept.end_at(std::fill_n(kept.room(rows), rows, 0));
  plan_.window.value().mark(*key < joined_ ? parts_[places_[*key].value] : window_part_,
                            plan_.keys[*key].descending, kept);
}

void RowEncoder::profile(Extractor& rows, std::span<const std::size_t> which,
                         std::span<ColumnStats> stats) {
  for (const std::size_t key : which) encoders_[key].profile(rows.extract(key), stats[key]);
}

void RowEncoder::skim(Extractor& rows, std::span<ColumnStats> stats) {
  for (std::size_t key = 0; key < encoders_.size(); ++key) {
    if (!plan_.keys[key].own_type.empty()) continue;
    const Cells cells = rows.extract(key);
    encoders_[key].skim(cells, stats[key]);
    encoders_[key].take_shape(cells, stats[key]);
  }
}

std::vector<RowEncoder::Part> RowEncoder::explain(Extractor& rows) {
  std::vector<ColumnStats> unused(plan_.keys.size());
  encode_parts(rows, unused);
  std::vector<Part> parts(parts_.size());
  for (std::size_t key = 0; key < plan_.keys.size(); ++key) {
    const std::string cell =
        io::CellDecoder(plan_.rules_of(key).encoding).decode(rows.extract(key).cells[0]);
    if (key >= joined_) {
      parts.push_back({key, cell, ""});
      continue;
    }
    for (const auto place : {std::optional(places_[key].value), places_[key].spelling}) {
      if (place)
        parts[*place] = {key, cell, {parts_[*place].bytes.data(), parts_[*place].bounds[1]}};
    }
  }
  return parts;
}

void RowEncoder::shrink() {
  for (KeyBytes& part : parts_) part.bytes.release();
  file_part_.bytes.release();
}

}  // namespace rowsort::keys
