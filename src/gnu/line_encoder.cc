#include "gnu/line_encoder.h"

#include <algorithm>
#include <functional>

#include "gnu/input_file.h"
#include "gnu/orderings/numbers.h"
#include "gnu/orderings/versions.h"

namespace rowsort::gnu {
namespace {

// The library's hash takes no seed, so the two are stirred together.
std::uint64_t seeded_hash(std::string_view bytes, std::uint64_t seed) {
  const std::hash<std::string_view> hash;
  const std::array<std::uint64_t, 2> both = {hash(bytes), seed};
  return hash({reinterpret_cast<const char*>(both.data()), sizeof both});
}

}  // namespace

std::optional<ByteOrder> line_code(const Order& order) {
  if (!order.last_resort || CollationTable().levels() > 0) return std::nullopt;
  return ByteOrder(order.terminator, order.reverse);
}

LineEncoder::LineEncoder(const Order& order, const pipeline::KeyPrefixes* prefixes)
    : order_(order),
      prefixes_(prefixes),
      line_code_(line_code(order)),
      is_bare_(line_code_ && order.keys.empty()),
      has_fields_(std::ranges::any_of(
          order.keys, [](const Key& key) { return key.start.field > 0 || key.end; })) {
  if (const CollationTable table; table.levels() > 0) collator_.emplace(table);
}

void LineEncoder::open(std::string_view text) {
  text_ = text;
  next_ = 0;
  line_bounds_.assign(1, 0);
  find_line_ends(text, order_.terminator, line_bounds_);
  if (!has_fields_) return;
  if (order_.separator) return marks_.mark_separators(text, *order_.separator);
  // With the terminator as a blank, those that start a line end no field.
  marks_.mark_blank_runs(text, conventions_.blanks() + order_.terminator);
}

inline std::uint32_t LineEncoder::advance(std::uint32_t field, const Position& by,
                                          Line line) const {
  std::string_view rest(text_.data() + field, line.end - field);
  if (by.skips_blanks) rest = conventions_.skip_blanks(rest);
  return line.end - static_cast<std::uint32_t>(left_after(rest.size(), by.bytes));
}

inline std::string_view LineEncoder::cut(const Key& key, Line line) const {
  // A separator belongs to neither field, and blanks belong to the next.
  const std::uint32_t width = order_.separator ? 1 : 0;
  const auto start_of = [&](std::uint64_t field) {
    if (field == 0) return line.begin;
    return std::min(marks_.find(line.begin, field - 1, line.end) + width, line.end);
  };
  const std::uint32_t field = start_of(key.start.field);
  const std::uint32_t begin = advance(field, key.start, line);
  std::uint32_t end = line.end;
  if (key.end && key.end->bytes > 0) {
    end = advance(start_of(key.end->field), *key.end, line);
  } else if (key.end && key.end->field >= key.start.field) {
    end = marks_.find(field + 1 - width, key.end->field - key.start.field, line.end);
  } else if (key.end) {
    end = begin;
  }
  return {text_.data() + begin, std::max(begin, end) - begin};
}

inline void LineEncoder::append_text(std::string_view text, Bytes& keys) {
  if (collator_) return collator_->append_key(text, keys);
  char* const end = ByteOrder(order_.terminator, false).encode(text, keys.room(text.size() + 1));
  *end = '\0';
  keys.end_at(end + 1);
}

inline void LineEncoder::append_ordered(std::string_view text, Ordering ordering, Bytes& keys) {
  const auto room = [&] { return keys.room(text.size() + kNumberOverhead); };
  switch (ordering) {
    case Ordering::kText:
      return append_text(text, keys);
    case Ordering::kNumeric:
      return keys.end_at(write_numeric(text, conventions_, room()));
    case Ordering::kGeneral:
      return keys.end_at(write_general(text, conventions_, room()));
    case Ordering::kHuman:
      return keys.end_at(write_human(text, conventions_, room()));
    case Ordering::kMonth:
      return keys.push_back(static_cast<char>(conventions_.month(text)));
    case Ordering::kVersion:
      return keys.end_at(write_version(text, keys.room(max_version_bytes(text.size()))));
    case Ordering::kRandom:
      // The text follows its hash, so that no collision can mingle two keys.
      const std::size_t hash = keys.size();
      keys.resize(hash + sizeof(std::uint64_t));
      append_text(text, keys);
      store(&keys[hash],
            seeded_hash(keys.view().substr(hash + sizeof(std::uint64_t)), order_.seed));
  }
}

inline void LineEncoder::append_key(const Key& key, Line line, Bytes& keys, std::size_t enough) {
  std::string_view text = cut(key, line);
  if (key.folds_case || key.kept != Kept::kAll) {
    char* const filtered = filtered_.room(text.size());
    text = {filtered, conventions_.filter(text, key, filtered)};
  }
  const std::size_t begin = keys.size();
  const bool may_stop = enough != SIZE_MAX && collator_ && key.ordering == Ordering::kText;
  if (!may_stop || !collator_->append_key_start(text, enough - begin, keys)) {
    keys.end_at(keys.data() + begin);
    append_ordered(text, key.ordering, keys);
  }
  if (key.reverse) complement(&keys[begin], keys.end());
}

// Returns false, and adds nothing, unless the key has a prefix that suffices.
bool LineEncoder::append_prefix(Line line, Bytes& keys) {
  const std::size_t begin = keys.size();
  const std::size_t end = begin + prefixes_->size();
  for (const Key& key : order_.keys) {
    if (keys.size() < end) append_key(key, line, keys, end);
  }
  if (keys.size() < end && order_.last_resort && !line_code_) {
    append_key({.reverse = order_.reverse}, line, keys, end);
  }
  const bool suffices =
      keys.size() >= end && prefixes_->suffices(keys.view().substr(begin, end - begin));
  keys.resize(suffices ? end : begin);
  return suffices;
}

inline void LineEncoder::append_whole(Line line, Bytes& keys) {
  for (const Key& key : order_.keys) append_key(key, line, keys);
  const std::string_view whole(text_.data() + line.begin, line.end + 1 - line.begin);
  if (line_code_) {
    keys.end_at(line_code_->encode(whole, keys.room(whole.size())));
  } else if (order_.last_resort) {
    append_key({.reverse = order_.reverse}, line, keys);
  }
}

std::size_t LineEncoder::encode(Bytes& keys, std::uint64_t limit) {
  const std::size_t lines = line_bounds_.size() - 1;
  keys.clear();
  first_ = next_;
  if (is_bare_ && !done()) {
    keys.end_at(line_code_->encode(text_, keys.room(text_.size())));
    next_ = lines;
  }
  key_bounds_.assign(1, 0);
  for (; next_ < lines && keys.size() <= limit; ++next_) {
    const Line line{line_bounds_[next_], line_bounds_[next_ + 1] - 1};
    if (prefixes_ == nullptr || !append_prefix(line, keys)) append_whole(line, keys);
    if (keys.size() > 2 * kMaxLineBytes) refuse_long_line();
    key_bounds_.push_back(static_cast<std::uint32_t>(keys.size()));
  }
  return next_ - first_;
}

}  // namespace rowsort::gnu
