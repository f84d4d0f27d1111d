#include "pipeline/source_marks.h"

#include <memory>
#include <utility>

namespace rowsort::pipeline {
namespace {

class SourceMarker : public sorting::BatchConsumer {
 public:
  SourceMarker(const RowSet& all, std::uint32_t trailer, std::unique_ptr<BatchConsumer> next)
      : all_(all), trailer_(trailer), next_(std::move(next)) {}

  void prepare(const sorting::KeyedBatch& rows) override {
    const std::uint32_t source = all_.source_at(rows.offset(0)).index;
    payloads_.clear();
    payloads_.reserve(rows.payload_ends[rows.size - 1] - rows.payload_begins[0] +
                      rows.size * sizeof(ops::SourceMark));
    bounds_.assign(1, 0);
    for (std::size_t i = 0; i < rows.size; ++i) {
      append_mark({source, rows.payload_size(i) - trailer_}, payloads_);
      payloads_.append(rows.payload(i));
      bounds_.push_back(static_cast<std::uint32_t>(payloads_.size()));
    }
    rows_ = rows;
    rows_.payloads = payloads_.data();
    rows_.payload_begins = bounds_.data();
    rows_.payload_ends = bounds_.data() + 1;
    next_->prepare(rows_);
  }
  void accept(const sorting::KeyedBatch& /*rows*/) override { next_->accept(rows_); }
  void finish(const sorting::KeyedBatch& /*rows*/) override {
    next_->finish(rows_);
    if (payloads_.size() > 2 * all_.tuning.chunk_bytes) payloads_.release();
  }
  // The marked copy takes room too.
  void make_room(std::uint64_t bytes) override { next_->make_room(bytes + bytes / 5); }

 private:
  const RowSet& all_;
  std::uint32_t trailer_;  // the bytes at the end of a payload that are no part of its row
  std::unique_ptr<BatchConsumer> next_;
  Bytes payloads_;
  Buffer<std::uint32_t> bounds_;
  sorting::KeyedBatch rows_;
};

}  // namespace

sorting::Consumers marking_sources(const RowSet& rows, bool counts_subtrees,
                                   const sorting::Consumers& next) {
  const std::uint32_t trailer = counts_subtrees ? sizeof(std::uint32_t) : 0;
  return [&rows, trailer, next](WorkerGroup& workers) {
    return std::make_unique<SourceMarker>(rows, trailer, next(workers));
  };
}

}  // namespace rowsort::pipeline
