// The plain twin of the whole pipeline: a simple parser and std::stable_sort. It knows only short
// decimals, ISO dates and ASCII text, and shares no code with the library.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rowsort::reference {

struct Row {
  std::string text;  // with its line end
  std::vector<std::string> cells;
};

// The text must end with a line end.
std::vector<Row> parse(const std::string& text, char delimiter);

struct Key {
  std::size_t column = 0;
  bool descending = false;
  bool nulls_first = false;
};

enum class Tree { kNone, kIndent, kParent };

struct Task {
  std::vector<Key> keys;
  Tree tree = Tree::kNone;  // by parent: ids are in column 0, and parents in column 1
  bool unique = false;
  std::optional<std::uint64_t> limit;
  std::size_t per = 0;
  bool with_ties = false;
  // The rows as a shuffle with no key orders them, if rows that tie are to come in that order.
  std::vector<std::size_t> shuffled{};
  std::size_t tie_keys = 0;  // 0 for all
  bool is_rank_dense = false;
};

struct Written {
  std::size_t row = 0;
  std::size_t count = 0;  // of the rows that tie with it
  std::size_t rank = 0;
};

// The rows to write, in order.
std::vector<Written> sort(const std::vector<Row>& rows, const Task& task);

}  // namespace rowsort::reference
