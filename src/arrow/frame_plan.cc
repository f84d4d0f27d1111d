#include "arrow/frame_plan.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "arrow/values.h"
#include "base/fail.h"
#include "keys/let/binder.h"
#include "pipeline/request.h"

namespace rowsort::arrow {
namespace {

// Whether the shorter is the start of the longer.
bool dictionaries_agree(const ValueType& type, const ArrowArray& a, const ArrowArray& b) {
  if (is_same_array(a, b)) return true;
  Bytes one;
  Bytes other;
  const auto spell = [&](const ArrowArray& values, std::int64_t index, Bytes& out) {
    const Slot slot = values.offset + index;
    out.clear();
    if (!is_null(values, slot)) spell_value(type, values, slot, out);
    return out.view();
  };
  for (std::int64_t i = 0; i < std::min(a.length, b.length); ++i) {
    if (spell(a, i, one) != spell(b, i, other)) return false;
  }
  return true;
}

// A value ranks by its first place. Nothing if the chunks' dictionaries disagree.
std::optional<std::vector<Slot>> rank_places(const Column& column) {
  const ArrowArray* longest = nullptr;
  for (const ArrayChunk& chunk : column.chunks) {
    const ArrowArray& values = chunk.values();
    if (longest != nullptr && !dictionaries_agree(column.type, *longest, values)) return {};
    if (longest == nullptr || values.length > longest->length) longest = &values;
  }
  std::vector<Slot> ranks(longest == nullptr ? 0 : longest->length, kNullSlot);
  std::unordered_map<std::string, Slot> first_places;
  Bytes value;
  for (Slot place = 0; place < std::ssize(ranks); ++place) {
    if (is_null(*longest, longest->offset + place)) continue;
    value.clear();
    spell_value(column.type, *longest, longest->offset + place, value);
    if (value.empty() && !has_strings(column.type)) continue;  // NaN
    ranks[place] = first_places.try_emplace(std::string(value.view()), place).first->second;
  }
  return ranks;
}

// Whether a key on strings takes them as they are stored. If not, it is given any type it needs.
bool takes_stored_strings(keys::ColumnKey& key, const ValueType& type,
                          const keys::CellRules& rules) {
  if (!key.type.name.empty()) return key.type.name == "bytes";
  if (type.kind == Kind::kBinary) return true;
  if (!rules.collate.name.empty()) key.type = rules.collate;
  if (key.type.name.empty() && rules.ignore_case) key.type.name = "nocase";
  return key.type.name.empty();
}

// A key that names another type than the column's reads the values as text, and so does an operand.
KeyColumn bind_key(keys::ColumnKey& key, Column column, const FramePlan& plan) {
  ValueType& type = column.type;
  if (type.kind == Kind::kUnsupported) {
    fail(kUsage, "{}: {} holds {}, which cannot be a key. Name other keys, or convert it.",
         plan.name, keys::label(key), type.description);
  }
  const bool orders = key.use == keys::ColumnKey::Use::kOrder;
  const bool is_stored = plan.order == Order::kStored;
  const bool names_none = key.type.name.empty();
  type.is_ordered = type.is_ordered && orders && !is_stored && type.kind != Kind::kNull &&
                    (names_none || key.type.name == type.ordered_as);
  const bool has_own_order =
      has_strings(type) ? orders && is_stored && takes_stored_strings(key, type, plan.key.rules)
                        : orders && (names_none || key.type.name == type.key_type());
  const bool is_typed = type.is_ordered || has_own_order;
  if (type.counts_periods && (!is_typed || !plan.key.rules.missing.empty())) {
    fail(kUsage,
         "{}: {} holds periods, which Arrow keeps as counts, so no other type and no missing= can "
         "apply. Sort the table that its to_pandas() gives.",
         plan.name, keys::label(key));
  }
  if (is_typed || (names_none && type.kind == Kind::kBinary)) key.type = {.name = "bytes"};
  if (is_typed) key.own_type = type.is_ordered ? "order" : type.key_type();
  if (is_typed && key.own_type.empty()) key.own_type = "bytes";
  return {.column = std::move(column), .is_typed = is_typed};
}

// Finds keys among a frame's names.
class KeyFinder {
 public:
  explicit KeyFinder(const Frame& frame) : frame_(frame), table_(printable(frame.name)) {
    std::unordered_set<std::string_view> outer;
    for (const std::string& name : frame.names) {
      const bool is_nested = names_.size() >= frame.width;
      if (!is_nested) outer.insert(name);
      names_.emplace_back(is_nested && outer.contains(name) ? "" : trim(name));
    }
    if (std::ranges::all_of(names_, &std::string::empty)) names_.clear();
  }

  [[nodiscard]] std::vector<keys::ColumnKey> find(
      const keys::KeyRequest& request, std::span<const std::string> computed = {}) const {
    if (request.empty() && frame_.default_keys) return default_keys(*frame_.default_keys);
    // A nested field has no position, and is no key by default.
    const bool may_be_nested = !request.empty() && request.last_position() <= frame_.width;
    const std::size_t count = may_be_nested ? names_.size() : std::min(names_.size(), frame_.width);
    return request.resolve(std::span(names_).first(count), frame_.width, table_, computed);
  }

 private:
  [[nodiscard]] std::vector<keys::ColumnKey> default_keys(
      std::span<const std::size_t> positions) const {
    auto found = keys::KeyRequest("").resolve({}, positions.size(), table_);
    for (keys::ColumnKey& key : found) {
      key.column = positions[key.column];
      key.name = frame_.names[key.column];
    }
    return found;
  }

  const Frame& frame_;
  std::string table_;
  std::vector<std::string> names_;
};

}  // namespace

FramePlan::FramePlan(const pipeline::Request& request, const Frame& frame)
    : name(printable(frame.name)),
      names(frame.names.begin(), frame.names.begin() + static_cast<std::ptrdiff_t>(frame.width)),
      rows(frame.rows),
      order(frame.order) {
  if (frame.width == 0) fail(kUsage, "{}: there is no column to sort by", name);
  pipeline::refuse_taken_names(request.selection, name, names);
  pipeline::refuse_redefinitions(request.let, name, names);
  const KeyFinder finder(frame);
  const bool has_no_key = request.selection.shuffle_seed && request.keys.empty();
  key = pipeline::plan_keys(request, has_no_key ? std::vector<keys::ColumnKey>()
                                                : finder.find(request.keys, request.let.names));
  key.shuffle_seed = request.selection.shuffle_seed;

  std::map<std::size_t, Column> fetched;
  const auto fetch = [&](std::size_t position) -> const Column& {
    if (!fetched.contains(position)) fetched.emplace(position, frame.column(position));
    const Column& column = fetched.at(position);
    if (column.rows() != rows) fail(kInput, "{}: the table changed while it was read", name);
    return column;
  };
  const auto find_operand = [&](const keys::Term& term) {
    const std::array wanted = {keys::key_for(term)};
    keys::ColumnKey operand = finder.find(keys::KeyRequest("", wanted)).front();
    operand.type.name = fetch(operand.column).type.key_type();
    return operand;
  };
  keys::bind_definitions(request.let, find_operand, key);
  key.types.resize(key.keys.size());

  for (keys::ColumnKey& one : key.keys) {
    columns.push_back(one.term ? KeyColumn{.column = {}, .is_computed = true}
                               : bind_key(one, fetch(one.column), *this));
    const Column& column = columns.back().column;
    if (column.type.is_ordered) rank_categories(columns.size() - 1, column);
  }
}

void FramePlan::rank_categories(std::size_t index, const Column& column) {
  auto ranks = rank_places(column);
  if (!ranks) refuse_categories(index);
  columns[index].ranks = std::move(*ranks);
}

void FramePlan::refuse_categories(std::size_t index) const {
  fail(kInput,
       "{}: the chunks of {} order their categories differently. Unify their dictionaries, or use "
       "{}.",
       name, keys::label(key.keys[index]), keys::spelling(key.keys[index], "order(...)"));
}

}  // namespace rowsort::arrow
