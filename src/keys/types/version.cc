// version: semantic versions, with any number of parts. 1.9 ties with 1.9.0.
#include <array>

#include "keys/cursor.h"
#include "keys/sortable.h"
#include "keys/type.h"

namespace rowsort::keys {
namespace {

constexpr auto kVersionOpenings = std::to_array<Opening>({{kDigits}, {"v", kDigits}});

// What comes after a part, in rising order.
constexpr char kPrerelease = kLeastLead;
constexpr char kRelease = kLeastLead + 1;
constexpr char kAnotherPart = kLeastLead + 2;

// What comes after an identifier of a pre-release, in rising order.
constexpr char kNoMore = 1;
constexpr char kNumeric = 2;
constexpr char kAlphanumeric = 3;

// Returns how many parts there are, or zero if they are malformed.
std::size_t write_parts(Cursor& at, io::Bytes& out) {
  std::size_t parts = 0;
  std::size_t significant = 0;  // the size of `out` without the zero parts at the end
  do {
    const std::string_view digits = at.take_digits();
    if (digits.empty()) return 0;
    if (parts > 0) out.push_back(kAnotherPart);
    append_digits(out, digits);
    if (parts++ == 0 || !without_leading_zeros(digits).empty()) significant = out.size();
  } while (at.take('.'));
  out.resize(significant);
  return parts;
}

bool write_identifiers(Cursor& at, io::Bytes& out) {
  do {
    const std::string_view word =
        at.take_while([](char c) { return is_letter(c) || is_digit(c) || c == '-'; });
    if (word.empty()) return false;
    if (is_digits(word)) {
      out.push_back(kNumeric);
      append_digits(out, word);
    } else {
      out.push_back(kAlphanumeric);
      append_string(out, word);
    }
  } while (at.take('.'));
  out.push_back(kNoMore);
  return true;
}

// 5.3.2024 or 05.03.24, whether or not there is such a day.
bool is_shaped_like_a_date(std::string_view text) {
  Cursor at(text);
  std::array<std::size_t, 3> sizes{};
  for (std::size_t& size : sizes) {
    size = at.take_digits().size();
    at.take('.');
  }
  const auto [day, month, year] = sizes;
  return at.done() && (year == 4 ? day <= 2 && month <= 2 : year == 2 && day == 2 && month == 2);
}

bool write_version(Cell& cell, io::Bytes& out) {
  Cursor at(cell.text);
  at.take_without_case("v");
  const std::size_t parts = write_parts(at, out);
  if (parts == 0) return false;
  const bool prerelease = at.take('-');
  out.push_back(prerelease ? kPrerelease : kRelease);
  if (prerelease && !write_identifiers(at, out)) return false;
  if (at.take('+')) {
    // Build metadata must be well formed, but has no part in the order.
    const std::size_t size = out.size();
    if (!write_identifiers(at, out)) return false;
    out.resize(size);
  }
  cell.telling = parts >= 3 && !is_shaped_like_a_date(cell.text);
  return at.done();
}

}  // namespace

const Type& version_type() {
  static const PlainType kType({.name = "version",
                                .a_value = "a version",
                                .values = "versions",
                                .openings = kVersionOpenings},
                               write_version);
  return kType;
}

}  // namespace rowsort::keys
