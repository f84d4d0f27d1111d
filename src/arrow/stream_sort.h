// Sorts a stream of record batches into another, within a budget.
//
//   StreamSort sort(request, options, schema, setup);
//   sort.start_input(name);  sort.add(batch); ...
//   sort.sort();             // or check(), or explain()
//   sort.write(take);
//
// Rows are packed as they come, and wait for the driver. If they outgrow their memory they move to
// a file, unless one scan is sure to do: the driver then takes each memoryful as a part.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "arrow/batch_writer.h"
#include "arrow/packed_source.h"
#include "arrow/packing/dictionaries.h"
#include "pipeline/driver.h"
#include "pipeline/request.h"

namespace rowsort::arrow {

struct StreamSetup {
  std::string name;  // of the whole table, for messages
  Order order = Order::kInferred;
  bool will_sort = true;  // or else only the keys' columns are read
  // Columns that are dictionaries only for speed, ascending. A batch's holds no values but its own.
  std::vector<std::size_t> coded_columns{};
  // The rows in a batch of the result, if it matters. Part of the budget is then kept for two.
  std::int64_t batch_rows = 0;
  std::uint64_t rows = 0;  // that will come, if that is known
};

// A key whose order is that of its stored values.
struct StoredKey {
  std::vector<std::size_t> path;  // as in Column
  bool descending;
  bool nulls_first;
};

class StreamSort {
 public:
  // It takes `schema`, and calls only the two callbacks of `options`. Throws as FramePlan does.
  StreamSort(pipeline::Request request, const Options& options, ArrowSchema& schema,
             StreamSetup setup);
  StreamSort(const StreamSort&) = delete;
  StreamSort& operator=(const StreamSort&) = delete;

  [[nodiscard]] const pipeline::Request& request() const { return request_; }
  // The columns that batches must have, and those that hold a key. Both ascend.
  [[nodiscard]] std::vector<std::size_t> read_columns() const;
  [[nodiscard]] std::vector<std::size_t> key_columns() const;

  void start_input(const std::string& name);
  // It takes the batch, which must be valid and of the schema's types.
  void add(ArrowArray& batch);

  // Once all are added, one of these. sort() needs StreamSetup::will_sort.
  Report check();
  Report explain();
  Report sort();

  // Between sort() and write(): the leading keys that a reader may rely on, and the most that a
  // batch takes.
  [[nodiscard]] std::vector<StoredKey> stored_keys() const;
  [[nodiscard]] std::uint64_t batch_bytes() const { return batch_size_.bytes; }

  // After sort(), once and on any thread. It calls no callback, and returns the count of rows.
  std::uint64_t write(const TakeBatch& take);
  // On any thread: makes write() throw soon.
  void cancel() { is_cancelled_ = true; }

 private:
  struct Input {
    std::string name;
    PackedRows::Place first;
  };

  Frame frame();
  void choose_cells();
  void choose_batch_size();
  std::string_view pack_more();
  void pass_on_part();
  std::vector<const pipeline::RowSource*> list_sources();
  void end_input();
  void settle_categories();
  pipeline::Driver* start_driver(std::uint64_t table_bytes);
  [[nodiscard]] ops::RowContent row_content() const;
  Report report(const pipeline::Driver* driver) const;

  pipeline::Request request_;
  Options callbacks_;
  Monitor monitor_{callbacks_};
  std::atomic<bool> is_cancelled_ = false;
  Owned<ArrowSchema> schema_;
  StreamSetup setup_;
  std::vector<std::string> unordered_;  // the columns that are left out of the default keys
  std::vector<std::string> warnings_;
  FramePlan plan_;
  Tuning limits_;

  std::vector<PackedColumn> cells_;  // with each one's place in the schema
  Dictionaries dictionaries_;
  PackedRows rows_;
  PackedTable table_{plan_, rows_, dictionaries_, {}};
  std::optional<RowPacker> packer_;  // until the input ends
  std::vector<Input> inputs_;
  std::vector<PackedSource> sources_;

  bool takes_parts_ = false;

  BatchSize batch_size_;
  std::optional<pipeline::Driver> driver_;  // before sort(), only if it has taken a part
};

}  // namespace rowsort::arrow
