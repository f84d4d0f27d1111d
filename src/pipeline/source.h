// The Source seam: where keyed rows come from. Behind it lie text in any format, GNU mode's lines
// and Arrow's columns.
//
// A position is a byte of one source, and a row starts at one. Rows that are not text count as if
// each took their mean size. An offset is a position that is counted on from source to source.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/tuning.h"
#include "io/os/mapping.h"
#include "keys/encode/row_encoder.h"
#include "keys/let/evaluator.h"
#include "pipeline/key_prefixes.h"
#include "pipeline/scan_stats.h"
#include "sort/batch.h"

namespace rowsort::pipeline {

// What is wanted from the rows besides their bounds.
struct ScanMode {
  bool keys = false;
  std::vector<std::size_t> profiled{};  // instead, the keys to profile
  bool skims = false;                   // instead of either, enough of each key to guess its type
  // If rows nest, each subtree's payload ends with its count of rows, in 32 bits.
  bool counts_subtrees = false;
  bool leaves_rows = false;  // as they stand in the source, though the table has them otherwise

  [[nodiscard]] bool needs_cells() const { return keys || skims || !profiled.empty(); }
};

struct ReadPlan {
  const keys::KeyPlan& key;
  const Tuning& tuning;
  const ScanMode& mode;
  const KeyPrefixes* prefixes = nullptr;  // that long keys will be cut to
};

// Reads a part of a source as keyed rows, as many at a time as its memory holds.
class RowReader {
 public:
  using MakeRoom = std::function<void(std::uint64_t bytes)>;

  explicit RowReader(const ReadPlan& plan) : plan_(plan), stats_(plan.key.keys.size()) {}
  virtual ~RowReader() = default;

  // For the rows that start before `stop`. The first starts at `begin`.
  virtual void open(std::uint64_t begin, std::uint64_t stop) = 0;
  // The same from anywhere after the source's first row has started, so position() is a guess.
  virtual void open_guessing(std::uint64_t begin, std::uint64_t stop) = 0;
  // For row(): so many rows come before the next, and each row that is read stands for `step`.
  void number_rows(std::uint64_t before, std::uint64_t step = 1) {
    places_.rows_before = before;
    places_.row_step = step;
  }

  // Replaces rows() and stats() with the next rows; only the stats count those outside the plan's
  // window. With no `make_room`, it reads none if the
  // first is too long for the usual buffers; with one, it calls it as they grow. Throws
  // format::BadRow or format::Misread.
  virtual void read(const MakeRoom& make_room) = 0;
  // Frees the buffers that have grown, and the last rows with them.
  virtual void shrink() {}
  // After read(): the parts of the first row's key.
  virtual std::vector<keys::RowEncoder::Part> explain_first_row() { return {}; }

  // Where the next row starts.
  [[nodiscard]] std::uint64_t position() const { return position_; }
  [[nodiscard]] bool done() const { return position_ >= stop_; }
  [[nodiscard]] std::uint64_t rows_before() const { return places_.rows_before; }
  [[nodiscard]] const sorting::KeyedBatch& rows() const { return rows_; }
  [[nodiscard]] const ScanStats& stats() const { return stats_; }
  // The lines among those rows that are none. There may be no rows, and yet some of these.
  [[nodiscard]] std::string_view remarks() const { return remarks_.view(); }
  [[nodiscard]] bool has_grown() const { return has_grown_; }

 protected:
  ReadPlan plan_;
  std::uint64_t position_ = 0;
  std::uint64_t stop_ = 0;
  keys::RowPlaces places_;
  sorting::KeyedBatch rows_;
  ScanStats stats_;
  Bytes remarks_;
  bool has_grown_ = false;
};

// Keeps one thread's reader, and so its buffers, from source to source.
class ReaderCache {
 public:
  // What `plan` refers to must outlive it.
  explicit ReaderCache(const ReadPlan& plan) : plan_(plan) {}

  template <class Reader, class... Arguments>
  Reader& get(const Arguments&... arguments) {
    if (dynamic_cast<Reader*>(reader_.get()) == nullptr) {
      reader_ = std::make_unique<Reader>(plan_, arguments...);
    }
    return static_cast<Reader&>(*reader_);
  }

 private:
  ReadPlan plan_;
  std::unique_ptr<RowReader> reader_;
};

// What the driver must know of a source's rows.
struct RowTraits {
  std::uint64_t mean_bytes = 1;
  bool nest = false;       // each that is read is a whole subtree
  bool reread = false;     // RowSource::copy() gives their payloads
  bool key_tails = false;  // see sorting::Demand
  bool are_lines = true;   // or else RowSource::line_at() counts rows, from 0
};

// One input. Threads share it.
class RowSource {
 public:
  // Its rows are those that start from `begin` up to `stop`.
  std::uint64_t begin = 0;
  std::uint64_t stop = 0;
  std::uint64_t first_offset = 0;  // of position 0
  std::uint32_t index = 0;         // among the table's inputs

  virtual ~RowSource() = default;

  [[nodiscard]] std::uint64_t size() const { return left_after(stop, begin); }
  [[nodiscard]] virtual RowTraits traits() const = 0;
  // It serves this source until the cache is asked again.
  virtual RowReader& reader(ReaderCache& cache) const = 0;
  // A small source of the whole rows in `length` positions from each of `starts`, which ascend.
  // Where those rows start may be a guess.
  [[nodiscard]] virtual std::unique_ptr<RowSource> sample(std::span<const std::uint64_t> starts,
                                                          std::uint64_t length) const = 0;

  // Appends the rows between two positions, as they stand in the source.
  virtual void copy(std::uint64_t /*from*/, std::uint64_t /*to*/, Bytes& /*into*/) const {}
  // The same for each of these rows.
  virtual void gather(std::span<const io::Range> rows, Bytes& into) const;
  // As io::Input::map(), for that.
  [[nodiscard]] virtual std::shared_ptr<const io::Mapping> map(unsigned /*threads*/) const {
    return nullptr;
  }
  // As io::Input::has_grown().
  [[nodiscard]] virtual bool has_grown() const { return false; }
  // The rows that start before `position` have been scanned, and so have all earlier sources.
  // Threads may call it at once.
  virtual void scanned_to(std::uint64_t /*position*/) const {}
  // For messages about a row.
  [[nodiscard]] virtual std::string name() const { return ""; }
  [[nodiscard]] virtual std::uint64_t line_at(std::uint64_t /*position*/) const { return 0; }
};

// The rows of one sort, and how they are keyed.
struct RowSet {
  std::vector<const RowSource*> sources;  // at least one, by ascending offset
  keys::KeyPlan key;
  Tuning tuning;
  double keyed_bytes_per_byte = 0;  // what a reader holds besides its input, as a sample showed
  std::shared_ptr<KeyPrefixes> prefixes{};  // if long keys are cut

  [[nodiscard]] RowTraits traits() const { return sources.front()->traits(); }
  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] const RowSource& source_at(std::uint64_t offset) const;
  [[nodiscard]] std::uint64_t line_at(std::uint64_t offset) const;
  // "file:line", or "table, row 3".
  [[nodiscard]] std::string place(std::string_view name, std::uint64_t line) const;
  [[nodiscard]] std::string locate(std::uint64_t offset) const;
};

}  // namespace rowsort::pipeline
