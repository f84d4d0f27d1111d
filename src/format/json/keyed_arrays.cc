#include "format/json/keyed_arrays.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <optional>
#include <vector>

#include "base/text.h"

namespace rowsort::format {
namespace {

// Takes the step from `in` to its row in hand off the end of `path`, if it is there.
bool take_last_step(std::string_view& path, const JsonContainer& in) {
  std::array<char, 24> index{'['};
  std::string_view step = in.name;
  if (in.is_array) {
    if (!path.ends_with(']')) return false;
    char* const end = std::to_chars(&index[1], &index.back(), in.count - 1).ptr;
    *end = ']';
    step = {index.data(), end + 1};
  }
  if (!path.ends_with(step)) return false;
  path.remove_suffix(step.size());
  if (in.is_array || path.empty()) return true;
  if (path.size() == 1 || !path.ends_with('.')) return false;
  path.remove_suffix(1);
  return true;
}

// The index of the parent from which `path` leads to the value in hand.
std::optional<std::size_t> start_of_path(std::string_view path,
                                         std::span<const JsonContainer> parents) {
  for (std::size_t level = parents.size(); level-- > 0 && take_last_step(path, parents[level]);) {
    if (path.empty()) return level;
  }
  return std::nullopt;
}

// Reads ahead, as far as it takes.
bool turns_out_keyed(const Extent& array, const JsonKeys& keys, std::string_view name) {
  JsonReader reader(array);
  for (JsonReader::Step step{}; (step = reader.next()) != JsonReader::kEnd;) {
    if (step == JsonReader::kClose || reader.parents().empty()) continue;
    mark_keys(keys, reader.parents());
    if (has_keys(keys, reader.parents()[0], name)) return true;
  }
  return false;
}

// The end of the path's last name, as any program would write it. It may be empty.
std::string_view plain_ending(std::string_view path) {
  const auto is_plain = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
  return {std::find_if_not(path.rbegin(), path.rend(), is_plain).base(), path.end()};
}

bool has_name_in_array(std::string_view row, const JsonKeys& keys) {
  const std::size_t open = row.find('[');
  if (open == std::string_view::npos) return false;
  const std::string_view ending = plain_ending(keys.paths[0]);
  if (ending.empty()) return true;
  const std::size_t object = row.find('{', open);
  if (object == std::string_view::npos) return false;
  row.remove_prefix(object);
  const void* const close = memrchr(row.data(), ']', row.size());
  return close != nullptr &&
         std::string_view(row.data(), static_cast<const char*>(close)).find(ending) != row.npos;
}

}  // namespace

std::uint64_t mark_keys(const JsonKeys& keys, std::span<JsonContainer> parents) {
  std::uint64_t from_root = 0;
  for (std::size_t key = 0; key < std::min(keys.paths.size(), kMarkedKeys); ++key) {
    if (const auto level = start_of_path(keys.paths[key], parents)) {
      (*level == 0 ? from_root : parents[*level - 1].keys) |= std::uint64_t{1} << key;
    }
  }
  return from_root;
}

std::uint64_t key_bits(const JsonKeys& keys) {
  const std::size_t count = keys.paths.size();
  return count >= kMarkedKeys ? UINT64_MAX : (std::uint64_t{1} << count) - 1;
}

std::string_view name_under(std::span<const JsonContainer> parents) {
  if (parents.empty()) return "";
  const auto& parent = parents.back();
  return parent.is_array ? "" : std::string_view(parent.name);
}

bool has_keys(const JsonKeys& keys, const JsonContainer& array, std::string_view name) {
  return array.is_array && (array.keys & 1) != 0 &&
         (array.keys == key_bits(keys) || std::ranges::count(keys.kin, name) > 0);
}

void for_each_keyed_array(const Extent& document, const JsonKeys& keys,
                          const std::function<void(const JsonContainer&, bool is_inner)>& use) {
  JsonReader reader(document);
  // For the first of the open containers: whether it or one around it has the keys.
  std::vector<bool> is_in_table;
  const auto is_inner = [&](std::span<const JsonContainer> parents) {
    for (std::size_t level = is_in_table.size(); level < parents.size(); ++level) {
      const JsonContainer& in = parents[level];
      const std::string_view name = name_under(parents.first(level));
      is_in_table.push_back(
          (level > 0 && is_in_table.back()) || has_keys(keys, in, name) ||
          (in.is_array && turns_out_keyed(document.from(in.bracket), keys, name)));
    }
    return !parents.empty() && is_in_table.back();
  };
  for (JsonReader::Step step{}; (step = reader.next()) != JsonReader::kEnd;) {
    const std::span<JsonContainer> parents = reader.parents();
    if (step != JsonReader::kClose) {
      mark_keys(keys, parents);
      continue;
    }
    if (is_in_table.size() > parents.size()) is_in_table.pop_back();
    const JsonContainer& array = reader.container();
    if (!has_keys(keys, array, name_under(parents))) continue;
    if (const bool inner = is_inner(parents); !inner || array.count > 1) use(array, inner);
  }
}

bool may_hold_keyed_array(std::string_view row, const JsonKeys& keys) {
  if (!has_name_in_array(row, keys)) return false;
  JsonReader reader(row);
  try {
    for (JsonReader::Step step{}; (step = reader.next()) != JsonReader::kEnd;) {
      if (step != JsonReader::kClose) {
        mark_keys(keys, reader.parents());
      } else if ((reader.container().count > 1 || keys.paths.size() > 1) &&
                 has_keys(keys, reader.container(), name_under(reader.parents()))) {
        return true;
      }
    }
  } catch (const JsonFault&) {
    return true;
  }
  return false;
}

}  // namespace rowsort::format
