// What becomes of sorted rows on their way to a writer: a chain of sinks that choose among them and
// number them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/monitor.h"
#include "base/tuning.h"
#include "ops/distinct_rows.h"
#include "ops/writer.h"

namespace rowsort::ops {

// Which of the sorted rows are written, and how.
struct Selection {
  bool unique = false;
  std::optional<std::uint64_t> limit{};
  bool has_groups = false;  // the limit and the ranks start again in each
  bool with_ties = false;
  bool orders_ties = false;  // later keys do, or a shuffle
  // The names of the columns to add, or empty. A count implies `unique`.
  std::string count{};
  std::string rank{};
  bool is_rank_dense = false;
  std::optional<std::uint64_t> shuffle_seed{};
  // Under `unique` with no key from the user: rows are equal only if their content is.
  bool compares_rows = false;
  Budget repeats_budget{};  // for that
  bool has_window = false;  // rows outside it never reach the sinks
  bool with_filename = false;
  // The writer starts another file after so many rows, or has one for each cell of this column.
  std::uint64_t split_rows = 0;
  std::string split_by{};
  // No sink needs the whole order, so that cell leads the key, and each file is a group.
  bool sorts_by_file = false;
  Budget split_budget{};       // if not, for a second sort by that cell
  bool marks_sources = false;  // each payload starts with a SourceMark, for the writer

  [[nodiscard]] bool heeds_ties() const { return unique || with_ties || !rank.empty(); }
  [[nodiscard]] bool keeps_all() const { return !unique && !limit && !has_window; }
  [[nodiscard]] bool is_split() const { return split_rows > 0 || !split_by.empty(); }
  struct AddedColumn {
    std::string_view option;
    std::string name;
  };
  // In the order of SortedRows::numbers.
  [[nodiscard]] std::vector<AddedColumn> added_columns() const;
  [[nodiscard]] std::size_t numbers_per_row() const {
    return std::size_t{!count.empty()} + std::size_t{!rank.empty()};
  }
};

struct SourceMark {
  std::uint32_t source = 0;  // its index
  std::uint32_t size = 0;    // of the row that follows
};

// What the chain needs of a sorter.
sorting::Demand demand_of(const Selection& selection);

class SinkChain {
 public:
  // `content` tells the rows of a tie apart, if the selection compares rows. If `counts_subtrees`,
  // payloads end with their counts of rows. `monitor` and `writer` must outlive it.
  SinkChain(const Selection& selection, RowContent content, bool counts_subtrees, Monitor& monitor,
            Writer& writer);

  [[nodiscard]] sorting::Sink& first() const { return *first_; }

 private:
  template <class Kind, class... Arguments>
  void put_first(Arguments&&... arguments);

  std::vector<std::unique_ptr<sorting::Sink>> sinks_;
  sorting::Sink* first_;
};

}  // namespace rowsort::ops
