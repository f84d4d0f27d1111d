#pragma once

#include "keys/type.h"
#include "keys/types/number_syntax.h"

namespace rowsort::keys {

// Adds a number to the counts from which the decimal mark and the unit are settled.
void count_number(const WrittenNumber& number, Cell& cell);

constexpr Clue unit_clue(char mark) {
  return mark == '.' ? Clue::kUnitUnderPoint : Clue::kUnitUnderComma;
}

// `reading` must outlive the parser.
std::unique_ptr<Parser> make_number_parser(const Reading& reading);

}  // namespace rowsort::keys
