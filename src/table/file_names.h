// Which file of a split output each row belongs in. A cell is only ever text in a name.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "table/text_writer.h"

namespace rowsort::table {

inline constexpr std::string_view kMissingStem = "%missing";

std::string part_stem(std::uint64_t number);

// For a cell that is not missing: a name, less its extension, that stays inside its folder, is not
// hidden, is no option, and is no other cell's.
std::string file_stem(std::string_view cell);

// Cuts the cell out of rows that have been sorted, as it was cut when they were read.
class FileNamer {
 public:
  // The references in `table` must outlive it.
  explicit FileNamer(const TableWriter::Contents& table);

  // Calls `use` for each row in turn, with padded bytes that are equal for the rows of one file.
  void find_keys(const sorting::SortedRows& rows,
                 const std::function<void(std::string_view key)>& use);
  // The name of a row's file, less its extension.
  [[nodiscard]] std::string stem_of(std::string_view payload);

 private:
  // Reads the first of these rows, which are of one source.
  void open(std::string_view rows, const TextSource& source);
  void open(std::string_view payload);
  bool find_all_keys(const sorting::SortedRows& rows);

  const Layout& layout_;
  bool has_marks_;
  keys::KeyPlan plan_;
  Tuning tuning_;
  pipeline::ScanMode mode_{.keys = true};
  pipeline::ReaderCache cache_{{plan_, tuning_, mode_}};
  std::unique_ptr<TextSource> source_;
  pipeline::RowReader* reader_ = nullptr;
  keys::KeyBytes keys_;
};

}  // namespace rowsort::table
