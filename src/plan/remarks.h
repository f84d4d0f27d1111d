// Holds the lines that stood among the rows, until the top and the bottom are written.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "format/text/window.h"
#include "io/input/spool.h"

namespace rowsort::plan {

// A few stay in memory, and more go to a temporary file.
class Remarks {
 public:
  explicit Remarks(std::string temp_dir);

  // Each input's come in order. Threads may call it at once.
  void add(const io::Input& input, std::string_view text);
  void clear() { inputs_.clear(); }
  // Those of one input, under its name. They last as long as this does.
  void append_extents(const io::Input& input, std::vector<format::Extent>& extents) const;

 private:
  struct OfInput {
    std::unique_ptr<io::Input> named;  // the whole spool
    std::vector<format::Extent> extents;
  };

  std::mutex mutex_;
  io::Spool spool_;
  std::map<const io::Input*, OfInput> inputs_;
};

}  // namespace rowsort::plan
