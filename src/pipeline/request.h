// The user's options, checked, before any input has been seen.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/tuning.h"
#include "format/hints.h"
#include "keys/encode/row_encoder.h"
#include "keys/key.h"
#include "keys/let/definitions.h"
#include "keys/syntax/grammar.h"
#include "ops/sinks.h"
#include "rowsort/report.h"

namespace rowsort::pipeline {

struct Request {
  keys::KeyRequest keys{""};
  keys::TypeSpec key_type{};  // of the keys that have none, or else of the first column
  keys::Definitions let{};
  keys::CellRules rules{};
  format::Hints hints{};
  bool reverse = false;
  std::string tree_columns{};  // "ID,PARENT"
  // The last key of a group, by its count or else as it is written; and the last that rows tie on.
  std::size_t per = 0;
  std::string per_key{};
  std::string ties_on{};
  ops::Selection selection{};
  bool strict = false;
  // The job's name, if the input is one. Its first line then only stands in for the count.
  std::string job{};
  Budget budget{};
};

// What the request alone says of how these keys are encoded.
keys::KeyPlan plan_keys(const Request& request, std::vector<keys::ColumnKey> columns);

// Throws if a column that the selection adds has one of the table's names.
void refuse_taken_names(const ops::Selection& selection, std::string_view table,
                        std::span<const std::string> names);
// Likewise, for those of --let.
void refuse_redefinitions(const keys::Definitions& let, std::string_view table,
                          std::span<const std::string> names);
// Under --strict, throws the first warning.
void enforce_strict(const Request& request, const Report& report);

}  // namespace rowsort::pipeline
