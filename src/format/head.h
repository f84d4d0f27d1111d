// What detection finds at the two ends of an input. These are plain values, which a cluster ships.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/fields.h"
#include "format/aligned/grid.h"
#include "format/delimited/table_facts.h"
#include "format/genomics/genomics.h"
#include "format/json/json_facts.h"
#include "format/lines/lines.h"
#include "format/log/log_facts.h"
#include "format/markdown/markdown.h"
#include "format/pattern/pattern.h"
#include "format/text/dialect.h"

namespace rowsort::format {

struct Header {
  std::size_t row = 0;  // from 0
  std::uint64_t begin = 0;
  std::string text;                // without its line end
  std::vector<std::string> names;  // trimmed UTF-8

  // How many of the wanted names it holds. It is the real header only if `is_complete`.
  std::size_t names_found = 0;
  bool is_complete = false;
  bool has_content_above = false;
  // A row above it, and not a # line, that fills as many cells.
  std::optional<std::uint64_t> rival;
  // A hash of the rows above it that may be data, as titles and comments are not.
  std::uint64_t above = 0;
  bool is_certain = false;     // so that its cells are never taken for data
  bool is_assumed = false;     // only custom speaks for it
  std::string sign_of_data{};  // why the shape of the table makes it doubtful, if it does

  bool operator==(const Header&) const = default;
  ROWSORT_FIELDS(row, begin, text, names, names_found, is_complete, has_content_above, rival, above,
                 is_certain, is_assumed, sign_of_data)
};

// A warning about the first rows.
struct Doubt {
  std::uint64_t offset = 0;
  std::string text;

  bool operator==(const Doubt&) const = default;
  ROWSORT_FIELDS(offset, text)
};

// What one format alone needs to know of an input.
using Facts = std::variant<std::monostate, AlignedTable, GenomicsFacts, JsonFacts, ListFacts,
                           LogFacts, MarkdownFacts, PatternFacts, TableFacts>;

// All that it takes to make a Format.
struct Head {
  std::string format;       // as --format names it
  std::string description;  // for messages: "it is ..."
  Facts facts;

  // Where the rows lie.
  Dialect dialect;
  std::string line_end = "\n";  // the first row's
  std::optional<Header> header;
  std::uint64_t top_rows = 0;
  std::uint64_t data_begin = 0;
  // The part of its input that is written with this table.
  std::uint64_t part_begin = 0;
  std::uint64_t part_end = UINT64_MAX;
  // The table lies in a row of a later one, and its part is just its own rows.
  bool is_in_row = false;
  bool seeks_footer = true;  // otherwise it has only one that the user counts
  // Each input has a head of its own, and the table's unites them.
  bool reads_inputs_apart = false;
  // An input's top is not the table's, and is written above the first of its own rows.
  bool has_banners = false;
  std::uint64_t mean_row_bytes = 1;
  std::optional<std::uint32_t> root_indent;  // the first row's, in an indented tree

  // What keys go by.
  // One for each column that has a name. Under R's short header, the first is empty.
  std::vector<std::string> names;
  // As many as the header or most rows have. With none, the rows name their own cells, and
  // `names` has only those of the first rows.
  std::size_t columns = 0;
  std::size_t widest = 0;
  std::vector<std::string> default_keys;  // names; if empty, every column
  // By a column's name: the type that it has if its key gives none, in the key grammar.
  std::map<std::string, std::string> types;
  std::string text_type;  // of its inferred text, if other programs expect one order
  // No one has declared or chosen its columns, so words among values need no warning.
  bool is_list = false;
  bool has_missing_cells = true;  // otherwise even an empty cell is a value
  bool has_own_numbers = false;   // with a decimal point, whatever the text around them has

  // How it was chosen. For --explain: why this reading won, and the next best with why that lost.
  std::string evidence;
  std::string runner_up;
  std::vector<Doubt> doubts;
  bool has_signature = false;  // without one, text of any kind would pass for more of its rows

  bool operator==(const Head&) const = default;
  ROWSORT_FIELDS(format, description, facts, dialect, line_end, header, top_rows, data_begin,
                 part_begin, part_end, is_in_row, seeks_footer, reads_inputs_apart, has_banners,
                 mean_row_bytes, root_indent, names, columns, widest, default_keys, types,
                 text_type, is_list, has_missing_cells, has_own_numbers, evidence, runner_up,
                 doubts, has_signature)
};

// The rows that stay at the end.
struct Footer {
  std::uint64_t begin = 0;
  std::uint64_t rows = 0;
  // Unless it is only blank rows, it brings a warning: where its content starts, and what that is.
  std::optional<std::uint64_t> content_offset{};
  std::string what{};
  bool has_total = false;
  // Where the header of another table with the keys starts, in a document. The rest is then not
  // set.
  std::optional<std::uint64_t> next_table{};
  // Where a row of data starts that is a total of the rows above it.
  std::optional<std::uint64_t> subtotal{};

  bool operator==(const Footer&) const = default;
};

}  // namespace rowsort::format
