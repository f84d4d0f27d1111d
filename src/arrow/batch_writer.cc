#include "arrow/batch_writer.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>
#include <vector>

namespace rowsort::arrow {
namespace {

// A copy of `array` and its children that can be released, each alone, and keeps `owner` till then.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the schema
ArrowArray export_array(const ArrowArray& array, const std::shared_ptr<const void>& owner) {
  struct Held {
    std::shared_ptr<const void> owner;
    std::vector<Owned<ArrowArray>> parts{};  // the children, and then any dictionary
    std::vector<ArrowArray*> pointers{};
  };
  auto held = std::make_unique<Held>(Held{owner});
  std::vector<const ArrowArray*> parts(array.children, array.children + array.n_children);
  if (array.dictionary != nullptr) parts.push_back(array.dictionary);
  held->parts.reserve(parts.size());
  for (const ArrowArray* part : parts) {
    ArrowArray exported = export_array(*part, owner);
    held->pointers.push_back(&*held->parts.emplace_back(exported));
  }
  ArrowArray exported = array;
  exported.children = held->pointers.data();
  if (array.dictionary != nullptr) exported.dictionary = held->pointers.back();
  exported.private_data = held.release();
  exported.release = [](ArrowArray* self) {
    const std::unique_ptr<Held> dropped(static_cast<Held*>(self->private_data));
    self->release = nullptr;
  };
  return exported;
}

// A count or a rank.
struct NumberColumn {
  Buffer<std::uint64_t> values;
  std::array<const void*, 2> buffers{};
  ArrowArray array{};

  ArrowArray& finish() {
    buffers[1] = values.data();
    array.length = std::ssize(values);
    array.n_buffers = std::ssize(buffers);
    array.buffers = buffers.data();
    return array;
  }
};

struct BatchMemory {
  BatchBuilder columns;
  std::vector<NumberColumn> numbers;
};

// The last batch to be released. Filling it again spares the system's clearing of fresh pages.
struct SpareBatch {
  std::mutex mutex;
  std::unique_ptr<BatchMemory> memory;

  std::unique_ptr<BatchMemory> exchange(std::unique_ptr<BatchMemory> other) {
    const std::lock_guard lock(mutex);
    return std::exchange(memory, std::move(other));
  }
};

class BatchWriter final : public ops::Writer {
 public:
  BatchWriter(std::span<const PackedColumn> columns, Dictionaries& dictionaries,
              const ops::Selection& selection, BatchSize size, const TakeBatch& take)
      : columns_(columns),
        dictionaries_(dictionaries),
        selection_(selection),
        size_(size),
        take_(take) {}

  void finish() override {
    if (batch_) hand_over();
  }

 private:
  void commit(const sorting::SortedRows& rows) override {
    // So many stay in the cache from column to column.
    constexpr std::int64_t kStepRows = 256;
    constexpr std::ptrdiff_t kStepBytes = 256 * kKiB;
    const std::uint64_t* numbers = rows.numbers;
    for (const char* row = rows.bytes.data(); row != rows.bytes.end();) {
      if (!batch_) start_batch();
      const std::size_t most = std::min(kStepRows, rows_left());
      cursors_.clear();
      for (const char* const first = row;
           row != rows.bytes.end() && cursors_.size() < most && row - first < kStepBytes;
           row += packed_size(row)) {
        cursors_.push_back(first_cell(row));
      }
      batch_->columns.add(cursors_);
      for (std::size_t i = 0; numbers != nullptr && i < cursors_.size(); ++i) {
        for (NumberColumn& column : batch_->numbers) column.values.push_back(*numbers++);
      }
      if (rows_left() == 0 || batch_->columns.bytes() >= size_.bytes) hand_over();
    }
  }

  [[nodiscard]] std::int64_t rows_left() const {
    return std::min(most_rows_ - batch_->columns.rows(), batch_->columns.rows_left());
  }

  void start_batch() {
    batch_ = spare_->exchange(nullptr);
    if (!batch_) {
      const std::size_t added = selection_.numbers_per_row();
      batch_ = std::make_unique<BatchMemory>(BatchMemory{
          {columns_, columns_.size() + added, dictionaries_}, std::vector<NumberColumn>(added)});
    }
    batch_->columns.clear();
    for (NumberColumn& column : batch_->numbers) column.values.clear();
    const std::uint64_t part = selection_.split_rows;
    const std::uint64_t left_in_part = part == 0 ? UINT64_MAX : part - handed_rows_ % part;
    most_rows_ = static_cast<std::int64_t>(std::min<std::uint64_t>(size_.rows, left_in_part));
  }

  void hand_over() {
    const ArrowArray& built = batch_->columns.finish();
    for (std::size_t i = 0; i < batch_->numbers.size(); ++i) {
      built.children[columns_.size() + i] = &batch_->numbers[i].finish();
    }
    handed_rows_ += built.length;
    const auto give_back = [spare = std::weak_ptr(spare_)](BatchMemory* released) {
      std::unique_ptr<BatchMemory> memory(released);
      if (const auto wanted = spare.lock()) wanted->exchange(std::move(memory));
    };
    ArrowArray exported =
        export_array(built, std::shared_ptr<BatchMemory>(batch_.release(), give_back));
    Owned<ArrowArray> owned(exported);
    take_(*owned);
  }

  std::span<const PackedColumn> columns_;
  Dictionaries& dictionaries_;
  const ops::Selection& selection_;
  BatchSize size_;
  const TakeBatch& take_;

  std::shared_ptr<SpareBatch> spare_ = std::make_shared<SpareBatch>();
  std::unique_ptr<BatchMemory> batch_;  // once it has a row
  std::int64_t most_rows_ = 0;          // of that
  std::uint64_t handed_rows_ = 0;
  Buffer<const char*> cursors_;
};

}  // namespace

std::unique_ptr<ops::Writer> make_batch_writer(std::span<const PackedColumn> columns,
                                               Dictionaries& dictionaries,
                                               const ops::Selection& selection, BatchSize size,
                                               const TakeBatch& take) {
  return std::make_unique<BatchWriter>(columns, dictionaries, selection, size, take);
}

}  // namespace rowsort::arrow
