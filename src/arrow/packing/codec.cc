// A range is packed as runs: a count of values and those values, a count of nulls, and so on.
#include "arrow/packing/codec.h"

#include <algorithm>

#include "arrow/packing/integers.h"

namespace rowsort::arrow {

// NOLINTBEGIN(misc-no-recursion): as deep as the schema

void Codec::open(const ArrowArray& array) {
  array_ = &array;
  for (std::size_t i = 0; i < children_.size(); ++i) children_[i]->open(*array.children[i]);
}

void Codec::pack(std::int64_t first, std::int64_t count, Bytes& out) {
  Slot slot = array_->offset + first;
  if (!has_validity_) return pack_values(slot, count, out);
  const Slot end = slot + count;
  const auto end_of_run = [&](bool is_of_nulls) {
    if (!may_have_nulls(*array_)) return end;
    Slot next = slot;
    while (next < end && bit_at(array_->buffers[0], next) != is_of_nulls) ++next;
    return next;
  };
  for (bool is_of_nulls = false; slot < end; is_of_nulls = !is_of_nulls) {
    const std::int64_t run = end_of_run(is_of_nulls) - slot;
    append_varint(out, run);
    if (!is_of_nulls && run > 0) pack_values(slot, run, out);
    slot += run;
  }
}

void Codec::unpack(const char*& from, std::int64_t count) {
  for (bool is_of_nulls = false; count > 0; is_of_nulls = !is_of_nulls) {
    const std::int64_t run = has_validity_ ? take_varint(from) : count;
    if (is_of_nulls) {
      add_nulls(run);
    } else if (run > 0) {
      unpack_values(from, run);
      length_ += run;
    }
    count -= run;
  }
}

void Codec::measure_cells(std::int64_t first, std::span<std::uint64_t> sizes) {
  if (cells_.capacity() > kMiB) cells_.release();
  cells_.resize(0);
  cell_ends_.assign(1, 0);
  for (std::uint64_t& size : sizes) {
    pack(first++, 1, cells_);
    size += cells_.size() - cell_ends_.back();
    cell_ends_.push_back(cells_.size());
  }
}

void Codec::pack_cells(std::int64_t /*first*/, std::span<char*> cursors) {
  for (std::size_t i = 0; i < cursors.size(); ++i) {
    const std::size_t size = cell_ends_[i + 1] - cell_ends_[i];
    copy_over<kCellSlack>(cursors[i], cells_.data() + cell_ends_[i], size);
    cursors[i] += size;
  }
}

void Codec::unpack_cells(std::span<const char*> cursors) {
  for (const char*& from : cursors) unpack(from, 1);
}

void Codec::add_placeholders(std::int64_t count) {
  is_nullable_&& has_validity_ ? add_nulls(count) : add_defaults(count);
}

void Codec::add_defaults(std::int64_t count) {
  if (count > 0) add_zeros(count);
  length_ += count;
}

void Codec::add_nulls(std::int64_t count) {
  for (std::int64_t i = 0; i < count; ++i) mark_null(length_ + i);
  add_defaults(count);
}

void Codec::extend_validity(std::int64_t length) {
  const std::size_t more = left_after((length + 7) / 8, validity_.size());
  validity_.end_at(std::fill_n(validity_.room(more), more, '\xFF'));
}

void Codec::mark_null(std::int64_t index) {
  extend_validity(index + 1);
  validity_[index / 8] = static_cast<char>(validity_[index / 8] & ~(1 << index % 8));
  ++null_count_;
}

void Codec::list_buffers(std::vector<const void*>& buffers) {
  for (Bytes& buffer : buffers_) buffers.push_back(buffer.data());
}

ArrowArray& Codec::finish() {
  for (Bytes& buffer : buffers_) buffer.reserve(0);
  buffer_pointers_.clear();
  if (null_count_ > 0 && has_validity_) extend_validity(length_);
  if (has_validity_) buffer_pointers_.push_back(null_count_ > 0 ? validity_.data() : nullptr);
  list_buffers(buffer_pointers_);
  child_pointers_.clear();
  for (const auto& child : children_) child_pointers_.push_back(&child->finish());
  built_ = {};
  built_.length = length_;
  built_.null_count = null_count_;
  built_.n_buffers = std::ssize(buffer_pointers_);
  built_.buffers = buffer_pointers_.data();
  built_.n_children = std::ssize(child_pointers_);
  built_.children = child_pointers_.data();
  return built_;
}

void Codec::clear() {
  length_ = null_count_ = 0;
  validity_.clear();
  for (Bytes& buffer : buffers_) buffer.clear();
  for (const auto& child : children_) child->clear();
}

std::uint64_t Codec::built_bytes() const {
  std::uint64_t bytes = validity_.size();
  for (const Bytes& buffer : buffers_) bytes += buffer.size();
  for (const auto& child : children_) bytes += child->built_bytes();
  return bytes;
}

std::int64_t Codec::rows_left() const {
  std::int64_t left = INT64_MAX;
  for (const auto& child : children_) left = std::min(left, child->rows_left());
  return left;
}

// NOLINTEND(misc-no-recursion)

std::unique_ptr<Codec> make_codec(const ArrowSchema& schema, const CodecContext& context) {
  if (schema.dictionary != nullptr) return make_dictionary_codec(schema, context);
  if (auto nested = make_nested_codec(schema, context)) return nested;
  if (auto flat = make_flat_codec(schema)) return flat;
  fail(kUsage, "a column has the Arrow format {}, which is not known. Cast it to another type.",
       in_quotes(schema.format));
}

}  // namespace rowsort::arrow
