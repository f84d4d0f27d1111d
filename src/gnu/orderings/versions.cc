#include "gnu/orderings/versions.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/bytes.h"
#include "base/text.h"

namespace rowsort::gnu {
namespace {

// A tilde comes before the end of a part, then come letters, and then the other bytes.
constexpr char kPartEnd = 1;
constexpr auto kVersionRanks = [] {
  std::array<char, 256> ranks{};
  int rank = kPartEnd;
  for (const bool letters : {true, false}) {
    for (int byte = 0; byte < 256; ++byte) {
      const auto c = static_cast<char>(byte);
      if (is_letter(c) == letters && !is_digit(c) && c != '~') {
        ranks[byte] = static_cast<char>(++rank);
      }
    }
  }
  return ranks;
}();

// The count of the digits, and then two of them to a byte.
char* write_version_number(std::string_view digits, char* to) {
  const auto count = static_cast<std::uint32_t>(digits.size());
  *to++ = static_cast<char>(std::min<std::uint32_t>(count, UINT8_MAX));
  if (count >= UINT8_MAX) {
    store(to, __builtin_bswap32(count));
    to += sizeof count;
  }
  for (std::size_t at = 0; at < count; at += 2) {
    *to++ = static_cast<char>((digits[at] << 4) + (at + 1 < count ? digits[at + 1] - '0' : 0));
  }
  return to;
}

// Parts without digits alternate with numbers. A missing number is 0.
char* write_version_parts(std::string_view text, char* to) {
  std::size_t at = 0;
  do {
    for (; at < text.size() && !is_digit(text[at]); ++at) {
      *to++ = kVersionRanks[static_cast<unsigned char>(text[at])];
    }
    *to++ = kPartEnd;
    while (at < text.size() && text[at] == '0') ++at;
    const std::size_t begin = at;
    while (at < text.size() && is_digit(text[at])) ++at;
    to = write_version_number(text.substr(begin, at - begin), to);
  } while (at < text.size());
  *to++ = kPartEnd;
  return to;
}

// Drops the longest (\.[A-Za-z~][A-Za-z0-9~]*)* at the end that is not the whole text.
std::string_view without_extensions(std::string_view text) {
  for (std::size_t at = text.size(); at-- > 1;) {
    if (is_letter(text[at]) || is_digit(text[at]) || text[at] == '~') continue;
    if (text[at] != '.' || at + 1 == text.size() || is_digit(text[at + 1])) break;
    text = text.substr(0, at);
  }
  return text;
}

}  // namespace

char* write_version(std::string_view text, char* to) {
  if (text.empty() || text == "." || text == "..") {
    *to = static_cast<char>(text.size());
    return to + 1;
  }
  *to++ = text[0] == '.' ? 3 : 4;
  const std::string_view stem = without_extensions(text);
  to = write_version_parts(stem, to);
  // Among equal stems, a bare one is the least.
  const bool is_bare = stem.size() == text.size();
  *to++ = is_bare ? 0 : 1;
  return is_bare ? to : write_version_parts(text, to);
}

}  // namespace rowsort::gnu
