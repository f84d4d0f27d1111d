// Holds the lines that stood among the rows, until the top and the bottom are written.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/text/window.h"
#include "io/input/spool.h"
#include "pipeline/source.h"

namespace rowsort::pipeline {

// A few stay in memory, and more go to a temporary file.
class Remarks {
 public:
  Remarks(std::string temp_dir, io::Encoding encoding)
      : temp_dir_(std::move(temp_dir)), encoding_(std::move(encoding)) {}

  // Each source's come in order. Threads may call it at once.
  void add(const RowSource& source, std::string_view text);
  void clear();
  // Those of one source, under its name. They last until clear().
  void append_extents(const RowSource& source, std::vector<format::Extent>& extents) const;

 private:
  struct OfSource {
    std::unique_ptr<io::Input> named;  // the whole spool
    std::vector<format::Extent> extents;
  };

  std::string temp_dir_;
  io::Encoding encoding_;
  std::mutex mutex_;
  std::optional<io::Spool> spool_;
  std::map<const RowSource*, OfSource> sources_;
};

}  // namespace rowsort::pipeline
