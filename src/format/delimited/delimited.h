// Tables whose cells are separated by one character, with quotes, a header and a footer.
#pragma once

#include "format/text/line_format.h"

namespace rowsort::format {

// This covers tables that are separated by blanks too.
std::unique_ptr<const Format> open_table(Head head);

// As --delimiter spells it.
std::string delimiter_name(const Dialect& dialect);

class DelimitedFormat : public LineFormat {
 public:
  using LineFormat::LineFormat;

  [[nodiscard]] std::optional<LaterRows> find_rows(const Extent& input, const Hints& hints,
                                                   const std::string& first_name) const override;
  [[nodiscard]] Footer find_footer(const Extent& rows, const Hints& hints) const override;
  void refuse_row(const Window& window, std::uint32_t index,
                  std::uint64_t row_limit) const override;
  [[nodiscard]] std::unique_ptr<CellCutter> cutter(std::vector<Wanted> wanted) const override;
  [[nodiscard]] RowContent content() const override;
  [[nodiscard]] std::unique_ptr<CellAppender> appender(
      std::span<const std::string> names) const override;
  void describe(const Anomalies& found, const Locate& locate, Report& report) const override;

 protected:
  // For the warning about ragged rows.
  struct Terms {
    std::string_view cell;
    std::string_view options;
  };
  [[nodiscard]] virtual Terms terms() const {
    return {"cell", "--delimiter, --quote, --escape and --footer-rows"};
  }
};

}  // namespace rowsort::format
