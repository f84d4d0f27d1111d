#include "engine/layout.h"

#include <algorithm>

#include "base/fail.h"
#include "table/lines.h"

namespace rowsort::engine {

std::uint64_t Layout::data_bytes() const {
  std::uint64_t bytes = 0;
  for (const Stretch& stretch : stretches) bytes += stretch.stop - stretch.data.begin;
  return bytes;
}

table::Extent Layout::rows_at(std::uint64_t place) const {
  const Stretch& stretch = *--std::ranges::upper_bound(stretches, place, {}, &Stretch::first_place);
  return {stretch.data.input, place - stretch.first_place, stretch.data.end};
}

std::string Layout::locate(std::uint64_t place) const {
  const table::Extent rows = rows_at(place);
  return table::locate(*rows.input, rows.begin);
}

bool has_rows(const io::Input& input) { return input.size() > table::bom_size(input); }

void check_same_encoding(const io::Input& input, const io::Encoding& first,
                         const std::string& first_name) {
  if (input.encoding() == first) return;
  fail(kInput, "{}: it is in {}, but {} is in {}. Inputs that are sorted together must be alike.",
       input.name(), input.encoding().name, first_name, first.name);
}

void add_input(const io::Input& input, const table::Head& head, const table::Hints& hints,
               std::uint64_t first_place, Layout& layout) {
  table::Footer footer =
      table::find_footer({&input, head.data_begin, input.size()},
                         {head.dialect, head.width, hints.footer_rows, hints.row_limit});
  layout.stretches.push_back({{&input, head.data_begin, footer.begin}, footer.begin, first_place});
  layout.footers.push_back(std::move(footer));
}

Layout lay_out(std::span<const std::unique_ptr<io::Input>> inputs, const table::Hints& hints) {
  Layout layout;
  const io::Input* first = nullptr;
  std::uint64_t place = 0;
  for (const auto& input : inputs) {
    if (!has_rows(*input)) continue;
    if (first == nullptr) {
      first = input.get();
      layout.head = table::find_head(*input, hints);
      add_input(*input, layout.head, hints, place, layout);
    } else {
      check_same_encoding(*input, first->encoding(), first->name());
      add_input(*input, table::find_matching_head(*input, hints, layout.head, first->name()), hints,
                place, layout);
    }
    place += input->size();
  }
  return layout;
}

}  // namespace rowsort::engine
