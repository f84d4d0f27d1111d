// What another program has put before every line, to say whose it is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace rowsort::format {

inline constexpr std::size_t kMaxPrefixBytes = 1024;

enum class LinePrefix : std::uint8_t {
  kNone,
  kName,      // grep's "app.log:", with any line number
  kOneWord,   // kubectl's "[pod/web/app] "
  kTwoWords,  // stern's "pod container ", or Compose's "web-1  | "
  kThreeWords,
};

// The line itself, if it has none.
std::string_view without_prefix(std::string_view line, LinePrefix prefix);

// The part of the prefix that is the same on all the lines of one file or container; or nothing.
std::string_view writer_of(std::string_view line, LinePrefix prefix);

// The prefix that a line shows by its shape alone, as those of Compose and kubectl do.
LinePrefix evident_prefix(std::string_view line);

}  // namespace rowsort::format
