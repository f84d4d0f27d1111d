// Reads one line of a log, under the rules that were learnt from that input alone.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "base/fields.h"
#include "format/log/line_prefix.h"
#include "format/log/named_fields.h"
#include "format/log/stamp_search.h"

namespace rowsort::format {

// How one program writes its lines.
struct BodyRules {
  // A line in this syntax starts an entry, even if it has no time. In the others it needs a level
  // too, since messages quote objects and pairs.
  Syntax syntax = Syntax::kText;
  std::string time_field{};  // the usual one
  StampPlaces places{};

  // The word after the clock, where it might as well start a message.
  bool has_zone_words = false;     // such as WEST
  int short_offset = 0;            // that may be written as -03
  bool has_meridiem_host = false;  // syslog's host is called "am" or "pm"

  bool operator==(const BodyRules&) const = default;
  ROWSORT_FIELDS(syntax, time_field, places, has_zone_words, short_offset, has_meridiem_host)
};

struct LineRules {
  BodyRules body{};
  LinePrefix prefix = LinePrefix::kNone;
  bool is_prefix_evident = false;
  // Instead of `body`, for the writers that the first lines show under the prefix.
  std::map<std::string, BodyRules, std::less<>> writers{};

  bool operator==(const LineRules&) const = default;
  ROWSORT_FIELDS(body, prefix, is_prefix_evident, writers)
};

// The first line of an entry.
struct EntryLine {
  std::string_view text;
  std::string_view body{};  // without any prefix
  Syntax syntax = Syntax::kText;
  StampPlace place = StampPlace::kNone;
  LogStamp stamp{};

  [[nodiscard]] bool has_time() const { return stamp.form != StampForm::kNone; }
  [[nodiscard]] std::string_view before() const { return {text.data(), stamp.begin}; }
  [[nodiscard]] std::string_view after() const { return {stamp.end, text.end()}; }
  // `entry_end` is after the entry's last line, or after this one.
  [[nodiscard]] Level level(const char* entry_end) const {
    return syntax == Syntax::kText ? find_level({body.data(), entry_end}, stamp)
                                   : find_named_level(syntax, body);
  }
};

// Whether a line starts an entry. It is padded, and its line end follows it.
bool read_entry_line(std::string_view text, const LineRules& rules, EntryLine& line);
// The same, with no search for what is not needed to tell.
bool starts_entry(std::string_view text, const LineRules& rules);
// The same as the first, but that it may leave out the stamp of an object, which is slow to find.
bool read_entry_line_untimed(std::string_view text, const LineRules& rules, EntryLine& line);

// What follows a stamp that has no zone, if that is a blank and a zone's name or an offset in
// hours. The stamp then has it.
bool take_doubtful_zone(std::string_view line, LogStamp& stamp);
// Whether a stamp with no year ends with " am" or " pm".
bool ends_with_meridiem(const LogStamp& stamp);

}  // namespace rowsort::format
