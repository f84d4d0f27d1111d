#include "table/text_reader.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/fail.h"

namespace rowsort::table {
namespace {

bool may_hold_numbers(const keys::ColumnKey& key) {
  const std::string& type = key.type.name;
  return key.use != keys::ColumnKey::Use::kText &&
         (type.empty() || type == "number" || type == "size" || type == "duration");
}

std::vector<format::Wanted> wanted_cells(const keys::KeyPlan& plan, const pipeline::ScanMode& mode,
                                         const format::Format& format) {
  std::vector<format::Wanted> wanted;
  wanted.reserve(plan.keys.size());
  for (std::size_t i = 0; i < plan.keys.size(); ++i) {
    const keys::ColumnKey& key = plan.keys[i];
    if (key.term) continue;
    const char decimal = mode.keys && key.use != keys::ColumnKey::Use::kText ? plan.types[i].decimal
                                                                             : plan.rules.decimal;
    wanted.push_back({format.own_column(key.column, key.name), key.name, keys::reads_untrimmed(key),
                      decimal == ',' ? ',' : '.'});
    wanted.back().finds_mark = plan.rules.decimal == 0 && may_hold_numbers(key);
    wanted.back().type = key.type.name;
    if (!key.type.argument.empty()) wanted.back().type += '(' + key.type.argument + ')';
  }
  return wanted;
}

// A tree by id and parent takes its rows in a scan of their own.
bool needs_payloads(const pipeline::ReadPlan& plan) {
  if (plan.mode.leaves_rows) return false;
  return plan.mode.keys ? !plan.key.has_parent_column() : !plan.mode.needs_cells();
}

}  // namespace

TextReader::TextReader(const pipeline::ReadPlan& plan)
    : RowReader(plan),
      evaluator_(plan.mode.needs_cells() ? keys::make_evaluator(plan.key) : nullptr),
      encoder_(plan.key) {
  std::size_t columns = 0;
  for (const keys::ColumnKey& key : plan.key.keys) wanted_.push_back(key.term ? 0 : columns++);
}

void TextReader::turn_to(const TextSource& source) {
  input_ = source.input;
  zone_ = source.zone.get();
  end_ = source.end;
  first_offset_ = source.first_offset;
  if (std::exchange(format_, source.format.get()) == source.format.get()) return;
  cutter_ = format_->cutter(wanted_cells(plan_.key, plan_.mode, *format_));
  rewriter_ = needs_payloads(plan_) ? format_->rewriter() : nullptr;
}

std::uint64_t TextReader::usual_window() const {
  return std::min(left_after(stop_, position_), plan_.tuning.chunk_bytes) +
         plan_.tuning.overhang_bytes;
}

void TextReader::load(std::uint64_t size) {
  const format::Head& head = format_->head();
  window_.load({input_, position_, end_}, size, head.line_end, head.dialect.row_ends);
  index_ = 0;
}

void TextReader::open(std::uint64_t begin, std::uint64_t stop) {
  position_ = begin;
  stop_ = stop;
  is_loaded_ = false;
}

void TextReader::open_guessing(std::uint64_t begin, std::uint64_t stop) {
  open(begin - 1, stop);  // a row starts after a line end
  load(usual_window());
  index_ = format_->guess_row_start(window_.text(), batch_);
  position_ = window_.offset(index_);
  is_loaded_ = true;
}

keys::Cells TextReader::extract(std::size_t key) {
  const std::span<const std::string_view> all = cutter_->cut(wanted_[key]);
  if (cutter_->has_column(wanted_[key])) stats_.has_column[key] = 1;
  const auto is_long = [&](std::string_view cell) { return cell.size() > 2 * prefix_bytes_; };
  const std::size_t enough =
      prefix_bytes_ != 0 && std::ranges::any_of(all, is_long) ? prefix_bytes_ : 0;
  has_long_cells_ |= enough != 0;
  if (batch_remarks_.empty()) return {all, window_offset(), batch_begins_, zone_, enough};
  cells_.clear();
  const std::uint32_t* remark = batch_remarks_.begin();
  for (std::uint32_t row = 0; row < all.size(); ++row) {
    if (remark != batch_remarks_.end() && *remark == row) {
      ++remark;
    } else {
      cells_.push_back(all[row]);
    }
  }
  return {cells_, window_offset(), batch_begins_, zone_, enough};
}

keys::Extractor& TextReader::start_batch(std::span<keys::ColumnStats> stats) {
  cutter_->start(window_, batch_);
  if (!evaluator_) return *this;
  places_.size = batch_rows_;
  places_.base = window_offset();
  places_.row_begins = batch_begins_;
  places_.zone = zone_;
  evaluator_->start(*this, places_, stats);
  places_.rows_before += batch_rows_;
  return *evaluator_;
}

void TextReader::take_bounds() {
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

// If keys are to be cut, only the starts of long cells are weighed, unless one proves too short.
void TextReader::encode_keys(keys::Extractor& cells) {
  const pipeline::KeyPrefixes* const prefixes = plan_.prefixes;
  const std::size_t first = key_bounds_.size() - 1;
  prefix_bytes_ = prefixes != nullptr && !evaluator_ && !format_->nests() ? prefixes->size() : 0;
  has_long_cells_ = false;
  encoder_.encode(cells, stats_.columns, keys_, key_bounds_);
  const std::size_t size = std::exchange(prefix_bytes_, 0);
  for (std::size_t row = first; has_long_cells_ && row + 1 < key_bounds_.size(); ++row) {
    const std::uint32_t begin = key_bounds_[row];
    if (key_bounds_[row + 1] - begin <= size || prefixes->suffices({&keys_[begin], size})) continue;
    keys_.resize(key_bounds_[first]);
    key_bounds_.resize(first + 1);
    std::vector<keys::ColumnStats> counted_before(stats_.columns.size());
    return encoder_.encode(cells, counted_before, keys_, key_bounds_);
  }
}

void TextReader::take_batch() {
  take_bounds();
  const std::size_t count = batch_rows_;
  if (count == 0) return;
  stats_.rows += count;
  if (plan_.mode.skims) return encoder_.skim(start_batch({}), stats_.columns);
  if (!plan_.mode.needs_cells()) return;
  if (!plan_.mode.keys)
    return encoder_.profile(start_batch({}), plan_.mode.profiled, stats_.columns);
  keys::Extractor& cells = start_batch(stats_.columns);
  cutter_->find_anomalies(window_offset(), stats_.anomalies);
  format_->append_depths(batch_, depths_);
  if (stats_.columns.size() == plan_.key.operands &&
      !plan_.key.file_key()) {  // a shuffle needs no key
    key_bounds_.end_at(std::fill_n(key_bounds_.room(count), count, 0));
  } else {
    encode_keys(cells);
  }
  if (plan_.key.window) encoder_.mark_window(cells, count, stats_.columns, is_in_window_);
}

void TextReader::rewrite_batch() {
  const std::uint8_t* const is_wanted =
      is_in_window_.empty() ? nullptr : is_in_window_.end() - batch_.size();
  rewriter_->rewrite(window_, batch_, is_wanted, rewritten_, rewritten_bounds_);
  const std::uint64_t limit = plan_.tuning.row_limit;
  if (rewritten_.size() <= limit + 2 * plan_.tuning.keyed_bytes) return;
  throw format::BadRow(
      kLimit, fmt::format("{}: as the table has them, the rows here take more than {}",
                          window_.locate(batch_.begin(0)), format::row_limit_advice(limit)));
}

void TextReader::give_rewritten() {
  rows_.payloads = rewritten_.data();
  rows_.payload_begins = rewritten_bounds_.data();
  rows_.payload_ends = rewritten_bounds_.data() + 1;
  rows_.row_begins = row_bounds_.data();
}

// The keys close up, and the payloads stay where they are.
void TextReader::drop_rows_outside_window() {
  kept_begins_.clear();
  kept_ends_.clear();
  for (std::size_t row = 0; row < rows_.size; ++row) {
    if (is_in_window_[row] == 0) continue;
    const std::size_t kept = kept_ends_.size();
    const std::string_view key = rows_.key(row);
    std::memmove(keys_.data() + key_bounds_[kept], key.data(), key.size());
    key_bounds_[kept + 1] = key_bounds_[kept] + static_cast<std::uint32_t>(key.size());
    kept_begins_.push_back(rows_.payload_begins[row]);
    kept_ends_.push_back(rows_.payload_ends[row]);
    if (rewriter_) row_bounds_[kept] = row_bounds_[row];
  }
  rows_.size = kept_ends_.size();
  rows_.payload_begins = kept_begins_.data();
  rows_.payload_ends = kept_ends_.data();
}

// Returns whether it read a row.
bool TextReader::read_window() {
  constexpr std::size_t kBytesPerRow = 10;  // its two bounds and its bucket
  const auto stop = static_cast<std::uint32_t>(
      std::min<std::uint64_t>(stop_ - window_.offset(0), window_.text().size()));
  format::ScanRange range{window_.text(), index_, stop, plan_.tuning.batch_rows};
  // Each key has a cost for each batch, so with very many keys a batch must outgrow the cache.
  range.max_marks = std::max(range.max_marks, plan_.tuning.batch_rows * wanted_.size());
  range.stop = format_->end_of_subtrees(window_, range, batch_);
  const std::uint64_t room = format_->nests() ? UINT64_MAX : plan_.tuning.keyed_bytes;
  if (rewriter_) {
    range.max_rows = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
        plan_.tuning.keyed_bytes / 8 / rewriter_->added_bytes(), 1, range.max_rows));
  }

  row_bounds_.assign(1, index_);
  while (range.begin < range.stop &&
         keys_.size() + rewritten_.size() + kBytesPerRow * (row_bounds_.size() - 1) < room) {
    format_->split(window_, range, batch_);
    if (batch_.size() == 0) break;
    take_batch();
    if (rewriter_) rewrite_batch();
    range.begin = batch_.end();
  }
  const bool moved = range.begin != index_;
  index_ = range.begin;
  position_ = window_.offset(index_);
  return moved;
}

void TextReader::read(const MakeRoom& make_room) {
  stats_.clear();
  rows_ = {};
  row_begins_.clear();
  remarks_.clear();
  if (done()) return;
  keys_.clear();
  keys_.reserve(0);
  key_bounds_.assign(1, 0);
  rewritten_.clear();
  rewritten_bounds_.assign(1, 0);
  depths_.clear();
  is_in_window_.clear();

  std::uint64_t size = usual_window();
  bool has_rows = std::exchange(is_loaded_, true) && read_window();
  if (!has_rows) {
    load(size);
    has_rows = read_window();
  }
  // Where a subtree ends shows only in the row after it.
  const std::uint64_t limit = plan_.tuning.row_limit + (format_->nests() ? 64 * kKiB : 0);
  for (; !has_rows; has_rows = read_window()) {
    if (!make_room) return;
    if (window_.reaches_end() || size >= limit)
      format_->refuse_row(window_, 0, plan_.tuning.row_limit);
    size = std::min(2 * size, limit);
    if (size > plan_.tuning.chunk_bytes + plan_.tuning.overhang_bytes) {
      // The row as read, its key in parts and whole, and both again in a bucket.
      constexpr std::uint64_t kCopies = 5;
      make_room((kCopies + (rewriter_ ? 2 : 0)) * size);
      has_grown_ = true;
    }
    load(size);
  }

  rows_ = {row_bounds_.size() - 1, keys_.data(),
           key_bounds_.data(),     key_bounds_.data() + 1,
           window_.text().data(),  (remarks_.empty() ? row_bounds_ : row_begins_).data(),
           row_bounds_.data() + 1, window_offset()};
  if (rewriter_) give_rewritten();
  if (!is_in_window_.empty()) drop_rows_outside_window();
  if (has_grown_) {
    cutter_->shrink();
    if (rewriter_) rewriter_ = format_->rewriter();
    encoder_.shrink();
    if (evaluator_) evaluator_->shrink();
  }
  if (!depths_.empty()) {
    rows_ = subtree_sorter_.sort(rows_, depths_, plan_.mode.counts_subtrees);
    stats_.inversion = subtree_sorter_.inversion();
  }
}

std::vector<keys::RowEncoder::Part> TextReader::explain_first_row() {
  format_->split(window_, {window_.text(), rows_.payload_begins[0], UINT32_MAX, 1}, batch_);
  batch_begins_ = rows_.payload_begins;
  batch_rows_ = 1;
  batch_remarks_.clear();
  std::vector<keys::ColumnStats> unused(stats_.columns.size());
  return encoder_.explain(start_batch(unused));
}

void TextReader::shrink() {
  window_.release();
  batch_ = {};
  subtree_sorter_ = {};
  row_bounds_.release();
  remarks_.release();
  depths_.release();
  rewritten_.release();
  rewritten_bounds_.release();
  keys_.release();
  key_bounds_.release();
  rows_ = {};
  is_loaded_ = false;
  has_grown_ = false;
}

}  // namespace rowsort::table
