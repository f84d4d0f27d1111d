// Whatever the bytes, a sort ends in an Error or in output that has lost none of them.
#include <array>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "fuzz/records.h"
#include "rowsort/rowsort.h"

namespace {

rowsort::Options options_from(std::uint8_t keys, std::uint8_t flags) {
  constexpr std::array kKeys = {"", "a", "b-,a", "2", "a.b:bytes"};
  constexpr std::array kTrees = {"", "", "indent", "a,b"};
  rowsort::Options options{.keys = kKeys[keys % kKeys.size()], .tree = kTrees[flags % 4]};
  if ((flags & 4) != 0) options.header_rows = keys / 64;
  if ((flags & 8) != 0) options.footer_rows = 1;
  if ((flags & 16) != 0) options.escape = "\\";
  // BED is found by a file's name alone, and the others by more bytes than chance soon gives.
  constexpr std::array kFormats = {"vcf", "sam", "gff", "bed"};
  if (flags / 32 == 6) options = {.keys = options.keys, .format = kFormats[flags % 4]};
  if ((flags & 32) != 0 && (flags & 18) == 0) options.format = flags < 128 ? "aligned" : "lines";
  if (flags / 16 == 14) options = {.keys = options.keys, .format = "markdown"};
  constexpr std::array kPaths = {"", ".", "a", "a[0].b"};
  if (flags / 4 == 33) options = {.keys = options.keys, .format = "json", .at = kPaths[flags % 4]};
  if (flags >= 240) options = {.job = "auto"};
  return options;
}

// A job loses its count and its keys.
bool has_run_as_job(const rowsort::Report& report) {
  return report.evidence.starts_with("it has the shape of the job");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 2) return 0;
  const rowsort::Options options = options_from(data[0], data[1]);
  // A leading byte order mark rules out compression and UTF-16, which change the bytes.
  const std::string table = "\xEF\xBB\xBF" + std::string(data + 2, data + size);
  std::string output;
  rowsort::Report report;
  try {
    report =
        rowsort::sort({rowsort::Source::buffer(table)}, rowsort::Target::buffer(output), options);
    rowsort::check({rowsort::Source::buffer(table)}, options);
  } catch (const rowsort::Error&) {
    if (!output.empty()) std::abort();
    return 0;
  }
  if (options.job.empty() && !has_run_as_job(report) &&
      count_bytes(output, report) != count_bytes(table, report))
    std::abort();
  return 0;
}
