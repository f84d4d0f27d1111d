// --presorted against the plain sort, on tables that are long enough to be streamed.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "api/calls.h"
#include "support/random.h"

namespace rowsort::testing {
namespace {

// Gives its bytes in pieces of random sizes, as a pipe does.
Source trickling(const std::string& text, const std::string& name, std::uint64_t seed) {
  const auto read = [rest = std::string_view(text), random = Random(seed)](
                        char* data, std::size_t size) mutable {
    size = rest.copy(data, std::min<std::size_t>(size, 1 + random.below(random.pick({9, 90'000}))));
    rest.remove_prefix(size);
    return size;
  };
  return Source::reader(read, name);
}

std::vector<Source> mixed_sources(const std::vector<std::string>& inputs, Random& random) {
  std::vector<Source> sources;
  for (const std::string& input : inputs) {
    const std::string name = fmt::format("in{}", sources.size());
    sources.push_back(random.one_in(4) ? Source::buffer(input, name)
                                       : trickling(input, name, random.below(1000)));
  }
  return sources;
}

struct StreamShape {
  std::string_view top;
  std::string_view row;  // takes a group, a number and a serial
  std::string_view footer;
};

constexpr auto kStreamShapes = std::to_array<StreamShape>({
    {"g,n,id\n", "g{},{},{}\n", "\nTotal,5,\n"},
    {"title\r\ng;n;id\r\n", "g{};{};\"two\r\nlines {}\"\r\n", ""},
    {"g\tn\tid\r", "g{}\t{}\t{}\r", "\r\r"},
    {"", "{{\"g\":\"g{}\",\"n\":{},\"id\":{}}}\n", "\n"},
    {"Text\n\n| g | n | id |\n|---|---|---|\n", "| g{} | {} | {} |\n", "\nMore text\n"},
});

std::string ordered_table(const StreamShape& shape, std::size_t rows, Random& random) {
  std::string text(shape.top);
  for (std::size_t row = 0, number = 0; row < rows; ++row) {
    number += random.below(3);
    text += fmt::format(fmt::runtime(shape.row), std::min<std::size_t>(number / 4000, 9), number,
                        random.below(1'000'000));
  }
  return text.append(shape.footer);
}

Options some_selection(Random& random) {
  Options options{.keys = "g,n", .unique = random.one_in(4), .threads = 3};
  if (random.one_in(3)) options.rank = "rank";
  if (random.one_in(4)) options.count = "count";
  if (random.one_in(3)) {
    options.limit = 5;
    options.per = 1;
    options.with_ties = random.one_in(2);
  }
  if ((options.unique || !options.rank.empty()) && random.one_in(2)) options.ties_on = "g";
  return options;
}

TEST(Presorted, EqualsThePlainSort) {
  for (std::uint64_t seed = 0; seed < 2 * kStreamShapes.size(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const StreamShape& shape = kStreamShapes[seed % kStreamShapes.size()];
    std::vector<std::string> inputs;
    for (const std::size_t rows : {random.pick({0, 20'000}), 16'000, random.pick({3, 10'100})}) {
      inputs.push_back(ordered_table(shape, rows, random));
    }
    Options options = some_selection(random);
    std::string expected;
    const Report plain = sort(mixed_sources(inputs, random), Target::buffer(expected), options);

    options.presorted = true;
    std::string output;
    const std::uint64_t block = random.pick({700, 100'000});
    const Report merged = api::sort(mixed_sources(inputs, random), Target::buffer(output), options,
                                    [&](Tuning& tuning) {
                                      tuning.chunk_bytes = block;
                                      tuning.temp_dir = "/nonexistent";
                                    });
    EXPECT_TRUE(output == expected);
    EXPECT_EQ(merged.rows, plain.rows);
    EXPECT_EQ(merged.rows_written, plain.rows_written);
    EXPECT_EQ(merged.warnings, plain.warnings);
  }
}

std::string presorted_message(const std::string& text, Options options, bool as_stream) {
  options.presorted = true;
  std::string output;
  try {
    const Source source = as_stream ? trickling(text, "in", 1) : Source::buffer(text, "in");
    return sort({source}, Target::buffer(output), options).warnings.at(0);
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(Presorted, ALateFaultHasItsLine) {
  std::string start = "n,x\n";
  for (int row = 2; row < 15'000; ++row) start += fmt::format("{},padding\n", row);
  std::string end;
  for (int row = 0; row < 9000; ++row) end += ",only missing cells\n";
  const auto expect = [&](std::string_view row, const std::string& keys, std::string_view message) {
    for (const bool as_stream : {false, true}) {
      const std::string found =
          presorted_message(fmt::format("{}{}{}", start, row, end), {.keys = keys}, as_stream);
      EXPECT_TRUE(found.starts_with(fmt::format("in:15000: {}", message))) << found;
    }
  };
  expect("7,x\n", "n",
         "out of order by \"n\" (number, ascending): \"7\" should come before "
         "\"14999\" at line 14999");
  expect("many,x\n", "n", "\"many\" contradicts the first rows");
  expect("\"15000,5\",x\n", "n", "\"15000,5\" contradicts the first rows");
  expect("15000,\"x\n", "n", "the quote that opens here is never closed");
  expect("15000\n", "n", "this row has 1 cell");
  expect("many,x\n", "n:number", "");
}

}  // namespace
}  // namespace rowsort::testing
