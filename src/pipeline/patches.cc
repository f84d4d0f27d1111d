#include "pipeline/rereading.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/ordered_queue.h"

namespace rowsort::pipeline {
namespace {

using sorting::Patch;
using sorting::PlacedRow;

struct PatchedBlock {
  const Patch* patch = nullptr;
  Bytes bytes;
  bool is_encoded = false;
};

class Patcher : public Worker {
 public:
  Patcher(const RowSet& rows, std::span<const Patch> patches, const sorting::Sink& sink,
          OrderedQueue<PatchedBlock>& queue)
      : rows_(rows),
        patches_(patches),
        sink_(sink),
        queue_(queue),
        readers_({rows.key, rows.tuning, mode_}) {}

  bool claim(std::uint64_t ticket) override { return ticket < patches_.size(); }

  void work(std::uint64_t ticket) override {
    PatchedBlock& block = queue_.take(ticket);
    block.patch = &patches_[ticket];
    fill(patches_[ticket], block.bytes);
    block.is_encoded = sink_.encode(block.bytes);
    queue_.hand_in(ticket, block);
  }

  void leave(std::uint64_t tickets) override { queue_.leave(tickets); }

 private:
  void fill(Patch patch, Bytes& bytes) {
    source_ = &rows_.source_at(patch.begin);
    bytes.clear();
    if (patch.removed.empty() && patch.inserted.empty()) return copy(patch.begin, patch.end, bytes);
    whole_ = patch;
    std::uint64_t most = patch.end - patch.begin;
    for (const PlacedRow& row : patch.inserted) most += row.payload.size();
    if (bytes.capacity() > 4 * most) bytes.release();  // a patch may get most of the strays
    bytes.reserve(most);
    text_.clear();
    // Keys are needed only from one anchor to the next, and only if a stray with none lies between.
    for (std::span<const PlacedRow> rest = patch.inserted;; rest = rest.subspan(1)) {
      const auto anchored = std::ranges::find_if(rest, &PlacedRow::anchor);
      const std::uint64_t end = anchored == rest.end() ? patch.end : anchored->anchor;
      patch.inserted = {rest.begin(), anchored};
      patch.inserted.empty() ? copy_up_to(end, patch, bytes) : merge_up_to(end, patch, bytes);
      if (anchored == rest.end()) return;
      bytes.append(anchored->payload);
      patch.begin = end;
      rest = {anchored, rest.end()};
    }
  }

  void copy(std::uint64_t from, std::uint64_t to, Bytes& bytes) const {
    source_->copy(from - source_->first_offset, to - source_->first_offset, bytes);
  }

  void copy_up_to(std::uint64_t end, Patch& patch, Bytes& bytes) {
    if (text_.empty()) copy(whole_.begin, whole_.end, text_);
    const auto append = [&](std::uint64_t from, std::uint64_t to) {
      bytes.append(text_.view().substr(from - whole_.begin, to - from));
    };
    std::uint64_t from = patch.begin;
    for (; !patch.removed.empty() && patch.removed[0].offset < end;
         patch.removed = patch.removed.subspan(1)) {
      append(from, patch.removed[0].offset);
      from = patch.removed[0].offset + patch.removed[0].payload.size();
    }
    append(from, end);
  }

  void merge_up_to(std::uint64_t end, Patch& patch, Bytes& bytes) {
    RowReader& reader = source_->reader(readers_);
    reader.open(patch.begin - source_->first_offset,
                std::min(end - source_->first_offset, source_->stop));
    while (!reader.done()) {
      reader.read([](std::uint64_t) {});
      merge(reader.rows(), patch, bytes);
    }
    for (const PlacedRow& row : patch.inserted) bytes.append(row.payload);
    if (reader.has_grown()) reader.shrink();
  }

  // Takes from the patch the rows that it removes and inserts.
  static void merge(const sorting::KeyedBatch& rows, Patch& patch, Bytes& bytes) {
    const auto append = [&](std::size_t begin, std::size_t end) {
      if (begin == end) return;
      bytes.append(
          {rows.payloads + rows.payload_begins[begin], rows.payloads + rows.payload_ends[end - 1]});
    };
    const auto first_where = [](std::size_t begin, std::size_t end, const auto& holds) {
      while (begin < end) {
        const std::size_t middle = begin + (end - begin) / 2;
        holds(middle) ? end = middle : begin = middle + 1;
      }
      return begin;
    };
    // Between two removed rows, all are in order.
    for (std::size_t begin = 0; begin < rows.size; ++begin) {
      const std::size_t end = first_where(begin, rows.size, [&](std::size_t row) {
        return !patch.removed.empty() && rows.offset(row) >= patch.removed[0].offset;
      });
      const auto is_past_next = [&](std::size_t row) {
        return patch.inserted[0].comes_before(rows.key(row), rows.offset(row));
      };
      while (begin < end && !patch.inserted.empty() && is_past_next(end - 1)) {
        const std::size_t place = first_where(begin, end, is_past_next);
        append(std::exchange(begin, place), place);
        bytes.append(patch.inserted[0].payload);
        patch.inserted = patch.inserted.subspan(1);
      }
      append(std::exchange(begin, end), end);
      if (end < rows.size) patch.removed = patch.removed.subspan(1);
    }
  }

  const RowSet& rows_;
  std::span<const Patch> patches_;
  const sorting::Sink& sink_;
  OrderedQueue<PatchedBlock>& queue_;
  const ScanMode mode_{.keys = true};
  ReaderCache readers_;

  // The patch in hand, and its rows once they are needed.
  const RowSource* source_ = nullptr;
  Patch whole_;
  Bytes text_;
};

}  // namespace

void write_patched(const RowSet& rows, std::span<const Patch> patches, Monitor& monitor,
                   sorting::Sink& sink) {
  monitor.begin("writing", rows.size());
  const unsigned threads = rows.tuning.threads;
  WorkerGroup workers;
  OrderedQueue<PatchedBlock> queue(
      workers, threads == 1 ? 1 : threads + 1, [&](const PatchedBlock& block) {
        const Patch& patch = *block.patch;
        if (patch.rows > 0) {
          sink.write(
              {.size = patch.rows, .bytes = block.bytes.view(), .is_encoded = block.is_encoded});
        }
        monitor.advance(patch.end - patch.begin);
      });
  workers.run(threads, [&] { return std::make_unique<Patcher>(rows, patches, sink, queue); });
}

}  // namespace rowsort::pipeline
