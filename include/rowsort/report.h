#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rowsort/error.h"

namespace rowsort {

struct KeyReport {
  std::string column;        // its name, or its position if it has none
  std::size_t position = 0;  // from 1; 0 in JSON Lines
  std::string type;          // as in the key grammar
  std::string detail;        // what the column settled, such as "decimal comma"; for display
  bool inferred = false;
  bool descending = false;
  bool nulls_first = false;
  std::uint64_t values = 0;
  std::uint64_t misfits = 0;
  std::uint64_t missing = 0;
  // Set by explain() alone: the other type that most cells fit, if any does.
  std::string runner_up;
  std::uint64_t runner_up_values = 0;
};

// How one log was read. Its text is for display.
struct InputReport {
  std::string name;
  std::string format;  // as in Options
  std::string stamp;   // the first, as it is written
  std::string zone;
  std::string first;  // the earliest time, in UTC
  std::string last;   // the latest
  std::uint64_t entries = 0;
  std::uint64_t unstamped_lines = 0;
};

// The first row that is out of order.
struct Disorder {
  std::string file;
  std::uint64_t line = 0;
  std::string column;  // the key that decides it; empty if none does, as for a repeated row
  std::string message;
};

struct Report {
  std::uint64_t rows = 0;          // rows read, without the header and footer
  std::uint64_t rows_written = 0;  // likewise
  // What was found, spelt as in Options.
  std::string format;
  std::string delimiter;
  std::string quote;
  std::string encoding;
  std::uint64_t header_line = 0;  // 0 if there is no header
  std::uint64_t header_rows = 0;  // rows that stay on top
  std::uint64_t footer_rows = 0;  // rows that stay at the end
  std::size_t columns = 0;
  std::vector<KeyReport> keys;
  std::vector<std::string> warnings;
  std::optional<Disorder> disorder;       // set by check() alone
  std::vector<std::string> column_names;  // in every format but "table"
  // For display: why the input is read so, and the next best reading with why it lost.
  std::string evidence;
  std::string runner_up;
  std::vector<InputReport> inputs;  // set by explain() alone, for logs
};

// What came of one file, where each is taken alone. Every message in it starts with the file.
struct Outcome {
  std::string file{};
  std::optional<Error> error{};  // the report is then empty, and the file is as it was
  Report report{};
  bool rewritten = false;  // set by sort_each() alone
};

}  // namespace rowsort
