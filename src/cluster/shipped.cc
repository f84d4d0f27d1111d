// The only file that includes cereal, which is slow to compile.
#include "cluster/shipped.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "base/fail.h"
#include "format/formats.h"
#include "pipeline/scan_stats.h"
#include "rowsort/rowsort.h"

namespace rowsort::cluster {

// Structured bindings name every field, so a new one stops the build instead of being left behind.
template <class Archive>
void serialize(Archive& archive, DistributedPlan& shipped) {
  auto& [is_retry, first_input, first_name, format, key, keyed_bytes, routes, own_heads,
         marks_sources, origins] = shipped;
  auto head = format ? std::optional(format->head()) : std::nullopt;
  archive(is_retry, first_input, first_name, head, key, keyed_bytes, routes, own_heads,
          marks_sources, origins);
  if (head && !format) format = format::open_format(std::move(*head));
}

template <class Value>
std::string pack(const Value& value) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive archive(stream);
  archive(std::string(version()), value);
  return std::move(stream).str();
}

template <class Value>
Value unpack(std::string_view bytes) {
  std::istringstream stream{std::string(bytes)};
  cereal::BinaryInputArchive archive(stream);
  std::string release;
  archive(release);
  if (release != version()) {
    fail(kUsage, "the cluster has both rowsort {} and {}. Install one release on every machine.",
         printable(release), version());
  }
  Value value;
  archive(value);
  return value;
}

template std::string pack(const DistributedPlan&);
template std::string pack(const Inspection&);
template std::string pack(const pipeline::ScanStats&);
template DistributedPlan unpack(std::string_view);
template Inspection unpack(std::string_view);
template pipeline::ScanStats unpack(std::string_view);

}  // namespace rowsort::cluster
