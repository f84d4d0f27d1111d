#pragma once

#include <functional>
#include <string>
#include <vector>

#include "api/calls.h"
#include "api/reference.h"
#include "support/random.h"

namespace rowsort::testing {

// A random table and task, and what the reference makes of them.
struct Scenario {
  std::vector<std::string> inputs;
  Options options;
  std::string expected;
  // The two parts of that.
  std::string header;
  std::vector<reference::Row> written;
  std::size_t rows = 0;
  std::size_t rows_written = 0;
  bool is_in_order = false;  // as --check sees it
};

Scenario make_scenario(Random& random);

// Those that --check takes.
Options without_results(Options options);

// As streams, they are spooled.
std::vector<Source> sources_of(const std::vector<std::string>& inputs, bool as_streams = false);

}  // namespace rowsort::testing
