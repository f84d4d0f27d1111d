// Whether an input is a JSON document, and which of its arrays or objects is sorted.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/hints.h"
#include "format/json/json_facts.h"
#include "format/json/outline.h"

namespace rowsort::format {

struct JsonChoice {
  JsonPlace place{};  // the first table's; only where it begins, if the input is one array
  JsonFacts facts{};
  std::vector<std::string> names{};  // for keys, besides those of its first rows
  std::string doubt{};
};

// Nothing if the input is JSON Lines, or no JSON. Hints::at, if it is given, decides.
std::optional<JsonChoice> choose_json(const Extent& input, const Hints& hints);

// A path as --at takes it, for a message.
std::string at_option(std::string_view path);

}  // namespace rowsort::format
