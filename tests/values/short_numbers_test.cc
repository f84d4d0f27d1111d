// The kernel alone, so that it can be cross-compiled. tests/keys has it within the parser.
#include "values/short_numbers.h"

#include <gtest/gtest.h>

#include <string>

#include "support/random.h"
#include "support/targets.h"
#include "values/decimal.h"

namespace rowsort::values {
namespace {

using Facts = std::tuple<std::string, bool, bool>;  // the key, marked and doubtful

Facts read_plainly(std::string_view cell, char mark) {
  const bool negative = cell.starts_with('-');
  cell.remove_prefix(negative ? 1 : 0);
  const std::string whole(cell.substr(0, cell.find(mark)));
  const bool marked = whole.size() < cell.size();
  const std::string fraction(marked ? cell.substr(whole.size() + 1) : "");
  const std::string digits = std::string(whole.size() % 2, '0') + whole + fraction + '0';
  if (whole.empty() || (marked && fraction.empty()) ||
      digits.find_first_not_of("0123456789") != std::string::npos) {
    return {};
  }
  std::uint64_t pairs = 0;
  for (std::size_t i = 0; i + 1 < digits.size(); i += 2) {
    pairs |= std::stoull(digits.substr(i, 2)) << (4 * i);
  }
  std::array<char, 16> key{};
  char* const end = put_decimal(key.data(), negative, pairs, (whole.size() + 1) / 2);
  return {{key.data(), end}, marked, fraction.size() == 3 && whole.size() <= 3 && whole[0] != '0'};
}

TEST(ShortNumbers, EqualTheirPlainTwin) {
  testing::on_each_target([] {
    for (int seed = 0; seed < 500; ++seed) {
      testing::Random random(seed);
      const char mark = random.pick({'.', ','});
      const std::string alphabet = std::string(random.pick({"0001", "0123456789"})) + mark +
                                   random.pick({"", "-", "-.,/:\xB9\xFF"});
      const std::string text = random.text(alphabet, 2000);
      std::vector<std::string_view> cells(random.between(1, 200));
      for (std::string_view& cell : cells) cell = {&text[random.below(1000)], random.below(9)};
      Buffer<ShortNumber> numbers;
      if (!read_short_numbers(cells, mark, numbers)) {
        ASSERT_EQ(simd::current(), simd::Target::kBaseline);
        return;
      }
      for (std::size_t i = 0; i < cells.size(); ++i) {
        const ShortNumber& number = numbers[i];
        ASSERT_EQ(Facts({number.key.data(), number.size}, number.marked, number.doubtful),
                  read_plainly(cells[i], mark))
            << cells[i];
      }
    }
  });
}

}  // namespace
}  // namespace rowsort::values
