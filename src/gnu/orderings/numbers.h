// Numbers, as bytes that order as -n, -h and -g do.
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

}  // namespace rowsort::gnu
