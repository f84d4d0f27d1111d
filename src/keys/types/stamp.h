// A date with its time and offset, and its key bytes.
#pragma once

#include <chrono>
#include <cstdint>

#include "keys/types/clock.h"

namespace rowsort::keys {

inline constexpr int kSecondsPerDay = 86'400;

// A cell's fields, as written. They are not yet known to make a date.
struct Stamp {
  // For 5/3/2024 and 5.3.2024, `day` and `month` are as read day first.
  enum class Order { kFixed, kUndotted, kDotted };

  unsigned year = 0;
  unsigned month = 1;
  unsigned day = 1;
  Clock clock{};
  int offset = 0;  // seconds ahead of UTC
  Order order = Order::kFixed;
  bool doubtful_century = false;

  void set_two_digit_year(unsigned digits) {
    year = digits + (digits >= 69 ? 1900 : 2000);
    doubtful_century = digits >= 50 && digits <= 68;
  }
  // Fails outside the years 0 to 9999.
  bool set_day(std::chrono::sys_days days);

  [[nodiscard]] bool is_valid(bool day_first) const;
  // It must be valid under that reading.
  void append_to(io::Bytes& out, bool day_first) const;
};

// Three bytes for a day, three more for seconds, and up to five for less. The day is not counted
// from an epoch, since its fields side by side order just as well. An offset can make the year -1.
inline char* put_instant(char* to, int year, unsigned month, unsigned day, unsigned seconds,
                         std::uint32_t nanos) {
  const bool more = seconds != 0 || nanos != 0;
  const unsigned fields = static_cast<unsigned>(year + 1) << 9 | month << 5 | day;
  to = put_big_endian(to, (kLeastLead << 16) + with_more(fields, more), 3);
  return more ? put_seconds(to, seconds, 3, nanos) : to;
}

}  // namespace rowsort::keys
