// The types that are made of others. A map is a list of structs.
#include <algorithm>
#include <array>
#include <charconv>
#include <string>

#include "arrow/packing/codec.h"
#include "arrow/packing/integers.h"

namespace rowsort::arrow {
namespace {

// Those after the colon of a format such as "+ud:0,5".
std::vector<int> parameters_of(std::string_view format) {
  std::vector<int> parameters;
  for (const char* at = format.data() + format.find(':'); at + 1 < format.end();) {
    at = std::from_chars(at + 1, format.end(), parameters.emplace_back()).ptr;
  }
  return parameters;
}

class ParentCodec : public Codec {
 protected:
  ParentCodec(const ArrowSchema& schema, const CodecContext& context, std::size_t buffers)
      : Codec(schema) {
    for (const ArrowSchema* child : std::span(schema.children, schema.n_children)) {
      children_.push_back(make_codec(*child, context));
    }
    buffers_.resize(buffers);
  }
};

// A struct or a list of a fixed size: each value has `size` of every child's.
class AlignedCodec final : public ParentCodec {
 public:
  AlignedCodec(const ArrowSchema& schema, const CodecContext& context, std::int64_t size)
      : ParentCodec(schema, context, 0), size_(size) {}

  [[nodiscard]] std::int64_t rows_left() const override {
    return Codec::rows_left() / std::max<std::int64_t>(size_, 1);
  }

 private:
  void pack_values(Slot slot, std::int64_t count, Bytes& out) override {
    for (const auto& child : children_) child->pack(slot * size_, count * size_, out);
  }
  void unpack_values(const char*& from, std::int64_t count) override {
    for (const auto& child : children_) child->unpack(from, count * size_);
  }
  void add_zeros(std::int64_t count) override {
    for (const auto& child : children_) child->add_placeholders(count * size_);
  }

  std::int64_t size_;
};

class ListCodec final : public ParentCodec {
 public:
  ListCodec(const ArrowSchema& schema, const CodecContext& context, std::size_t width, bool is_view)
      : ParentCodec(schema, context, is_view ? 2 : 1), width_(width), is_view_(is_view) {}

  // A row may have any number of items, so half of their room is kept for the last.
  [[nodiscard]] std::int64_t rows_left() const override {
    const std::int64_t items = Codec::rows_left();
    if (items > INT32_MAX / 2) return items;
    return items > children_[0]->length() ? 1 : 0;
  }

 private:
  void pack_values(Slot slot, std::int64_t count, Bytes& out) override {
    const char* const offsets = buffer_of(*array_, 1);
    for (; count > 0; --count, ++slot) {
      const std::int64_t first = index_at(offsets, width_, slot);
      const std::int64_t size = is_view_ ? index_at(buffer_of(*array_, 2), width_, slot)
                                         : index_at(offsets, width_, slot + 1) - first;
      append_varint(out, size);
      children_[0]->pack(first, size, out);
    }
  }

  void add(std::int64_t size) {
    append_index(buffers_[0], width_, children_[0]->length());
    if (is_view_) append_index(buffers_[1], width_, size);
  }

  void unpack_values(const char*& from, std::int64_t count) override {
    for (; count > 0; --count) {
      const std::int64_t size = take_varint(from);
      add(size);
      children_[0]->unpack(from, size);
    }
  }

  void add_zeros(std::int64_t count) override {
    for (; count > 0; --count) add(0);
  }

  void list_buffers(std::vector<const void*>& buffers) override {
    with_last_offset(buffers_[0], width_, children_[0]->length());
    Codec::list_buffers(buffers);
  }

  std::size_t width_;
  bool is_view_;
};

// A value is its type's code, and then that child's value.
class UnionCodec final : public ParentCodec {
 public:
  UnionCodec(const ArrowSchema& schema, const CodecContext& context, bool is_dense)
      : ParentCodec(schema, context, is_dense ? 2 : 1),
        is_dense_(is_dense),
        codes_(parameters_of(schema.format)) {
    has_validity_ = false;
    for (std::size_t i = 0; i < codes_.size(); ++i) by_code_.at(codes_[i]) = children_.at(i).get();
  }

 private:
  void pack_values(Slot slot, std::int64_t count, Bytes& out) override {
    for (; count > 0; --count, ++slot) {
      const auto code = load<std::uint8_t>(buffer_of(*array_, 0) + slot);
      if (by_code_[code] == nullptr) fail(kInput, "a union has the unknown type code {}", code);
      out.push_back(static_cast<char>(code));
      by_code_[code]->pack(is_dense_ ? index_at(buffer_of(*array_, 1), 4, slot) : slot, 1, out);
    }
  }

  // Returns the child that is to get the value.
  Codec& add(std::uint8_t code) {
    Codec& chosen = *by_code_[code];
    buffers_[0].push_back(static_cast<char>(code));
    if (is_dense_) append_index(buffers_[1], 4, chosen.length());
    for (const auto& child : children_) {
      if (!is_dense_ && child.get() != &chosen) child->add_placeholders(1);
    }
    return chosen;
  }

  void unpack_values(const char*& from, std::int64_t count) override {
    for (; count > 0; --count) add(*from++).unpack(from, 1);
  }

  void add_zeros(std::int64_t count) override {
    for (; count > 0; --count) add(codes_.at(0)).add_placeholders(1);
  }

  bool is_dense_;
  std::vector<int> codes_;
  std::array<Codec*, 256> by_code_{};
};

// Each value is packed alone, after its size. Equal neighbours become runs again.
class RunCodec final : public ParentCodec {
 public:
  RunCodec(const ArrowSchema& schema, const CodecContext& context)
      : ParentCodec(schema, context, 0), width_(stored_type(schema.children[0]->format).width) {
    has_validity_ = false;
  }

  [[nodiscard]] std::int64_t rows_left() const override {
    return std::min(largest_signed(width_) - length_, Codec::rows_left());
  }

  ArrowArray& finish() override {
    if (length_ > largest_signed(width_)) {
      fail(kLimit, "a column's run ends cannot count the {} values of one batch. Use wider ones.",
           with_commas(length_));
    }
    // The ends come as a range that has no null.
    value_.resize(0);
    append_varint(value_, ends_.size());
    for (const std::int64_t end : ends_) append_index(value_, width_, end);
    const char* from = value_.data();
    children_[0]->clear();
    children_[0]->unpack(from, std::ssize(ends_));
    return Codec::finish();
  }

  void clear() override {
    Codec::clear();
    ends_.clear();
    has_last_ = false;
  }

 private:
  void pack_values(Slot slot, std::int64_t count, Bytes& out) override {
    const ArrowArray& ends = *array_->children[0];
    const auto end_of = [&](std::int64_t run) {
      return index_at(buffer_of(ends, 1), width_, ends.offset + run);
    };
    std::int64_t run = 0;
    for (std::int64_t past = ends.length; run < past;) {
      const std::int64_t middle = (run + past) / 2;
      end_of(middle) <= slot ? run = middle + 1 : past = middle;
    }
    for (; count > 0; --count, ++slot) {
      if (slot == end_of(run)) ++run;
      value_.resize(0);
      children_[1]->pack(run, 1, value_);
      append_varint(out, value_.size());
      out.append(value_);
    }
  }

  void unpack_values(const char*& from, std::int64_t count) override {
    for (std::int64_t end = length_ + 1; end <= length_ + count; ++end) {
      const std::size_t size = take_varint(from);
      const char* value = std::exchange(from, from + size);
      if (has_last_ && last_ == std::string_view(value, size)) {
        ends_.back() = end;
        continue;
      }
      last_.assign(value, size);
      has_last_ = true;
      ends_.push_back(end);
      children_[1]->unpack(value, 1);
    }
  }

  void add_zeros(std::int64_t count) override {
    has_last_ = false;
    ends_.push_back(length_ + count);
    children_[1]->add_placeholders(1);
  }

  std::size_t width_;  // of a run's end
  Bytes value_;
  Buffer<std::int64_t> ends_;
  std::string last_;
  bool has_last_ = false;
};

}  // namespace

std::unique_ptr<Codec> make_nested_codec(const ArrowSchema& schema, const CodecContext& context) {
  const std::string_view format = schema.format;
  if (format == "+s") return std::make_unique<AlignedCodec>(schema, context, 1);
  if (format.starts_with("+w:")) {
    return std::make_unique<AlignedCodec>(schema, context, parameters_of(format).at(0));
  }
  if (format == "+m" || format == "+l" || format == "+L" || format == "+vl" || format == "+vL") {
    return std::make_unique<ListCodec>(schema, context, format.ends_with('L') ? 8 : 4,
                                       format.starts_with("+v"));
  }
  if (format.starts_with("+ud:") || format.starts_with("+us:")) {
    return std::make_unique<UnionCodec>(schema, context, format.starts_with("+ud"));
  }
  if (format == "+r") return std::make_unique<RunCodec>(schema, context);
  return nullptr;
}

}  // namespace rowsort::arrow
