// order(a,b,...) and order(@FILE): the values as listed.
#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <unordered_map>

#include "base/fail.h"
#include "base/text.h"
#include "keys/batch.h"
#include "keys/cursor.h"
#include "keys/key_syntax.h"
#include "keys/unicode.h"

namespace rowsort::keys {
namespace {

std::vector<std::string> split_list(std::string_view list) {
  std::vector<std::string> items;
  Cursor at(list);
  do {
    at.take_while(is_blank);
    const std::optional<std::string> quoted = take_quoted(at);
    const std::string_view bare = trim(at.take_while([](char c) { return c != ','; }));
    if (quoted && !bare.empty()) {
      fail(kUsage, "in order(...), {} follows a closing quote. Double a quote inside a value.",
           in_quotes(bare));
    }
    items.emplace_back(quoted ? trim(*quoted) : bare);
    if (items.back().empty()) {
      fail(kUsage,
           "order(...) needs its values, none of them empty: order(low,high) or order(@FILE).");
    }
  } while (at.take(','));
  return items;
}

// Lines are decoded as cells are, so a list saved by the same program as the table matches it.
std::vector<std::string> read_list(const std::string& path) {
  errno = 0;
  std::ifstream file(path, std::ios::binary);
  const io::CellDecoder decoder;
  std::vector<std::string> items;
  for (std::string line; std::getline(file, line);) {
    Cursor at(line);
    if (items.empty()) at.take("\uFEFF");
    if (line.find('\0') != std::string::npos) {
      fail(kUsage, "{} is not a list of values in UTF-8, one a line.", printable(path));
    }
    do {
      const std::string_view item = trim(at.take_while([](char c) { return c != '\r'; }));
      if (!item.empty()) items.push_back(decoder.decode(item));
    } while (at.take('\r'));
  }
  if (!file.eof()) {
    const int code = errno;
    throw Error(Error::Kind::kSystem,
                fmt::format("cannot read the list {}: {}", printable(path),
                            std::generic_category().message(code)),
                code);
  }
  if (items.empty()) fail(kUsage, "the list {} is empty. Give one value a line.", printable(path));
  return items;
}

class OrderParser : public Parser {
 public:
  explicit OrderParser(const std::vector<std::string>& listed) {
    values_.reserve(listed.size());
    for (const std::string& value : listed) {
      // A value that is listed twice keeps its first rank.
      ranks_.emplace(values_.emplace_back(to_nfc(value, normal_)), ranks_.size());
    }
  }

  bool write(Cell& cell, io::Bytes& out) override {
    const auto found = ranks_.find(to_nfc(cell.text, normal_));
    if (found != ranks_.end()) append_count(out, found->second);
    return found != ranks_.end();
  }

  void encode(Batch& batch) override {
    batch.encode_quickly([&](std::string_view cell, char* to) -> char* {
      if (cell.empty() || !swar::is_ascii(cell)) return nullptr;
      const auto found = ranks_.find(cell);
      return found == ranks_.end() ? nullptr : put_count(to, found->second);
    });
  }

 private:
  std::vector<std::string> values_;
  std::unordered_map<std::string_view, std::size_t> ranks_;  // views of values_
  std::string normal_;
};

class OrderType : public Type {
 public:
  OrderType() : Type({.name = "order", .a_value = "a listed value", .values = "listed values"}) {}

  void prepare(TypeSpec& spec) const override {
    spec.listed = spec.argument.starts_with('@') ? read_list(spec.argument.substr(1))
                                                 : split_list(spec.argument);
  }

  [[nodiscard]] std::unique_ptr<Parser> parser(const TypeSpec& spec,
                                               const Reading& /*reading*/) const override {
    return std::make_unique<OrderParser>(spec.listed);
  }
};

}  // namespace

const Type& order_type() {
  static const OrderType kType;
  return kType;
}

}  // namespace rowsort::keys
