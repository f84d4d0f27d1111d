// Numbers and versions, as bytes that order as -n, -h, -g and -V do.
#pragma once

#include <cstddef>
#include <string_view>

#include "gnu/orderings/conventions.h"

namespace rowsort::gnu {

// Inverts the order of a key.
inline void complement(char* begin, const char* end) {
  for (; begin != end; ++begin) *begin = static_cast<char>(~*begin);
}

// Each reads the number at the start of padded text, and returns the end of a key that is at most
// this much longer.
inline constexpr std::size_t kNumberOverhead = 32;
char* write_numeric(std::string_view text, const Conventions& conventions, char* to);
char* write_human(std::string_view text, const Conventions& conventions, char* to);
char* write_general(std::string_view text, const Conventions& conventions, char* to);

// Returns the key's end. The rules are in "Version sort ordering" in GNU's manual.
constexpr std::size_t max_version_bytes(std::size_t text_bytes) { return 4 * text_bytes + 16; }
char* write_version(std::string_view text, char* to);

}  // namespace rowsort::gnu
