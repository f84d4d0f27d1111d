#include "pipeline/rereading.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "pipeline/source_marks.h"

namespace rowsort::pipeline {
namespace {

using References = std::span<const io::Range>;

class Referencer : public sorting::BatchConsumer {
 public:
  explicit Referencer(std::unique_ptr<BatchConsumer> next) : next_(std::move(next)) {}

  void prepare(const sorting::KeyedBatch& keyed) override {
    const sorting::KeyedBatch rows = keyed;  // a copy, which no store can alias
    references_.resize(rows.size);
    io::Range* const references = references_.data();
    for (std::size_t i = 0; i < rows.size; ++i) {
      references[i] = {rows.offset(i), rows.payload_size(i)};
    }
    while (bounds_.size() <= rows.size) {
      bounds_.push_back(static_cast<std::uint32_t>(bounds_.size() * sizeof(io::Range)));
    }
    rows_ = rows;
    rows_.payloads = reinterpret_cast<const char*>(references);
    rows_.payload_begins = bounds_.data();
    rows_.payload_ends = bounds_.data() + 1;
    next_->prepare(rows_);
  }
  void accept(const sorting::KeyedBatch& /*rows*/) override { next_->accept(rows_); }
  void finish(const sorting::KeyedBatch& /*rows*/) override { next_->finish(rows_); }
  void make_room(std::uint64_t bytes) override { next_->make_room(bytes); }

 private:
  std::unique_ptr<BatchConsumer> next_;
  Buffer<io::Range> references_;
  Buffer<std::uint32_t> bounds_;
  sorting::KeyedBatch rows_;
};

// A block that it has encoded holds its references, and then their rows.
class DereferenceSink : public sorting::Sink {
 public:
  DereferenceSink(const RowSet& rows, bool marks_sources, std::uint64_t block_bytes, Sink& next)
      : all_(rows), marks_sources_(marks_sources), block_bytes_(block_bytes), next_(next) {}

  bool encode(Bytes& block) const override {
    const std::size_t count = block.size() / sizeof(io::Range);
    std::uint64_t bytes = block.size();
    for (const io::Range row : references_at(block.data(), count)) bytes += size_of(row);
    if (bytes > block_bytes_) return false;
    block.reserve(bytes);
    append_rows(references_at(block.data(), count), block);
    return true;
  }

  void write(const sorting::SortedRows& rows) override {
    References rest = references_at(rows.bytes.data(), rows.size);
    if (rows.is_encoded) {
      return pass_on(rest, rows.bytes.substr(rest.size_bytes()), rows.boundaries);
    }
    while (!rest.empty() && !is_full()) {
      std::size_t count = 0;
      for (std::uint64_t bytes = 0; count < rest.size() && bytes < all_.tuning.stripe_bytes;) {
        bytes += size_of(rest[count++]);
      }
      text_.clear();
      append_rows(rest.first(count), text_);
      pass_on(rest.first(count), text_.view(),
              rows.boundaries == nullptr ? nullptr : rows.boundaries + rows.size - rest.size());
      rest = rest.subspan(count);
    }
  }
  void end_ties() override { next_.end_ties(); }
  [[nodiscard]] bool is_full() const override { return next_.is_full(); }

 private:
  static References references_at(const char* bytes, std::size_t count) {
    return {reinterpret_cast<const io::Range*>(bytes), count};
  }

  [[nodiscard]] std::uint32_t size_of(io::Range row) const {
    return row.size + (marks_sources_ ? sizeof(ops::SourceMark) : 0);
  }

  void append_rows(References rows, Bytes& to) const {
    if (all_.sources.back()->first_offset == 0 && !marks_sources_) {
      return all_.sources.back()->gather(rows, to);
    }
    for (const io::Range row : rows) {
      const RowSource& source = all_.source_at(row.offset);
      const std::uint64_t begin = row.offset - source.first_offset;
      if (marks_sources_) append_mark({source.index, row.size}, to);
      source.copy(begin, begin + row.size, to);
    }
  }

  void pass_on(References rows, std::string_view text, const sorting::Boundary* boundaries) {
    ends_.resize(boundaries == nullptr ? 0 : rows.size());
    std::uint32_t end = 0;
    for (std::size_t i = 0; i < ends_.size(); ++i) ends_[i] = end += size_of(rows[i]);
    next_.write({rows.size(), text, text.data(), ends_.data(), boundaries});
  }

  const RowSet& all_;
  bool marks_sources_;
  std::uint64_t block_bytes_;
  Sink& next_;
  Bytes text_;
  Buffer<std::uint32_t> ends_;
};

}  // namespace

sorting::Consumers by_reference(const sorting::Consumers& next) {
  return [next](WorkerGroup& workers) { return std::make_unique<Referencer>(next(workers)); };
}

std::unique_ptr<sorting::Sink> dereference(const RowSet& rows, bool marks_sources,
                                           std::uint64_t memory, sorting::Sink& next) {
  // A buffer that grows may take half as much again. Ends have 32 bits.
  const std::uint64_t blocks = std::uint64_t{rows.tuning.threads} * sorting::kMaxBlocksPerThread;
  return std::make_unique<DereferenceSink>(rows, marks_sources,
                                           std::min(memory / (2 * blocks), kMaxRowBytes), next);
}

}  // namespace rowsort::pipeline
