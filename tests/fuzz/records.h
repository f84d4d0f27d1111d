// What a sort must not lose.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "rowsort/report.h"

using ByteCounts = std::array<std::size_t, 256>;

// A last row may gain a line end, so those are left out. So are the header lines of a genomics
// file, which may be united.
inline ByteCounts count_bytes(std::string_view text, const rowsort::Report& report) {
  const bool is_genomics =
      std::ranges::count(std::array{"vcf", "sam", "gff", "bed"}, report.format) > 0;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const std::size_t first_end = text.find_first_of("\r\n");
  const bool has_feeds =
      first_end == text.npos || text.find_first_not_of('\r', first_end) == text.find('\n');
  ByteCounts counts{};
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of(has_feeds ? "\n" : "\r\n"));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const auto opens = [&](std::string_view mark) { return line.starts_with(mark); };
    if (is_genomics && std::ranges::any_of(std::array{"#", "@", "track", "browser"}, opens))
      continue;
    for (const char c : line) ++counts[static_cast<unsigned char>(c)];
  }
  counts['\r'] = 0;
  return counts;
}
