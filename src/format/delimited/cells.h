// Cuts a table's cells, and notes the rows that do not fit it.
#pragma once

#include "format/format.h"

namespace rowsort::format {

// Cuts cells at the scanner's marks.
class MarkCutter : public CellCutter {
 public:
  MarkCutter(const Head& head, std::vector<Wanted> wanted, bool has_colours)
      : CellCutter(std::move(wanted)), head_(head), has_colours_(has_colours) {}

  void prepare() override;
  std::span<const std::string_view> cut(std::size_t index) override;
  void shrink() override {
    scratch_.release();
    uncoloured_.release();
  }

 protected:
  // The slow way, in which a cell may also run to the end of its row.
  std::span<std::string_view> cut_each(const Wanted& wanted, bool takes_rest);

  const Head& head_;

 private:
  // Empty, but padded as every cell is.
  [[nodiscard]] std::string_view absent() const { return {batch_->text, batch_->text}; }
  std::string_view clean(std::string_view cell, const Wanted& wanted);

  bool has_colours_;
  Buffer<std::string_view> cells_;
  Bytes uncoloured_;
  Bytes scratch_;
  char* next_scratch_ = nullptr;
};

// Indexes into Anomalies.
enum TableAnomaly { kRagged, kRepeatedHeader, kSwallowed, kLateComment, kDoubtfulMark, kUnplaced };

// In a table of words, extra words belong to the last column.
std::unique_ptr<CellCutter> make_table_cutter(const Head& head, std::vector<Wanted> wanted);

// For a row that is ill formed, with which padded `text` starts. Throws Misread if Spark's escapes
// mend it.
void try_spark_escapes(const Head& head, std::string_view text);

// The cure for a quote that seems not to be closed.
std::string quote_advice(const Dialect& dialect);

}  // namespace rowsort::format
