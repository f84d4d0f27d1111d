// Writes sorted rows as text: with the cells that are added, between the rows that stay in place.
#pragma once

#include <memory>
#include <vector>

#include "format/appender.h"
#include "ops/writer.h"
#include "pipeline/remarks.h"
#include "pipeline/request.h"
#include "table/layout.h"

namespace rowsort::table {

// For the columns of --count and then --rank; null if there is none. Throws for a name that the
// table has, or that cannot be written in it. It needs none of the layout's sources.
std::unique_ptr<format::CellAppender> make_appender(const ops::Selection& selection,
                                                    const Layout& layout);

// Only the sorted rows. It leaves the output, which must outlive it, to be committed.
class RowWriter : public ops::Writer {
 public:
  RowWriter(const ops::Selection& selection, const Layout& layout, io::Output& output)
      : appender_(make_appender(selection, layout)), rows_output_(&output) {}

 protected:
  std::unique_ptr<format::CellAppender> appender_;
  io::Output* rows_output_;

 private:
  void commit(const sorting::SortedRows& rows) override;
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

  TableWriter(const Contents& table, io::Output& output)
      : RowWriter(table.request.selection, table.layout, output), table_(table), output_(output) {}

  void start(std::optional<std::uint64_t> bytes) override;
  void finish() override;

 private:
  [[nodiscard]] format::Margins find_margins() const;

  Contents table_;
  const format::Format& format_ = *table_.layout.format;
  io::Output& output_;
  std::unique_ptr<format::TableOutput> table_output_;
};

}  // namespace rowsort::table
