#include "scan/chunk_reader.h"

#include <algorithm>
#include <utility>

namespace rowsort::scan {
namespace {

std::vector<format::Wanted> wanted_cells(const keys::KeyPlan& plan, const ScanMode& mode) {
  std::vector<format::Wanted> wanted;
  wanted.reserve(plan.keys.size());
  for (std::size_t i = 0; i < plan.keys.size(); ++i) {
    const keys::ColumnKey& key = plan.keys[i];
    if (key.term) continue;
    const char decimal = mode.keys && key.use != keys::ColumnKey::Use::kText ? plan.types[i].decimal
                                                                             : plan.rules.decimal;
    wanted.push_back(
        {key.column, key.name, keys::reads_untrimmed(key), decimal == ',' ? ',' : '.'});
    wanted.back().type = key.type.name;
    if (!key.type.argument.empty()) wanted.back().type += '(' + key.type.argument + ')';
  }
  return wanted;
}

}  // namespace

ChunkReader::ChunkReader(const Plan& plan, const Tuning& tuning, const ScanMode& mode)
    : plan_(plan),
      format_(plan.format.get()),
      tuning_(tuning),
      mode_(mode),
      cutter_(format_->cutter(wanted_cells(plan.key, mode))),
      evaluator_(mode.needs_cells() ? keys::make_evaluator(plan.key) : nullptr),
      encoder_(plan.key),
      stats_(plan.key.keys.size()) {
  std::size_t columns = 0;
  for (const keys::ColumnKey& key : plan.key.keys) wanted_.push_back(key.term ? 0 : columns++);
}

std::uint64_t ChunkReader::usual_window() const {
  return std::min(rest_.size(), tuning_.chunk_bytes) + tuning_.overhang_bytes;
}

void ChunkReader::load(std::uint64_t size) {
  window_.load(rest_.data, size, format_->head().line_end, format_->head().dialect.row_ends);
  index_ = 0;
}

void ChunkReader::open(const InputRange& range) {
  rest_ = range;
  is_loaded_ = false;
  const format::Format* const own = &format_of(*range.data.input, plan_.own_formats, *plan_.format);
  if (std::exchange(format_, own) != own) cutter_ = own->cutter(wanted_cells(plan_.key, mode_));
}

void ChunkReader::open_guessing(const InputRange& range) {
  open(range);
  --rest_.data.begin;  // a row starts after a line end
  load(usual_window());
  index_ = format_->guess_row_start(window_.text(), batch_);
  rest_.data.begin = window_.offset(index_);
  is_loaded_ = true;
}

keys::Cells ChunkReader::extract(std::size_t key) {
  if (cutter_->has_column(wanted_[key])) stats_.has_column[key] = 1;
  const std::span<const std::string_view> all = cutter_->cut(wanted_[key]);
  if (batch_remarks_.empty()) return {all, window_offset(), batch_begins_};
  cells_.clear();
  const std::uint32_t* remark = batch_remarks_.begin();
  for (std::uint32_t row = 0; row < all.size(); ++row) {
    if (remark != batch_remarks_.end() && *remark == row) {
      ++remark;
    } else {
      cells_.push_back(all[row]);
    }
  }
  return {cells_, window_offset(), batch_begins_};
}

keys::Extractor& ChunkReader::start_batch(std::span<keys::ColumnStats> stats) {
  cutter_->start(window_, batch_);
  if (!evaluator_) return *this;
  places_.size = batch_rows_;
  places_.base = window_offset();
  places_.row_begins = batch_begins_;
  evaluator_->start(*this, places_, stats);
  places_.rows_before += batch_rows_;
  return *evaluator_;
}

void ChunkReader::take_bounds() {
  const std::size_t count = batch_.size();
  batch_remarks_.clear();
  format_->find_remarks(batch_, batch_remarks_);
  batch_rows_ = count - batch_remarks_.size();
  if (batch_remarks_.empty() && remarks_.empty()) [[likely]] {
    std::uint32_t* const ends = row_bounds_.room(count);
    for (std::size_t row = 0; row < count; ++row) ends[row] = batch_.begin(row + 1);
    row_bounds_.end_at(ends + count);
    batch_begins_ = ends - 1;
    return;
  }
  if (remarks_.empty()) row_begins_.append({row_bounds_.data(), row_bounds_.size() - 1});
  const std::uint32_t* remark = batch_remarks_.begin();
  for (std::uint32_t row = 0; row < count; ++row) {
    if (remark != batch_remarks_.end() && *remark == row) {
      remarks_.append({batch_.text + batch_.begin(row), batch_.text + batch_.begin(row + 1)});
      stats_.remarks.add({1, window_offset() + batch_.begin(row)});
      ++remark;
    } else {
      row_begins_.push_back(batch_.begin(row));
      row_bounds_.push_back(batch_.begin(row + 1));
    }
  }
  batch_begins_ = row_begins_.end() - batch_rows_;
}

void ChunkReader::take_batch() {
  take_bounds();
  const std::size_t count = batch_rows_;
  if (count == 0) return;
  stats_.rows += count;
  if (mode_.skims) return encoder_.skim(start_batch({}), stats_.columns);
  if (!mode_.needs_cells()) return;
  if (!mode_.keys) return encoder_.profile(start_batch({}), mode_.profiled, stats_.columns);
  keys::Extractor& cells = start_batch(stats_.columns);
  cutter_->find_anomalies(window_offset(), stats_.anomalies);
  format_->append_depths(batch_, depths_);
  if (stats_.columns.empty()) {  // a shuffle needs no key
    return key_bounds_.end_at(std::fill_n(key_bounds_.room(count), count, 0));
  }
  encoder_.encode(cells, stats_.columns, keys_, key_bounds_);
}

// Returns whether it read a row.
bool ChunkReader::read_window() {
  constexpr std::size_t kBytesPerRow = 10;  // its two bounds and its bucket
  const auto stop = static_cast<std::uint32_t>(
      std::min<std::uint64_t>(rest_.stop - window_.offset(0), window_.text().size()));
  format::ScanRange range{window_.text(), index_, stop, tuning_.batch_rows};
  // Each key has a cost for each batch, so with very many keys a batch must outgrow the cache.
  range.max_marks = std::max(range.max_marks, tuning_.batch_rows * wanted_.size());
  range.stop = format_->end_of_subtrees(window_, range, batch_);
  const std::uint64_t room = format_->nests() ? UINT64_MAX : tuning_.keyed_bytes;

  row_bounds_.assign(1, index_);
  while (range.begin < range.stop &&
         keys_.size() + kBytesPerRow * (row_bounds_.size() - 1) < room) {
    format_->split(window_, range, batch_);
    if (batch_.size() == 0) break;
    take_batch();
    range.begin = batch_.end();
  }
  const bool moved = range.begin != index_;
  index_ = range.begin;
  rest_.data.begin = window_.offset(index_);
  return moved;
}

void ChunkReader::read(const MakeRoom& make_room) {
  stats_.clear();
  rows_ = {};
  row_begins_.clear();
  remarks_.clear();
  if (done()) return;
  keys_.clear();
  keys_.reserve(0);
  key_bounds_.assign(1, 0);
  depths_.clear();

  std::uint64_t size = usual_window();
  bool has_rows = std::exchange(is_loaded_, true) && read_window();
  if (!has_rows) {
    load(size);
    has_rows = read_window();
  }
  // Where a subtree ends shows only in the row after it.
  const std::uint64_t limit = tuning_.row_limit + (format_->nests() ? 64 * kKiB : 0);
  for (; !has_rows; has_rows = read_window()) {
    if (!make_room) return;
    if (window_.reaches_end() || size >= limit) format_->refuse_row(window_, 0, tuning_.row_limit);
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
           window_.text().data(),  (remarks_.empty() ? row_bounds_ : row_begins_).data(),
           row_bounds_.data() + 1, window_offset()};
  if (has_grown_) {
    cutter_->shrink();
    encoder_.shrink();
    if (evaluator_) evaluator_->shrink();
  }
  if (!depths_.empty()) {
    rows_ = subtree_sorter_.sort(rows_, depths_, mode_.counts_subtrees);
    stats_.inversion = subtree_sorter_.inversion();
  }
}

std::vector<keys::RowEncoder::Part> ChunkReader::explain_first_row() {
  format_->split(window_, {window_.text(), rows_.payload_begins[0], UINT32_MAX, 1}, batch_);
  batch_begins_ = rows_.payload_begins;
  batch_rows_ = 1;
  batch_remarks_.clear();
  std::vector<keys::ColumnStats> unused(stats_.columns.size());
  return encoder_.explain(start_batch(unused));
}

void ChunkReader::shrink() {
  window_.release();
  batch_ = {};
  subtree_sorter_ = {};
  row_bounds_.release();
  remarks_.release();
  depths_.release();
  keys_.release();
  key_bounds_.release();
  rows_ = {};
  is_loaded_ = false;
  has_grown_ = false;
}

std::vector<keys::RowEncoder::Part> explain_row(const Plan& plan, const format::Extent& rows,
                                                const Tuning& tuning, std::uint64_t rows_before) {
  const ScanMode skim{.skims = true};
  ChunkReader reader(plan, tuning, skim);
  reader.open({rows, rows.begin + 1});
  reader.read([](std::uint64_t) {});
  reader.number_rows(rows_before);
  return reader.explain_first_row();
}

}  // namespace rowsort::scan
