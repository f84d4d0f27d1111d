#include "table/row_stream.h"

#include <algorithm>
#include <array>
#include <cassert>

#include "base/fail.h"

namespace rowsort::table {

void refuse_document(std::string_view name, const format::Format& format) {
  fail(kUsage, "{}: --presorted does not apply to a {} document with several tables", name,
       format.head().description);
}

BlockReader::BlockReader(const pipeline::RowSet& rows, pipeline::ScanMode mode)
    : tuning_(rows.tuning),
      overhang_(std::min(64 + 4 * rows.traits().mean_bytes, tuning_.overhang_bytes)),
      mode_(std::move(mode)),
      reader_({rows.key, tuning_, mode_}) {}

bool BlockReader::read(const TextSource& part, std::uint64_t arrived) {
  reader_.turn_to(part);
  if (reader_.has_grown()) reader_.shrink();
  tuning_.chunk_bytes = part.size();
  // A window is loaded with the byte after it.
  const std::uint64_t most = left_after(arrived, part.stop + 1);
  for (const std::uint64_t overhang : {std::min(overhang_, most), most}) {
    tuning_.overhang_bytes = overhang;
    try {
      reader_.open(part.begin, part.stop);
      reader_.read([](std::uint64_t) {});
      return true;
    } catch (const io::NotArrived&) {
      continue;
    }
  }
  return false;
}

RowStream::RowStream(TextSource& source, io::StreamInput* stream, const format::Hints& hints)
    : source_(source),
      stream_(stream),
      hints_(hints),
      begin_(source.begin),
      end_(begin_),
      kept_(begin_),
      next_kept_(begin_) {
  if (stream_ == nullptr) return;
  stream_->receive(0, 0);
  find_stop();
}

TextSource RowStream::between(std::uint64_t begin, std::uint64_t stop) const {
  TextSource part = source_;
  part.begin = begin;
  part.stop = stop;
  if (is_arriving()) part.end = UINT64_MAX;
  return part;
}

void RowStream::find_stop() {
  format::Footer footer = source_.format->find_footer({stream_, kept_, stream_->size()}, hints_);
  if (footer.next_table) refuse_document(stream_->name(), *source_.format);
  if (stream_->is_whole()) {
    source_.stop = source_.end = std::max(footer.begin, end_);
    footer_ = std::make_unique<format::Footer>(std::move(footer));
    return;
  }
  source_.end = stream_->arrived();
  source_.stop = footer.begin < stream_->size() ? footer.begin : stream_->arrived() - 1;
}

void RowStream::receive(std::uint64_t bytes) {
  const std::uint64_t held = stream_->arrived() - end_;
  if (held > 2 * hints_.row_limit) {
    throw format::BadRow(
        kLimit,
        fmt::format(
            "{}: all from here on may be a footer, and in a stream that cannot be longer than {}",
            source_.locate(end_), format::row_limit_advice(hints_.row_limit)));
  }
  // What is held is searched again each time, so when it is long it must double.
  const std::uint64_t least = held > 64 * kKiB ? held : 1;
  stream_->receive(least, std::max({least, 2 * bytes, stream_->takes_turns() ? 0 : 256 * kKiB}));
  find_stop();
}

bool RowStream::read(BlockReader& reader, std::uint64_t bytes) {
  for (begin_ = end_;; receive(bytes)) {
    if (end_ < source_.stop &&
        reader.read(between(end_, end_ + std::min(bytes, source_.stop - end_)), arrived())) {
      end_ = reader.end();
      return true;
    }
    if (!is_arriving()) return false;
  }
}

pipeline::ScanStats RowStream::read_again(BlockReader& reader, std::uint64_t begin,
                                          std::uint64_t end) const {
  pipeline::ScanStats stats(reader.stats().columns.size());
  for (; begin < end && reader.read(between(begin, end), arrived()); begin = reader.end()) {
    stats.add(reader.stats());
  }
  assert(begin == end);
  return stats;
}

io::LinePlace RowStream::place_of(std::uint64_t offset) const {
  return {offset, source_.line_at(offset)};
}

void RowStream::drop_old_rows() {
  // Enough rows to tell a footer from.
  constexpr std::uint64_t kKeptBytes = 32 * kKiB;
  if (stream_ == nullptr || begin_ - next_kept_ < kKeptBytes) return;
  kept_ = std::exchange(next_kept_, begin_);
  if (kept_ > source_.begin) stream_->drop(source_.begin, place_of(kept_));
}

void RowStream::drop_all_rows() {
  if (stream_ != nullptr && end_ > source_.begin) stream_->drop(source_.begin, place_of(end_));
}

void RowStream::note_lines(const pipeline::ScanStats& stats) {
  if (stream_ == nullptr) return;
  const auto note = [&](std::uint64_t offset) {
    offset -= source_.first_offset;
    if (offset >= begin_ && offset < end_) stream_->note(place_of(offset));
  };
  for (const format::Anomaly& anomaly : stats.anomalies) note(anomaly.first_offset);
  for (const keys::ColumnStats& column : stats.columns) {
    for (const keys::Example& example : column.examples) note(example.offset);
    for (const keys::Sampled& sampled : column.samples) note(sampled.offset);
  }
}

}  // namespace rowsort::table
