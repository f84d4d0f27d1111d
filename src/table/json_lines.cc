#include "table/json_lines.h"

#include <simdjson.h>

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "table/lines.h"
#include "table/row_cursor.h"

namespace rowsort::table {
namespace {

namespace json = simdjson::ondemand;

static_assert(kPadding >= simdjson::SIMDJSON_PADDING);

constexpr int kDeepest = 1000;

// Thrown inside a row, and given its place outside.
struct Fault {
  std::string what;
  Error::Kind kind = kInput;
};

template <class T>
T checked(simdjson::simdjson_result<T>&& result) {
  T value;
  if (const auto error = std::move(result).get(value)) {
    const bool is_encoding = error == simdjson::UTF8_ERROR;
    throw Fault{is_encoding ? "is not valid UTF-8" : "is not a valid JSON object"};
  }
  return value;
}

bool is_json_number(std::string_view text) {
  const auto take = [&](std::string_view any) {
    const bool found = !text.empty() && any.find(text[0]) != std::string_view::npos;
    text.remove_prefix(found ? 1 : 0);
    return found;
  };
  const auto take_digits = [&] {
    const auto count = std::ranges::find_if_not(text, is_digit) - text.begin();
    text.remove_prefix(count);
    return count > 0;
  };
  if (text.starts_with('-')) text.remove_prefix(1);
  if (text.starts_with('0')) {
    text.remove_prefix(1);
  } else if (!take_digits()) {
    return false;
  }
  if (take(".") && !take_digits()) return false;
  if (take("eE")) {
    take("+-");
    if (!take_digits()) return false;
  }
  return text.empty();
}

// Skipping a value does not count its depth, so long rows are measured first.
void check_depth(std::string_view row) {
  if (row.size() < std::size_t{2} * kDeepest) return;
  if (std::ranges::count(row, '{') + std::ranges::count(row, '[') <= kDeepest) return;
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < row.size(); ++i) {
    const char c = row[i];
    if (c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    depth += int{c == '{' || c == '['} - int{c == '}' || c == ']'};
    if (depth > kDeepest) {
      throw Fault{fmt::format("nests more than {} deep, which is the limit", with_commas(kDeepest)),
                  kLimit};
    }
  }
}

json::document parse(json::parser& parser, std::string_view row) {
  check_depth(row);
  return checked(parser.iterate(row.data(), row.size(), row.size() + kPadding));
}

// Only a name with an escape is worth the copy that unescaping makes.
std::string_view name_of(json::field& field) {
  const char* const begin = field.key().raw();
  const char* end = begin;
  while (*end != '"' && *end != '\\') ++end;
  return *end == '"' ? std::string_view(begin, end) : checked(field.unescaped_key());
}

void list_paths(json::object object, const std::string& prefix, int depth,
                std::vector<std::string>& paths) {
  constexpr int kDeepestListed = 8;
  for (auto entry : object) {
    json::field field = checked(std::move(entry));
    const std::string path = prefix + std::string(name_of(field));
    paths.push_back(path);
    if (depth < kDeepestListed && checked(field.value().type()) == json::json_type::object) {
      list_paths(checked(field.value().get_object()), path + ".", depth + 1, paths);
    }
  }
}

}  // namespace

class JsonFields::State {
 public:
  explicit State(std::span<const std::string> paths)
      : paths_(paths.begin(), paths.end()), depths_(paths.size()) {
    for (std::size_t i = 0; i < paths_.size(); ++i) wanted_.push_back({paths_[i], i});
  }

  void pick(std::string_view row, std::span<std::string_view> cells, char*& scratch) {
    std::ranges::fill(cells, std::string_view());
    row = trim(row);
    if (row.empty()) return;
    cells_ = cells;
    scratch_ = &scratch;
    wanted_.resize(paths_.size());
    json::document document = parse(parser_, row);
    visit(checked(document.get_object()), 0, 0);
    if (document.current_location().error() != simdjson::OUT_OF_BOUNDS) {
      throw Fault{"has more after its JSON object"};
    }
  }

 private:
  struct Wanted {
    std::string_view rest;  // of its path
    std::size_t cell = 0;
  };

  // The entries of wanted_ from `first` on are looked for in this object.
  // NOLINTNEXTLINE(misc-no-recursion): no deeper than the dots in a path
  void visit(json::object object, std::size_t first, int depth) {
    const std::size_t end = wanted_.size();
    for (auto entry : object) {
      json::field field = checked(std::move(entry));
      const std::string_view name = name_of(field);
      bool is_wanted = false;
      for (std::size_t i = first; i < end; ++i) {
        const Wanted wanted = wanted_[i];
        is_wanted |= wanted.rest == name;
        if (wanted.rest.size() > name.size() && wanted.rest[name.size()] == '.' &&
            wanted.rest.starts_with(name)) {
          wanted_.push_back({wanted.rest.substr(name.size() + 1), wanted.cell});
        }
      }
      if (!is_wanted && wanted_.size() == end) continue;
      const std::string_view cell = read(field.value(), end, depth, is_wanted);
      wanted_.resize(end);
      if (is_wanted)
        keep(cell, name, {wanted_.begin() + static_cast<std::ptrdiff_t>(first), wanted_.end()},
             depth);
    }
  }

  void keep(std::string_view cell, std::string_view name, std::span<const Wanted> candidates,
            int depth) {
    for (const Wanted& wanted : candidates) {
      if (wanted.rest != name) continue;
      if (cells_[wanted.cell].data() != nullptr && depths_[wanted.cell] < depth) continue;
      cells_[wanted.cell] = cell;
      depths_[wanted.cell] = depth;
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): see visit()
  std::string_view read(json::value& value, std::size_t nested, int depth, bool is_wanted) {
    const std::string_view token = trim(value.raw_json_token());
    if (token.starts_with('{')) {
      json::object object = checked(value.get_object());
      if (wanted_.size() > nested) {
        visit(object, nested, depth + 1);
        if (is_wanted) checked(object.reset());
      }
      return is_wanted ? trim(checked(object.raw_json())) : token;
    }
    if (!is_wanted) return token;
    if (token.starts_with('[')) return trim(checked(checked(value.get_array()).raw_json()));
    if (token.starts_with('"')) return read_string(value, token);
    if (token == "null") return token.substr(0, 0);
    if (token == "true" || token == "false" || is_json_number(token)) return token;
    throw Fault{fmt::format("has {}, which is not a JSON value", in_quotes(token))};
  }

  std::string_view read_string(json::value& value, std::string_view token) {
    if (token.find('\\') == std::string_view::npos) return token.substr(1, token.size() - 2);
    const std::string_view content = checked(value.get_string());
    char* const begin = *scratch_;
    *scratch_ = std::ranges::copy(content, begin).out;
    return {begin, content.size()};
  }

  json::parser parser_;
  std::vector<std::string> paths_;
  std::vector<Wanted> wanted_;  // a stack, with a stretch for each open object
  std::vector<int> depths_;     // where each cell was found
  std::span<std::string_view> cells_;
  char** scratch_ = nullptr;
};

JsonFields::JsonFields(std::span<const std::string> paths)
    : state_(std::make_unique<State>(paths)) {}

JsonFields::~JsonFields() = default;

void JsonFields::pick(std::string_view row, std::span<std::string_view> cells, char*& scratch,
                      const Window& window) {
  try {
    state_->pick(row, cells, scratch);
  } catch (const Fault& fault) {
    const auto index = static_cast<std::uint32_t>(row.data() - window.text().data());
    throw BadRow(fault.kind, fmt::format("{}: this row {}: {}. JSON Lines has one object a line; "
                                         "for a table of another kind, use --format table.",
                                         locate(window.input(), window.offset(index)), fault.what,
                                         in_quotes(row)));
  }
}

bool is_json_lines(const Extent& extent, const Hints& hints) {
  if (hints.json_lines) return *hints.json_lines;
  if (hints.delimiter) return false;
  const std::string start = read_some(*extent.input, extent.begin, kKiB);
  constexpr std::string_view kSpace = " \t\r\n";
  const std::size_t first = start.find_first_not_of(kSpace);
  const std::size_t second = start.find_first_not_of(kSpace, first + 1);
  if (first == std::string::npos || second == std::string::npos) return false;
  const bool is_object = start[first] == '{' && (start[second] == '"' || start[second] == '}');
  const bool is_array = start[first] == '[' && start[second] == '{';
  if (is_array || (is_object && start.find_first_of("\r\n", first) < second)) {
    fail(kInput,
         "{}: this is one JSON document, not JSON Lines. Write it with one object a line first, as "
         "jq -c '.[]' does for an array.",
         extent.input->name());
  }
  return is_object;
}

JsonPaths list_json_paths(const Dialect& dialect, const Extent& extent, std::uint64_t row_limit) {
  constexpr int kRowsListed = 100;
  JsonPaths paths;
  std::set<std::string> seen;
  json::parser parser;
  RowCursor row(dialect, extent, row_limit);
  for (int rows = 0; rows < kRowsListed && row.next(); ++rows) {
    std::vector<std::string> found;
    try {
      json::document document = parse(parser, row.text());
      list_paths(checked(document.get_object()), "", 0, found);
      document.rewind();
      if (paths.first_row.empty()) {
        list_paths(checked(document.get_object()), "", kDeepest, paths.first_row);
      }
    } catch (const Fault&) {
      continue;  // the sort reports it, with its line
    }
    for (std::string& path : found) {
      if (seen.insert(path).second) paths.all.push_back(std::move(path));
    }
  }
  return paths;
}

}  // namespace rowsort::table
