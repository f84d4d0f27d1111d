// The keys' part of a report, whatever the source: their types, and what to warn of.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "keys/infer/inference.h"
#include "pipeline/request.h"
#include "pipeline/type_resolver.h"
#include "rowsort/report.h"

namespace rowsort::pipeline {

// Once every row has been read.
struct ScannedKeys {
  const Request& request;
  std::string_view table;  // its name
  const keys::KeyPlan& plan;
  const TypeResolver& types;
  keys::Locate locate;
  // The warnings about one key's cells, if not those of keys::diagnose().
  std::function<std::vector<std::string>(std::size_t key)> diagnose{};
};

// Throws if a key is undecidable, or an expression has no meaning.
void report_keys(const ScannedKeys& scanned, Report& report);

}  // namespace rowsort::pipeline
