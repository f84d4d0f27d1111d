#include "pipeline/source.h"

#include <fmt/format.h>

#include <algorithm>

namespace rowsort::pipeline {

void RowSource::gather(std::span<const io::Range> rows, Bytes& into) const {
  for (const io::Range row : rows) copy(row.offset, row.offset + row.size, into);
}

std::uint64_t RowSet::size() const {
  std::uint64_t all = 0;
  for (const RowSource* source : sources) all += source->size();
  return all;
}

const RowSource& RowSet::source_at(std::uint64_t offset) const {
  return **--std::ranges::upper_bound(sources, offset, {}, &RowSource::first_offset);
}

std::uint64_t RowSet::line_at(std::uint64_t offset) const {
  const RowSource& source = source_at(offset);
  return source.line_at(offset - source.first_offset);
}

std::string RowSet::place(std::string_view name, std::uint64_t line) const {
  return fmt::format("{}{}{}", name, traits().are_lines ? ":" : ", row ", line);
}

std::string RowSet::locate(std::uint64_t offset) const {
  return place(source_at(offset).name(), line_at(offset));
}

}  // namespace rowsort::pipeline
