#include "api/reference.h"

#include <algorithm>
#include <cctype>
#include <compare>
#include <map>
#include <numeric>
#include <set>

namespace rowsort::reference {
namespace {

std::string trimmed(const std::string& text) {
  const std::size_t begin = text.find_first_not_of(" \t");
  if (begin == std::string::npos) return "";
  return text.substr(begin, text.find_last_not_of(" \t") - begin + 1);
}

std::string read_cell(const std::string& text, std::size_t& at, char delimiter) {
  std::string cell;
  while (text[at] == ' ') ++at;
  if (text[at] == '"') {
    for (++at; text[at] != '"' || text[++at] == '"'; ++at) cell += text[at];
  }
  for (; text[at] != delimiter && text[at] != '\n' && text[at] != '\r'; ++at) cell += text[at];
  return trimmed(cell);
}

enum class Type { kText, kAlpha, kNumber, kDate };

Type type_of(const std::string& cell) {
  if (cell.empty() || cell.find_first_not_of("-.0123456789") != std::string::npos) {
    return Type::kText;
  }
  return cell.size() == 10 && cell[4] == '-' ? Type::kDate : Type::kNumber;
}

bool is_absent(const std::string& cell) { return cell.empty() || cell == "N/A"; }

std::string cell_of(const Row& row, std::size_t column) {
  return column < row.cells.size() ? row.cells[column] : "";
}

bool is_of_codes(const std::vector<Row>& rows, std::size_t column) {
  std::set<std::size_t> sizes;
  bool is_mixed = false;
  for (const Row& row : rows) {
    const std::string cell = cell_of(row, column);
    if (std::ranges::any_of(cell, isspace)) return false;
    if (!cell.empty()) sizes.insert(cell.size());
    is_mixed |= std::ranges::any_of(cell, isdigit) && std::ranges::any_of(cell, isalpha);
  }
  return sizes.size() == 1 && is_mixed;
}

// A string that orders as the cell does under `alpha`, for the characters that scenarios have.
std::string alphabetical(const std::string& cell) {
  const std::string order = "\n\r -,;.\"/0abcdefghijklmnopqrstuvwxyz";
  std::string weights;
  for (std::size_t at = 0; at < cell.size();) {
    const std::size_t digits = std::min(cell.find_first_not_of("0123456789", at), cell.size()) - at;
    const auto c = static_cast<char>(digits > 0 ? '0' : std::tolower(cell[at]));
    weights += static_cast<char>(1 + order.find(c));
    if (digits > 0) weights += std::string(20 - digits, '0') + cell.substr(at, digits);
    at += std::max<std::size_t>(digits, 1);
  }
  return weights + '\0' + cell;
}

Type infer(const std::vector<Row>& rows, std::size_t column) {
  std::map<Type, std::size_t> counts;
  std::size_t present = 0;
  for (const Row& row : rows) {
    if (is_absent(cell_of(row, column))) continue;
    ++present;
    ++counts[type_of(cell_of(row, column))];
  }
  for (const auto& [type, count] : counts) {
    if (2 * count > present && type != Type::kText) return type;
  }
  return is_of_codes(rows, column) ? Type::kText : Type::kAlpha;
}

// One key of one row.
struct Cell {
  int group = 0;  // missing first, value, misfit or missing last
  double number = 0;
  std::string text;
  std::string spelling;
};

Cell read_key(const std::string& cell, Type type, const Key& key) {
  if (type == Type::kText || type == Type::kAlpha ? cell.empty() : is_absent(cell)) {
    return {key.nulls_first ? -1 : 2, 0, "", cell};
  }
  if (type == Type::kText) return {0, 0, cell, ""};
  if (type == Type::kAlpha) return {0, 0, alphabetical(cell), ""};
  if (type_of(cell) != type) return {1, 0, cell, ""};
  return type == Type::kNumber ? Cell{0, std::stod(cell), "", cell} : Cell{0, 0, cell, cell};
}

class Order {
 public:
  Order(const std::vector<Row>& rows, const Task& task) : task_(task), cells_(rows.size()) {
    for (const Key& key : task.keys) {
      const Type type = infer(rows, key.column);
      for (std::size_t row = 0; row < rows.size(); ++row) {
        cells_[row].push_back(read_key(cell_of(rows[row], key.column), type, key));
      }
    }
  }

  // By the keys from `begin` to `end`, and then perhaps by their spellings.
  [[nodiscard]] std::partial_ordering by_keys(std::size_t a, std::size_t b, std::size_t begin,
                                              std::size_t end, bool by_spellings) const {
    for (std::size_t key = begin; key < end; ++key) {
      const Cell& x = cells_[a][key];
      const Cell& y = cells_[b][key];
      if (x.group != y.group) return x.group <=> y.group;
      const auto [low, high] = task_.keys[key].descending ? std::pair(&y, &x) : std::pair(&x, &y);
      const auto order = std::tie(low->number, low->text) <=> std::tie(high->number, high->text);
      if (std::is_neq(order)) return order;
    }
    for (std::size_t key = begin; by_spellings && key < end; ++key) {
      const std::string& x = cells_[a][key].spelling;
      const std::string& y = cells_[b][key].spelling;
      if (x == y) continue;
      // Spellings order as text does, in which only the empty cell is missing.
      const bool is_less = x.empty() || y.empty() ? x.empty() == task_.keys[key].nulls_first
                                                  : (x < y) != task_.keys[key].descending;
      return is_less ? std::partial_ordering::less : std::partial_ordering::greater;
    }
    return std::partial_ordering::equivalent;
  }

  [[nodiscard]] std::partial_ordering by_group(std::size_t a, std::size_t b) const {
    return by_keys(a, b, 0, task_.per, true);
  }

  [[nodiscard]] std::partial_ordering by_tie(std::size_t a, std::size_t b) const {
    const auto order = by_group(a, b);
    return std::is_eq(order) ? by_keys(a, b, task_.per, tie_keys_, task_.unique) : order;
  }

  bool operator()(std::size_t a, std::size_t b) const {
    const auto order = by_tie(a, b);
    return std::is_lt(std::is_eq(order) ? by_keys(a, b, tie_keys_, task_.keys.size(), false)
                                        : order);
  }

 private:
  const Task& task_;
  std::size_t tie_keys_ = task_.tie_keys > 0 ? task_.tie_keys : task_.keys.size();
  std::vector<std::vector<Cell>> cells_;
};

// rows.size() for a root.
std::size_t parent_of(const std::vector<Row>& rows, std::size_t row, Tree tree) {
  const auto indent = [&](std::size_t i) { return rows[i].text.find_first_not_of(' '); };
  for (std::size_t above = row; tree == Tree::kIndent && above-- > 0;) {
    if (indent(above) < indent(row)) return above;
  }
  const std::string parent = cell_of(rows[row], 1);
  for (std::size_t other = 0; tree == Tree::kParent && other < rows.size(); ++other) {
    if (!parent.empty() && rows[other].cells[0] == parent) return other;
  }
  return rows.size();
}

// NOLINTNEXTLINE(misc-no-recursion): test trees are shallow
void descend(const std::vector<std::vector<std::size_t>>& children, std::size_t row,
             std::vector<Written>& out) {
  out.push_back({row});
  for (const std::size_t child : children[row]) descend(children, child, out);
}

}  // namespace

std::vector<Row> parse(const std::string& text, char delimiter) {
  std::vector<Row> rows;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t begin = at;
    Row row;
    do {
      row.cells.push_back(read_cell(text, at, delimiter));
    } while (text[at++] == delimiter);
    if (text.compare(at - 1, 3, "\r\r\n") == 0) ++at;
    if (text[at - 1] == '\r' && text[at] == '\n') ++at;
    row.text = text.substr(begin, at - begin);
    rows.push_back(std::move(row));
  }
  return rows;
}

std::vector<Written> sort(const std::vector<Row>& rows, const Task& task) {
  const Order order(rows, task);
  std::vector<std::size_t> sorted(rows.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  if (!task.shuffled.empty()) sorted = task.shuffled;
  std::ranges::stable_sort(sorted, std::cref(order));
  std::vector<std::vector<std::size_t>> children(rows.size() + 1);
  for (const std::size_t row : sorted) children[parent_of(rows, row, task.tree)].push_back(row);

  std::vector<Written> out;
  const std::vector<std::size_t>& roots = children.back();
  std::uint64_t in_group = 0;
  std::size_t rank = 0;
  std::size_t dense_rank = 0;
  const auto precedes = [&](std::size_t a, std::size_t b) {
    return std::is_lt(order.by_tie(a, b));
  };
  for (std::size_t i = 0; i < roots.size(); ++i) {
    const bool ties = i > 0 && !precedes(roots[i - 1], roots[i]);
    if (ties && task.unique) continue;
    if (i > 0 && std::is_neq(order.by_group(roots[i - 1], roots[i]))) in_group = dense_rank = 0;
    ++in_group;
    if (!ties) rank = in_group;
    if (!ties) ++dense_rank;
    if ((task.with_ties ? rank : in_group) > task.limit.value_or(UINT64_MAX)) continue;
    descend(children, roots[i], out);
    out.back().count = std::ranges::equal_range(roots, roots[i], precedes).size();
    out.back().rank = task.is_rank_dense ? dense_rank : rank;
  }
  return out;
}

}  // namespace rowsort::reference
