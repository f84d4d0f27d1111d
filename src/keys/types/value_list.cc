#include "keys/types/value_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cerrno>
#include <fstream>
#include <functional>
#include <mutex>
#include <system_error>

#include "base/buffer.h"
#include "base/fail.h"
#include "base/text.h"
#include "io/encoding.h"
#include "keys/syntax/key_syntax.h"
#include "keys/unicode.h"

namespace rowsort::keys {

struct ValueList::Table {
  static constexpr std::uint32_t kFree = UINT32_MAX;

  Bytes text;
  Buffer<std::uint32_t> bounds;  // of the values in `text`, from 0
  Buffer<std::uint32_t> slots;   // ranks, by open addressing; a power of two, at most half full
  std::once_flag folding;
  ValueList folded;

  Table() {
    bounds.push_back(0);
    slots.assign(16, kFree);
  }

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(bounds.size() - 1); }
  [[nodiscard]] std::string_view at(std::size_t rank) const {
    return {text.data() + bounds[rank], text.data() + bounds[rank + 1]};
  }
  // The slot that holds `value`, or the free one where it belongs.
  [[nodiscard]] std::size_t find(std::string_view value) const {
    const std::size_t mask = slots.size() - 1;
    std::size_t slot = std::hash<std::string_view>()(value) & mask;
    while (slots[slot] != kFree && at(slots[slot]) != value) slot = (slot + 1) & mask;
    return slot;
  }
  void grow() {
    const std::size_t doubled = 2 * slots.size();
    slots.release();
    slots.assign(doubled, kFree);
    for (std::uint32_t rank = 0; rank < size(); ++rank) slots[find(at(rank))] = rank;
  }
};

void ValueList::add(std::string_view value) {
  if (!table_) table_ = std::make_shared<Table>();
  Table& table = *table_;
  assert(table_.use_count() == 1 && table.text.size() + value.size() <= kMaxBytes);
  std::uint32_t& slot = table.slots[table.find(value)];
  if (slot != Table::kFree) return;
  slot = table.size();
  table.text.append(value);
  table.bounds.push_back(static_cast<std::uint32_t>(table.text.size()));
  if (table.size() > table.slots.size() / 2) table.grow();
}

std::optional<std::uint32_t> ValueList::rank(std::string_view value) const {
  const std::uint32_t found = table_ ? table_->slots[table_->find(value)] : Table::kFree;
  return found == Table::kFree ? std::nullopt : std::optional(found);
}

std::size_t ValueList::size() const { return table_ ? table_->size() : 0; }

std::string_view ValueList::operator[](std::size_t rank) const { return table_->at(rank); }

std::uint64_t ValueList::resident_bytes() const {
  if (!table_) return 0;
  return table_->text.size() + sizeof(std::uint32_t) * (size() + table_->slots.size());
}

const ValueList& ValueList::folded() const {
  if (!table_) return *this;
  std::call_once(table_->folding, [&] {
    std::string value;
    for (std::size_t rank = 0; rank < size(); ++rank) {
      fold_case(table_->at(rank), value);
      table_->folded.add(value);
    }
  });
  return table_->folded;
}

bool ValueList::operator==(const ValueList& other) const {
  if (!table_ || !other.table_ || table_ == other.table_) return table_ == other.table_;
  return table_->text.view() == other.table_->text.view() &&
         std::ranges::equal(table_->bounds, other.table_->bounds);
}

ValueList parse_value_list(std::string_view list) {
  ValueList items;
  std::string normal;
  Cursor at(list);
  do {
    at.take_while(is_blank);
    const std::optional<std::string> quoted = take_quoted(at);
    const std::string_view bare = trim(at.take_while([](char c) { return c != ','; }));
    if (quoted && !bare.empty()) {
      fail(kUsage, "in order(...), {} follows a closing quote. Double a quote inside a value.",
           in_quotes(bare));
    }
    const std::string_view item = quoted ? trim(*quoted) : bare;
    if (item.empty()) {
      fail(kUsage,
           "order(...) needs its values, none of them empty: order(low,high) or order(@FILE).");
    }
    items.add(to_nfc(io::CellDecoder().decode(item), normal));
  } while (at.take(','));
  return items;
}

// Lines are decoded as cells are, so a list saved by the same program as the table matches it.
ValueList read_value_list(const std::string& path, std::uint64_t limit) {
  limit = std::min(limit, ValueList::kMaxBytes / 8);  // decoding and NFC can lengthen a line
  errno = 0;
  std::ifstream file(path, std::ios::binary);
  const io::CellDecoder decoder;
  ValueList list;
  std::string line;
  std::string normal;
  const auto end_line = [&] {
    if (list.size() == 0 && line.starts_with("\uFEFF")) line.erase(0, 3);
    const std::string_view value = trim(trim(line).substr(0, trim(line).find('\t')));
    if (!value.empty()) list.add(to_nfc(decoder.decode(value), normal));
    line.clear();
  };
  for (char c = 0; file.get(c);) {
    if (c == '\0')
      fail(kUsage, "{} is not a list of values in UTF-8, one a line.", printable(path));
    if (is_line_end(c)) {
      end_line();
    } else {
      line += c;
    }
    if (list.resident_bytes() + 2 * line.size() > limit) {
      fail(kLimit,
           "the list {} needs more than {}, its share of the budget. Give a larger --memory, or a "
           "shorter list.",
           printable(path), byte_size(limit));
    }
  }
  if (!file.eof()) {
    const int code = errno;
    throw Error(Error::Kind::kSystem,
                fmt::format("cannot read the list {}: {}", printable(path),
                            std::generic_category().message(code)),
                code);
  }
  end_line();
  if (list.size() == 0) {
    fail(kUsage, "the list {} is empty. Give one value a line.", printable(path));
  }
  return list;
}

}  // namespace rowsort::keys
