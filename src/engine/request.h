#pragma once

#include <string>

#include "engine/selection.h"
#include "engine/tuning.h"
#include "keys/grammar.h"
#include "keys/key.h"
#include "table/hints.h"

namespace rowsort::engine {

// The user's options, checked, before any input has been seen.
struct Request {
  keys::KeyRequest keys{""};
  keys::CellRules rules{};
  table::Hints hints{};
  bool reverse = false;
  std::string tree_columns{};  // "ID,PARENT"
  Selection selection{};
  std::size_t per = 0;
  bool strict = false;
  // The first line only stands in for one of the user's, so that line numbers hold.
  bool hides_first_line = false;
  Budget budget{};
};

}  // namespace rowsort::engine
