#include "table/layout.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/fail.h"
#include "detect/detect.h"
#include "format/formats.h"
#include "format/text/window.h"

namespace rowsort::table {
namespace {

format::LaterRows find_later_rows(const Layout& layout, const io::Input& input,
                                  const format::Hints& hints) {
  const auto refuse = [&](std::string_view own, std::string_view first) {
    fail(kInput, "{}: it is {}, but {} is {}. Inputs that are sorted together must be alike.",
         input.name(), own, layout.first_name, first);
  };
  if (input.encoding() != layout.encoding) {
    refuse("in " + input.encoding().name, "in " + layout.encoding.name);
  }
  const format::Extent all = format::after_bom(input);
  const format::Head& first = layout.format->head();
  const auto alone = [&] {
    format::Hints brief = hints;
    brief.max_rows = format::kRowsCompared;
    return detection::detect(all, brief);
  };
  const auto require_same_kind = [&] {
    if (first.has_signature || !hints.format.empty()) return;
    const format::Head own = alone();
    if (own.has_signature || (own.header && first.is_list)) {
      refuse(own.description + (own.has_signature ? "" : ", with a header"), first.description);
    }
  };
  // With no header to compare, text of any other kind would pass for more rows.
  if (!first.header) require_same_kind();
  std::optional<format::LaterRows> rows;
  try {
    rows = layout.format->find_rows(all, hints, layout.first_name);
  } catch (const Error&) {
    require_same_kind();  // which says more than how the headers differ
    throw;
  }
  if (!rows) refuse(alone().description, first.description);
  return std::move(*rows);
}

}  // namespace

Layout Layout::detect(const io::Input& first, const format::Hints& hints) {
  return {format::open_format(detection::detect(format::after_bom(first), hints)), first.name(),
          first.encoding()};
}

void Layout::add(const io::Input& input, bool is_first, const format::Hints& hints) {
  format::LaterRows rows = is_first ? format::LaterRows{format->head().data_begin}
                                    : find_later_rows(*this, input, hints);
  const auto own = rows.head ? format::open_format(std::move(*rows.head)) : format;
  // A stream's size is not known, so it has more offsets than it can use.
  constexpr std::uint64_t kStreamOffsets = std::uint64_t{1} << 45;
  std::uint64_t offset = 0;
  if (!sources.empty()) {
    const io::Input& before = *sources.back().input;
    offset = sources.back().first_offset + (before.is_whole() ? before.size() : kStreamOffsets);
  }
  const format::Footer footer = input.is_whole()
                                    ? own->find_footer({&input, rows.begin, input.size()}, hints)
                                    : format::Footer{input.size()};
  sources.emplace_back(format::Extent{&input, rows.begin, footer.begin}, own, offset);
  sources.back().top_begin = format::after_bom(input).begin;
  count_footer(sources.back(), footer);
}

void Layout::count_footer(const TextSource& source, const format::Footer& footer) {
  if (footer.next_table && next_table.empty()) next_table = source.locate(*footer.next_table);
  footer_rows += footer.rows;
  if (footer_warning || !footer.content_offset) return;
  footer_warning = fmt::format(
      "{}: {} is taken for a footer and stays at the end. Use --footer-rows 0 to sort it, "
      "or --footer-rows {} to confirm.",
      source.locate(*footer.content_offset), footer.what, footer.rows);
}

void Layout::unite(std::uint64_t row_limit) {
  std::optional<format::Head> head = format->unite(margins(row_limit));
  if (!head) return;
  const auto first = std::exchange(format, format::open_format(std::move(*head)));
  for (TextSource& source : sources) {
    if (source.format == first) source.format = format;
  }
}

void Layout::require_one_table() const {
  if (next_table.empty()) return;
  fail(kInput,
       "{}: a second {} table has the keys. Give this file to rowsort by itself, and each "
       "table is sorted alone.",
       next_table, format->head().description);
}

format::Margins Layout::margins(std::uint64_t row_limit) const {
  format::Margins margins{.row_limit = row_limit};
  const format::Head& head = format->head();
  for (const TextSource& source : sources) {
    const io::Input* const input = source.input;
    margins.tops.push_back({input, std::max(head.part_begin, source.top_begin), source.begin});
    if (!input->is_whole()) continue;
    margins.footers.push_back({input, source.end, std::min(input->size(), head.part_end)});
    margins.footer_heads.push_back(&source.format->head());
  }
  return margins;
}

std::uint64_t Layout::data_bytes() const {
  std::uint64_t bytes = 0;
  for (const TextSource& source : sources) bytes += source.size();
  return bytes;
}

bool has_rows(const io::Input& input) { return format::after_bom(input).size() > 0; }

Layout lay_out(const io::Inputs& inputs, const format::Hints& hints) {
  std::vector<format::Extent> filled;
  for (const auto& input : inputs) {
    if (const format::Extent all = format::after_bom(*input); all.size() > 0) filled.push_back(all);
  }
  if (filled.empty()) return {};
  format::Hints with_inputs = hints;
  with_inputs.inputs = filled;
  Layout layout = Layout::detect(*filled[0].input, with_inputs);
  for (const format::Extent& all : filled) {
    layout.add(*all.input, layout.sources.empty(), hints);
    if (inputs.size() > 1) layout.require_one_table();
  }
  layout.unite(hints.row_limit);
  return layout;
}

}  // namespace rowsort::table
