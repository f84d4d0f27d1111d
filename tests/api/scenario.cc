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
        line_end_(random.pick({"\n", "\n", "\r\n", "\r", "\r\r\n"})),
        is_messy_(random.one_in(2)) {
    for (std::size_t i = 2; i < kColumns; ++i) columns_.emplace_back(random);
  }

  [[nodiscard]] const std::string& line_end() const { return line_end_; }

  [[nodiscard]] std::string header(const Options& adding = {}) const {
    if (is_json_) return "";
    std::string text = fmt::format("c0{0}c1{0}c2{0}c3{0}c4{0}c5", delimiter_);
    for (const std::string& name : {adding.count, adding.rank, adding.dense_rank}) {
      if (!name.empty()) text += delimiter_ + name;
    }
    return text + line_end_;
  }

  [[nodiscard]] std::string numbered(const reference::Row& row, const reference::Written& written,
                                     const Options& adding) const {
    std::string cells;
    const auto add = [&](const std::string& name, std::size_t number) {
      if (name.empty()) return;
      if (cells.empty()) cells.assign(kColumns - row.cells.size(), delimiter_);
      cells += is_json_ ? fmt::format(",\"{}\":{}", name, number)
                        : fmt::format("{}{}", delimiter_, number);
    };
    add(adding.count, written.count);
    add(adding.rank + adding.dense_rank, written.rank);
    std::string text = row.text;
    return text.insert(text.find_last_not_of("\r\n") + (is_json_ ? 0 : 1), cells);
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

// Some of the leading keys, but none up to a column's second key, which no name could mean.
std::size_t pick_leading_keys(Random& random, const Options& options, std::size_t least) {
  const std::size_t count = random.between(least, options.key_list.size());
  const auto first =
      std::ranges::find(options.key_list, options.key_list[count - 1].column, &Key::column);
  return first == options.key_list.begin() + static_cast<std::ptrdiff_t>(count - 1) ? count : 0;
}

void choose_groups(Random& random, reference::Task& task, Options& options) {
  const bool ranks = !options.rank.empty();
  if ((task.limit || ranks) && random.one_in(2)) {
    task.per = pick_leading_keys(random, options, 1);
    const bool may_name = task.per > 0 && !(ranks && task.per == task.keys.size());
    if (may_name && random.one_in(2)) options.per_key = options.key_list[task.per - 1].column;
    if (options.per_key.empty()) options.per = task.per;
  }
  if ((ranks || task.unique || task.with_ties) && random.one_in(2)) {
    task.tie_keys = pick_leading_keys(random, options, std::max<std::size_t>(task.per, 1));
    if (task.tie_keys > 0) options.ties_on = options.key_list[task.tie_keys - 1].column;
  }
  task.is_rank_dense = ranks && random.one_in(2);
  if (task.is_rank_dense) std::swap(options.rank, options.dense_rank);
}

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
    if (random.one_in(4)) options.rank = "place";
    if (task.unique && random.one_in(2)) options.count = "n";
    task.with_ties = task.limit && random.one_in(2);
    choose_groups(random, task, options);
    options.shuffle = random.one_in(4);
    if (options.shuffle) options.seed = random.below(1000);
  } else {
    options.tree = task.tree == Tree::kIndent ? "indent" : "c0,c1";
  }
  options.unique = task.unique;
  options.limit = task.limit;
  options.with_ties = task.with_ties;
  return task;
}

// One seed moves the rows of any table of that length alike.
std::vector<std::size_t> shuffled_numbers(std::size_t count, std::optional<std::uint64_t> seed) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += std::to_string(i) + '\n';
  std::string output;
  sort({Source::buffer(text)}, Target::buffer(output),
       {.header_rows = 0, .shuffle = true, .seed = seed});
  std::vector<std::size_t> numbers;
  for (const auto& row : reference::parse(output, ',')) numbers.push_back(std::stoul(row.text));
  return numbers;
}

bool is_in_order(const std::vector<reference::Row>& rows, reference::Task task) {
  task.limit.reset();
  task.per = 0;
  task.shuffled.clear();
  if (!task.unique) task.tie_keys = 0;
  const auto order = reference::sort(rows, task);
  return order.size() == rows.size() && std::ranges::is_sorted(order, {}, &reference::Written::row);
}

}  // namespace

Scenario make_scenario(Random& random) {
  Scenario scenario;
  reference::Task task = make_task(random, scenario.options);
  TableMaker maker(random, task.tree);
  if (random.one_in(2)) maker.describe(scenario.options);  // or else it is all detected
  std::vector<reference::Row> rows = maker.rows(random.below(random.pick({4, 60, 600})));
  if (random.one_in(4)) {
    // Sorted, or nearly so.
    std::vector<reference::Row> sorted;
    for (const auto& written : reference::sort(rows, {task.keys, task.tree, task.unique, {}, 0})) {
      sorted.push_back(rows[written.row]);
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

  const Options& options = scenario.options;
  if (options.shuffle) task.shuffled = shuffled_numbers(rows.size(), options.seed);
  scenario.expected = scenario.header = maker.header(options);
  const std::vector<reference::Written> order = reference::sort(rows, task);
  for (const reference::Written& written : order) {
    const reference::Row& row = rows[written.row];
    scenario.written.push_back({maker.numbered(row, written, options), row.cells});
    scenario.expected += scenario.written.back().text;
  }
  scenario.rows = rows.size();
  scenario.rows_written = order.size();
  scenario.is_in_order = is_in_order(rows, task);
  return scenario;
}

Options without_results(Options options) {
  options.limit = options.seed = std::nullopt;
  options.rank = options.dense_rank = options.count = options.per_key = "";
  if (!options.unique) options.ties_on = "";
  options.with_ties = options.shuffle = false;
  options.per = 0;
  return options;
}

std::vector<Source> sources_of(const std::vector<std::string>& inputs, bool as_streams) {
  std::vector<Source> sources;
  sources.reserve(inputs.size());
  for (const std::string& input : inputs) {
    const std::string name = "input" + std::to_string(sources.size());
    const auto read = [rest = std::string_view(input)](char* data, std::size_t size) mutable {
      size = rest.copy(data, size);
      rest.remove_prefix(size);
      return size;
    };
    sources.push_back(as_streams ? Source::reader(read, name) : Source::buffer(input, name));
  }
  return sources;
}

}  // namespace rowsort::testing
