// A table whose inputs are each read once, from first row to last. Its format and its keys' types
// are taken from the first rows.
#pragma once

#include <memory>
#include <vector>

#include "pipeline/remarks.h"
#include "table/early_types.h"
#include "table/text_writer.h"

namespace rowsort::table {

// Its members point at each other.
struct StreamedTable {
  // Null if no input has rows. `inputs` come from io::open_streams(). The references must outlive
  // it.
  static std::unique_ptr<StreamedTable> open(const pipeline::Request& request,
                                             const io::Inputs& inputs, Monitor& monitor);

  StreamedTable(const pipeline::Request& request, const io::Inputs& inputs, format::Hints its_hints,
                Layout its_layout, Monitor& monitor);

  // What one thread needs.
  struct Readers {
    explicit Readers(const pipeline::RowSet& rows)
        : keyed(rows, {.keys = true}), profiler(rows, profiling_every_key(rows.key)) {}

    BlockReader keyed;
    BlockReader profiler;
  };

  // Reads the next rows of a source into `readers.keyed`, from about this many bytes; there may be
  // none in the window. Returns false at the end. Throws if one contradicts the first rows.
  bool read(std::size_t source, std::uint64_t bytes, Readers& readers, Monitor& monitor);
  // After the last read, and before the bottom is written.
  void end_streams(bool has_read_all);
  // For its writer, which must allow for any anomaly, since it may start before all rows are read.
  [[nodiscard]] TableWriter::Contents contents(const pipeline::Request& request) const;

  format::Hints hints;
  Layout layout;
  pipeline::RowSet rows;
  std::vector<io::StreamInput*> streams;  // for each source; null if its input is whole
  bool takes_turns = false;
  std::vector<RowStream> row_streams;
  EarlyTypes types;
  pipeline::Remarks remarks{rows.tuning.temp_dir, layout.encoding};

 private:
  std::vector<RowStream> open_rows(const io::Inputs& inputs);
};

}  // namespace rowsort::table
