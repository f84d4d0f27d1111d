// The only file that includes cereal, which is slow to compile.
#include "cluster/shipped.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "base/fail.h"
#include "base/text.h"
#include "engine/findings.h"
#include "rowsort/rowsort.h"

// Structured bindings name every field, so a new one stops the build instead of being left behind.
namespace rowsort::table {

template <class Archive>
void serialize(Archive& archive, Header& header) {
  auto& [row, begin, text, names, filled, found, is_complete, has_content_above, rival] = header;
  archive(row, begin, text, names, filled, found, is_complete, has_content_above, rival);
}

template <class Archive>
void serialize(Archive& archive, Head& head) {
  auto& [dialect, line_end, header, names, width, columns, widest, top, begin, mean, narrow] = head;
  archive(dialect, line_end, header, names, width, columns, widest, top, begin, mean, narrow);
}

}  // namespace rowsort::table

namespace rowsort::cluster {

template <class Archive>
void serialize(Archive& archive, Inspection& inspection) {
  auto& [size, begin, end, top, footer, footer_rows, footer_warning, sample] = inspection;
  archive(size, begin, end, top, footer, footer_rows, footer_warning, sample);
}

template <class Archive>
void serialize(Archive& archive, Route& route) {
  auto& [splitter, all_equal, first_partition, cuts] = route;
  archive(splitter, all_equal, first_partition, cuts);
}

template <class Archive>
void serialize(Archive& archive, Blueprint& blueprint) {
  auto& [unquoted, first_input, first_name, head, plan, keyed_bytes, routes] = blueprint;
  archive(unquoted, first_input, first_name, head, plan, keyed_bytes, routes);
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

template std::string pack(const Blueprint&);
template std::string pack(const Inspection&);
template std::string pack(const engine::Findings&);
template Blueprint unpack(std::string_view);
template Inspection unpack(std::string_view);
template engine::Findings unpack(std::string_view);

}  // namespace rowsort::cluster
