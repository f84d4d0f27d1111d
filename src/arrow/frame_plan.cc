#include "arrow/frame_plan.h"

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>

#include "arrow/values.h"
#include "base/fail.h"
#include "pipeline/request.h"

namespace rowsort::arrow {
namespace {

bool is_same_array(const ArrowArray& a, const ArrowArray& b) {
  return a.offset == b.offset && a.length == b.length &&
         std::ranges::equal(std::span(a.buffers, a.n_buffers), std::span(b.buffers, b.n_buffers));
}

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

// A key that names another type than the column's reads the values as text.
FramePlan::KeyColumn bind_key(keys::ColumnKey& key, Column column, const std::string& table,
                              bool names_missing) {
  ValueType& type = column.type;
  if (type.kind == Kind::kUnsupported) {
    fail(kUsage, "{}: {} holds {}, which cannot be a key. Name other keys, or convert it.", table,
         keys::label(key), type.description);
  }
  const bool names_none = key.type.name.empty();
  type.is_ordered = type.is_ordered && type.kind != Kind::kNull &&
                    (names_none || key.type.name == type.ordered_as);
  auto ranks = type.is_ordered ? rank_places(column) : std::vector<Slot>();
  if (!ranks) {
    fail(kInput,
         "{}: the chunks of {} order their categories differently. Unify their dictionaries, or "
         "use {}.",
         table, keys::label(key), keys::spelling(key, "order(...)"));
  }
  const bool is_typed =
      type.is_ordered || (!has_strings(type) && (names_none || key.type.name == type.key_type()));
  if (type.counts_periods && (!is_typed || names_missing)) {
    fail(kUsage,
         "{}: {} holds periods, which Arrow keeps as counts, so no other type and no missing= can "
         "apply. Sort the table that its to_pandas() gives.",
         table, keys::label(key));
  }
  // A typed key has nothing to infer, and nothing to warn of.
  if (is_typed || (names_none && type.kind == Kind::kBinary)) key.type = {.name = "bytes"};
  return {std::move(column), is_typed, std::move(*ranks)};
}

}  // namespace

FramePlan::FramePlan(const pipeline::Request& request, const Frame& frame)
    : name(printable(frame.name)), rows(frame.rows) {
  std::vector<std::string> names;
  names.reserve(frame.columns.size());
  for (const std::string& column : frame.columns) names.emplace_back(trim(column));
  if (std::ranges::all_of(names, &std::string::empty)) names.clear();
  if (frame.columns.empty()) fail(kUsage, "{}: there is no column to sort by", name);
  key = pipeline::plan_keys(request, request.keys.resolve(names, frame.columns.size(), name));

  std::map<std::size_t, Column> fetched;
  for (keys::ColumnKey& one : key.keys) {
    if (!fetched.contains(one.column)) fetched.emplace(one.column, frame.column(one.column));
    const Column& column = fetched.at(one.column);
    if (column.rows() != rows) fail(kInput, "{}: the table changed while it was read", name);
    columns.push_back(bind_key(one, column, name, !key.rules.missing.empty()));
  }
}

std::string FramePlan::locate(std::uint64_t row) const {
  return fmt::format("{}, row {}", name, row);
}

}  // namespace rowsort::arrow
