#include "pipeline/rereading.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include "pipeline/source_marks.h"

namespace rowsort::pipeline {
namespace {

struct RowReference {
  std::uint64_t offset;
  std::uint64_t size;
};

class Referencer : public sorting::BatchConsumer {
 public:
  explicit Referencer(std::unique_ptr<BatchConsumer> next) : next_(std::move(next)) {}

  void prepare(const sorting::KeyedBatch& rows) override {
    references_.resize(rows.size);
    bounds_.assign(rows.size + 1, 0);
    for (std::size_t i = 0; i < rows.size; ++i) {
      references_[i] = {rows.offset(i), rows.payload_size(i)};
      bounds_[i + 1] = bounds_[i] + sizeof(RowReference);
    }
    rows_ = rows;
    rows_.payloads = reinterpret_cast<const char*>(references_.data());
    rows_.payload_begins = bounds_.data();
    rows_.payload_ends = bounds_.data() + 1;
    next_->prepare(rows_);
  }
  void accept(const sorting::KeyedBatch& /*rows*/) override { next_->accept(rows_); }
  void finish(const sorting::KeyedBatch& /*rows*/) override { next_->finish(rows_); }
  void make_room(std::uint64_t bytes) override { next_->make_room(bytes); }

 private:
  std::unique_ptr<BatchConsumer> next_;
  Buffer<RowReference> references_;
  Buffer<std::uint32_t> bounds_;
  sorting::KeyedBatch rows_;
};

class DereferenceSink : public sorting::Sink {
 public:
  DereferenceSink(const RowSet& rows, bool marks_sources, Sink& next)
      : all_(rows), marks_sources_(marks_sources), next_(next) {}

  void write(const sorting::SortedRows& rows) override {
    for (std::size_t i = 0; i < rows.size && !is_full(); ++i) {
      const auto reference = load<RowReference>(&rows.bytes[i * sizeof(RowReference)]);
      const RowSource& source = all_.source_at(reference.offset);
      const std::uint64_t begin = reference.offset - source.first_offset;
      row_.clear();
      if (marks_sources_)
        append_mark({source.index, static_cast<std::uint32_t>(reference.size)}, row_);
      source.copy(begin, begin + reference.size, row_);
      const auto end = static_cast<std::uint32_t>(row_.size());
      next_.write({1, row_.view(), row_.data(), &end,
                   rows.boundaries != nullptr ? rows.boundaries + i : nullptr});
    }
  }
  void end_ties() override { next_.end_ties(); }
  [[nodiscard]] bool is_full() const override { return next_.is_full(); }

 private:
  const RowSet& all_;
  bool marks_sources_;
  Sink& next_;
  Bytes row_;
};

}  // namespace

sorting::Consumers by_reference(const sorting::Consumers& next) {
  return [next](WorkerGroup& workers) { return std::make_unique<Referencer>(next(workers)); };
}

std::unique_ptr<sorting::Sink> dereference(const RowSet& rows, bool marks_sources,
                                           sorting::Sink& next) {
  return std::make_unique<DereferenceSink>(rows, marks_sources, next);
}

}  // namespace rowsort::pipeline
