#include "pipeline/groups.h"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "base/fail.h"
#include "base/text.h"

namespace rowsort::pipeline {
namespace {

using Keys = std::span<const keys::ColumnKey>;

// The index of the key that `text` names as -k would, or the count of keys.
std::size_t find_key(const std::string& text, Keys all) {
  const auto first = [&](auto is_meant) -> std::size_t {
    return std::ranges::find_if(all, is_meant) - all.begin();
  };
  const keys::KeyRequest wanted(text);
  const std::size_t position = wanted.last_position();
  const std::size_t found = first([&](const keys::ColumnKey& key) {
    return key.name == text || (position > 0 && !key.term && key.column + 1 == position);
  });
  if (found < all.size()) return found;
  return first([&](const keys::ColumnKey& key) { return wanted.found_in({&key.name, 1}) > 0; });
}

// How many keys there are up to the one that the option names.
std::size_t keys_up_to(std::string_view option, const std::string& text, Keys all) {
  if (keys::KeyRequest(text).named() > 1) {
    fail(kUsage, "--{} {}: name only the last of those keys, since the ones before it count too.",
         option, in_quotes(text));
  }
  const std::size_t index = find_key(text, all);
  if (index == all.size()) {
    fail(kUsage, "--{} {}: that is not one of the keys. Put -k {} before the others.", option,
         in_quotes(text), shell_word(text));
  }
  return index + 1;
}

std::size_t count_group_keys(const Request& request, Keys all) {
  if (!request.per_key.empty()) return keys_up_to("per", request.per_key, all);
  if (request.per <= all.size()) return request.per;
  const std::size_t named = find_key('"' + std::to_string(request.per) + '"', all);
  if (named < all.size()) return named + 1;
  fail(kUsage, "--per {} groups rows by their first {}, but there {} only {}", request.per,
       counted(request.per, "key"), all.size() == 1 ? "is" : "are", all.size());
}

std::size_t count_tie_keys(const Request& request, Keys all) {
  if (request.ties_on.empty()) return all.size();
  const std::size_t count = keys_up_to("ties-on", request.ties_on, all);
  const std::size_t position = keys::KeyRequest(request.ties_on).last_position();
  if (count == all.size() && position > 0 && position < count) {
    fail(kUsage,
         "--ties-on {0} means column {0}, the last key, so it changes nothing. For key number {0}, "
         "give --ties-on {1}.",
         position, keys::spelling(all[position - 1]));
  }
  return count;
}

}  // namespace

void plan_groups(const Request& request, keys::KeyPlan& plan) {
  const ops::Selection& selection = request.selection;
  plan.group_keys = count_group_keys(request, plan.keys);
  const std::size_t tie_keys = count_tie_keys(request, plan.keys);
  if (tie_keys < plan.group_keys) {
    fail(kUsage, "--ties-on {} comes before the last key of --per, but no tie spans two groups.",
         in_quotes(request.ties_on));
  }
  // With the keys in that order, the user has meant a group of that one alone.
  if (!request.per_key.empty() && plan.group_keys == plan.keys.size() && plan.group_keys > 1 &&
      !selection.rank.empty()) {
    fail(kUsage,
         "--per {} groups by all the keys, so every rank would be 1. Make it the first key.",
         in_quotes(request.per_key));
  }
  if (selection.unique && !selection.compares_rows) plan.unique_keys = tie_keys;
  if (selection.orders_ties) plan.noted_keys.push_back(tie_keys);
  if (selection.has_groups) plan.noted_keys.push_back(plan.group_keys);
}

}  // namespace rowsort::pipeline
