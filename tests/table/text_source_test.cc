// Each input is a source with its own format, and its own columns for the keys.
#include "table/text_source.h"

#include <gtest/gtest.h>

#include "pipeline/driver.h"
#include "table/planner.h"

namespace rowsort::table {
namespace {

class StringWriter : public ops::Writer {
 public:
  std::string text;

 private:
  void commit(const sorting::SortedRows& rows) override { text += rows.bytes; }
};

TEST(TextSource, FindsTheKeysInItsOwnFormat) {
  const pipeline::Request request{.keys = keys::KeyRequest("size"),
                                  .budget = {.memory = kMinBudget}};
  const format::Hints hints = hints_for(request);
  const auto commas = io::viewed_input("commas", "name,size\nb,20\nd,4\n", {});
  const auto tabs = io::viewed_input("tabs", "size\tnote\tname\n100\t\ta\n9\t1,1\tc", {});
  Layout first = Layout::detect(*commas, hints);
  first.add(*commas, true, hints);
  Layout second = Layout::detect(*tabs, hints);
  second.add(*tabs, true, hints);
  second.sources[0].first_offset = commas->size();
  first.sources.push_back(second.sources[0]);

  const Options no_callbacks;
  Monitor monitor(no_callbacks);
  pipeline::Driver driver(plan_rows(request, first, request.budget, first.data_bytes()), {},
                          monitor);
  ASSERT_TRUE(driver.sort());
  StringWriter writer;
  driver.write(writer);
  EXPECT_EQ(writer.text, "d,4\n9\t1,1\tc\nb,20\n100\t\ta\n");
  EXPECT_EQ(driver.rows().locate(commas->size() + tabs->size() - 1), "tabs:3");
}

}  // namespace
}  // namespace rowsort::table
