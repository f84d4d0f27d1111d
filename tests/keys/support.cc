#include "keys/support.h"

#include <rapidcheck.h>

namespace rowsort::keys::test {

void for_all(const std::function<void()>& property) { EXPECT_TRUE(rc::check(property)); }

std::size_t below(std::size_t limit) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, limit));
}

std::string one_of(const Strings& choices) { return choices[below(choices.size())]; }

std::string run_of(std::size_t most, const Strings& pieces) {
  std::string run;
  for (std::size_t count = below(most + 1); count > 0; --count) run += one_of(pieces);
  return run;
}

std::string some_digits(std::size_t least, std::size_t most) {
  constexpr std::string_view kPool = "0000011234567899";
  std::string digits(least + below(most - least + 1), '0');
  std::size_t bits = 0;
  for (std::size_t i = 0; i < digits.size(); ++i, bits >>= 4) {
    if (i % 8 == 0) bits = below(1ULL << 32);
    digits[i] = kPool[bits % kPool.size()];
  }
  return digits;
}

void require_order(std::string_view type, const Strings& cells,
                   const std::function<std::strong_ordering(std::size_t, std::size_t)>& compare) {
  for (const bool descending : {false, true}) {
    const TestColumn column(cells, fmt::format(":{}{}", type, descending ? '-' : '+'));
    const auto [keys, stats] = column.encode(column.resolved());
    if (const Example* misfit = stats.first(CommonStat::kMisfit))
      require(false, "misfit " + misfit->cell);
    require(stats.values == cells.size(), "a cell is missing");
    column.check_guess(column.resolved(), 3);
    for (std::size_t a = 0; a < cells.size(); ++a) {
      const auto lead = static_cast<unsigned char>(keys[a].front());
      require(lead >= 0x02 && lead <= 0xFD, "a value starts with a reserved byte");
      for (std::size_t b = 0; b < cells.size(); ++b) {
        const std::strong_ordering wanted = descending ? compare(b, a) : compare(a, b);
        if ((keys[a] <=> keys[b]) == wanted &&
            (std::is_eq(wanted) || !keys[a].starts_with(keys[b]))) {
          continue;
        }
        require(false, fmt::format("{} against {}", in_quotes(cells[a]), in_quotes(cells[b])));
      }
    }
  }
}

void expect_rising(std::string_view type, const std::vector<Strings>& groups) {
  Strings cells;
  std::vector<std::size_t> ranks;
  for (std::size_t rank = 0; rank < groups.size(); ++rank) {
    cells.insert(cells.end(), groups[rank].begin(), groups[rank].end());
    ranks.resize(cells.size(), rank);
  }
  EXPECT_NO_THROW(require_order(
      type, cells, [&](std::size_t a, std::size_t b) { return ranks[a] <=> ranks[b]; }));
}

void expect_misfits(std::string_view type, const std::string& beside, const Strings& cells) {
  for (const std::string& cell : cells) {
    const TestColumn column({beside, beside, cell}, fmt::format(":{}", type));
    const ColumnStats stats = column.encode(column.resolved()).stats;
    EXPECT_EQ(stats.values, 2) << cell;
    EXPECT_EQ(stats.misfits, 1) << cell;
  }
}

}  // namespace rowsort::keys::test
