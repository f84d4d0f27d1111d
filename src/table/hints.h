#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

namespace rowsort::table {

// Detection looks at this many rows.
inline constexpr std::size_t kHeadRows = 10'000;

// What the user has said about a table. Whatever is empty is detected.
struct Hints {
  std::optional<bool> json_lines;
  std::optional<char> delimiter;
  std::optional<char> quote;  // 0 for none
  char escape = 0;
  bool indented = false;
  std::optional<std::uint64_t> header_rows;
  std::optional<std::uint64_t> footer_rows;
  // A tentative quote has proved wrong.
  bool tabs_are_unquoted = false;

  // The header must hold this many names, and `count_names` says how many of them a row holds.
  std::size_t names = 0;
  std::function<std::size_t(std::span<const std::string>)> count_names;
  // A key is a position past the first.
  bool needs_columns = false;

  std::uint64_t row_limit = 0;
};

}  // namespace rowsort::table
