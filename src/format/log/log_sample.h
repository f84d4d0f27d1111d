// What the first lines of an input show: where its stamps lie, and whether it is a log at all.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/format.h"
#include "format/log/stamp_search.h"

namespace rowsort::format {

// Some lines from the start of an input, after any that --header-rows keeps on top.
class FirstLines {
 public:
  FirstLines(const Dialect& dialect, const Extent& input, const Hints& hints,
             std::size_t max_lines);

  // Padded, and followed by a line end. Very long ones are cut.
  [[nodiscard]] std::span<const std::string_view> all() const { return lines_; }
  [[nodiscard]] std::span<const std::string_view> body() const {
    return all().subspan(header_rows_);
  }

 private:
  Bytes text_;
  std::vector<std::string_view> lines_;
  std::size_t header_rows_ = 0;
};

struct StampedLine {
  std::string_view text;
  LogStamp stamp{};
  StampPlace place = StampPlace::kNone;

  [[nodiscard]] std::string_view before() const { return {text.data(), stamp.begin}; }
  [[nodiscard]] std::string_view after() const { return {stamp.end, text.data() + text.size()}; }
};

// The first lines, read as a log's.
struct LogSample {
  // It learns where stamps lie, unless that is `known`.
  LogSample(const Dialect& dialect, const Extent& input, const Hints& hints, std::size_t max_lines,
            std::optional<StampPlaces> known = {});

  FirstLines lines;
  StampPlaces places;
  std::vector<std::string> fields;  // the names that a W3C log, such as IIS writes, gives its words
  std::vector<std::string_view> top;  // above the first entry
  std::vector<StampedLine> entries;
  std::vector<std::string_view> others;  // that are not blank
};

bool is_named_as_log(std::string_view file_name);

// A quick look, which spares most tables the rest.
bool is_plainly_no_log(const Dialect& dialect, const Extent& input, const Hints& hints);

// Whether the input is a log, and no table that has a column of stamps. `columns` are the names
// that it would have as a log.
bool looks_like_log(const LogSample& sample, bool has_log_name,
                    std::span<const std::string> columns, const Hints& hints);

// Whether the lines are a delimited table's, under a header.
bool has_delimited_header(const LogSample& sample);

// Whether the line with the stamp seems not to be its entry's first.
bool entries_start_above_stamps(const LogSample& sample);

}  // namespace rowsort::format
