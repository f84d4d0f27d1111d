// Writes sorted rows as text: with the cells that are added, between the rows that stay in place.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "format/appender.h"
#include "ops/writer.h"
#include "pipeline/remarks.h"
#include "pipeline/request.h"
#include "table/layout.h"
#include "table/named_lines.h"

namespace rowsort::table {

// For the columns of --count and then --rank; null if there is none. Throws for a name that the
// table has, or that cannot be written in it. It needs none of the layout's sources.
std::unique_ptr<format::CellAppender> make_appender(const ops::Selection& selection,
                                                    const Layout& layout);

// What is written with the rows of one input.
struct Origin {
  std::string prefix{};  // of each line, under --with-filename
  char line_end = '\n';
  format::Extent banner{};  // above the first row
};

// By the sources' indexes; none unless the selection needs them. They point into the layout's
// inputs.
std::vector<Origin> find_origins(const ops::Selection& selection, const Layout& layout);

// Only the sorted rows. It leaves the output, which must outlive it, to be committed.
class RowWriter : public ops::Writer {
 public:
  RowWriter(const ops::Selection& selection, const Layout& layout, std::vector<Origin> origins,
            io::Output& output);

 protected:
  // Names the lines to come after that input, if they are named.
  void turn_to(std::size_t index);

  std::unique_ptr<format::CellAppender> appender_;
  std::vector<Origin> origins_;
  std::optional<NamedLines> named_;
  io::Output* rows_output_;

 private:
  void commit(const sorting::SortedRows& rows) override;
  void commit_marked(const sorting::SortedRows& rows);

  bool has_marks_;
  std::size_t numbers_per_row_;
};

// Also writes the top as it starts, and the bottom as it finishes.
class TableWriter : public RowWriter {
 public:
  // A table that has been read, or is being merged. The references must outlive the writer.
  struct Contents {
    const pipeline::Request& request;
    const Layout& layout;
    const keys::KeyPlan& key;
    const pipeline::Remarks& remarks;
    format::Anomalies anomalies{};
  };

  TableWriter(const Contents& table, io::Output& output);

  void start(std::optional<std::uint64_t> bytes) override;
  void flush() override { file_.flush(); }
  void finish() override;

  // Instead of finish(), for a table in several files. Each ends with what closes its rows, and the
  // next starts with a copy of the top. The rest of the bottom is written once, after them all.
  void close_rows();
  void write_rest();

 private:
  [[nodiscard]] format::Margins find_margins();

  Contents table_;
  io::Output& file_;
  const format::Format& format_ = *table_.layout.format;
  io::Output& output_;
  std::unique_ptr<format::TableOutput> table_output_;
  io::Inputs held_banners_;  // of streams, which other threads are reading
  format::Margins closing_;
};

// Where a sorted table goes: one file, or a folder of them.
class TableTarget {
 public:
  virtual ~TableTarget() = default;

  // Once the table has been read, or is about to be merged.
  virtual std::unique_ptr<ops::Writer> open_writer(const TableWriter::Contents& table) = 0;
  // Instead, for all the text of a document of several tables. Throws if it can take only one.
  virtual io::Output& open_document(const Layout& first) = 0;
};

class OneOutput final : public TableTarget {
 public:
  // `output` must outlive it.
  explicit OneOutput(io::Output& output) : output_(output) {}

  std::unique_ptr<ops::Writer> open_writer(const TableWriter::Contents& table) override {
    return std::make_unique<TableWriter>(table, output_);
  }
  io::Output& open_document(const Layout& /*first*/) override { return output_; }

 private:
  io::Output& output_;
};

}  // namespace rowsort::table
