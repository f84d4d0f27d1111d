// Where sorted lines go: standard output or the file of -o.
#pragma once

#include <sys/stat.h>

#include <memory>
#include <optional>

#include "gnu/orderings/byte_order.h"
#include "gnu/settings.h"
#include "io/output/output.h"
#include "ops/writer.h"

namespace rowsort::gnu {

class LineWriter : public ops::Writer {
 public:
  // Opens the output, but changes no file yet. Payloads are lines, in `code` if there is one.
  LineWriter(const Settings& settings, std::optional<ByteOrder> code);

  // Whether the first write will change this file.
  [[nodiscard]] bool overwrites(const struct stat& file) const;

  void start(std::optional<std::uint64_t> bytes) override;
  void flush() override { output_->flush(); }
  void finish() override { output_->commit(); }

 private:
  void commit(const sorting::SortedRows& rows) override { output_->write(rows.bytes); }

  std::unique_ptr<io::Output> output_;
  struct stat overwritten_{};
};

}  // namespace rowsort::gnu
