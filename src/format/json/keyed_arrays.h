// Finds the arrays of a document whose elements have the keys.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "format/json/json_facts.h"
#include "format/json/reader.h"

namespace rowsort::format {

// So many keys have a bit each.
inline constexpr std::size_t kMarkedKeys = 64;

// Call it after each kScalar and kOpen. If a key's path leads to that value from a row, it sets the
// key's bit in the row's container. Returns the bits of those that lead there from the root.
std::uint64_t mark_keys(const JsonKeys& keys, std::span<JsonContainer> parents);

// Those of all the keys. Past kMarkedKeys, the first stand for the rest.
std::uint64_t key_bits(const JsonKeys& keys);

// The name of the member in hand; empty if the value is no member's.
std::string_view name_under(std::span<const JsonContainer> parents);

// Whether what has been read of `array` makes it a table. It is the value of the member `name`.
bool has_keys(const JsonKeys& keys, const JsonContainer& array, std::string_view name);

// Each as it closes, so an inner one, which lies in a row of another, comes before that. An inner
// one with a single element is left out. Throws JsonFault.
void for_each_keyed_array(const Extent& document, const JsonKeys& keys,
                          const std::function<void(const JsonContainer&, bool is_inner)>& use);

// False proves that a padded row holds no such inner one, and none that gives JsonKeys kin. Most
// rows take only a search for a name.
bool may_hold_keyed_array(std::string_view row, const JsonKeys& keys);

}  // namespace rowsort::format
