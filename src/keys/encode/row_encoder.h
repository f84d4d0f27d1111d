// The Key seam: an extractor gives each key its cells, the key's Encoder transforms them and writes
// them as its type orders them, and the parts are joined into one key for each row.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/fields.h"
#include "keys/encode/encoder.h"
#include "keys/let/definitions.h"
#include "keys/time_window.h"

namespace rowsort::keys {

// All that it takes to encode rows. It is a plain value, which a cluster can ship.
struct KeyPlan {
  // The keys that sort. Under a tree by parent, its id and parent columns follow them. Last
  // come the operands, of expressions, the window or a split, which are no part of a row's key.
  std::vector<ColumnKey> keys;
  std::size_t sort_keys = 0;
  std::vector<ResolvedType> types;
  CellRules rules;
  // Values that tie but are spelt differently get different keys, where their type asks for it.
  // That holds in the keys of a group, which come first; and in all of the first `unique_keys`.
  std::size_t group_keys = 0;
  std::size_t unique_keys = 0;
  // The format rewrites its own numbers for a column that has a decimal comma.
  bool has_own_numbers = false;
  // For each of these counts, the size of that many leading keys is appended to a row's key.
  std::vector<std::size_t> noted_keys;
  // Rows that tie are put in a random order; with no keys, all the rows.
  std::optional<std::uint64_t> shuffle_seed;
  std::vector<Term> terms;
  std::size_t operands = 0;
  std::optional<TimeWindow> window;
  // The exception: the operand that names a row's file comes before all the keys, and in each of
  // the noted sizes.
  bool file_leads = false;

  [[nodiscard]] std::optional<std::size_t> file_key() const;
  // The key that the window goes by, under the present types: the first date.
  [[nodiscard]] std::optional<std::size_t> window_key() const;
  [[nodiscard]] bool has_parent_column() const { return keys.size() - operands > sort_keys; }
  // Whether a key depends on the count of rows before its row.
  [[nodiscard]] bool numbers_rows() const;
  // Whether any range of rows, read alone, gets the keys that it has in the whole table.
  [[nodiscard]] bool is_of_rows_alone() const { return !shuffle_seed && !numbers_rows(); }
  // How often rows are read to type them: coalesce() gives cells by the types of its arguments.
  [[nodiscard]] int typing_rounds() const;
  // Computed cells are decoded already, and may be missing in any format.
  [[nodiscard]] CellRules rules_of(std::size_t key) const;

  ROWSORT_FIELDS(keys, sort_keys, types, rules, group_keys, unique_keys, has_own_numbers,
                 noted_keys, shuffle_seed, terms, operands, window, file_leads)
};

// One batch of rows.
class Extractor {
 public:
  virtual ~Extractor() = default;

  // The cells last until the next call.
  virtual Cells extract(std::size_t key) = 0;
  // If the key's values are not text and have an order of their own, it writes their bytes instead.
  virtual bool encode_typed(std::size_t /*key*/, KeyBytes& /*out*/) { return false; }
};

// Works a column at a time. Each thread needs its own, and `stats` have an entry for each key.
class RowEncoder {
 public:
  // `plan` must outlive it.
  explicit RowEncoder(const KeyPlan& plan);

  // Appends each row's key to `keys`, and its end to `key_ends`.
  void encode(Extractor& batch, std::span<ColumnStats> stats, Bytes& keys,
              Buffer<std::uint32_t>& key_ends);
  // After that, if the plan has a window: appends whether each of the `rows` is in it.
  void mark_window(Extractor& batch, std::size_t rows, std::span<ColumnStats> stats,
                   Buffer<std::uint8_t>& kept);
  // Adds to the stats of those keys all that any type for them needs.
  void profile(Extractor& rows, std::span<const std::size_t> which, std::span<ColumnStats> stats);
  // Adds to each key's stats only enough for a guess at its type.
  void skim(Extractor& rows, std::span<ColumnStats> stats);

  // One key of one row, for messages.
  struct Part {
    std::size_t key;
    std::string cell;  // decoded
    std::string bytes;
  };
  // The parts of the first row's key, in the order that they are compared; then the operands of
  // expressions, which have no bytes.
  std::vector<Part> explain(Extractor& rows);

  // Frees what long rows made it allocate.
  void shrink();

 private:
  void encode_parts(Extractor& rows, std::span<ColumnStats> stats);

  const KeyPlan& plan_;
  std::size_t joined_;  // the keys that are no operands
  std::vector<Encoder> encoders_;
  // Where each of those has its part, and the second that it has if its spellings count.
  struct Places {
    std::size_t value = 0;
    std::optional<std::size_t> spelling;
  };
  std::vector<Places> places_;
  std::vector<KeyBytes> parts_;
  std::optional<std::size_t> file_key_ = plan_.file_key();
  KeyBytes file_part_;
  KeyBytes window_part_;                  // if the window has a key of its own
  std::vector<std::size_t> noted_parts_;  // as KeyPlan::noted_keys
  std::vector<KeyBytes> noted_sizes_;
};

}  // namespace rowsort::keys
