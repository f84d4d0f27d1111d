// Arrow values of any type as bytes, and back. Equal values give equal bytes, whatever lay under
// their nulls. The bytes are never stored past one sort.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "arrow/arrow_abi.h"
#include "arrow/column.h"
#include "base/buffer.h"

namespace rowsort::arrow {

class Dictionaries;

// For one type. An instance either packs arrays or builds one, on one thread.
//
// A range is some consecutive values, as nested types hold them. A cell is one value of a row: the
// cells of many rows are done at once, and the common types have a quicker form for them.
class Codec {
 public:
  explicit Codec(const ArrowSchema& schema) : is_nullable_((schema.flags & kIsNullable) != 0) {}
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  virtual ~Codec() = default;

  // Packing. `first` counts from the array's offset. The array must last until the next has been
  // opened.
  virtual void open(const ArrowArray& array);
  virtual void pack(std::int64_t first, std::int64_t count, Bytes& out);
  // Adds to each size the most that its cell can take.
  virtual void measure_cells(std::int64_t first, std::span<std::uint64_t> sizes);
  // After that: writes each cell at its cursor, and moves that on. It may overwrite kCellSlack
  // more.
  virtual void pack_cells(std::int64_t first, std::span<char*> cursors);
  static constexpr std::size_t kCellSlack = 32;

  // Building. Both move past what they read. Cells are padded.
  virtual void unpack(const char*& from, std::int64_t count);
  virtual void unpack_cells(std::span<const char*> cursors);
  // Values to stand under a null: nulls, unless the type forbids them.
  void add_placeholders(std::int64_t count);
  // Zeros, or empty values.
  void add_defaults(std::int64_t count);
  // What has been built, until the next change. It has no release().
  virtual ArrowArray& finish();
  // Empties it, and keeps its memory.
  virtual void clear();

  [[nodiscard]] std::int64_t length() const { return length_; }
  [[nodiscard]] virtual std::uint64_t built_bytes() const;
  // How many more rows its narrowest integers are sure to have room for.
  [[nodiscard]] virtual std::int64_t rows_left() const;

 protected:
  // A range that has no null. `slot` includes the offset; the last two leave length_ alone.
  virtual void pack_values(Slot slot, std::int64_t count, Bytes& out) = 0;
  virtual void unpack_values(const char*& from, std::int64_t count) = 0;
  virtual void add_zeros(std::int64_t count) = 0;
  // Appends those that follow the validity bitmap.
  virtual void list_buffers(std::vector<const void*>& buffers);

  void mark_null(std::int64_t index);

  const ArrowArray* array_ = nullptr;  // that is open
  std::vector<std::unique_ptr<Codec>> children_;
  std::vector<Bytes> buffers_;
  std::int64_t length_ = 0;
  std::int64_t null_count_ = 0;
  bool has_validity_ = true;

 private:
  void add_nulls(std::int64_t count);
  void extend_validity(std::int64_t length);

  bool is_nullable_;
  Bytes cells_;
  Buffer<std::size_t> cell_ends_;
  Bytes validity_;  // only as far as the last null
  std::vector<const void*> buffer_pointers_;
  std::vector<ArrowArray*> child_pointers_;
  ArrowArray built_{};
};

// What the codecs of one table share.
struct CodecContext {
  Dictionaries& dictionaries;
  bool drops_unused = false;  // a dictionary that is built holds only the values of its rows
};

// Throws for a format that it does not know. `schema` is read only now.
std::unique_ptr<Codec> make_codec(const ArrowSchema& schema, const CodecContext& context);
// Its parts. The first two give null for a format that is not theirs.
std::unique_ptr<Codec> make_flat_codec(const ArrowSchema& schema);
std::unique_ptr<Codec> make_nested_codec(const ArrowSchema& schema, const CodecContext& context);
std::unique_ptr<Codec> make_dictionary_codec(const ArrowSchema& schema,
                                             const CodecContext& context);

}  // namespace rowsort::arrow
