// --with-filename: starts every line that passes with a name and a colon.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "io/output/output.h"

namespace rowsort::table {

class NamedLines : public io::Output {
 public:
  // `next` must outlive it.
  explicit NamedLines(io::Output& next) : next_(next) {}

  // For the lines that start from now on. `prefix` must last as long.
  void turn_to(std::string_view prefix, char line_end) {
    prefix_ = prefix;
    line_end_ = line_end;
  }

  void write(std::string_view bytes) override {
    if (!bytes.empty() && std::exchange(is_new_, false) && bytes.starts_with(kUtf8Bom)) {
      next_.write(kUtf8Bom);
      bytes.remove_prefix(kUtf8Bom.size());
    }
    while (!bytes.empty()) {
      if (starts_line_) next_.write(prefix_);
      const std::size_t size = std::min(bytes.find(line_end_), bytes.size() - 1) + 1;
      starts_line_ = bytes[size - 1] == line_end_;
      next_.write(bytes.substr(0, size));
      bytes.remove_prefix(size);
    }
  }
  void commit() override { next_.commit(); }

 private:
  io::Output& next_;
  std::string_view prefix_;
  char line_end_ = '\n';
  bool is_new_ = true;
  bool starts_line_ = true;
};

}  // namespace rowsort::table
