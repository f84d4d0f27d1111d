#include "values/address.h"

#include <algorithm>
#include <array>

#include "values/cursor.h"
#include "values/sortable.h"

namespace rowsort::values {
namespace {

struct Address {
  std::array<char, 16> bytes{};
  std::size_t size = 0;

  void push(unsigned byte) { bytes[size++] = static_cast<char>(byte); }
};

// Takes four dotted bytes, or nothing.
bool take_dotted(Cursor& at, Address& address) {
  Cursor after = at;
  std::array<unsigned, 4> parts{};
  for (unsigned& part : parts) {
    if (&part != parts.data() && !after.take('.')) return false;
    if (!after.take_number(1, 3, part) || part > 255) return false;
  }
  for (const unsigned part : parts) address.push(part);
  at = after;
  return true;
}

bool take_hex_group(Cursor& at, Address& address) {
  unsigned value = 0;
  std::size_t size = 0;
  for (; size < 4 && is_hex_digit(at.peek(size)); ++size)
    value = value * 16 + hex_value(at.peek(size));
  if (size == 0 || address.size == address.bytes.size()) return false;
  at.skip(size);
  address.push(value >> 8);
  address.push(value & 0xFF);
  return true;
}

// Takes groups with single colons between them. Dotted bytes may stand for the last two.
bool take_groups(Cursor& at, Address& address) {
  while (true) {
    if (address.size <= 12 && take_dotted(at, address)) return at.peek() != ':';
    if (!take_hex_group(at, address)) return false;
    if (at.peek(1) == ':' || !at.take(':')) return true;
  }
}

bool take_v6(Cursor& at, Address& address) {
  if (at.peek() != ':' && !take_groups(at, address)) return false;
  if (!at.take("::")) return address.size == address.bytes.size();
  Address tail;
  if (is_hex_digit(at.peek()) && !take_groups(at, tail)) return false;
  if (address.size + tail.size >= address.bytes.size()) return false;
  std::copy_n(tail.bytes.begin(), tail.size, address.bytes.end() - tail.size);
  address.size = address.bytes.size();
  return true;
}

// Zero for none or for netstat's star, and otherwise one more than the port.
bool take_port(Cursor& at, unsigned& port) {
  if (!at.take(':') || at.take('*')) return true;
  return at.take_number(1, 5, port) && port++ <= 0xFFFF;
}

std::string_view take_scope(Cursor& at) {
  if (at.peek() != '%') return {};
  return at.take_while([](char c) { return c != ']' && c != ':' && c != '/' && c != ' '; });
}

}  // namespace

bool write_ip(std::string_view text, Bytes& out) {
  Cursor at(text);
  Address address;
  const bool bracketed = at.take('[');
  const bool is_v4 = !bracketed && take_dotted(at, address);
  if (!is_v4 && !take_v6(at, address)) return false;
  std::string_view scope = take_scope(at);
  if (bracketed && !at.take(']')) return false;
  if (scope.empty()) scope = take_scope(at);
  const auto bits = static_cast<unsigned>(address.size * 8);
  unsigned prefix = bits;
  unsigned port = 0;
  if (at.take('/') ? !at.take_number(1, 3, prefix) : (is_v4 || bracketed) && !take_port(at, port)) {
    return false;
  }
  if (!at.done() || prefix > bits || scope == "%") return false;
  const bool has_more = port != 0 || !scope.empty();
  append_count(out, address.size);
  out.append({address.bytes.data(), address.size});
  append_count(out, prefix * 2 + (has_more ? 1 : 0));
  if (has_more) {
    append_natural(out, scope);
    append_count(out, port);
  }
  return true;
}

}  // namespace rowsort::values
