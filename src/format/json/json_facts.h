// What is known of a table in a JSON document: the elements of an array, or an object's members.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/fields.h"
#include "rowsort/error.h"

namespace rowsort::format {

enum class JsonKind : std::uint8_t { kNone, kScalar, kArray, kObject };

// What makes an array a table: its elements have all the keys between them.
struct JsonKeys {
  std::vector<std::string> paths;
  // An array under one of these names needs only the first, since another so named has all.
  std::vector<std::string> kin{};

  bool operator==(const JsonKeys&) const = default;
  ROWSORT_FIELDS(paths, kin)
};

struct JsonFacts {
  enum class End : std::uint8_t {
    kOfInput,  // the array is all of its input
    kKnown,
    kGuessed,  // from the input's last bytes; the rows confirm it, or end in Misread
  };

  bool has_members = false;
  JsonKind kind = JsonKind::kNone;  // of the first value that is not null
  std::string path{};
  End end_is = End::kOfInput;
  std::uint64_t end = 0;  // of the last row

  // Those of the document's tables. While this is guessed to be the only one, those of a table in a
  // row that would disprove it.
  JsonKeys keys{};
  bool has_other_tables = false;
  bool is_one_of_many = false;  // it is sorted alone, so it may lack a key

  // Among several inputs: a hash of the text around the rows, and whether that of a later input
  // says what the first's does not.
  std::uint64_t wrapper = 0;
  bool loses_wrapper = false;

  // Why it cannot be sorted. That is thrown once its rows are wanted, since the start of a document
  // is enough to complete names from, or to refuse it on a cluster.
  std::string fault{};
  Error::Kind fault_kind = Error::Kind::kInput;

  bool operator==(const JsonFacts&) const = default;
  ROWSORT_FIELDS(has_members, kind, path, end_is, end, keys, has_other_tables, is_one_of_many,
                 wrapper, loses_wrapper, fault, fault_kind)
};

}  // namespace rowsort::format
