#include "values/sortable.h"

#include <algorithm>

#include "values/cursor.h"
#include "values/swar.h"

namespace rowsort::values {

using swar::Lanes;

ByteCounts count_bytes(std::string_view bytes) {
  constexpr std::size_t kMaxSteps = 255;  // before a lane's count could overflow
  ByteCounts found;
  std::uint8_t seen = 0;
  while (bytes.size() >= sizeof(Lanes)) {
    const std::size_t size = std::min(bytes.size() / sizeof(Lanes), kMaxSteps) * sizeof(Lanes);
    Lanes counts{};
    Lanes any{};
    for (std::size_t at = 0; at < size; at += sizeof(Lanes)) {
      const auto lanes = load<Lanes>(bytes.data() + at);
      counts -= reinterpret_cast<Lanes>(lanes + kWrap <= kLastWrapped);  // true is -1
      any |= lanes;
    }
    for (std::size_t lane = 0; lane < sizeof(Lanes); ++lane) {
      found.to_escape += counts[lane];
      seen |= any[lane];
    }
    bytes.remove_prefix(size);
  }
  for (const char c : bytes) {
    found.to_escape += needs_escape(c) ? 1 : 0;
    seen |= static_cast<std::uint8_t>(c);
  }
  found.ascii = seen < 0x80;
  return found;
}

void append_string(Bytes& out, std::string_view bytes) {
  const std::size_t escapes = count_bytes(bytes).to_escape;
  char* to = out.room(bytes.size() + escapes + 1);
  if (escapes == 0) {
    to = std::copy(bytes.begin(), bytes.end(), to);
  } else {
    for (const char c : bytes) to = put_escaped(to, c);
  }
  *to = kEndOfString;
  out.end_at(to + 1);
}

char* put_digits(char* to, std::string_view digits) {
  constexpr std::size_t kMaxInCount = 19;
  digits = without_leading_zeros(digits);
  if (digits.size() <= kMaxInCount) return put_count(to, value_of(digits));
  *to = static_cast<char>(kMaxLead);
  return std::copy(digits.begin(), digits.end(), put_count(to + 1, digits.size()));
}

void append_natural(Bytes& out, std::string_view text) {
  Cursor at(text);
  char* to = out.room(2 * at.left() + kMaxCountBytes);  // no character takes more than two
  while (!at.done()) {
    if (is_digit(at.peek())) {
      // Against any other character, a number sorts where its first digit would.
      *to = '0';
      to = put_digits(to + 1, at.take_digits());
    } else {
      to = put_escaped(to, at.peek());
      at.skip(1);
    }
  }
  *to = kEndOfString;
  out.end_at(to + 1);
}

void invert(char* begin, const char* end) {
  for (; end - begin >= std::ptrdiff_t{sizeof(Lanes)}; begin += sizeof(Lanes)) {
    store<Lanes>(begin, ~load<Lanes>(begin));
  }
  for (; begin != end; ++begin) *begin = static_cast<char>(~*begin);
}

}  // namespace rowsort::values
