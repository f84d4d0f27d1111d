#include "ops/row_stream.h"

#include <algorithm>
#include <array>
#include <cassert>

#include "base/fail.h"
#include "format/text/lines.h"

namespace rowsort::ops {

void refuse_document(std::string_view name) {
  fail(kUsage, "{}: --presorted does not apply to a Markdown document with several tables", name);
}

BlockReader::BlockReader(const scan::Plan& plan, const Tuning& tuning, scan::ScanMode mode)
    : tuning_(tuning),
      overhang_(std::min(64 + 4 * plan.format->head().mean_row_bytes, tuning.overhang_bytes)),
      mode_(std::move(mode)),
      reader_(plan, tuning_, mode_) {}

bool BlockReader::read(const scan::InputRange& range, std::uint64_t arrived) {
  if (reader_.has_grown()) reader_.shrink();
  tuning_.chunk_bytes = range.size();
  // A window is loaded with the byte after it.
  const std::uint64_t most = left_after(arrived, range.stop + 1);
  for (const std::uint64_t overhang : {std::min(overhang_, most), most}) {
    tuning_.overhang_bytes = overhang;
    try {
      reader_.open(range);
      reader_.read([](std::uint64_t) {});
      return true;
    } catch (const io::NotArrived&) {
      continue;
    }
  }
  return false;
}

RowStream::RowStream(scan::InputRange& range, io::StreamInput* stream, const format::Format& format,
                     const format::Hints& hints)
    : range_(range),
      stream_(stream),
      format_(format),
      hints_(hints),
      begin_(range.data.begin),
      end_(begin_),
      kept_(begin_),
      next_kept_(begin_) {
  if (stream_ == nullptr) return;
  stream_->receive(0, 0);
  find_stop();
}

scan::InputRange RowStream::between(std::uint64_t begin, std::uint64_t stop) const {
  const std::uint64_t end = is_arriving() ? UINT64_MAX : range_.data.end;
  return {{range_.data.input, begin, end}, stop, range_.first_offset};
}

void RowStream::find_stop() {
  format::Footer footer = format_.find_footer({stream_, kept_, stream_->size()}, hints_);
  if (footer.next_table) refuse_document(stream_->name());
  if (stream_->is_whole()) {
    range_.stop = range_.data.end = std::max(footer.begin, end_);
    footer_ = std::make_unique<format::Footer>(std::move(footer));
    return;
  }
  range_.data.end = stream_->arrived();
  range_.stop = footer.begin < stream_->size() ? footer.begin : stream_->arrived() - 1;
}

void RowStream::receive(std::uint64_t bytes) {
  const std::uint64_t held = stream_->arrived() - end_;
  if (held > 2 * hints_.row_limit) {
    throw format::BadRow(
        kLimit,
        fmt::format(
            "{}: all from here on may be a footer, and in a stream that cannot be longer than {}",
            format::locate(*stream_, end_, format_.head().dialect.row_ends),
            format::row_limit_advice(hints_.row_limit)));
  }
  // What is held is searched again each time, so when it is long it must double.
  const std::uint64_t least = held > 64 * kKiB ? held : 1;
  stream_->receive(least, std::max({least, 2 * bytes, stream_->takes_turns() ? 0 : 256 * kKiB}));
  find_stop();
}

bool RowStream::read(BlockReader& reader, std::uint64_t bytes) {
  for (begin_ = end_;; receive(bytes)) {
    if (end_ < range_.stop &&
        reader.read(between(end_, end_ + std::min(bytes, range_.stop - end_)), arrived())) {
      end_ = reader.end();
      return true;
    }
    if (!is_arriving()) return false;
  }
}

scan::ScanStats RowStream::read_again(BlockReader& reader, std::uint64_t begin, std::uint64_t end,
                                      const std::function<void()>& use) const {
  scan::ScanStats stats(reader.stats().columns.size());
  for (; begin < end && reader.read(between(begin, end), arrived()); begin = reader.end()) {
    stats.add(reader.stats());
    if (use) use();
  }
  assert(begin == end);
  return stats;
}

bool RowStream::wait_for(std::uint64_t bytes) {
  while (is_arriving() && stream_->arrived() - end_ < bytes) receive(bytes);
  return is_arriving();
}

io::LinePlace RowStream::place_of(std::uint64_t offset) const {
  return {offset, format::line_at(*stream_, offset, format_.head().dialect.row_ends)};
}

void RowStream::drop_old_rows() {
  // Enough rows to tell a footer from.
  constexpr std::uint64_t kKeptBytes = 32 * kKiB;
  if (stream_ == nullptr || begin_ - next_kept_ < kKeptBytes) return;
  kept_ = std::exchange(next_kept_, begin_);
  if (kept_ > range_.data.begin) stream_->drop(range_.data.begin, place_of(kept_));
}

void RowStream::note_lines(const scan::ScanStats& stats) {
  if (stream_ == nullptr) return;
  const auto note = [&](std::uint64_t offset) {
    offset -= range_.first_offset;
    if (offset >= begin_ && offset < end_) stream_->note(place_of(offset));
  };
  for (const format::Anomaly& anomaly : stats.anomalies) note(anomaly.first_offset);
  for (const keys::ColumnStats& column : stats.columns) {
    for (const keys::Example& example : column.examples) note(example.offset);
    for (const keys::Sampled& sampled : column.samples) note(sampled.offset);
  }
}

}  // namespace rowsort::ops
