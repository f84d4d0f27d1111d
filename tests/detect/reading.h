#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.h"
#include "detect/detect.h"
#include "format/text/window.h"
#include "io/input/input.h"

namespace rowsort::testing {

// The head of `text`, under keys that are names or positions.
inline format::Head head_of(const std::string& text, const std::vector<std::string>& keys = {},
                            const std::string& file_name = "standard input") {
  format::Hints hints;
  hints.row_limit = kMiB;
  hints.fit = detection::fit_cell;
  std::vector<std::string> wanted;
  for (const std::string& key : keys) {
    if (is_digits(key)) {
      hints.last_position = std::max<std::size_t>(hints.last_position, std::stoul(key));
    } else {
      wanted.push_back(key);
    }
  }
  hints.needs_columns = hints.last_position > 1;
  hints.names = wanted.size();
  hints.count_names = [&](std::span<const std::string> names) {
    return std::ranges::count_if(wanted, [&](auto& key) { return std::ranges::count(names, key); });
  };
  hints.spell_keys = [&](std::span<const std::string>, std::string_view) { return wanted; };
  const auto input = io::viewed_input(file_name, text, {});
  return detection::detect(format::after_bom(*input), hints);
}

}  // namespace rowsort::testing
