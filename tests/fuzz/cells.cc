// Encodes the input's lines as every type. Fast paths must match the plain one, keys must be
// prefix-free and reverse with their direction, and a confirmed guess must be the survey's.
#include <cstddef>
#include <cstdint>

#include "../keys/column.h"
#include "keys/types.h"

namespace rowsort::keys::test {
namespace {

constexpr std::size_t kMostCells = 12;

Strings lines_of(std::string_view text) {
  Strings lines(1);
  for (const char c : text) {
    if (c == '\n' && lines.size() < kMostCells) {
      lines.emplace_back();
    } else {
      lines.back() += c;
    }
  }
  return lines;
}

CellRules rules_from(unsigned bits) {
  CellRules rules;
  if ((bits & 1U) != 0) rules.missing = {"9", "é"};
  if ((bits & 2U) != 0) rules.decimal = ',';
  rules.semicolon_separated = (bits & 4U) != 0;
  rules.ignore_case = (bits & 8U) != 0;
  if ((bits & 48U) == 48U) rules.encoding = {io::Encoding::Form::kSingleByte, "ISO-8859-15"};
  return rules;
}

void check_directions(const Strings& cells, const std::string& type, const CellRules& rules) {
  const TestColumn column(cells, type, rules);
  const Reading reading = column.reading();
  column.check_guess(reading, 5);
  const Strings rising = column.encode(reading).keys;
  const Strings falling = TestColumn(cells, type + "-", rules, "-0.:/").encode(reading).keys;
  // 0 for a value, 1 for a misfit and 2 for a missing cell.
  const auto kind = [](const std::string& key) {
    return std::max(static_cast<std::uint8_t>(key.front()) - 0xFD, 0);
  };
  for (std::size_t a = 0; a < cells.size(); ++a) {
    require(kind(rising[a]) == kind(falling[a]), "the direction changed a cell's kind");
    for (std::size_t b = 0; b < cells.size(); ++b) {
      require(rising[a] == rising[b] || !rising[a].starts_with(rising[b]), "a key is a prefix");
      require(kind(rising[a]) != kind(rising[b]) ||
                  (rising[a] < rising[b]) == (falling[b] < falling[a]),
              "descending is not the reverse");
    }
  }
}

// The filters before the parsers must not hide a value from inference.
void check_filters(const std::string& cell, const CellRules& rules) {
  const TestColumn column({cell}, "", rules);
  const Tally surveyed = column.survey();
  const auto types = inferable_types();
  for (std::size_t i = 0; i < types.size(); ++i) {
    const Tally own = column.encode({.type = std::string(types[i]->facts().name)}).tally;
    require(types[i]->fitting(own.fits.at(i), rules, own) ==
                types[i]->fitting(surveyed.fits.at(i), rules, surveyed),
            "a filter hid a value");
  }
  column.check_guess({.type = rules.ignore_case ? "nocase" : "text"}, 1);
}

void check(std::string_view input) {
  static const Strings kTypes = {
      ":number",     ":date",       ":date(mdy)",   ":date(%e %b %y %I:%M:%S.%f%p %z)",
      ":date(%Y%j)", ":date(%s)",   ":time",        ":duration",
      ":size",       ":ip",         ":version",     ":month",
      ":weekday",    ":text",       ":bytes",       ":nocase",
      ":natural",    ":locale(de)", ":order(b,é,a)"};
  const CellRules rules = rules_from(static_cast<std::uint8_t>(input[0]));
  const Strings cells = lines_of(input.substr(2));
  check_directions(cells, kTypes[static_cast<std::uint8_t>(input[1]) % kTypes.size()], rules);
  check_filters(cells.front(), rules);
  const Reading guess = TestColumn({cells.front()}, "", rules).reading();
  TestColumn(cells, "", rules).check_guess(guess, 3);
}

}  // namespace
}  // namespace rowsort::keys::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size >= 2) rowsort::keys::test::check({reinterpret_cast<const char*>(data), size});
  return 0;
}
