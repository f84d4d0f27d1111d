// JSON arrays against a plain sort of their elements, with a chunk's border anywhere.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "api/calls.h"
#include "support/tiny_tuning.h"

namespace rowsort::testing {
namespace {

struct ArrayElement {
  std::size_t key;
  std::string text;
};

ArrayElement random_element(Random& random, std::size_t number) {
  const std::size_t key = random.below(20);
  // These look like the end of one element and the start of the next.
  const char* const decoy =
      random.pick({R"("},{")", R"([{"k":[1]},{"k":[2]}])", R"("\\")", R"("\"}]")", "NaN"});
  return {key, fmt::format(R"({{"n":{},{}"decoy":{},"k":[0,{{"v":{}{}}}]}})", number,
                           random.pick({"", "\n  "}), decoy, key, random.pick({"", "\r\n"}))};
}

std::string joined(const std::vector<ArrayElement>& elements,
                   const std::vector<std::string>& gaps) {
  std::string text = "[ ";
  for (std::size_t i = 0; i < elements.size(); ++i)
    text += (i > 0 ? gaps[i - 1] : "") + elements[i].text;
  return text + "\n]";
}

TEST(JsonArray, MovesOnlyItsElementsWhateverTheTuning) {
  for (int seed = 0; seed < 80; ++seed) {
    Random random(seed);
    const std::size_t oddity = random.pick({3, 100'000});
    const std::string usual = random.pick({",", ", ", ",\n  ", "\r\n,"});
    std::vector<ArrayElement> elements;
    std::vector<std::string> gaps;
    for (std::size_t count = random.between(1, 150); elements.size() < count;) {
      elements.push_back(random_element(random, elements.size()));
      gaps.push_back(random.one_in(oddity) ? " ,\t" : usual);
    }
    const std::string input = joined(elements, gaps);

    Options options{.keys = "k[1].v"};
    std::ranges::stable_sort(elements, {}, &ArrayElement::key);
    if (random.one_in(3)) {
      options.limit = random.between(1, elements.size());
      elements.resize(*options.limit);
    }
    std::string output;
    api::sort({Source::buffer(input)}, Target::buffer(output), options, tiny_tuning(random));
    ASSERT_EQ(output, joined(elements, gaps)) << "seed " << seed;
  }
}

TEST(JsonArray, SortsAlikeInADocumentWhateverTheTuning) {
  for (int seed = 0; seed < 12; ++seed) {
    Random random(seed);
    std::string input = R"({"n":[2,1])";
    std::string expected = input;
    for (std::size_t arrays = random.between(1, 3); arrays > 0; --arrays) {
      std::vector<ArrayElement> elements;
      // A long one has its end guessed.
      for (const std::size_t count = random.pick({1, 30, 4000}); elements.size() < count;) {
        elements.push_back(random_element(random, elements.size()));
      }
      const std::vector<std::string> gaps(elements.size(), random.pick({",", ",\n"}));
      input += R"(,"rows":)" + joined(elements, gaps);
      std::ranges::stable_sort(elements, {}, &ArrayElement::key);
      expected += R"(,"rows":)" + joined(elements, gaps);
    }
    input += '}';
    std::string output;
    api::sort({Source::buffer(input)}, Target::buffer(output), {.keys = "k[1].v"},
              tiny_tuning(random));
    ASSERT_TRUE(output == expected + '}') << "seed " << seed;
  }
}

}  // namespace

}  // namespace rowsort::testing
