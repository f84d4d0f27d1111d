#include "pipeline/row_checksums.h"

#include <cerrno>
#include <memory>
#include <unordered_set>
#include <utility>

#include "io/checksum.h"
#include "rowsort/error.h"

namespace rowsort::pipeline {
namespace {

std::uint32_t checksum_of_rows(const RowSource& source, std::uint64_t from, std::uint64_t to) {
  constexpr std::uint64_t kStep = 64 * kKiB;
  std::uint32_t checksum = 0;
  for (Bytes bytes; from < to; bytes.clear()) {
    // The last step is long enough to hold all of a line end that the last row has gained.
    const std::uint64_t end = to - from < 2 * kStep ? to : from + kStep;
    source.copy(std::exchange(from, end), end, bytes);
    checksum = io::checksum(bytes.view(), checksum);
  }
  return checksum;
}

}  // namespace

class RowChecksums::Noter : public sorting::BatchConsumer {
 public:
  Noter(Buffer<Note>& notes, std::unique_ptr<BatchConsumer> next)
      : notes_(notes), next_(std::move(next)) {}

  void prepare(const sorting::KeyedBatch& rows) override {
    const std::uint32_t size = rows.payload_ends[rows.size - 1] - rows.payload_begins[0];
    note_ = {rows.offset(0), size, io::checksum({rows.payload(0).data(), size})};
    next_->prepare(rows);
  }
  void accept(const sorting::KeyedBatch& rows) override {
    notes_.push_back(note_);
    next_->accept(rows);
  }
  void finish(const sorting::KeyedBatch& rows) override { next_->finish(rows); }
  void make_room(std::uint64_t bytes) override { next_->make_room(bytes); }
  [[nodiscard]] bool has_given_up() const override { return next_->has_given_up(); }

 private:
  Buffer<Note>& notes_;
  std::unique_ptr<BatchConsumer> next_;
  Note note_{};
};

sorting::Consumers RowChecksums::noting(const sorting::Consumers& next) {
  return
      [this, next](WorkerGroup& workers) { return std::make_unique<Noter>(notes_, next(workers)); };
}

void RowChecksums::verify(const RowSet& rows, Monitor& monitor) const {
  if (notes_.empty()) return;
  std::unordered_set<const RowSource*> grown;
  for (const RowSource* source : rows.sources) {
    if (source->has_grown()) grown.insert(source);
  }
  if (grown.empty()) return;
  for_each_index(notes_.size(), rows.tuning.threads, [&](std::size_t index) {
    const auto [offset, size, checksum] = notes_[index];
    const RowSource& source = rows.source_at(offset);
    const std::uint64_t begin = offset - source.first_offset;
    monitor.poll();
    if (!grown.contains(&source) || checksum_of_rows(source, begin, begin + size) == checksum)
      return;
    throw Error(Error::Kind::kSystem,
                source.name() +
                    ": the file was rewritten while it was being read. Sort it when nothing is "
                    "changing it.",
                EIO);
  });
}

}  // namespace rowsort::pipeline
