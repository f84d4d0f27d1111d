// The public functions, with a say in the tuning for tests, and a front end for Parquet.
#pragma once

#include <functional>
#include <memory>
#include <new>
#include <span>

#include "api/parquet.h"
#include "base/fail.h"
#include "base/tuning.h"
#include "io/output/output.h"
#include "pipeline/request.h"
#include "rowsort/rowsort.h"

namespace rowsort::api {

Report sort(const std::vector<Source>& sources, const Target& target, const Options& options,
            const AdjustTuning& adjust, const RunParquet& parquet = nullptr);
Report check(const std::vector<Source>& sources, const Options& options, const AdjustTuning& adjust,
             const RunParquet& parquet = nullptr);
Report explain(const std::vector<Source>& sources, const Options& options,
               const AdjustTuning& adjust, const RunParquet& parquet = nullptr);

// As io::open_output().
using OpenOutput = std::function<std::unique_ptr<io::Output>(
    const Target& target, std::span<const Source> sources, unsigned threads, Monitor* monitor)>;

// The same, for many calls that share what make_request() gave for `options`. They may throw
// std::bad_alloc too.
Report run_sort(std::span<const Source> sources, const Target& target, const Options& options,
                pipeline::Request request, const OpenOutput& open_output,
                const RunParquet& parquet);
// `mode` is to check or to explain.
Report run_reading(Mode mode, std::span<const Source> sources, const Options& options,
                   pipeline::Request request, const RunParquet& parquet);

// Throws an Error in place of std::bad_alloc.
template <class Work>
auto with_one_error_type(Work work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    fail(kLimit, "out of memory. Give a smaller --memory.");
  }
}

// For completions: the header's names, or the paths of JSON Lines, from the start of the source.
// The keys in `options` are ignored.
std::vector<std::string> column_names(const Source& source, const Options& options);

}  // namespace rowsort::api
