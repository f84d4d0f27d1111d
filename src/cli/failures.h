// Tells of the files that fail when each is taken alone.
#pragma once

#include <string>
#include <vector>

#include "rowsort/report.h"

namespace rowsort::cli {

// A key can only be judged against a header, so a misspelt one fails in every file. Such errors are
// held back while all are the same, and make one line if no file is left.
class Failures {
 public:
  // For every outcome, before anything else is told of it.
  void add(const Outcome& outcome);
  void finish();

 private:
  bool are_all_alike_ = true;
  std::string fault_;               // what follows the name in each message that is held back
  std::vector<std::string> names_;  // of those files
};

}  // namespace rowsort::cli
