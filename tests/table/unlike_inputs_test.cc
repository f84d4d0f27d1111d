// Unlike inputs give what one file with all their rows gives, under any tuning.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "support/random.h"
#include "support/tiny_tuning.h"
#include "table/planner.h"
#include "table/presorted.h"
#include "table/table.h"

namespace rowsort::table {
namespace {

using testing::Random;

struct Exports {
  std::vector<std::string> texts;
  std::string united;
};

// The first two, and some of four more, in any order.
std::vector<std::size_t> any_columns(Random& random) {
  std::vector<std::size_t> own{0};
  for (std::size_t column = 1; column < 6; ++column) {
    if (column > 1 && random.one_in(3)) continue;
    own.insert(own.begin() + static_cast<std::ptrdiff_t>(random.below(own.size() + 1)), column);
  }
  return own;
}

// Column 0 is the key, which ascends in each input if it `is_ordered`.
Exports any_exports(Random& random, bool is_ordered) {
  std::vector<std::size_t> table;
  std::vector<std::vector<std::string>> rows;
  Exports exports;
  for (std::size_t inputs = random.between(2, 4); inputs > 0; --inputs) {
    const std::vector<std::size_t> own = any_columns(random);
    const char delimiter = exports.texts.empty() ? ',' : random.pick({',', ';', '\t'});
    std::string& text = exports.texts.emplace_back();
    const auto write = [&](const std::vector<std::string>& cells) {
      for (const std::size_t column : own) text += cells[column] + delimiter;
      text.back() = '\n';
    };
    write({"k", "b", "c", "d", "e", "f"});
    for (const std::size_t column : own) {
      if (std::ranges::count(table, column) == 0) table.push_back(column);
    }
    for (std::size_t row = 0, count = random.pick({1, 5, 200}); row < count; ++row) {
      std::vector<std::string>& cells = rows.emplace_back(6);
      for (const std::size_t column : own)
        cells[column] = "x" + random.text("xy", random.below(30));
      if (random.one_in(4)) cells[1] = "\"p,\nq\"";
      cells[0] = std::to_string(is_ordered ? row / 2 : random.below(50));
      write(cells);
    }
  }
  rows.insert(rows.begin(), {"k", "b", "c", "d", "e", "f"});
  for (const std::vector<std::string>& cells : rows) {
    for (const std::size_t column : table) exports.united += cells[column] + ',';
    exports.united.back() = '\n';
  }
  return exports;
}

std::string sorted_together(std::span<const std::string> texts, const pipeline::Request& request,
                            bool is_presorted) {
  io::Inputs inputs;
  for (const std::string& text : texts) inputs.push_back(io::viewed_input("t.csv", text, {}));
  const Options no_callbacks;
  Monitor monitor(no_callbacks);
  std::string result;
  const auto output = io::open_output(Target::buffer(result), {}, 1);
  OneOutput target(*output);
  if (is_presorted) {
    merge_presorted(request, inputs, monitor, target);
  } else {
    sort({request, inputs, monitor}, nullptr, target);
  }
  output->commit();
  return result;
}

TEST(UnlikeInputs, SortAsOneFileDoes) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const bool is_ordered = random.one_in(2);
    const Exports exports = any_exports(random, is_ordered);
    pipeline::Request request{.keys = keys::KeyRequest("k"), .budget = {.memory = kMinBudget}};
    if (random.one_in(4)) request.selection.limit = 30;
    const std::string expected = sorted_together({&exports.united, 1}, request, false);
    request.budget.threads = 3;
    request.budget.temp_dir = ::testing::TempDir();
    request.budget.adjust = testing::tiny_tuning(random);
    ASSERT_EQ(sorted_together(exports.texts, request, is_ordered && random.one_in(2)), expected);
  }
}

// Small inputs are examined in a copy, and threads keep a few until their turns.
TEST(ManyInputs, AreLaidOutAsWhenAddedOneByOne) {
  const pipeline::Request request{.keys = keys::KeyRequest("k"), .budget = {.memory = kMinBudget}};
  const format::Hints hints = hints_for(request);
  const auto outcome = [](const auto& make_layout) -> std::string {
    try {
      const Layout layout = make_layout();
      std::string all;
      for (const std::string& warning : layout.footer_warnings()) all += warning;
      for (const TextSource& source : layout.sources) {
        all += fmt::format("\n{} {} {} {} {}", source.name(), source.top_begin, source.begin,
                           source.end, source.first_offset);
      }
      return all;
    } catch (const Error& error) {
      return error.what();
    }
  };
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    std::vector<std::string> texts(80);
    io::Inputs inputs;
    for (std::string& text : texts) {
      text = random.pick({"", "", "\xEF\xBB\xBF"});
      text += random.one_in(12) ? "v,k\n" : "k,v\n";
      if (!inputs.empty() && random.one_in(100)) text = "7,8\n";
      for (std::size_t rows = random.pick({0, 3, 300}); rows > 0; --rows) text += "1,2\n";
      text += random.pick({"", "", "\n", "Total,6\n"});
      inputs.push_back(io::viewed_input(fmt::format("{}.csv", inputs.size()), text, {}));
    }
    const std::string expected = outcome([&] {
      Layout layout = Layout::detect(*inputs[0], hints);
      for (const auto& input : inputs) layout.add(*input, input == inputs[0], hints);
      return layout;
    });
    ASSERT_EQ(outcome([&] { return lay_out(inputs, hints, 4); }), expected) << "seed " << seed;
  }
}

}  // namespace
}  // namespace rowsort::table
