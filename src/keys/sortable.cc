#include "keys/sortable.h"

#include <algorithm>

#include "keys/cursor.h"

namespace rowsort::keys {
namespace {

// The compiler's portable vector: SSE2 or NEON, which every target has.
using Lanes = std::uint8_t __attribute__((vector_size(16)));

// Adding this wraps the bytes from kMostLead up round to just below those up to kLeastLead, so one
// comparison finds both.
constexpr std::uint8_t kWrap = 0x100 - kMostLead;
constexpr std::uint8_t kLastWrapped = kLeastLead + kWrap;

constexpr bool needs_escape(char c) { return static_cast<std::uint8_t>(c + kWrap) <= kLastWrapped; }

}  // namespace

ByteCensus take_census(std::string_view bytes) {
  constexpr std::size_t kMostSteps = 255;  // before a lane's count could overflow
  ByteCensus census;
  std::uint8_t seen = 0;
  while (bytes.size() >= sizeof(Lanes)) {
    const std::size_t size = std::min(bytes.size() / sizeof(Lanes), kMostSteps) * sizeof(Lanes);
    Lanes counts{};
    Lanes any{};
    for (std::size_t at = 0; at < size; at += sizeof(Lanes)) {
      const auto lanes = load<Lanes>(bytes.data() + at);
      counts -= reinterpret_cast<Lanes>(lanes + kWrap <= kLastWrapped);  // true is -1
      any |= lanes;
    }
    for (std::size_t lane = 0; lane < sizeof(Lanes); ++lane) {
      census.to_escape += counts[lane];
      seen |= any[lane];
    }
    bytes.remove_prefix(size);
  }
  for (const char c : bytes) {
    census.to_escape += needs_escape(c) ? 1 : 0;
    seen |= static_cast<std::uint8_t>(c);
  }
  census.ascii = seen < 0x80;
  return census;
}

void append_escaped(io::Bytes& out, std::string_view bytes) {
  const std::size_t escapes = take_census(bytes).to_escape;
  // One more, so that ending a giant string does not move it.
  char* to = out.room(bytes.size() + escapes + 1);
  if (escapes == 0) {
    to = std::copy(bytes.begin(), bytes.end(), to);
  } else {
    for (const char c : bytes) {
      if (needs_escape(c)) *to++ = static_cast<char>(is_ascii(c) ? kLeastLead : kMostLead);
      *to++ = c;
    }
  }
  out.end_at(to);
}

void append_digits(io::Bytes& out, std::string_view digits) {
  constexpr std::size_t kMostInCount = 19;
  digits = without_leading_zeros(digits);
  if (digits.size() <= kMostInCount) {
    append_count(out, value_of(digits));
    return;
  }
  out.push_back(static_cast<char>(kMostLead));
  append_count(out, digits.size());
  out.append(digits);
}

void invert(char* begin, const char* end) {
  for (; end - begin >= std::ptrdiff_t{sizeof(Lanes)}; begin += sizeof(Lanes)) {
    store<Lanes>(begin, ~load<Lanes>(begin));
  }
  for (; begin != end; ++begin) *begin = static_cast<char>(~*begin);
}

}  // namespace rowsort::keys
