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
#include <utility>
#include <vector>

#include "base/fields.h"
#include "format/edit.h"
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
using Anomalies = std::array<Anomaly, 6>;

// Turns an offset into "file:line".
using Locate = std::function<std::string(std::uint64_t offset)>;

struct InputHead {
  std::string name;
  const Head* head = nullptr;
  std::uint64_t first_offset = 0;  // for Locate
};

// What reading a table has found, and the report that is to tell of it.
struct Findings {
  const Anomalies& anomalies;
  const Locate& locate;
  Report& report;
  // The table's, under the first input's name, and those of the inputs that have their own.
  std::vector<InputHead> heads{};

  const Anomaly& operator[](std::size_t kind) const { return anomalies[kind]; }
  // Warns of the first of them, if there is one.
  void warn(const Anomaly& rows, std::string_view text) const;
};

// A column whose cells are wanted.
struct Wanted {
  std::size_t column = 0;
  std::string name;  // instead, if the rows name their own cells
  bool untrimmed = false;
  char decimal = '.';       // the mark with which to give the format's own numbers
  std::string type{};       // as in the key grammar; empty if it is inferred
  bool finds_mark = false;  // it may hold numbers, and the user has named no decimal mark
};

// Cuts the wanted cells out of batches of rows. Each thread needs its own.
class CellCutter {
 public:
  explicit CellCutter(std::vector<Wanted> wanted) : wanted_(std::move(wanted)) {}
  virtual ~CellCutter() = default;

  // `batch` lies in `window`, and both must last while its cells are used. Throws BadRow.
  void start(const Window& window, const RowBatch& batch) {
    window_ = &window;
    batch_ = &batch;
    noted_ = {};
    prepare();
  }
  // The cells of wanted[index], one for each row: unquoted and padded, and empty if absent. They
  // last until the next call.
  virtual std::span<const std::string_view> cut(std::size_t index) = 0;
  // After that: whether the batch has a row with that column.
  [[nodiscard]] virtual bool has_column(std::size_t /*index*/) const { return true; }
  // `offset` is that of the window's text. Unless the format has its own way, it adds those noted.
  virtual void find_anomalies(std::uint64_t offset, Anomalies& found) const;
  // Frees what long rows made it allocate.
  virtual void shrink() = 0;

 protected:
  // Does what is needed once for each batch.
  virtual void prepare() {}

  std::vector<Wanted> wanted_;
  const Window* window_ = nullptr;
  const RowBatch* batch_ = nullptr;
  Anomalies noted_;  // by their indexes in the window
};

// Writes an input's rows as its table has them. Each thread needs its own.
class RowRewriter {
 public:
  virtual ~RowRewriter() = default;

  // How much the shortest row may grow.
  [[nodiscard]] virtual std::size_t added_bytes() const = 0;
  // Appends each row of `batch`, which lies in `window`, and where it ends in `out`. If there is an
  // `is_wanted`, a row with 0 there is left empty. Throws BadRow.
  virtual void rewrite(const Window& window, const RowBatch& batch, const std::uint8_t* is_wanted,
                       Bytes& out, Buffer<std::uint32_t>& ends) = 0;
};

class CellAppender;

// Gives the bytes that two whole, padded rows share if they are the same throughout. They last
// until the next call.
using RowContent = std::function<std::string_view(std::string_view row)>;

// What the start of an input shows of how it was saved. It matters only beside other inputs.
struct Style {
  // Above ASCII: nothing, a byte order mark, UTF-8 without one, or bytes that are not UTF-8.
  enum class Letters : std::uint8_t { kAscii, kMarked, kUtf8, kLegacy };

  io::Encoding encoding{};
  Letters letters = Letters::kAscii;
  std::string line_end{};
  std::string decimal_marks{};     // Format::find_marks(), once they are needed
  std::size_t filled_columns = 0;  // up to the last that has a name, or a cell in the first rows

  ROWSORT_FIELDS(encoding, letters, line_end, decimal_marks, filled_columns)
};

// As the names of keys are compared.
using FoldCase = void (*)(std::string_view text, std::string& folded);

// Reads one input as if it were alone.
using Detect = std::function<Head(const Hints& hints)>;

// What stands around the rows, each in the order of the inputs.
struct Margins {
  std::vector<Extent> tops{};  // without a byte order mark
  std::vector<const Head*> top_heads{};
  std::vector<Extent> remarks{};
  std::vector<Extent> footers{};
  std::vector<const Head*> footer_heads{};  // of the input that each footer ends
  bool has_default_order = false;           // the keys start with the format's own
  std::uint64_t row_limit = 0;
  // Hears of a later top or a footer before it is copied. It may be null.
  std::function<void(const io::Input&)> on_copy{};
  // For uniting several inputs.
  std::span<const Style> styles{};
  std::function<void()> find_marks{};  // puts the decimal marks in those; null if they have them
  FoldCase fold_case = nullptr;
};

// Writes a table: its top, then whole sorted rows, and then its bottom.
class TableOutput : public io::Output {
 public:
  // The tops of later inputs repeat the first's, unless they are to be kept.
  TableOutput(const Head& head, io::Output& output, bool keeps_later_tops = false)
      : head_(head), output_(output), keeps_later_tops_(keeps_later_tops) {}

  // `edits` are to the first top, by ascending offset.
  virtual void write_top(const Margins& margins, std::span<const Edit> edits);
  void write(std::string_view rows) override { output_.write(rows); }
  virtual void write_bottom(const Margins& margins);
  void commit() override { output_.commit(); }

 protected:
  // Copies whole rows. A last row with no line end gains that of `head`.
  void copy_rows(const Extent& rows, const Head& head);

  const Head& head_;
  io::Output& output_;

 private:
  bool keeps_later_tops_;
};

// Of an input after the first.
struct LaterRows {
  std::uint64_t begin = 0;
  // To read them under, if it is not the first input's: it may have other quotes or widths.
  std::optional<Head> head{};
};

// What the inputs of a table declare between them.
struct UnitedHeads {
  Head table;
  std::vector<Head> inputs{};  // one for each, or none if they keep what they have
  // If some inputs share one of those: the index of each input's.
  std::vector<std::size_t> chosen{};
  bool rewrites_rows = false;     // an input may have a Format::rewriter()
  std::uint64_t spent_bytes = 0;  // the memory that it took, which malloc may keep
};

// One table's format. Threads share it.
class Format {
 public:
  explicit Format(Head head) : head_(std::move(head)) {}
  virtual ~Format() = default;

  [[nodiscard]] const Head& head() const { return head_; }

  // The rows of a later input, or nothing if it has another format. Throws if it
  // differs in some other way from the first, which is called `first_name`.
  [[nodiscard]] virtual std::optional<LaterRows> find_rows(const Extent& input, const Hints& hints,
                                                           const std::string& first_name) const = 0;
  // Whether its inputs may differ in their columns, dialect and encoding.
  [[nodiscard]] virtual bool joins_unlike_inputs() const { return false; }
  // If so, the rows of an input for which find_rows() has nothing; or nothing again.
  [[nodiscard]] virtual std::optional<LaterRows> find_unlike_rows(const Extent& /*input*/,
                                                                  const Hints& /*hints*/,
                                                                  const std::string& /*first_name*/,
                                                                  const Detect& /*detect*/) const {
    return std::nullopt;
  }
  [[nodiscard]] virtual Style find_style(const Extent& /*rows*/, const Hints& /*hints*/) const {
    return {};
  }
  // A decimal mark for each column. These take longer to find, and only unlike inputs need them.
  [[nodiscard]] virtual std::string find_marks(const Extent& /*rows*/,
                                               const Hints& /*hints*/) const {
    return {};
  }
  // A head to read these rows under instead, with what it takes more than their start to learn.
  [[nodiscard]] virtual std::optional<Head> survey(const Extent& /*rows*/,
                                                   const Hints& /*hints*/) const {
    return std::nullopt;
  }
  // Unless the format has its own way, the blank rows at the end.
  [[nodiscard]] virtual Footer find_footer(const Extent& rows, const Hints& hints) const;

  // Heads to use instead, if the inputs add to what the first declares. Throws if they contradict
  // it.
  [[nodiscard]] virtual std::optional<UnitedHeads> unite(const Margins& /*margins*/,
                                                         const Hints& /*hints*/) const {
    return std::nullopt;
  }
  // After that, of the table: throws if an input lacks a column that is a key.
  virtual void require_column(std::size_t /*column*/) const {}
  // Of an input: where it has a column of the table. Unless the format has its own way, by name.
  [[nodiscard]] virtual std::size_t own_column(std::size_t column, const std::string& name) const;
  // Of an input whose rows are not yet the table's. It must not outlive the format.
  [[nodiscard]] virtual std::unique_ptr<RowRewriter> rewriter() const { return nullptr; }
  // Of the table: gives a bound what it lacks, if the format's own dates are given that too.
  virtual void complete(TimeBound& /*bound*/) const {}

  // Of a document with a Footer::next_table: gives the head of each of its tables, which are sorted
  // alone.
  virtual void for_each_table(const Extent& /*input*/, const Hints& /*hints*/,
                              const std::function<void(const Head&)>& /*use*/) const {}

  // Where the first row seems to start in padded `text`, after its first byte, with no knowledge of
  // what came before; or the size. The guess must be confirmed.
  virtual std::uint32_t guess_row_start(std::string_view text, RowBatch& scratch) const = 0;
  // Whether a cluster's tasks may each read a split of an input, from possible_row_starts().
  [[nodiscard]] virtual bool is_splittable() const { return true; }
  // A few offsets, one of which starts the first row after the first byte of `rows`.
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

  // It must not outlive the format or `output`.
  [[nodiscard]] virtual std::unique_ptr<TableOutput> open_output(const Anomalies& /*found*/,
                                                                 io::Output& output) const {
    return std::make_unique<TableOutput>(head_, output);
  }
  // The part of a written top that must stand above any rows for them to be read alone.
  [[nodiscard]] virtual Extent header_in(const Extent& top) const { return top; }
  // Likewise, the start of a footer that must stand below them.
  [[nodiscard]] virtual Extent closing_in(const Extent& footer) const {
    return {footer.input, footer.begin, footer.begin};
  }

  // Adds what is particular to the format, and the warnings about its anomalies.
  virtual void describe(const Findings& /*found*/) const {}
  // For --explain, if the format has more to say of each input. Throws as reading its rows does.
  [[nodiscard]] virtual std::optional<InputReport> explain(const Extent& /*rows*/,
                                                           std::uint64_t /*row_limit*/) const {
    return std::nullopt;
  }

 protected:
  // Nothing if they are to be detected.
  [[nodiscard]] std::optional<std::uint64_t> footer_rows(const Hints& hints) const {
    return head_.seeks_footer ? hints.footer_rows : hints.footer_rows.value_or(0);
  }

 private:
  Head head_;
};

}  // namespace rowsort::format
