// The table of formats. Each proposes its own readings of an input, with the evidence for them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "format/format.h"
#include "io/input/loader.h"

namespace rowsort::format {

// What no other format has.
enum class Signature : std::uint8_t {
  kNone,
  kDrawing,  // a shape near the top, which other text may quote
  kRows,     // a mark on its rows, such as a stamp
  kStart,    // the way that the input starts
};

// detect/detect.cc compares the fields, from first to last.
struct Evidence {
  Signature signature = Signature::kNone;
  bool has_keys = true;
  bool is_one_value = false;  // a line is, or its first words are
  bool has_header = false;    // one that more than a delimiter or the file's name speaks for
  bool has_name = false;      // the file's name says so
  bool is_even = false;       // its rows have one width
  bool has_delimiter = false;
  bool needs_alignment = false;  // splitting at every blank would misread it
  // Under a signature.
  std::uint64_t first_row = 0;  // its offset
  // Under a delimiter.
  std::size_t even_rows = 0;
  bool has_tabs = false;
  std::size_t typed_columns = 0;  // with no header
  std::size_t columns = 0;        // likewise
};

struct Candidate {
  std::string description;  // for messages: "it is ..."
  std::string option;       // that insists on it
  Evidence evidence{};
  // Called once, and only for the winner, while the input and the hints last. It may throw.
  std::function<Head()> head{};
};

using Candidates = std::vector<Candidate>;

struct FormatType {
  std::string_view name{};  // as --format has it; empty for a document that is only refused
  Signature signature = Signature::kNone;
  // Adds its readings of an input that is not empty. It adds one if the hints insist on this
  // format. To throw is to claim the input, and find a fault in it.
  void (*propose)(const Extent& input, const Hints& hints, Candidates& all) = nullptr;
  std::unique_ptr<const Format> (*open)(Head head) = nullptr;
  // Under a signature: whether a file's name speaks for it.
  bool (*is_named)(std::string_view file_name) = nullptr;
  // Warns in the head of what won instead, if the name speaks for it and the content does not.
  void (*doubt)(const Extent& input, const Hints& hints, Head& winner) = nullptr;
  // If a line may be longer than a row: how, in a stream that starts so and may be of this format.
  // start[first] is its first byte that is no white space.
  std::optional<io::LineLimit::Leeway> (*leeway)(std::string_view start,
                                                 std::size_t first) = nullptr;
  bool has_long_footer = false;  // whose lines may be longer than a row
  bool takes_dialect = false;    // --delimiter, --quote and --escape apply
};

// For a format whose signature is all its evidence. `Detect` returns nothing if it is absent.
template <std::optional<Head> (*Detect)(const Extent&, const Hints&)>
void propose_signed(const Extent& input, const Hints& hints, Candidates& all) {
  std::optional<Head> head = Detect(input, hints);
  if (!head) return;
  all.push_back({head->description, "", {.first_row = head->data_begin}});
  all.back().head = [found = std::move(*head)]() mutable { return std::move(found); };
}

template <class Derived>
std::unique_ptr<const Format> open_as(Head head) {
  return std::make_unique<Derived>(std::move(head));
}

// Each is defined in its folder, and has its place in format_types().
extern const FormatType kJsonType, kJsonLinesType, kVcfType, kSamType, kGffType, kBedType,
    kPatternType, kMarkupType, kLogfmtType, kMarkdownType, kLogType, kYamlType, kBoxedType,
    kTableType, kSpacedType, kListType;

// By falling signature. Between equal evidence, the first wins.
std::span<const FormatType* const> format_types();

// Throws if no format has that name.
const FormatType& format_named(std::string_view name);

std::vector<std::string_view> format_names();

std::unique_ptr<const Format> open_format(Head head);

// For a stream that starts so, before its format is known.
io::LineLimit::Leeway line_leeway(std::string_view start);

}  // namespace rowsort::format
