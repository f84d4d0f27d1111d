#include "engine/key_maker.h"

#include "base/fail.h"
#include "base/text.h"
#include "keys/inference.h"

namespace rowsort::engine {
namespace {

std::vector<table::Wanted> wanted_cells(const Plan& plan) {
  const bool by_blanks = plan.dialect.delimiter == table::Dialect::kBlanks;
  std::vector<table::Wanted> wanted;
  wanted.reserve(plan.keys.size());
  for (const keys::ColumnKey& key : plan.keys) {
    wanted.push_back({key.column, key.name, keys::reads_untrimmed(key),
                      by_blanks && key.column + 1 == plan.width});
  }
  return wanted;
}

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

char* note_sizes(std::span<const PartView> parts, std::span<const std::size_t> counts,
                 std::size_t row, char* to) {
  for (const std::size_t count : counts) {
    std::uint32_t size = 0;
    for (const PartView& part : parts.first(count)) size += part.bounds[row + 1] - part.bounds[row];
    store(to, size);
    to += sizeof size;
  }
  return to;
}

}  // namespace

KeyMaker::KeyMaker(const Plan& plan) : plan_(plan), cutter_(plan.dialect, wanted_cells(plan)) {
  for (std::size_t key = 0; key < plan.keys.size(); ++key) {
    encoders_.emplace_back(plan.keys[key], plan.readings[key], plan.rules);
    if (plan.selection.unique && keys::keeps_spellings_apart(plan.keys[key], plan.readings[key])) {
      spelled_.push_back(key);
    }
  }
  parts_.resize(encoders_.size() + spelled_.size());
}

void KeyMaker::encode(const PlacedBatch& batch, Findings& findings) {
  cutter_.start(batch.window, batch.rows);
  std::size_t spelling = 0;
  for (std::size_t key = 0; key < encoders_.size(); ++key) {
    const keys::Cells cells{cutter_.cut(key), batch.text_place, batch.row_begins};
    encoders_[key].encode(cells, parts_[key], findings.tallies[key]);
    if (cutter_.has_field(key)) findings.has_field[key] = 1;
    if (spelling < spelled_.size() && spelled_[spelling] == key) {
      encoders_[key].encode_spellings(cells, parts_[encoders_.size() + spelling++]);
    }
  }
}

void KeyMaker::join(std::size_t rows, io::Bytes& keys, io::Buffer<std::uint32_t>& key_ends) {
  std::size_t size = rows * plan_.noted_keys.size() * sizeof(std::uint32_t);
  std::vector<PartView> parts;
  parts.reserve(parts_.size());
  for (const keys::KeyBytes& part : parts_) {
    parts.push_back({part.bytes.data(), part.bounds.data()});
    size += part.bounds[rows];
  }
  // Offsets into keys, and into the runs that hold them, have 32 bits.
  constexpr std::uint64_t kMostKeyBytes = 3072 * kMiB;
  if (keys.size() + size > kMostKeyBytes) {
    fail(kLimit, "the keys of one row take more than {}, which is the limit. Use fewer keys.",
         byte_size(kMostKeyBytes));
  }
  char* to = keys.room(size);
  std::uint32_t* const ends = key_ends.room(rows);
  // The usual counts of keys get loops that keep their pointers in registers.
  const std::size_t count = plan_.noted_keys.empty() ? parts.size() : 0;
  if (count == 1) {
    const auto base = static_cast<std::uint32_t>(keys.size());
    for (std::size_t row = 0; row < rows; ++row) ends[row] = base + parts[0].bounds[row + 1];
    to = std::copy_n(parts[0].bytes, size, to);
  } else if (count == 2) {
    to = join_rows<2>(parts, rows, keys.data(), to, ends);
  } else if (count == 3) {
    to = join_rows<3>(parts, rows, keys.data(), to, ends);
  } else {
    for (std::size_t row = 0; row < rows; ++row) {
      to = note_sizes(parts, plan_.noted_keys, row, join_row(parts, row, to));
      ends[row] = static_cast<std::uint32_t>(to - keys.data());
    }
  }
  keys.end_at(to);
  key_ends.end_at(ends + rows);
}

void KeyMaker::make(const PlacedBatch& batch, Findings& findings, io::Bytes& keys,
                    io::Buffer<std::uint32_t>& key_ends) {
  encode(batch, findings);
  join(batch.rows.size(), keys, key_ends);
}

void KeyMaker::survey(const PlacedBatch& batch, std::span<const std::size_t> which,
                      Findings& findings) {
  cutter_.start(batch.window, batch.rows);
  for (const std::size_t key : which) {
    encoders_[key].survey({cutter_.cut(key), batch.text_place, batch.row_begins},
                          findings.tallies[key]);
  }
}

std::vector<KeyMaker::Part> KeyMaker::explain(const PlacedBatch& batch) {
  Findings unused(encoders_.size());
  encode(batch, unused);
  const io::CellDecoder decoder(plan_.rules.encoding);
  std::vector<Part> parts;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const std::size_t key = i < encoders_.size() ? i : spelled_[i - encoders_.size()];
    parts.push_back({key, decoder.decode(cutter_.cut(key)[0]),
                     std::string(parts_[i].bytes.data(), parts_[i].bounds[1])});
  }
  return parts;
}

void KeyMaker::shrink() {
  cutter_.shrink();
  for (keys::KeyBytes& part : parts_) part.bytes.release();
}

}  // namespace rowsort::engine
