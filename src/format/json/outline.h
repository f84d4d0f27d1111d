// One reading of a whole JSON document, for all that decides which part of it is sorted.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/json/json_facts.h"
#include "format/json/reader.h"

namespace rowsort::format {

struct JsonPlace {
  JsonContainer rows;
  std::string path{};
  std::string name{};  // of the member whose value it is
  bool is_root = false;
  // Its rows were skipped, so its end is a guess, and its count is too low.
  bool is_guessed = false;
};

// Containers of one sort.
struct JsonTally {
  std::uint64_t count = 0;
  JsonPlace first;
};

struct JsonOutline {
  JsonContainer root;
  std::optional<JsonFault> fault;  // all else is then of the text before it
  bool has_more = false;           // that fault is text after the first value
  bool is_one_line = true;
  bool has_comma = false;
  bool has_guess = false;

  // The arrays that have the keys, or else what a path leads to.
  JsonTally tables;
  std::vector<std::string> kin;  // for JsonKeys, if any array needs them
  bool is_row = false;           // the root has the keys itself
  std::uint64_t found_keys = 0;  // the bits of those that any element has

  // The arrays that lie in no other, by what they hold.
  JsonTally of_objects, of_arrays, of_scalars, empty;
  std::optional<std::string> unsorted;  // the path of the first with several elements
  bool has_scalar_member = false;       // outside them

  // Paths that are met early: from the root, from the values of its members, and from elements.
  std::vector<std::string> root_paths, member_paths, element_paths;

  // Of a path that leads to no container: how much of it leads to something, and what that is.
  std::size_t followed = 0;
  JsonKind reached = JsonKind::kNone;
  std::uint64_t reached_count = 0;
  std::vector<std::string> reached_names;
};

// If it `may_guess`, it skips the rest of the first long array that seems to be the table.
JsonOutline outline_json(const Extent& document, const JsonKeys& keys, bool may_guess);

// The same for what `path` leads to. That is spelt as a key is, and is empty for the root.
JsonOutline follow_json_path(const Extent& document, std::string_view path, bool may_guess);

}  // namespace rowsort::format
