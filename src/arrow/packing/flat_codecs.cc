// The types that have no children.
#include <bit>
#include <type_traits>

#include "arrow/packing/codec.h"
#include "arrow/packing/integers.h"

namespace rowsort::arrow {
namespace {

class NullCodec final : public Codec {
 public:
  explicit NullCodec(const ArrowSchema& schema) : Codec(schema) { has_validity_ = false; }

 private:
  void pack_values(Slot /*slot*/, std::int64_t /*count*/, Bytes& /*out*/) override {}
  void unpack_values(const char*& /*from*/, std::int64_t count) override { add_zeros(count); }
  void add_zeros(std::int64_t count) override { null_count_ += count; }
};

class BitCodec final : public Codec {
 public:
  explicit BitCodec(const ArrowSchema& schema) : Codec(schema) { buffers_.resize(1); }

 private:
  void pack_values(Slot slot, std::int64_t count, Bytes& out) override {
    for (; count > 0; --count) out.push_back(bit_at(array_->buffers[1], slot++) ? 1 : 0);
  }

  void unpack_values(const char*& from, std::int64_t count) override {
    add_zeros(count);
    for (std::int64_t bit = length_; bit < length_ + count; ++bit) {
      buffers_[0][bit / 8] = static_cast<char>(buffers_[0][bit / 8] | *from++ << bit % 8);
    }
  }

  void add_zeros(std::int64_t count) override {
    append_zeros(buffers_[0], (length_ + count + 7) / 8 - buffers_[0].size());
  }
};

class FixedCodec : public Codec {
 public:
  FixedCodec(const ArrowSchema& schema, std::size_t width) : Codec(schema), width_(width) {
    buffers_.resize(1);
  }

 private:
  void pack_values(Slot slot, std::int64_t count, Bytes& out) override {
    out.append({buffer_of(*array_, 1) + slot * width_, count * width_});
  }
  void unpack_values(const char*& from, std::int64_t count) override {
    buffers_[0].append({from, count * width_});
    from += count * width_;
  }
  void add_zeros(std::int64_t count) override { append_zeros(buffers_[0], count * width_); }

  std::size_t width_;
};

// A cell is a size, which is 0 for a null, and the low bytes whose sign gives all the others. That
// keeps the bits of any value, and halves most integers and decimals.
template <class Integer>
class IntegerCodec final : public FixedCodec {
 public:
  explicit IntegerCodec(const ArrowSchema& schema) : FixedCodec(schema, sizeof(Integer)) {}

  void measure_cells(std::int64_t /*first*/, std::span<std::uint64_t> sizes) override {
    for (std::uint64_t& size : sizes) size += 1 + sizeof(Integer);
  }

  void pack_cells(std::int64_t first, std::span<char*> cursors) override {
    const ArrowArray array = *array_;
    const bool has_nulls = may_have_nulls(array);
    Slot slot = array.offset + first;
    const char* from = buffer_of(array, 1) + slot * sizeof(Integer);
    for (char*& cursor : cursors) {
      char* const to = cursor;
      const auto value = load<Integer>(std::exchange(from, from + sizeof(Integer)));
      const bool is_valid = !has_nulls || bit_at(array.buffers[0], slot++);
      const std::size_t size = is_valid ? significant_bytes(value) : 0;
      *to = static_cast<char>(size);
      store(to + 1, value);
      cursor = to + 1 + size;
    }
  }

  void unpack_cells(std::span<const char*> cursors) override {
    char* to = buffers_[0].room(cursors.size() * sizeof(Integer));
    for (const char*& cursor : cursors) {
      const char* const from = cursor;
      const auto size = static_cast<std::uint8_t>(*from);
      cursor = from + 1 + size;
      if (size - 1U < 8) [[likely]] {
        const int unused = 64 - 8 * size;
        store(to, static_cast<Integer>(load<std::int64_t>(from + 1) << unused >> unused));
      } else if (size > 0) {
        store(to, load<Integer>(from + 1));
      } else {
        store(to, Integer{0});
        mark_null(length_ + (&cursor - cursors.data()));
      }
      to += sizeof(Integer);
    }
    buffers_[0].end_at(to);
    length_ += std::ssize(cursors);
  }

 private:
  static std::size_t significant_bytes(Integer value) {
    const std::int64_t low = static_cast<std::int64_t>(value);  // NOLINT(*-signed-char-misuse)
    if (low != value) return sizeof value;
    return std::bit_width(static_cast<std::uint64_t>(low ^ low >> 63) | 1) / 8 + 1;
  }
};

// A cell is its size plus one, or 0 for a null, and its bytes.
template <Storage kStorage, std::size_t kWidth>
class StringCodec final : public Codec {
 public:
  explicit StringCodec(const ArrowSchema& schema) : Codec(schema) { buffers_.resize(2); }

  void measure_cells(std::int64_t first, std::span<std::uint64_t> sizes) override {
    const ArrowArray array = *array_;
    Slot slot = array.offset + first;
    for (std::uint64_t& size : sizes) {
      size += is_null(array, slot) ? 1 : kMaxVarintBytes + string(array, slot).bytes.size();
      ++slot;
    }
  }

  void pack_cells(std::int64_t first, std::span<char*> cursors) override {
    const ArrowArray array = *array_;
    Slot slot = array.offset + first;
    for (char*& cursor : cursors) {
      if (is_null(array, slot)) {
        *cursor++ = 0;
      } else {
        const auto [bytes, buffer_end] = string(array, slot);
        char* const to = put_varint(cursor, bytes.size() + 1);
        if (buffer_end - bytes.data() >= std::ssize(bytes) + std::ptrdiff_t{kCellSlack}) {
          copy_over<kCellSlack>(to, bytes.data(), bytes.size());
        } else {
          std::ranges::copy(bytes, to);
        }
        cursor = to + bytes.size();
      }
      ++slot;
    }
  }

  void unpack_cells(std::span<const char*> cursors) override {
    for (const char*& cursor : cursors) {
      const char* from = cursor;
      const std::size_t code = take_varint(from);
      if (code == 0) mark_null(length_);
      const std::size_t size = left_after(code, 1);
      if (char* const to = add(from, size)) copy_over<kCellSlack>(to, from, size);
      cursor = from + size;
      ++length_;
    }
  }

 private:
  static constexpr std::size_t kMaxInline = 12;

  static StoredString string(const ArrowArray& array, Slot slot) {
    if constexpr (kStorage == Storage::kViews) return string_by_view(array, slot);
    return string_by_offsets<std::conditional_t<kWidth == 4, std::int32_t, std::int64_t>>(array,
                                                                                          slot);
  }

  // Adds a value's offset or view. Returns where its bytes are to go, or null if the view has them.
  char* add(const char* from, std::size_t size) {
    Bytes& data = buffers_[1];
    if constexpr (kStorage == Storage::kViews) {
      char* const view = buffers_[0].room(kWidth);
      buffers_[0].end_at(std::fill_n(view, kWidth, '\0'));
      store(view, static_cast<std::uint32_t>(size));
      if (size <= kMaxInline) return std::copy_n(from, size, view + 4), nullptr;
      std::memcpy(view + 4, from, 4);
      store(view + 12, static_cast<std::uint32_t>(data.size()));
    } else {
      append_index(buffers_[0], kWidth, std::ssize(data));
    }
    char* const to = data.room(size);
    data.end_at(to + size);
    return to;
  }

  void pack_values(Slot slot, std::int64_t count, Bytes& out) override {
    for (; count > 0; --count) {
      const std::string_view bytes = string(*array_, slot++).bytes;
      append_varint(out, bytes.size());
      out.append(bytes);
    }
  }

  void unpack_values(const char*& from, std::int64_t count) override {
    for (; count > 0; --count) {
      const std::size_t size = take_varint(from);
      if (char* const to = add(from, size)) std::memcpy(to, from, size);
      from += size;
    }
  }

  void add_zeros(std::int64_t count) override {
    for (; count > 0; --count) add("", 0);
  }

  void list_buffers(std::vector<const void*>& buffers) override {
    data_size_ = std::ssize(buffers_[1]);
    if constexpr (kStorage == Storage::kOffsets) with_last_offset(buffers_[0], kWidth, data_size_);
    Codec::list_buffers(buffers);
    if constexpr (kStorage == Storage::kViews) buffers.push_back(&data_size_);
  }

  std::int64_t data_size_ = 0;
};

std::unique_ptr<Codec> make_fixed_codec(const ArrowSchema& schema, std::size_t width) {
  switch (width) {
    case 1:
      return std::make_unique<IntegerCodec<std::int8_t>>(schema);
    case 2:
      return std::make_unique<IntegerCodec<std::int16_t>>(schema);
    case 4:
      return std::make_unique<IntegerCodec<std::int32_t>>(schema);
    case 8:
      return std::make_unique<IntegerCodec<std::int64_t>>(schema);
    case 16:
      return std::make_unique<IntegerCodec<__int128>>(schema);
    default:
      return std::make_unique<FixedCodec>(schema, width);
  }
}

}  // namespace

std::unique_ptr<Codec> make_flat_codec(const ArrowSchema& schema) {
  const std::string_view format = schema.format;
  // Intervals of months, and of days and milliseconds, which are never keys.
  if (format == "tiM" || format == "tiD") return make_fixed_codec(schema, format == "tiM" ? 4 : 8);
  const ValueType type = stored_type(format);
  if (type.kind == Kind::kUnsupported) return nullptr;
  if (type.kind == Kind::kNull) return std::make_unique<NullCodec>(schema);
  switch (type.storage) {
    case Storage::kBits:
      return std::make_unique<BitCodec>(schema);
    case Storage::kViews:
      return std::make_unique<StringCodec<Storage::kViews, 16>>(schema);
    case Storage::kOffsets:
      if (type.width == 4) return std::make_unique<StringCodec<Storage::kOffsets, 4>>(schema);
      return std::make_unique<StringCodec<Storage::kOffsets, 8>>(schema);
    default:
      return make_fixed_codec(schema, type.width);
  }
}

}  // namespace rowsort::arrow
