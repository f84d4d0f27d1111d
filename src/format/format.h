// The seam between bytes and rows. All that depends on how a table is written lies behind it, at
// the price of one virtual call for each batch.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/fields.h"
#include "format/head.h"
#include "format/hints.h"
#include "format/text/window.h"
#include "io/output/output.h"
#include "rowsort/report.h"

namespace rowsort::format {

// Rows of one kind that deserve a warning.
struct Anomaly {
  std::uint64_t count = 0;
  std::uint64_t first_offset = UINT64_MAX;
  std::uint64_t first_width = 0;

  void add(const Anomaly& other) {
    const std::uint64_t total = count + other.count;
    if (other.first_offset < first_offset) *this = other;
    count = total;
  }

  ROWSORT_FIELDS(count, first_offset, first_width)
};

// Each format numbers its own kinds.
using Anomalies = std::array<Anomaly, 4>;

// Turns an offset into "file:line".
using Locate = std::function<std::string(std::uint64_t offset)>;

// A column whose cells are wanted.
struct Wanted {
  std::size_t column = 0;
  std::string name;  // instead, if the rows name their own cells
  bool untrimmed = false;
  char decimal = '.';  // the mark with which to give the format's own numbers
  std::string type{};  // as in the key grammar; empty if it is inferred
};

// Cuts the wanted cells out of batches of rows. Each thread needs its own.
class CellCutter {
 public:
  virtual ~CellCutter() = default;

  // `batch` lies in `window`, and both must last while its cells are used. Throws BadRow.
  virtual void start(const Window& window, const RowBatch& batch) = 0;
  // The cells of wanted[index], one for each row: unquoted and padded, and empty if absent. They
  // last until the next call.
  virtual std::span<const std::string_view> cut(std::size_t index) = 0;
  // Whether the batch has a row with that column.
  [[nodiscard]] virtual bool has_column(std::size_t /*index*/) const { return true; }
  // `offset` is that of the window's text.
  virtual void find_anomalies(std::uint64_t /*offset*/, Anomalies& /*found*/) const {}
  // Frees what long rows made it allocate.
  virtual void shrink() = 0;
};

class CellAppender;

// Gives the bytes that two whole, padded rows share if they are the same throughout. They last
// until the next call.
using RowContent = std::function<std::string_view(std::string_view row)>;

// What stands around the rows, each in the order of the inputs.
struct Margins {
  std::vector<Extent> tops{};  // without a byte order mark
  std::vector<Extent> remarks{};
  std::vector<Extent> footers{};
  bool has_default_order = false;  // the keys start with the format's own
  std::uint64_t row_limit = 0;
};

// Text to write before the byte at `offset`, in place of `erased` bytes.
struct Edit {
  std::uint64_t offset = 0;
  std::string text;
  std::uint64_t erased = 0;

  bool operator==(const Edit&) const = default;
};

// Of an input after the first.
struct LaterRows {
  std::uint64_t begin = 0;
  // To read them under, if it is not the first input's: it may have other quotes or widths.
  std::optional<Head> head{};
};

// One table's format. Threads share it.
class Format {
 public:
  explicit Format(Head head) : head_(std::move(head)) {}
  virtual ~Format() = default;

  [[nodiscard]] const Head& head() const { return head_; }

  // A head to use instead of this one, if reading any input depends on what the others hold. It is
  // asked only where all the inputs are at hand, which they are not on a cluster.
  [[nodiscard]] virtual std::optional<Head> survey(std::span<const Extent> /*inputs*/,
                                                   const Hints& /*hints*/) const {
    return std::nullopt;
  }

  // The rows of a later input, or nothing if it has another format. Throws if it
  // differs in some other way from the first, which is called `first_name`.
  [[nodiscard]] virtual std::optional<LaterRows> find_rows(const Extent& input, const Hints& hints,
                                                           const std::string& first_name) const = 0;
  // Unless the format has its own way, the blank rows at the end.
  [[nodiscard]] virtual Footer find_footer(const Extent& rows, const Hints& hints) const;

  // A head to use instead of this one, if the later tops add to what the first declares. Throws if
  // they contradict it.
  [[nodiscard]] virtual std::optional<Head> unite(const Margins& /*margins*/) const {
    return std::nullopt;
  }

  // Of a document with a Footer::next_table: gives the head of each of its tables, which are sorted
  // alone.
  virtual void for_each_table(const Extent& /*input*/, const Hints& /*hints*/,
                              const std::function<void(const Head&)>& /*use*/) const {}

  // Where the first row seems to start in padded `text`, after its first byte, with no knowledge of
  // what came before; or the size. The guess must be confirmed.
  virtual std::uint32_t guess_row_start(std::string_view text, RowBatch& scratch) const = 0;
  // A few offsets, one of which starts the first row after the first byte of `rows`. Only a cluster
  // asks.
  [[nodiscard]] virtual std::vector<std::uint64_t> possible_row_starts(
      const Extent& /*rows*/, std::uint64_t /*row_limit*/) const {
    return {};
  }

  // Fills `batch` with the first rows of the range; with none if the first does not end in the
  // window. Throws BadRow or Misread.
  virtual void split(const Window& window, const ScanRange& range, RowBatch& batch) const = 0;
  // Appends the indexes of the batch's remarks: lines among the rows that are not sorted or
  // counted.
  virtual void find_remarks(const RowBatch& /*batch*/, Buffer<std::uint32_t>& /*indexes*/) const {}
  // Throws the reason why the row at `index` does not end in the window, which either reaches the
  // end or holds `row_limit` bytes of it.
  virtual void refuse_row(const Window& window, std::uint32_t index,
                          std::uint64_t row_limit) const = 0;

  // It must not outlive the format.
  [[nodiscard]] virtual std::unique_ptr<CellCutter> cutter(std::vector<Wanted> wanted) const = 0;

  // Unless the format has its own way, all but the line end. It must not outlive the format.
  [[nodiscard]] virtual RowContent content() const { return without_line_end; }

  // For one or two new last columns, whose names are in the input's encoding. Unless the format has
  // its own way, each follows a tab. Throws if a name cannot be written.
  [[nodiscard]] virtual std::unique_ptr<CellAppender> appender(
      std::span<const std::string> names) const;

  // If rows nest, each belongs to the nearest row above that is less deep, and a root is read with
  // all its descendants: its subtree. Guesses at a row's start then find roots.
  [[nodiscard]] virtual bool nests() const { return false; }
  virtual void append_depths(const RowBatch& /*batch*/, Buffer<std::uint32_t>& /*depths*/) const {}
  // The end of the whole subtrees that start in `range`; range.begin if the first does not end in
  // the window.
  virtual std::uint32_t end_of_subtrees(const Window& /*window*/, ScanRange range,
                                        RowBatch& /*scratch*/) const {
    return range.stop;
  }

  // What to change in the first top as it is written, by ascending offset.
  [[nodiscard]] virtual std::vector<Edit> edit_top(const Margins& /*margins*/) const { return {}; }
  // Unless the format has its own way, copies the footers.
  virtual void write_bottom(const Margins& margins, io::Output& output) const;
  // Null if those two serve. Otherwise an output that writes the top at once, takes whole sorted
  // rows, and writes the rest on commit(). `rows` are those of each input.
  [[nodiscard]] virtual std::unique_ptr<io::Output> row_output(const std::vector<Extent>& /*rows*/,
                                                               const Anomalies& /*found*/,
                                                               io::Output& /*output*/) const {
    return nullptr;
  }

  // Adds what is particular to the format, and the warnings about its anomalies.
  virtual void describe(const Anomalies& /*found*/, const Locate& /*locate*/,
                        Report& /*report*/) const {}

 protected:
  // Nothing if they are to be detected.
  [[nodiscard]] std::optional<std::uint64_t> footer_rows(const Hints& hints) const {
    return head_.seeks_footer ? hints.footer_rows : hints.footer_rows.value_or(0);
  }

 private:
  Head head_;
};

// Copies whole rows. A last row with no line end gains that of `head`.
void copy_rows(const Extent& rows, const Head& head, io::Output& output);
// Adds that line end, if something was written and its `last` byte ends no row.
void end_row(std::optional<char> last, const Head& head, io::Output& output);

}  // namespace rowsort::format
