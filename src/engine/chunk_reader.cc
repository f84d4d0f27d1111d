#include "engine/chunk_reader.h"

#include "base/fail.h"
#include "base/text.h"
#include "engine/row_checks.h"
#include "table/lines.h"
#include "table/row_cursor.h"
#include "table/row_start.h"

namespace rowsort::engine {

ChunkReader::ChunkReader(const Plan& plan, const Tuning& tuning, const Errand& errand)
    : plan_(plan), tuning_(tuning), errand_(errand), key_maker_(plan) {}

std::uint64_t ChunkReader::usual_window() const {
  return std::min(rest_.stop - position(), tuning_.chunk_bytes) + tuning_.overhang_bytes;
}

void ChunkReader::load(std::uint64_t size) {
  window_.load(rest_.data, size, plan_.line_end);
  index_ = 0;
}

void ChunkReader::open(const Stretch& stretch) {
  rest_ = stretch;
  is_loaded_ = false;
}

void ChunkReader::open_guessing(const Stretch& stretch) {
  rest_ = stretch;
  --rest_.data.begin;  // a row starts after a line end
  load(usual_window());
  index_ =
      table::guess_row_start(plan_.dialect, window_.text(), plan_.width, plan_.root_indent, batch_);
  rest_.data.begin = window_.offset(index_);
  is_loaded_ = true;
}

void ChunkReader::take(const table::RowBatch& batch) {
  const std::size_t count = batch.size();
  std::uint32_t* const ends = row_bounds_.room(count);
  for (std::size_t row = 0; row < count; ++row) ends[row] = batch.begin(row + 1);
  row_bounds_.end_at(ends + count);
  const PlacedBatch placed{window_, batch, ends - 1, rest_.first_place + window_.offset(0)};
  if (errand_.keys) {
    check_rows(plan_, batch, placed.text_place, findings_);
    key_maker_.make(placed, findings_, keys_, key_bounds_);
  } else if (!errand_.surveyed.empty()) {
    key_maker_.survey(placed, errand_.surveyed, findings_);
  }
}

// Returns whether it read a row.
bool ChunkReader::read_window() {
  constexpr std::size_t kBytesPerRow = 10;  // its two bounds and its bucket
  const bool by_threads = plan_.dialect.indented;
  const auto stop = static_cast<std::uint32_t>(
      std::min<std::uint64_t>(rest_.stop - window_.offset(0), window_.text().size()));
  table::ScanRange range{window_.text(), index_, stop, tuning_.batch_rows};
  if (by_threads) range.stop = end_of_threads(plan_.dialect, window_, range, batch_);
  row_bounds_.assign(1, index_);
  while (range.begin < range.stop &&
         (by_threads ||
          keys_.size() + kBytesPerRow * (row_bounds_.size() - 1) < tuning_.keyed_bytes)) {
    window_.scan(plan_.dialect, range, batch_);
    if (batch_.size() == 0) break;
    take(batch_);
    range.begin = batch_.end();
  }
  const bool moved = range.begin != index_;
  index_ = range.begin;
  rest_.data.begin = window_.offset(index_);
  return moved;
}

void ChunkReader::refuse() {
  // In a thread, the fault may be a later row's.
  table::ScanRange range{window_.text(), 0, UINT32_MAX, tuning_.batch_rows};
  for (window_.scan(plan_.dialect, range, batch_); batch_.size() > 0;
       window_.scan(plan_.dialect, range, batch_)) {
    range.begin = batch_.end();
  }
  if (range.begin == 0 || window_.reaches_end()) {
    window_.refuse_row(plan_.dialect, range.begin, tuning_.row_limit);
  }
  throw table::BadRow(kLimit,
                      fmt::format("{}: this row and those indented below it take more than {}",
                                  table::locate(window_.input(), position()),
                                  table::row_limit_advice(tuning_.row_limit)));
}

void ChunkReader::read(const MakeRoom& make_room) {
  findings_ = Findings(plan_.keys.size());
  rows_ = {};
  if (done()) return;
  keys_.clear();
  keys_.reserve(0);
  key_bounds_.assign(1, 0);
  std::uint64_t size = usual_window();
  bool has_rows = std::exchange(is_loaded_, true) && read_window();
  if (!has_rows) {
    load(size);
    has_rows = read_window();
  }
  // Where a thread ends shows only in the row after it.
  const std::uint64_t limit = tuning_.row_limit + (plan_.dialect.indented ? 64 * kKiB : 0);
  for (; !has_rows; has_rows = read_window()) {
    if (!make_room) return;
    if (window_.reaches_end() || size >= limit) refuse();
    size = std::min(2 * size, limit);
    if (size > tuning_.chunk_bytes + tuning_.overhang_bytes) {
      // The row as read, its key in parts and whole, and both again in a bucket.
      constexpr std::uint64_t kCopies = 5;
      make_room(kCopies * size);
      has_grown_ = true;
    }
    load(size);
  }
  rows_ = {row_bounds_.size() - 1, keys_.data(),
           key_bounds_.data(),     key_bounds_.data() + 1,
           window_.text().data(),  row_bounds_.data(),
           row_bounds_.data() + 1, rest_.first_place + window_.offset(0)};
  if (has_grown_) key_maker_.shrink();
  if (plan_.dialect.indented && errand_.keys) rows_ = thread_sorter_.sort(rows_);
}

void ChunkReader::shrink() {
  window_.release();
  batch_ = {};
  thread_sorter_.shrink();
  row_bounds_.release();
  keys_.release();
  key_bounds_.release();
  rows_ = {};
  is_loaded_ = false;
  has_grown_ = false;
}

std::vector<KeyMaker::Part> explain_row(const Plan& plan, const Layout& layout, std::uint64_t place,
                                        std::uint64_t row_limit) {
  table::Extent row = layout.rows_at(place);
  if (table::RowCursor cursor(plan.dialect, row, row_limit); cursor.next()) row.end = cursor.end();
  table::Window window;
  window.load(row, row.size(), plan.line_end);
  table::RowBatch batch;
  window.scan(plan.dialect, {window.text(), 0, 1, 1}, batch);
  const std::uint32_t begin = 0;
  return KeyMaker(plan).explain({window, batch, &begin, place});
}

}  // namespace rowsort::engine
