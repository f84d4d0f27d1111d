// The stamps that logs write: those of values/, and the forms that only a log has. Text passed in
// is padded, and runs to the end of its line.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "values/date.h"

namespace rowsort::format {

enum class StampForm : std::uint8_t {
  kDated,      // 2024-03-05T08:30:00Z, 05/Mar/2024:08:30:00, Tue Mar 5 08:30:00 2024
  kYearLast,   // 05/03/2024 08:30:00
  kShortYear,  // 24/03/05 08:30:00; read as the last, until a calendar places it
  kNoYear,     // Mar  5 08:30:00, 03-05 08:30:00, glog's 0305 08:30:00
  // The rest could as well be something else.
  kMinutes,  // 2024-03-05 08:30
  kDigits,   // 240305 083000
  kEpoch,    // 1709627400.123
  kClock,    // 08:30:00
  kUptime,   // [  12.345678]
  kNone,     // an entry has no time, as under syslog's "-"
};

// A set of forms.
using StampForms = std::uint16_t;
constexpr StampForms bit_of(StampForm form) {
  return static_cast<StampForms>(1U << static_cast<unsigned>(form));
}
inline constexpr StampForms kSureForms = bit_of(StampForm::kMinutes) - 1;
inline constexpr StampForms kWeakDatedForms =
    bit_of(StampForm::kMinutes) | bit_of(StampForm::kDigits) | bit_of(StampForm::kEpoch);
inline constexpr StampForms kDaylessForms = bit_of(StampForm::kClock) | bit_of(StampForm::kUptime);

struct LogStamp : values::Stamp {
  const char* begin = nullptr;
  const char* end = nullptr;
  StampForm form = StampForm::kDated;

  bool operator==(const LogStamp&) const = default;
  [[nodiscard]] bool is_among(StampForms forms) const { return (bit_of(form) & forms) != 0; }
};

// Reads the stamp that `text` starts with. The day need not exist in its month.
bool read_stamp(std::string_view text, LogStamp& stamp);
// Its twin, which has no shortcut for the commonest layouts.
bool read_stamp_plainly(std::string_view text, LogStamp& stamp);

// Forms that only their surroundings tell: glog's after its letter, and an uptime after a bracket.
bool read_glog_stamp(std::string_view text, LogStamp& stamp);
bool read_uptime(std::string_view text, LogStamp& stamp);

// Whether all of the text is a number that counts from 1970 to a time from 1973 to 2286, in
// seconds, or in thousandths of them and so on.
bool read_epoch(std::string_view text, LogStamp& stamp);

// The offset that the stamp states. An epoch states none, and nor does a name that has several.
std::optional<int> stated_offset(const LogStamp& stamp);

// Writes a kDated or kYearLast stamp as the type `date` reads it, in at most 40 bytes and its
// zone's name. It may first move the stamp to UTC.
char* write_stamp(values::Stamp& stamp, char* to);

}  // namespace rowsort::format
