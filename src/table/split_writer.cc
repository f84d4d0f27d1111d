#include "table/split_writer.h"

#include <algorithm>
#include <string>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "ops/deferred_sort.h"
#include "table/file_names.h"

namespace rowsort::table {
namespace {

using sorting::Boundary;
using sorting::SortedRows;

// Takes the rows of one file after another.
class SplitWriter : public ops::Writer {
 public:
  SplitWriter(const TableWriter::Contents& table, SplitFiles& files, std::string empty_stem)
      : files_(files),
        table_(table, files),
        numbers_per_row_(table.request.selection.numbers_per_row()),
        empty_stem_(std::move(empty_stem)) {}

  void start(std::optional<std::uint64_t> /*bytes*/) override { table_.start(std::nullopt); }

  void finish() override {
    if (files_.count() == 0) files_.start_file(empty_stem_);
    table_.close_rows();
    files_.start_footer();
    table_.write_rest();
    files_.commit();
  }

 protected:
  void start_file(const std::string& stem) {
    if (files_.count() > 0) table_.close_rows();
    files_.start_file(stem);
  }

  void write_some(const SortedRows& rows, std::size_t begin, std::size_t end) {
    table_.write(rows.slice(begin, end, numbers_per_row_));
  }

  SplitFiles& files_;

 private:
  TableWriter table_;
  std::size_t numbers_per_row_;
  std::string empty_stem_;  // of the one file that keeps the top, if there is no row
};

class RowCountWriter : public SplitWriter {
 public:
  RowCountWriter(const TableWriter::Contents& table, SplitFiles& files)
      : SplitWriter(table, files, part_stem(0)), size_(table.request.selection.split_rows) {}

 private:
  void commit(const SortedRows& rows) override {
    for (std::size_t begin = 0; begin < rows.size;) {
      if (room_ == 0) {
        start_file(part_stem(files_.count()));
        room_ = size_;
      }
      const std::size_t count = std::min<std::uint64_t>(room_, rows.size - begin);
      write_some(rows, begin, begin + count);
      begin += count;
      room_ -= count;
    }
  }

  std::uint64_t size_;
  std::uint64_t room_ = 0;  // in the open file
};

// Each group of rows is a file.
class GroupWriter : public SplitWriter {
 public:
  GroupWriter(const TableWriter::Contents& table, SplitFiles& files)
      : SplitWriter(table, files, std::string(kMissingStem)), namer_(table) {}

 private:
  void commit(const SortedRows& rows) override {
    const Boundary* const all = rows.boundaries;
    for (std::size_t begin = 0, end = 0; begin < rows.size; begin = end) {
      if (all[begin] == Boundary::kGroup) start_group(rows.row(begin));
      end = std::find(all + begin + 1, all + rows.size, Boundary::kGroup) - all;
      write_some(rows, begin, end);
    }
  }

  void start_group(std::string_view row) {
    constexpr std::uint64_t kMaxFiles = 100'000;
    if (files_.count() == kMaxFiles) {
      fail(kLimit,
           "{}: the column has more than {} distinct cells, which is the limit for files. Split by "
           "another, or use --split-rows.",
           printable(files_.folder_name()), with_commas(kMaxFiles));
    }
    start_file(namer_.stem_of(row));
  }

  FileNamer namer_;
};

// Takes rows in the order of the whole table, and sorts them again by their files. Each payload
// then starts with its row's numbers.
class RegroupingWriter : public ops::Writer {
 public:
  RegroupingWriter(const TableWriter::Contents& table, SplitFiles& files, Monitor& monitor)
      : namer_(table),
        sort_(table.request.selection.split_budget,
              table.request.selection.split_budget.memory / 16),
        groups_(table, files),
        unpacker_(table.request.selection.numbers_per_row(), groups_),
        monitor_(monitor) {}

  void start(std::optional<std::uint64_t> bytes) override { groups_.start(bytes); }

  void finish() override {
    payload_.release();
    sort_.drain(monitor_, unpacker_);
    groups_.finish();
  }

 private:
  class Unpacker : public sorting::Sink {
   public:
    Unpacker(std::size_t numbers_per_row, Sink& next) : width(numbers_per_row), next_(next) {}

    void write(const SortedRows& rows) override {
      text_.clear();
      ends_.clear();
      boundaries_.clear();
      numbers_.clear();
      for (std::size_t i = 0; i < rows.size; ++i) {
        std::string_view row = rows.row(i);
        for (std::size_t number = 0; number < width; ++number) {
          numbers_.push_back(load<std::uint64_t>(row.data()));
          row.remove_prefix(sizeof(std::uint64_t));
        }
        text_.append(row);
        ends_.push_back(static_cast<std::uint32_t>(text_.size()));
        boundaries_.push_back(rows.boundaries[i] == Boundary::kTie ? Boundary::kTie
                                                                   : Boundary::kGroup);
      }
      next_.write({rows.size, text_.view(), text_.data(), ends_.data(), boundaries_.data(),
                   numbers_.data()});
    }

    const std::size_t width;

   private:
    Sink& next_;
    Bytes text_;
    Buffer<std::uint32_t> ends_;
    Buffer<Boundary> boundaries_;
    Buffer<std::uint64_t> numbers_;
  };

  void commit(const SortedRows& rows) override {
    const std::size_t number_bytes = unpacker_.width * sizeof(std::uint64_t);
    const auto* const numbers = reinterpret_cast<const char*>(rows.numbers);
    namer_.find_keys(rows, [&, i = std::size_t{0}](std::string_view key) mutable {
      payload_.clear();
      if (number_bytes > 0) payload_.append({numbers + i * number_bytes, number_bytes});
      payload_.append(rows.row(i++));
      sort_.add(key, payload_.view());
    });
  }

  FileNamer namer_;
  ops::DeferredSort sort_;
  GroupWriter groups_;
  Unpacker unpacker_;
  Monitor& monitor_;
  Bytes payload_;
};

}  // namespace

std::unique_ptr<ops::Writer> open_split_writer(const TableWriter::Contents& table,
                                               SplitFiles& files, Monitor& monitor) {
  const ops::Selection& selection = table.request.selection;
  if (selection.split_rows > 0) return std::make_unique<RowCountWriter>(table, files);
  if (selection.sorts_by_file) return std::make_unique<GroupWriter>(table, files);
  return std::make_unique<RegroupingWriter>(table, files, monitor);
}

}  // namespace rowsort::table
