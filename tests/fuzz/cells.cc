// Encodes the input's lines as every type. Fast paths must match the plain one, keys must be
// prefix-free and reverse with their direction, and a confirmed guess must be the profile's.
#include <cstddef>
#include <cstdint>

#include "../keys/column.h"
#include "keys/types.h"

namespace rowsort::keys::test {
namespace {

constexpr std::size_t kMaxCells = 12;

Strings lines_of(std::string_view text) {
  Strings lines(1);
  for (const char c : text) {
    if (c == '\n' && lines.size() < kMaxCells) {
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
  const ResolvedType resolved = column.resolved();
  column.check_guess(resolved, 5);
  const Strings rising = column.encode(resolved).keys;
  const Strings falling = TestColumn(cells, type + "-", rules, "-0.:/").encode(resolved).keys;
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
  const ColumnStats profiled = column.profile();
  const auto types = inferable_types();
  for (std::size_t i = 0; i < types.size(); ++i) {
    const ColumnStats own = column.encode({.type = std::string(types[i]->name)}).stats;
    const auto fitting = [&](const ColumnStats& stats) {
      return types[i]->fitting != nullptr ? types[i]->fitting(rules, stats) : stats.fits.at(i);
    };
    require(fitting(own) == fitting(profiled), "a filter hid a value");
  }
  column.check_guess({.type = rules.ignore_case ? "nocase" : "text"}, 1);
  column.check_guess({.type = "alpha", .ignores_case = rules.ignore_case}, 1);
}

// Random bytes would seldom spell a unit or a month, so each control character stands for a word.
std::string with_words(std::string_view text) {
  static const Strings kWords = {
      "",     "Jan",    "janv.",          "août", "января",   "Tue", "年",  "月",    "Q1",
      " CET", "\n",     " Europe/Berlin", " PM",  " million", "bn",  " kg", "MiB/s", " days",
      " ago", "about ", "an hour",        " to ", "±",        "½",   "٩",   "0x",    "=\"",
      "rc1",  ".post",  "Rs. ",           "€",    ":05"};
  // These stand for the bytes that UTF-8 never has.
  static const Strings kMoreWords = {"×10", "⁻³", "오후 ", "時", "令和", "KW ", " BC", "▼"};
  std::string spelt;
  for (const char c : text) {
    const auto byte = static_cast<std::uint8_t>(c);
    if (byte >= 0xF8) {
      spelt += kMoreWords[byte - 0xF8];
      continue;
    }
    spelt += byte >= 1 && byte <= kWords.size() - 1 ? kWords[byte] : std::string(1, c);
  }
  return spelt;
}

void check(std::string_view input) {
  static const Strings kTypes = {":number",
                                 ":date",
                                 ":date(mdy)",
                                 ":date(%e %b %y %I:%M:%S.%f%p %z)",
                                 ":date(%Y%j)",
                                 ":date(%s)",
                                 ":time",
                                 ":duration",
                                 ":size",
                                 ":ip",
                                 ":version",
                                 ":month",
                                 ":weekday",
                                 ":text",
                                 ":bytes",
                                 ":nocase",
                                 ":natural",
                                 ":locale(de)",
                                 ":order(b,é,a)",
                                 "",
                                 ":date(ymd)",
                                 ":date(%a %b. %d %T %Z)",
                                 ":version(semver)",
                                 ":version(debian)",
                                 ":chrom",
                                 ":chrom(b,chr1)",
                                 ":alpha"};
  const CellRules rules = rules_from(static_cast<std::uint8_t>(input[0]));
  const Strings cells =
      lines_of((input[0] & 64) != 0 ? with_words(input.substr(2)) : input.substr(2));
  check_directions(cells, kTypes[static_cast<std::uint8_t>(input[1]) % kTypes.size()], rules);
  check_filters(cells.front(), rules);
  const ResolvedType guess = TestColumn({cells.front()}, "", rules).resolved();
  const TestColumn inferred(cells, "", rules);
  inferred.check_guess(guess, 3);
  require(inferred.report().runner_up != inferred.resolved().type, "a type is its own runner-up");
}

}  // namespace
}  // namespace rowsort::keys::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size >= 2) rowsort::keys::test::check({reinterpret_cast<const char*>(data), size});
  return 0;
}
