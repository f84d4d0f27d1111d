// The values that travel between the driver and the tasks.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/format.h"
#include "pipeline/source.h"
#include "table/layout.h"

namespace rowsort::cluster {

// One of the table's inputs, on storage that every machine sees.
struct SharedFile {
  std::string path;  // absolute
  std::string name;  // as the user gave it
  std::uint32_t index = 0;
  // Set for a file that no path leads to. Each read of it is a request, and so is slow to start.
  std::shared_ptr<const io::Input> remote{};
};

// The size of a compressed input is unknown until it is read, so each input has this many offsets.
inline constexpr std::uint64_t kOffsetsPerInput = std::uint64_t{1} << 45;
inline constexpr std::uint64_t kMaxInputs = UINT64_MAX / kOffsetsPerInput;

// What a task found in one input.
struct Inspection {
  std::uint32_t index = 0;
  std::uint64_t size = 0;  // decoded
  std::uint64_t data_begin = 0;
  std::uint64_t data_end = 0;
  std::string top;  // all before its rows
  std::string footer;
  std::uint64_t footer_rows = 0;
  std::optional<table::FooterDoubt> footer_doubt;
  std::string subtotal;
  std::string sample;
  std::optional<format::Head> own_head;  // if it is not read as the first is
  format::Style style;

  ROWSORT_FIELDS(index, own_head, style, size, data_begin, data_end, top, footer, footer_rows,
                 footer_doubt, subtotal, sample)
};

// Where one bucket's rows go: to one partition, or if they all tie, perhaps to several in a row.
struct Route {
  std::string splitter;  // where the bucket starts
  bool all_equal = false;
  std::uint32_t first_partition = 0;
  // Ascending fractions of the table. A split goes one partition further for each that it has
  // reached, which keeps tied rows in input order.
  std::vector<double> cuts;

  ROWSORT_FIELDS(splitter, all_equal, first_partition, cuts)
};

// As table::Origin.
struct ShippedOrigin {
  std::string prefix;
  char line_end = '\n';
  std::string banner;
  std::uint32_t first_partition = UINT32_MAX;  // that has any of the input's rows

  ROWSORT_FIELDS(prefix, line_end, banner, first_partition)
};

// All that tasks need to know of the table. The driver fills it in as it learns more.
struct DistributedPlan {
  bool is_retry = false;
  std::uint32_t first_input = 0;  // that has rows
  std::string first_name;
  std::shared_ptr<const format::Format> format;  // null if no input has rows
  keys::KeyPlan key;
  double keyed_bytes_per_byte = 0;
  std::vector<Route> routes;                        // for each bucket
  std::map<std::uint32_t, format::Head> own_heads;  // by the index of their input
  bool marks_sources = false;
  std::vector<ShippedOrigin> origins;  // likewise
};

// For DistributedPlan, Inspection and pipeline::ScanStats. Both ends must run the same release.
template <class Value>
std::string pack(const Value& value);
template <class Value>
Value unpack(std::string_view bytes);

}  // namespace rowsort::cluster
