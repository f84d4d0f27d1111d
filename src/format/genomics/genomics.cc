#include "format/genomics/genomics.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "base/fail.h"
#include "format/appender.h"
#include "format/delimited/cells.h"
#include "format/formats.h"
#include "format/genomics/ends.h"
#include "format/genomics/standards.h"
#include "format/genomics/united_top.h"
#include "format/text/line_format.h"
#include "format/text/window.h"
#include "io/compression/compression.h"

namespace rowsort::format {
namespace genomics {
namespace {

class RecordCutter : public MarkCutter {
 public:
  RecordCutter(const Standard& standard, const Head& head, std::vector<Wanted> wanted)
      : MarkCutter(head, std::move(wanted), false),
        standard_(standard),
        facts_(std::get<GenomicsFacts>(head.facts)) {}

  void prepare() override {
    MarkCutter::prepare();
    const RowBatch& batch = *batch_;
    const std::size_t min_cells = facts_.min_cells;
    for (std::size_t row = 0, rows = batch.size(); row < rows; ++row) {
      if (batch.width(row) < min_cells && !standard_.is_remark(batch.row(row))) [[unlikely]] {
        refuse_short(row);
      }
    }
    for (const std::string& id : facts_.renamed) refuse_reads_of(id);
  }

 private:
  // A read's cells never change, so it would be left naming another input's program.
  void refuse_reads_of(const std::string& program) const {
    const std::string tag = "\tPG:Z:" + program;
    const std::string_view text = window_->text().substr(0, batch_->end());
    for (std::size_t at = batch_->begin(0); (at = text.find(tag, at)) != text.npos;
         at += tag.size()) {
      if (text[at + tag.size()] > '\r') continue;
      throw BadRow(
          kInput, fmt::format("{}: this read names its program {}, but two inputs give that "
                              "@PG ID to different ones. Use samtools merge, which renames it.",
                              window_->locate(static_cast<std::uint32_t>(at)), in_quotes(program)));
    }
  }

  [[noreturn]] void refuse_short(std::size_t row) const {
    const std::string place = window_->locate(batch_->begin(row));
    if (&standard_ == &kGff && batch_->row(row).starts_with('>')) {
      throw BadRow(kInput, place +
                               ": a sequence starts here, but features follow it. If files were "
                               "joined, give them to rowsort one by one.");
    }
    throw BadRow(
        kInput,
        fmt::format("{}: this line has {}, but {} needs {}, with {} between them. Mend it, or use "
                    "--format table to sort it as it is.",
                    place, counted(batch_->width(row), "cell"),
                    facts_.min_cells == standard_.min_cells ? standard_.title : "the header",
                    facts_.min_cells, head_.dialect.splits_at_blanks ? "blanks" : "tabs"));
  }

  const Standard& standard_;
  const GenomicsFacts& facts_;
};

bool has_records(const Top& top) { return 2 * top.records > top.rows; }

class GenomicsFormat : public LineFormat {
 public:
  using LineFormat::LineFormat;

  [[nodiscard]] std::optional<LaterRows> find_rows(const Extent& input, const Hints& hints,
                                                   const std::string& first_name) const override {
    require_same_row_ends(head(), input, hints, first_name);
    const Top top = read_top(standard_, input, hints);
    if (top.rows == 0 && !top.has_signature) return LaterRows{top.head.data_begin};
    if (hints.format.empty() && !top.has_signature && !has_records(top)) return std::nullopt;
    const auto refuse = [&](std::string_view what) {
      fail(kInput,
           "{}: its {} differ from those of {}. Inputs that are sorted together must be alike.",
           input.input->name(), what, first_name);
    };
    if (top.head.dialect.delimiter != head().dialect.delimiter) refuse("delimiters");
    if (top.head.header && head().header && top.head.header->names != head().header->names)
      refuse(&standard_ == &kVcf ? "samples" : "columns");
    // SAM's order is that of its header, and reads on two references cannot be compared.
    if (&standard_ == &kSam && !top.contigs.empty() &&
        chromosome_type(top.contigs) != head().types.at(head().default_keys[0])) {
      refuse("@SQ lines");
    }
    return LaterRows{top.head.data_begin};
  }

  [[nodiscard]] Footer find_footer(const Extent& rows, const Hints& hints) const override {
    if (hints.footer_rows) return LineFormat::find_footer(rows, hints);
    return &standard_ == &kGff ? find_sequences(rows, head().dialect.row_ends) : Footer{rows.end};
  }

  [[nodiscard]] std::optional<UnitedHeads> unite(const Margins& margins,
                                                 const Hints& /*hints*/) const override {
    std::optional<Head> united = unite_tops(head(), margins);
    if (!united) return std::nullopt;
    return UnitedHeads{std::move(*united)};
  }

  void find_remarks(const RowBatch& batch, Buffer<std::uint32_t>& indexes) const override {
    const char mark = standard_.mark;
    for (std::uint32_t row = 0, rows = batch.size(); row < rows; ++row) {
      const char first = batch.text[batch.begin(row)];
      if (first != mark && first != 't' && first != 'b' && first > ' ') [[likely]] {
        continue;
      }
      if (standard_.is_remark(batch.row(row))) indexes.push_back(row);
    }
  }

  [[nodiscard]] std::unique_ptr<TableOutput> open_output(const Anomalies& /*found*/,
                                                         io::Output& output) const override {
    return open_united_output(head(), output);
  }

  [[nodiscard]] std::unique_ptr<CellAppender> appender(
      std::span<const std::string> names) const override {
    if (&standard_ == &kBed) {
      return std::make_unique<LineAppender>(head(), names, head().dialect.delimiter);
    }
    fail(kUsage,
         "{} has no place for the column of --rank or --count. Take out the columns that you need "
         "first, as cut does.",
         standard_.title);
  }

  [[nodiscard]] std::unique_ptr<CellCutter> cutter(std::vector<Wanted> wanted) const override {
    return std::make_unique<RecordCutter>(standard_, head(), std::move(wanted));
  }

  void describe(const Findings& found) const override {
    found.report.delimiter = delimiter_name(head().dialect);
    found.report.quote = "none";
  }

 private:
  const Standard& standard_ = standard_named(head().format);
};

// The first of each column's names, unless a key uses another. The file's own come first.
void name_columns(const Standard& standard, const Hints& hints, Head& head) {
  std::vector<std::string> written;
  if (head.header) written = head.header->names;
  const auto is_wanted = [&](const std::string& name) {
    return hints.names > 0 && hints.count_names({&name, 1}) > 0;
  };
  head.names = written;
  head.names.resize(std::max(written.size(), std::min(head.widest, standard.columns.size())));
  if (!written.empty() && written[0].starts_with('#') && !is_wanted(written[0]))
    head.names[0] = trim(std::string_view(written[0]).substr(1));
  for (std::size_t i = 0; i < std::min(head.names.size(), standard.columns.size()); ++i) {
    for (std::string_view rest = standard.columns[i]; !rest.empty();) {
      const std::string name(rest.substr(0, rest.find(' ')));
      rest = trim(rest.substr(name.size()));
      const auto is_same = [&](const std::string& own) { return equal_without_case(own, name); };
      if (std::ranges::any_of(written, is_same)) continue;
      if (head.names[i].empty() || (is_wanted(name) && !is_wanted(head.names[i])))
        head.names[i] = name;
    }
  }
}

// The top of the input, if it is unmistakably in that format.
std::optional<Top> recognize(const Standard& standard, const Extent& input, const Hints& hints) {
  if (hints.has_dialect() || hints.indented) return std::nullopt;
  const bool is_named =
      io::inner_extension(input.input->name()) == (&standard == &kBed ? ".bed" : ".vcf");
  const std::string start = read_some(*input.input, input.begin, kKiB);
  const bool has_track = start.starts_with("browser ") ||
                         (start.starts_with("track ") && start.find('=') != start.npos);
  if (!is_named && (&standard == &kBed ? !has_track : start.find_first_of("\t#") == start.npos)) {
    return std::nullopt;
  }

  Top top;
  if (try_rows([&] { top = read_top(standard, input, hints); })) return std::nullopt;
  if (top.has_signature) return top;
  if (&standard == &kBed)
    return (is_named && top.rows == 0) || has_records(top) ? top : std::optional<Top>();
  // With names of its own, it is a table that has some of the same columns.
  if (top.head.header || top.rows == 0 || top.records < top.rows) return std::nullopt;
  return &standard != &kVcf || is_named ? top : std::optional<Top>();
}

std::optional<Head> detect_standard(const Standard& standard, const Extent& input,
                                    const Hints& hints) {
  if (hints.indented && !hints.format.empty())
    fail(kUsage, "--tree indent does not apply to --format {}", hints.format);
  std::optional<Top> top =
      hints.format.empty() ? recognize(standard, input, hints) : read_top(standard, input, hints);
  if (!top) return std::nullopt;
  Head& head = top->head;
  head.description = standard.title;
  head.widest =
      std::max(head.widest, top->rows == 0 ? standard.columns.size() : standard.min_cells);
  name_columns(standard, hints, head);
  head.columns = head.widest = std::max(head.widest, head.names.size());
  const std::size_t named = head.header ? head.header->names.size() : 0;
  head.facts.emplace<GenomicsFacts>().min_cells =
      &standard == &kVcf && named > standard.columns.size() ? named : standard.min_cells;

  const std::string& chromosome = head.names[standard.chromosome];
  const std::string& position = head.names[standard.position];
  head.default_keys = {chromosome, position};
  head.text_type = "text";
  head.types = {{chromosome, chromosome_type(top->contigs)}, {position, "number"}};
  if (&standard == &kBed) {
    head.types[head.default_keys.emplace_back(head.names[standard.position + 1])] = "number";
  }
  if (head.dialect.full_width > 0) head.dialect.full_width = head.widest;
  return std::move(head);
}

template <const Standard& Which>
std::optional<Head> detect_as(const Extent& input, const Hints& hints) {
  return detect_standard(Which, input, hints);
}

template <const Standard& Which>
constexpr FormatType type_of(std::string_view name) {
  return {name, Signature::kStart, propose_signed<detect_as<Which>>, open_as<GenomicsFormat>};
}

// The sequence below the features may be one line.
constexpr FormatType with_sequences(FormatType type) {
  type.has_long_footer = true;
  type.leeway = [](std::string_view start, std::size_t first) {
    const bool may_start = start[first] == '#' || start.find('\t') != std::string_view::npos;
    return may_start ? std::optional(io::LineLimit::Leeway{.footer = '>'}) : std::nullopt;
  };
  return type;
}

}  // namespace
}  // namespace genomics

constexpr FormatType kVcfType = genomics::type_of<genomics::kVcf>("vcf");
constexpr FormatType kSamType = genomics::type_of<genomics::kSam>("sam");
constexpr FormatType kGffType = genomics::with_sequences(genomics::type_of<genomics::kGff>("gff"));
constexpr FormatType kBedType = genomics::type_of<genomics::kBed>("bed");

}  // namespace rowsort::format
