// Cuts cells at the scanner's marks, and notes the rows that do not fit the table.
#pragma once

#include "format/format.h"
#include "format/text/colours.h"

namespace rowsort::format {

// For a row that is ill formed, with which padded `text` starts. Throws Misread if Spark's escapes
// mend it.
void try_spark_escapes(const Head& head, std::string_view text);

// The cure for a quote that seems not to be closed.
std::string quote_advice(const Dialect& dialect);

class DelimitedCutter : public CellCutter {
 public:
  enum AnomalyKind { kRagged, kRepeatedHeader, kSwallowed, kLateComment };

  DelimitedCutter(const Head& head, std::vector<Wanted> wanted);

  void start(const Window& window, const RowBatch& batch) override;
  std::span<const std::string_view> cut(std::size_t index) override;
  void find_anomalies(std::uint64_t offset, Anomalies& found) const override;
  void shrink() override {
    scratch_.release();
    colours_.shrink();
  }

 protected:
  // The slow way, in which a cell may also run to the end of its row.
  std::span<std::string_view> cut_each(const Wanted& wanted, bool takes_rest);
  // Of a row that has too many cells, or too few.
  [[nodiscard]] virtual bool is_harmless(std::size_t row) const;

  const Head& head_;
  std::vector<Wanted> wanted_;
  const Window* window_ = nullptr;
  const RowBatch* batch_ = nullptr;

 private:
  // Empty, but padded as every cell is.
  [[nodiscard]] std::string_view absent() const { return {batch_->text, batch_->text}; }
  std::string_view clean(std::string_view cell, const Wanted& wanted);
  void find_repeated_headers(std::uint64_t offset, Anomaly& found) const;
  [[nodiscard]] bool repeats_header(std::size_t row) const;
  void refuse_if_torn(std::size_t row) const;
  bool note_swallowed(std::size_t row, std::uint64_t offset, Anomaly& found) const;

  // Up to eight bytes with which a row starts.
  struct Opening {
    std::uint64_t bytes = 0;
    std::uint64_t mask = 0;
  };
  std::array<Opening, 2> header_openings_;  // as it is, and with the other quoting
  std::vector<std::string> header_cells_;   // the first few, undecoded

  Buffer<std::string_view> cells_;
  ColourStripper colours_;
  Bytes scratch_;
  char* next_scratch_ = nullptr;
};

}  // namespace rowsort::format
