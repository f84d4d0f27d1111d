#include "api/scenario.h"

#include <fmt/format.h>

#include <algorithm>

namespace rowsort::testing {
namespace {

using reference::Tree;

constexpr std::size_t kColumns = 6;  // an id, a parent, and four to sort by

// Makes the cells of one column.
class Column {
 public:
  explicit Column(Random& random)
      : kind_(random.below(5)),
        distinct_(random.pick({1, 3, 30, 100'000})),
        oddity_(random.pick({4, 50, 100'000})),
        prefix_(random.pick({0, 0, 9, 70, 300}), 'w'),
        turn_(random.below(100)) {}

  // `percent` is how far down the table the cell is.
  std::string cell(Random& random, std::size_t percent) const {
    if (random.one_in(oddity_)) return random.pick({"", "N/A", "zz", "7", "2024-02-29"});
    const std::size_t value = random.one_in(3) ? 0 : random.below(distinct_);
    switch (kind_) {
      case 0:
        return fmt::format("{}{}{}", random.pick({"", "", "-"}), value,
                           random.pick({"", "", ".5", ".50", ".25"}));
      case 1:
        return fmt::format("{}-{:02}-{:02}", 1990 + value % 50, 1 + value % 12, 1 + value % 28);
      case 2:
        return percent < turn_ ? std::to_string(value) : "x" + std::to_string(value);
      case 3:
        return std::to_string(percent * distinct_ / 100);
      default:
        return prefix_ + "x" + Random(value).text("xyzxyzxyz ,;\"\"\n\r", value % 12) + "z";
    }
  }

 private:
  std::size_t kind_;
  std::size_t distinct_;
  std::size_t oddity_;
  std::string prefix_;
  std::size_t turn_;
};

std::string quoted(const std::string& cell, bool as_json) {
  std::string text = "\"";
  for (const char c : cell) {
    if (as_json && c < ' ') {
      text += c == '\n' ? "\\n" : "\\u000d";
      continue;
    }
    if (c == '"') text += as_json ? '\\' : '"';
    text += c;
  }
  return text + '"';
}

class TableMaker {
 public:
  TableMaker(Random& random, Tree tree)
      : random_(random),
        tree_(tree),
        is_json_(random.one_in(6)),
        delimiter_(random.pick({',', ';', '\t'})),
        line_end_(random.pick({"\n", "\n", "\r\n", "\r"})),
        is_messy_(random.one_in(2)) {
    for (std::size_t i = 2; i < kColumns; ++i) columns_.emplace_back(random);
  }

  [[nodiscard]] const std::string& line_end() const { return line_end_; }

  [[nodiscard]] std::string header() const {
    return is_json_ ? "" : fmt::format("c0{0}c1{0}c2{0}c3{0}c4{0}c5{1}", delimiter_, line_end_);
  }

  void describe(Options& options) const {
    options.footer_rows = 0;
    if (is_json_) {
      options.format = "jsonl";
      return;
    }
    options.delimiter = {delimiter_};
    options.quote = "\"";
    options.header_rows = 1;
  }

  std::vector<reference::Row> rows(std::size_t count) {
    std::vector<reference::Row> rows;
    rows.reserve(count);
    for (std::size_t i = 0; i < count; ++i) rows.push_back(row(i, count));
    if (tree_ != Tree::kParent) return rows;
    for (std::size_t i = 1; i < count; ++i) std::swap(rows[i], rows[random_.below(i + 1)]);
    return rows;
  }

 private:
  reference::Row row(std::size_t index, std::size_t count) {
    const bool is_root = index == 0 || random_.one_in(5);
    std::vector<std::string> cells = {
        "n" + std::to_string(index),
        is_root ? random_.pick({"", "", "", "lost"}) : "n" + std::to_string(random_.below(index))};
    for (const Column& column : columns_)
      cells.push_back(column.cell(random_, 100 * index / count));
    std::string text;
    if (tree_ == Tree::kIndent)
      text.assign(random_.one_in(count / 2 + 1) ? 0 : random_.between(1, 5), ' ');
    if (is_json_) return {text + json(cells) + line_end_, cells};
    if (is_messy_ && random_.one_in(40)) cells.resize(random_.between(2, kColumns));
    for (const std::string& cell : cells) text += delimited(cell) + delimiter_;
    text.pop_back();
    text += is_messy_ && index > 0 && random_.one_in(10) ? "\r\n" : line_end_;
    return reference::parse(text, delimiter_).at(0);
  }

  std::string delimited(const std::string& cell) {
    // A quote in mid-cell needs no quoting.
    const char* const special = is_messy_ ? ",;\r\n" : ",;\r\n\"";
    if (cell.find_first_of(special) == std::string::npos && !random_.one_in(10)) return cell;
    return (is_messy_ && cell[0] != 'n' && random_.one_in(5) ? " " : "") + quoted(cell, false);
  }

  std::string json(const std::vector<std::string>& cells) {
    std::string text = R"({"skipped":[{"c2":1}])";
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const bool is_integer = cells[i].find_first_not_of("0123456789") == std::string::npos;
      const std::string bare = cells[i].empty() ? "null" : cells[i];
      text += fmt::format(", \"c{}\":{}", i,
                          is_integer && !random_.one_in(4) ? bare : quoted(cells[i], true));
    }
    return text + "}";
  }

  Random& random_;
  Tree tree_;
  bool is_json_;
  char delimiter_;
  std::string line_end_;
  bool is_messy_;
  std::vector<Column> columns_;
};

reference::Task make_task(Random& random, Options& options) {
  reference::Task task;
  task.tree = random.pick({Tree::kNone, Tree::kNone, Tree::kNone, Tree::kIndent, Tree::kParent});
  options.reverse = random.one_in(5);
  for (std::size_t keys = random.between(1, 4); keys > 0; --keys) {
    const Key key{.column = "c" + std::to_string(random.between(2, kColumns - 1)),
                  .descending = random.one_in(2),
                  .nulls_first = random.one_in(4)};
    options.key_list.push_back(key);
    task.keys.push_back(
        {std::stoul(key.column.substr(1)), key.descending != options.reverse, key.nulls_first});
  }
  if (random.one_in(3)) task.limit = random.pick({0, 1, 2, 10, 100, 100'000});
  if (task.tree == Tree::kNone) {
    task.unique = random.one_in(4);
    if (task.limit && random.one_in(2)) task.per = random.between(1, task.keys.size());
  } else {
    options.tree = task.tree == Tree::kIndent ? "indent" : "c0,c1";
  }
  options.unique = task.unique;
  options.limit = task.limit;
  options.per = task.per;
  return task;
}

bool is_in_order(const std::vector<reference::Row>& rows, reference::Task task) {
  task.limit.reset();
  task.per = 0;
  const std::vector<std::size_t> order = reference::sort(rows, task);
  return order.size() == rows.size() && std::ranges::is_sorted(order);
}

}  // namespace

Scenario make_scenario(Random& random) {
  Scenario scenario;
  const reference::Task task = make_task(random, scenario.options);
  TableMaker maker(random, task.tree);
  maker.describe(scenario.options);
  std::vector<reference::Row> rows = maker.rows(random.below(random.pick({4, 60, 600})));
  if (random.one_in(4)) {
    // Sorted, or nearly so.
    std::vector<reference::Row> sorted;
    for (const std::size_t row :
         reference::sort(rows, {task.keys, task.tree, task.unique, {}, 0})) {
      sorted.push_back(rows[row]);
    }
    rows = std::move(sorted);
    if (!rows.empty() && random.one_in(2)) std::swap(rows.back(), rows[random.below(rows.size())]);
  }

  const bool may_cut = task.tree != Tree::kIndent && random.one_in(3);
  scenario.inputs = {maker.header()};
  for (const reference::Row& row : rows) {
    if (may_cut && random.one_in(30)) scenario.inputs.push_back(maker.header());
    scenario.inputs.back() += row.text;
  }
  if (rows.size() > 1 && !rows.back().text.ends_with("\r\n") && random.one_in(3)) {
    scenario.inputs.back().pop_back();
  }

  scenario.expected = maker.header();
  const std::vector<std::size_t> order = reference::sort(rows, task);
  for (const std::size_t row : order) scenario.expected += rows[row].text;
  scenario.rows = rows.size();
  scenario.rows_written = order.size();
  scenario.is_in_order = is_in_order(rows, task);
  return scenario;
}

Adjust tiny_tuning(Random& random) {
  return [seed = random.below(UINT32_MAX)](engine::Tuning& tuning) {
    Random choice(seed);
    tuning.threads = choice.pick({1, 2, 3, 5});
    tuning.chunk_bytes = choice.pick({23, 200, 1500, 20'000});
    tuning.overhang_bytes = choice.pick({1, 50, 1000});
    tuning.keyed_bytes = choice.pick({1000, 1'000'000});
    tuning.bucket_bytes = choice.pick({100, 2000, 50'000});
    tuning.most_buckets = choice.pick({1, 2, 7, 100});
    tuning.sample_bytes = choice.pick({200, 3000, 100'000});
    tuning.batch_rows = choice.pick({1, 7, 512});
    tuning.dealer_bytes = 1000;
    tuning.memory = choice.pick({5000, 30'000, 200'000, 10'000'000});
  };
}

std::vector<Source> buffers(const std::vector<std::string>& inputs) {
  std::vector<Source> sources;
  sources.reserve(inputs.size());
  for (const std::string& input : inputs) {
    sources.push_back(Source::buffer(input, "input" + std::to_string(sources.size())));
  }
  return sources;
}

}  // namespace rowsort::testing
