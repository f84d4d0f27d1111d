// Durations and sizes. Each function appends the key bytes of a text that fits under the decimal
// mark `mark`, and may append anything for one that does not.
#pragma once

#include "values/decimal.h"

namespace rowsort::values {

struct DurationFit {
  MarkFit marks{};
  bool is_evidence = true;  // false for "0" or "today", which alone are no sign of durations
  bool is_past = false;     // "3 days ago"
  bool is_future = false;   // "in 2 days"
};

// 15ms, 1h30m, 2 days, PT1H30M, 1-02:00:00 or "about an hour ago", in seconds. A year is 365.25
// days, and a month a twelfth of that.
DurationFit append_duration(std::string_view text, char mark, bool negates_future, Bytes& out);

enum class SizeUnit {
  kNone,
  kLoneB,       // 2B: bytes, or billions
  kLoneLetter,  // 950K, 3M or 1T, which may be a count too
  kSurelyBytes,
};

struct SizeFit {
  MarkFit marks{};
  SizeUnit unit = SizeUnit::kNone;
};

// 512 B, 1.5 GiB, 3 kB or 4.0K, in bytes.
SizeFit append_size(std::string_view text, char mark, Bytes& out);

}  // namespace rowsort::values
