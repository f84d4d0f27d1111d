// Where a table's rows lie in its inputs, and the format of each.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "format/hints.h"
#include "table/text_source.h"

namespace rowsort::table {

struct FooterDoubt {
  std::string text;
  std::uint64_t rows = 0;

  ROWSORT_FIELDS(text, rows)
};

// Inputs with no rows at all are left out. The others must outlive it.
struct Layout {
  std::shared_ptr<const format::Format> format;  // the output's: the first input's, united
  std::string first_name;
  io::Encoding encoding;
  std::vector<TextSource> sources{};
  std::size_t inputs = 0;  // with rows. On a cluster, one source stands for many
  std::uint64_t uniting_bytes = 0;
  std::uint64_t footer_rows = 0;
  std::optional<FooterDoubt> footer_doubt{};  // one stands for all the inputs' totals
  std::string subtotal{};                     // where the first one is that is sorted as data
  std::string next_table{};                   // where an input goes on with another, if one does
  std::vector<format::Style> styles{};        // for each of several sources, until they are united

  // Detects the format of a table's first input, and adds no source.
  static Layout detect(const io::Input& first, const format::Hints& hints);
  // Throws unless it is the first input, or can be read and written with that.
  void add(const io::Input& input, bool is_first, const format::Hints& hints);
  // That does this too, unless the input is a stream that has not ended.
  void count_footer(const TextSource& source, const format::Footer& footer);
  // Once all are added: lets the later tops add to what the first declares, and has the rows of
  // unlike inputs rewritten. `find_marks` is as in Margins.
  void unite(const format::Hints& hints, std::function<void()> find_marks = nullptr);
  void require_one_table() const;

  [[nodiscard]] std::vector<std::string> footer_warnings() const;
  // Of the tops, and of the footers that are known.
  [[nodiscard]] format::Margins margins(std::uint64_t row_limit) const;
  [[nodiscard]] std::uint64_t data_bytes() const;
  // The memory that the inputs' own formats take.
  [[nodiscard]] std::uint64_t own_format_bytes() const;
};

// The one in which the source's rows are sorted and written.
inline const std::shared_ptr<const format::Format>& payload_format(const TextSource& source,
                                                                   const Layout& layout) {
  return source.is_among_rewritten ? layout.format : source.format;
}

// Whether the input has anything besides a byte order mark.
bool has_rows(const io::Input& input);

// Streams allow only one thread.
Layout lay_out(const io::Inputs& inputs, const format::Hints& hints, unsigned threads = 1);

}  // namespace rowsort::table
