// time: a time of day, or hours, minutes and seconds that have passed.
#include <array>

#include "keys/batch.h"
#include "keys/types/clock.h"

namespace rowsort::keys {
namespace {

constexpr auto kTimeOpenings = std::to_array<Opening>({{kDigits}});

char* put_clock(char* to, const Clock& clock) {
  const bool more = clock.second != 0 || clock.nanos != 0;
  to = put_count(to, with_more(clock.hour * 60 + clock.minute, more));
  return more ? put_seconds(to, clock.second, 1, clock.nanos) : to;
}

// The fast path: 05:34 and 05:34:10.
char* put_padded_time(std::string_view cell, char* to) {
  constexpr swar::Layout kMinutes("00:00");
  constexpr swar::Layout kSeconds("00:00:00");
  std::uint64_t pairs = 0;
  const bool fits = cell.size() == 5 ? kMinutes.read(cell.data(), pairs)
                                     : cell.size() == 8 && kSeconds.read(cell.data(), pairs);
  const Clock clock{swar::byte_at(pairs, 0), swar::byte_at(pairs, 3), swar::byte_at(pairs, 6)};
  return fits && clock.minute < 60 && clock.second < 60 ? put_clock(to, clock) : nullptr;
}

class TimeParser : public Parser {
 public:
  bool write(Cell& cell, io::Bytes& out) override {
    Cursor at(cell.text);
    Clock clock;
    if (!take_clock(at, clock) || !at.done()) return false;
    out.end_at(put_clock(out.room(Batch::kMostQuickBytes), clock));
    return true;
  }

  void encode(Batch& batch) override {
    batch.encode_quickly([](std::string_view cell, char* to) { return put_padded_time(cell, to); });
  }
};

}  // namespace

const Type& time_type() {
  static const ParsedType<TimeParser> kType(
      {.name = "time", .a_value = "a time", .values = "times", .openings = kTimeOpenings});
  return kType;
}

}  // namespace rowsort::keys
