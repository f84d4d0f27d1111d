// Reads one input's keyed rows from first to last, also while a stream is still arriving.
//
// A stream's last rows may be a footer, so it holds back those that would be if it ended there.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "io/input/stream_input.h"
#include "table/text_reader.h"

namespace rowsort::table {

// For an input that turns out to have several tables.
[[noreturn]] void refuse_document(std::string_view name, const format::Format& format);

// Reads blocks of any size from any input. Each thread needs its own.
class BlockReader {
 public:
  // `rows` must outlive it.
  BlockReader(const pipeline::RowSet& rows, pipeline::ScanMode mode);

  // Reads some of the rows or remarks of `part`, at least one; unless that does not end in the
  // first `arrived` bytes of the input.
  bool read(const TextSource& part, std::uint64_t arrived);

  [[nodiscard]] const sorting::KeyedBatch& rows() const { return reader_.rows(); }
  [[nodiscard]] const pipeline::ScanStats& stats() const { return reader_.stats(); }
  [[nodiscard]] std::string_view remarks() const { return reader_.remarks(); }
  [[nodiscard]] std::uint64_t end() const { return reader_.position(); }

 private:
  Tuning tuning_;
  std::uint64_t overhang_;
  pipeline::ScanMode mode_;
  TextReader reader_;
};

class RowStream {
 public:
  // `stream` is the input of `source`, or null if that is whole. It moves the source's end as rows
  // arrive. The references must outlive it.
  RowStream(TextSource& source, io::StreamInput* stream, const format::Hints& hints);

  // Reads the next rows, which start within `bytes`. It waits for no more than one, or a remark.
  // Returns false at the end.
  bool read(BlockReader& reader, std::uint64_t bytes);
  // The stats of the rows between two offsets in the input, which have been read and not dropped.
  pipeline::ScanStats read_again(BlockReader& reader, std::uint64_t begin, std::uint64_t end) const;
  // Lets a stream free all but the last rows that were read.
  void drop_old_rows();
  // The same for them all, after the last.
  void drop_all_rows();
  // So that the rows of the last block to which these stats point can be located later.
  void note_lines(const pipeline::ScanStats& stats);

  // Of the last block.
  [[nodiscard]] std::uint64_t begin() const { return begin_; }
  [[nodiscard]] std::uint64_t end() const { return end_; }
  // Only of a stream, once it has ended.
  [[nodiscard]] const format::Footer* footer() const { return footer_.get(); }

  // Starts again, if no row has been dropped.
  void rewind() { begin_ = end_ = source_.begin; }

 private:
  [[nodiscard]] bool is_arriving() const { return stream_ != nullptr && !footer_; }
  [[nodiscard]] std::uint64_t arrived() const {
    return is_arriving() ? stream_->arrived() : UINT64_MAX;
  }
  [[nodiscard]] TextSource between(std::uint64_t begin, std::uint64_t stop) const;
  [[nodiscard]] io::LinePlace place_of(std::uint64_t offset) const;
  void receive(std::uint64_t bytes);
  void find_stop();

  TextSource& source_;
  io::StreamInput* stream_;
  const format::Hints& hints_;
  std::uint64_t begin_;
  std::uint64_t end_;
  // Two row starts. The footer is sought from the first, and the second takes its place once it is
  // far enough behind.
  std::uint64_t kept_;
  std::uint64_t next_kept_;
  std::unique_ptr<format::Footer> footer_;
};

}  // namespace rowsort::table
