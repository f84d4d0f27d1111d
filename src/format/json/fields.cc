#include "format/json/fields.h"

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "format/json/shape.h"
#include "format/json/syntax.h"

namespace rowsort::format {
namespace {

namespace json = simdjson::ondemand;

static_assert(kPadding >= simdjson::SIMDJSON_PADDING);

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

std::string_view trim_json(std::string_view text) {
  while (!text.empty() && is_json_space(text.back())) text.remove_suffix(1);
  return trim(text);
}

std::string_view unescaped(std::string_view text, char*& scratch) {
  char* const begin = std::exchange(scratch, unescape_json(text, scratch));
  if (scratch == nullptr) throw Fault{"has a string with a bad escape"};
  return {begin, scratch};
}

// Skipping a value does not count its depth, so long rows are measured first.
void check_depth(std::string_view row) {
  if (row.size() < std::size_t{2} * kMaxJsonDepth) return;
  if (std::ranges::count(row, '{') + std::ranges::count(row, '[') <= kMaxJsonDepth) return;
  for (JsonNesting nesting{row}; !nesting.done();) {
    nesting.step();
    if (nesting.depth > kMaxJsonDepth) {
      throw Fault{
          fmt::format("nests more than {} deep, which is the limit", with_commas(kMaxJsonDepth)),
          kLimit};
    }
  }
}

json::document parse(json::parser& parser, std::string_view row) {
  check_depth(row);
  return checked(parser.iterate(row.data(), row.size(), row.size() + kPadding));
}

// Only a name with an escape is copied.
std::string_view name_of(json::field& field, std::string& scratch) {
  const char* const begin = field.key().raw();
  const char* end = begin;
  while (*end != '"' && *end != '\\') ++end;
  if (*end == '"') return {begin, end};
  while (*end != '"') end += *end == '\\' ? 2 : 1;
  scratch.resize(end - begin);
  char* to = scratch.data();
  return unescaped({begin, end}, to);
}

// Which names lead to wanted cells, for one level of a row. Finding a name takes the same time for
// any number of paths.
//
// A path is names joined by dots, and indexes in brackets. A name may hold those too, so every way
// to cut a path is kept. An element goes by its index as written: "[0]".
class PathLevel {
 public:
  struct Step {
    std::vector<std::size_t> cells;  // whose paths end here
    std::vector<std::pair<std::string_view, std::size_t>> rests;
    std::unique_ptr<PathLevel> next;

    // Null if no path goes on. It is made when first needed, as a path of n dots has 2^n cuts.
    PathLevel* inside() {
      if (!next && !rests.empty()) {
        next = std::make_unique<PathLevel>();
        for (const auto& [rest, cell] : rests) next->add(rest, cell);
      }
      return next.get();
    }
  };

  // `path` must outlive it.
  void add(std::string_view path, std::size_t cell) {
    has_indexes_ |= path.starts_with('[');
    step(path).cells.push_back(cell);
    for (std::size_t cut = 0; cut < path.size(); ++cut) {
      if (path[cut] != '.' && (path[cut] != '[' || cut == 0)) continue;
      step(path.substr(0, cut))
          .rests.emplace_back(path.substr(path[cut] == '.' ? cut + 1 : cut), cell);
    }
  }

  Step* find(std::string_view name) {
    if ((sizes_ & size_bit(name)) == 0) return nullptr;
    const auto found = steps_.find(name);
    return found == steps_.end() ? nullptr : &found->second;
  }
  [[nodiscard]] bool has_indexes() const { return has_indexes_; }

 private:
  static std::uint64_t size_bit(std::string_view name) { return 1ULL << (name.size() % 64); }
  Step& step(std::string_view name) {
    sizes_ |= size_bit(name);
    return steps_[name];
  }

  std::unordered_map<std::string_view, Step> steps_;
  std::uint64_t sizes_ = 0;  // spares most names the search
  bool has_indexes_ = false;
};

// Paths in the order that they are first met. They only match keys without case and suggest names,
// so of very many, the first do.
class PathList {
 public:
  // NOLINTNEXTLINE(misc-no-recursion): it counts its levels
  void add(json::object object, const std::string& prefix, int levels) {
    std::string scratch;
    for (auto entry : object) {
      if (paths_.size() > kMaxPaths || bytes_ > kMaxBytes) return;
      json::field field = checked(std::move(entry));
      const std::string path = prefix + std::string(name_of(field, scratch));
      if (seen_.insert(path).second) bytes_ += paths_.emplace_back(path).size();
      if (levels > 0 && field.value().raw_json_token().starts_with('{')) {
        add(checked(field.value().get_object()), path + ".", levels - 1);
      }
    }
  }

  std::vector<std::string> take() { return std::move(paths_); }

 private:
  static constexpr std::size_t kMaxPaths = 10'000;  // one more is too many keys
  static constexpr std::size_t kMaxBytes = kMiB;

  std::vector<std::string> paths_;
  std::set<std::string> seen_;
  std::size_t bytes_ = 0;
};

std::vector<std::string> list_paths(std::span<const std::string_view> objects, int levels) {
  PathList paths;
  json::parser parser;
  for (const std::string_view object : objects) {
    try {
      json::document document = parse(parser, object);
      paths.add(checked(document.get_object()), "", levels);
    } catch (const Fault&) {
      continue;  // the sort reports it, with its line
    }
  }
  return paths.take();
}

// Parses one row at a time, for its wanted cells.
class Picker {
 public:
  Picker(std::span<const Wanted> wanted, bool takes_arrays)
      : wanted_(wanted), takes_arrays_(takes_arrays), depths_(wanted.size()) {
    for (std::size_t i = 0; i < wanted.size(); ++i) paths_.add(wanted[i].name, i);
  }

  // An absent field has a null data(). Cells lie in `row`, or at `scratch` if they were rewritten.
  void pick(std::string_view row, std::span<std::string_view> cells, char*& scratch) {
    std::ranges::fill(cells, std::string_view());
    row = trim(row);
    if (row.empty()) return;
    cells_ = cells;
    saw_twice_ = false;
    scratch_ = &scratch;
    json::document document = parse(parser_, row);
    if (takes_arrays_ && row[0] == '[') {
      visit(checked(document.get_array()), paths_, 0);
    } else {
      visit(checked(document.get_object()), paths_, 0);
    }
    if (document.current_location().error() != simdjson::OUT_OF_BOUNDS) {
      throw Fault{"has more after its JSON object"};
    }
  }

  // Whether the last row had two fields at a wanted path.
  [[nodiscard]] bool saw_twice() const { return saw_twice_; }

 private:
  // NOLINTBEGIN(misc-no-recursion): no deeper than the steps of a path
  void visit(json::object object, PathLevel& level, int depth) {
    for (auto entry : object) {
      json::field field = checked(std::move(entry));
      if (PathLevel::Step* step = level.find(name_of(field, name_)))
        take(field.value(), *step, depth);
    }
  }

  void visit(json::array array, PathLevel& level, int depth) {
    std::size_t index = 0;
    for (auto entry : array) {
      json::value value = checked(simdjson::simdjson_result<json::value>(entry));
      std::array<char, 24> name{'['};
      char* const end = std::to_chars(&name[1], &name.back(), index++).ptr;
      *end = ']';
      if (PathLevel::Step* step = level.find({name.data(), end + 1})) take(value, *step, depth);
    }
  }

  template <class Container>
  std::string_view enter(Container container, PathLevel* inside, bool is_wanted, int depth) {
    if (inside != nullptr) visit(container, *inside, depth + 1);
    if (!is_wanted) return {};
    if (inside != nullptr) checked(container.reset());
    return trim_json(checked(container.raw_json()));
  }

  void take(json::value& value, PathLevel::Step& step, int depth) {
    std::string_view cell = trim_json(value.raw_json_token());
    const bool is_wanted = !step.cells.empty();
    PathLevel* const inside = step.inside();
    bool is_number = false;
    if (cell.starts_with('{')) {
      cell = enter(checked(value.get_object()), inside, is_wanted, depth);
    } else if (cell.starts_with('[')) {
      const bool is_indexed = inside != nullptr && inside->has_indexes();
      if (!is_indexed && !is_wanted) return;
      cell = enter(checked(value.get_array()), is_indexed ? inside : nullptr, is_wanted, depth);
    } else if (is_wanted) {
      is_number = cell[0] != '"';
      cell = read_scalar(cell);
    }
    keep(cell, is_number, step.cells, depth);
  }
  // NOLINTEND(misc-no-recursion)

  std::string_view read_scalar(std::string_view token) {
    if (const std::string_view cell = plain_json_cell(token); cell.data() != nullptr) return cell;
    if (token.starts_with('"')) return unescaped(token.substr(1, token.size() - 2), *scratch_);
    throw Fault{fmt::format("has {}, which is not a JSON value", in_quotes(token))};
  }

  void keep(std::string_view cell, bool is_number, std::span<const std::size_t> indexes,
            int depth) {
    char* with_comma = nullptr;
    for (const std::size_t i : indexes) {
      saw_twice_ |= cells_[i].data() != nullptr;
      if (cells_[i].data() != nullptr && depths_[i] < depth) continue;
      cells_[i] = cell;
      depths_[i] = depth;
      if (!is_number || wanted_[i].decimal == '.') continue;
      if (with_comma == nullptr) {
        with_comma = *scratch_;
        *scratch_ = std::ranges::replace_copy(cell, with_comma, '.', ',').out;
      }
      cells_[i] = {with_comma, cell.size()};
    }
  }

  json::parser parser_;
  std::span<const Wanted> wanted_;
  bool takes_arrays_;
  PathLevel paths_;
  std::vector<int> depths_;  // where each cell was found
  std::span<std::string_view> cells_;
  char** scratch_ = nullptr;
  std::string name_;
  bool saw_twice_ = false;
};

class FieldCutter : public PickedCutter {
 public:
  FieldCutter(std::vector<Wanted> wanted, std::string_view advice)
      : PickedCutter(std::move(wanted)), picker_(wanted_, advice) {}

  void prepare() override {
    const RowBatch& batch = *batch_;
    column_.resize(batch.size());
    const std::size_t count = wanted_.size();
    cells_.resize(batch.size() * count);
    picker_.start(*window_, batch);
    for (std::size_t row = 0; row < batch.size(); ++row) {
      picker_.pick(batch.cell(row, 0), {cells_.data() + row * count, count});
    }
  }

  void shrink() override { picker_.shrink(); }

 private:
  FieldPicker picker_;
};

}  // namespace

struct FieldPicker::State {
  std::span<const Wanted> wanted;
  std::string_view advice;
  bool takes_arrays;
  std::vector<JsonShape> shapes{};
  std::optional<Picker> picker{};
  Bytes scratch{};

  // Of the batch.
  const Window* window = nullptr;
  char* free_scratch = nullptr;
  bool may_match = false;
  bool may_learn = false;  // once, since rows may all differ

  void learn_shape(std::string_view row, std::span<const std::string_view> cells) {
    constexpr std::size_t kMaxShapes = 4;
    constexpr std::size_t kMaxShapeBytes = 16 * kKiB;
    auto shape = row.size() <= kMaxShapeBytes ? JsonShape::learn(row, cells) : std::nullopt;
    if (!shape) return;
    if (shapes.size() == kMaxShapes) shapes.erase(shapes.begin());
    shapes.push_back(std::move(*shape));
  }

  [[gnu::noinline]] void parse(std::string_view object, std::span<std::string_view> cells) {
    if (!picker) picker.emplace(wanted, takes_arrays);
    try {
      picker->pick(object, cells, free_scratch);
      if (std::exchange(may_learn, false) && !picker->saw_twice()) learn_shape(object, cells);
    } catch (const Fault& fault) {
      const auto index = static_cast<std::uint32_t>(object.data() - window->text().data());
      throw BadRow(fault.kind, fmt::format("{}: this row {}: {}. {}.", window->locate(index),
                                           fault.what, in_quotes(object), advice));
    }
  }
};

FieldPicker::FieldPicker(std::span<const Wanted> wanted, std::string_view advice, bool takes_arrays)
    : state_(new State{wanted, advice, takes_arrays}) {}
FieldPicker::~FieldPicker() = default;

void FieldPicker::start(const Window& window, const RowBatch& batch) {
  State& state = *state_;
  state.window = &window;
  // Only the part that is used becomes resident.
  state.free_scratch = state.scratch.room(batch.end() - batch.begin(0));
  // A shape rewrites no number.
  state.may_match = std::ranges::count(state.wanted, ',', &Wanted::decimal) == 0 &&
                    is_utf8({batch.text + batch.begin(0), batch.text + batch.end()});
  state.may_learn = state.may_match;
}

void FieldPicker::pick(std::string_view object, std::span<std::string_view> cells) {
  const auto matches = [&](JsonShape& shape) { return shape.match(object, cells); };
  if (!state_->may_match || !std::ranges::any_of(state_->shapes, matches)) {
    state_->parse(object, cells);
  }
}

void FieldPicker::shrink() {
  state_->scratch.release();
  state_->picker.reset();
}

std::span<const std::string_view> PickedCutter::cut(std::size_t index) {
  for (std::size_t row = 0; row < column_.size(); ++row) {
    std::string_view cell = cells_[row * wanted_.size() + index];
    if (cell.data() == nullptr) cell = {batch_->text, batch_->text};
    column_[row] = wanted_[index].untrimmed ? cell : trim(cell);
  }
  return column_;
}

bool PickedCutter::has_column(std::size_t index) const {
  for (std::size_t i = index; i < cells_.size(); i += wanted_.size()) {
    if (cells_[i].data() != nullptr) return true;
  }
  return false;
}

std::unique_ptr<CellCutter> make_field_cutter(std::vector<Wanted> wanted, std::string_view advice) {
  return std::make_unique<FieldCutter>(std::move(wanted), advice);
}

void list_json_paths(const Format& format, const Extent& rows, std::uint64_t row_limit,
                     Head& head) {
  constexpr std::uint32_t kRowsListed = 100;
  Window window;
  RowBatch batch;
  for (std::uint64_t size = 64 * kKiB; rows.size() > 0; size *= 4) {
    window.load(rows, std::min(size, row_limit), head.line_end, head.dialect.row_ends);
    format.split(window, {window.text(), 0, UINT32_MAX, kRowsListed}, batch);
    if (batch.size() > 0) break;
    if (window.reaches_end() || size >= row_limit) format.refuse_row(window, 0, row_limit);
  }

  std::vector<std::string_view> objects;
  for (std::size_t row = 0; rows.size() > 0 && row < batch.size(); ++row) {
    objects.push_back(batch.cell(row, 0));
  }
  head.default_keys = first_json_fields(objects);
  head.names = json_paths(objects);
}

std::vector<std::string> first_json_fields(std::span<const std::string_view> objects) {
  for (const std::string_view& object : objects) {
    if (auto fields = list_paths({&object, 1}, 0); !fields.empty()) return fields;
  }
  return {};
}

std::vector<std::string> json_paths(std::span<const std::string_view> objects) {
  constexpr int kLevelsListed = 8;
  return list_paths(objects, kLevelsListed);
}

}  // namespace rowsort::format
