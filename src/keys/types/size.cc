// size: a count of bytes, as in 512 B, 1.5 GiB, 3 kB or 4.0K.
#include <array>

#include "keys/type.h"
#include "keys/types/decimal.h"

namespace rowsort::keys {
namespace {

constexpr auto kSizeOpenings = std::to_array<Opening>({{"0123456789.,+-"}});

// Zero if it is no unit of size.
std::uint64_t bytes_in(std::string_view unit) {
  for (const std::string_view one : {"B", "byte", "bytes"}) {
    if (equal_without_case(unit, one)) return 1;
  }
  const std::size_t power = std::string_view("kmgtpe").find(to_lower(unit.front()));
  if (power == std::string_view::npos) return 0;
  // Alone, m and g are more likely minutes, metres or grams.
  const bool may_stand_alone = is_capital(unit.front()) || unit.front() == 'k';
  const std::string_view rest = unit.substr(1);
  const bool binary =
      (may_stand_alone && (rest.empty() || rest == "i")) || equal_without_case(rest, "iB");
  if (!binary && !equal_without_case(rest, "B")) return 0;
  std::uint64_t bytes = 1;
  for (std::size_t i = 0; i <= power; ++i) bytes *= binary ? 1024 : 1000;
  return bytes;
}

bool write_size(Cell& cell, io::Bytes& out) {
  Cursor at(cell.text);
  const bool negative = at.take_sign();
  Magnitude magnitude;
  if (!take_magnitude(at, cell.rules.decimal == ',' ? ',' : '.', magnitude)) return false;
  at.take_spaces();
  const std::uint64_t factor = at.done() ? 1 : bytes_in(at.rest());
  if (factor == 0) return false;
  if (factor == 1) {
    append_decimal(out, negative, magnitude);
  } else {
    ExactSum sum;
    sum.add(magnitude, factor);
    sum.move_to(out, negative);
  }
  return true;
}

}  // namespace

const Type& size_type() {
  static const PlainType kType({.name = "size",
                                .a_value = "a size",
                                .values = "sizes",
                                .openings = kSizeOpenings,
                                .fits_bare_numbers = true},
                               write_size);
  return kType;
}

}  // namespace rowsort::keys
