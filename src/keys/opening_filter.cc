#include "keys/opening_filter.h"

#include <algorithm>
#include <stdexcept>

#include "keys/cell_reader.h"
#include "keys/cursor.h"
#include "keys/types.h"

namespace rowsort::keys {
namespace {

void allow(std::string_view bytes, OpeningFilter::Bits bit, std::span<OpeningFilter::Bits> table) {
  if (bytes.empty()) {
    for (OpeningFilter::Bits& bits : table) bits |= bit;
  }
  for (const char c : bytes) {
    table[static_cast<std::uint8_t>(c)] |= bit;
    if (is_letter(c)) table[static_cast<std::uint8_t>(c & ~0x20)] |= bit;
  }
}

}  // namespace

const OpeningFilter& OpeningFilter::shared(bool utf8) {
  static const OpeningFilter kForUtf8(true);
  static const OpeningFilter kForSingleBytes(false);
  return utf8 ? kForUtf8 : kForSingleBytes;
}

OpeningFilter::OpeningFilter(bool utf8) {
  const auto types = inferable_types();
  for (std::size_t i = 0; i < types.size(); ++i) {
    of_type_.at(i) = add(types[i]->facts().openings);
    if (types[i]->facts().fits_bare_numbers) of_bare_numbers_ |= of_type_[i];
  }
  add(CellReader::missing_word_openings());

  // Decoding may turn a byte above ASCII into anything. The exception is one that can start a UTF-8
  // character: in Windows-1252 those are letters, × and ÷, and none of them opens a value.
  for (ByteTable& table : allowed_) {
    const std::size_t end = utf8 && &table == &allowed_.front() ? 0xC0 : 0x100;
    std::fill(table.begin() + 0x80, table.begin() + end, ~Bits{0});
  }
}

OpeningFilter::Bits OpeningFilter::add(std::span<const Opening> openings) {
  Bits added = 0;
  for (const Opening& opening : openings) {
    if (next_bit_ == 0) throw std::logic_error("OpeningFilter::Bits is too narrow for the types");
    for (std::size_t i = 0; i < opening.size(); ++i) allow(opening[i], next_bit_, allowed_[i]);
    added |= next_bit_;
    next_bit_ <<= 1;
  }
  return added;
}

}  // namespace rowsort::keys
