#pragma once

#include <functional>
#include <string>
#include <vector>

#include "api/reference.h"
#include "engine/tuning.h"
#include "rowsort/rowsort.h"
#include "support/random.h"

namespace rowsort::testing {

// A random table and task, and what the reference makes of them.
struct Scenario {
  std::vector<std::string> inputs;
  Options options;
  std::string expected;
  std::size_t rows = 0;
  std::size_t rows_written = 0;
  bool is_in_order = false;  // as --check sees it
};

Scenario make_scenario(Random& random);

using Adjust = std::function<void(engine::Tuning&)>;

// Threads, chunks, buckets and memory small enough to reach every hard case with a small table.
Adjust tiny_tuning(Random& random);

// Adjusts every sort while it lives.
class Adjusted {
 public:
  explicit Adjusted(Adjust adjust) { engine::adjust_every_tuning(std::move(adjust)); }
  Adjusted(const Adjusted&) = delete;
  Adjusted& operator=(const Adjusted&) = delete;
  ~Adjusted() { engine::adjust_every_tuning(nullptr); }
};

std::vector<Source> buffers(const std::vector<std::string>& inputs);

}  // namespace rowsort::testing
