#include "arrow/packing/dictionaries.h"

#include <algorithm>

#include "arrow/packing/integers.h"

namespace rowsort::arrow {
namespace {

// A value starts with one of these codes, or with its place counted on from the last.
constexpr std::int64_t kNullCode = 0;
constexpr std::int64_t kInlineCode = 1;  // its size and its packed bytes follow
constexpr std::int64_t kFirstPlaceCode = 2;

// Up to so many, indexes may have 16 bits, and a reader needs one dictionary to stay within those.
constexpr std::size_t kMostNarrowValues = 32768;

class DictionaryCodec final : public Codec {
 public:
  DictionaryCodec(const ArrowSchema& schema, const CodecContext& context)
      : Codec(schema),
        dictionaries_(context.dictionaries),
        shared_(dictionaries_.of(schema)),
        values_(make_codec(*schema.dictionary, context)),
        width_(stored_type(schema.format).width),
        whole_(context.drops_unused ? nullptr : shared_->array) {
    buffers_.resize(1);
  }

  void open(const ArrowArray& array) override {
    const bool is_known =
        array_ != nullptr && is_same_array(*array_->dictionary, *array.dictionary);
    Codec::open(array);
    if (!is_known) code_entries(*array.dictionary);
  }

  void measure_cells(std::int64_t first, std::span<std::uint64_t> sizes) override {
    for (std::uint64_t& size : sizes) {
      size += has_inline_ ? code_at(array_->offset + first++).size() : kMaxVarintBytes;
    }
  }

  void pack_cells(std::int64_t first, std::span<char*> cursors) override {
    for (Slot slot = array_->offset + first; char*& cursor : cursors) {
      const std::string_view code = code_at(slot++);
      char* const to = std::exchange(cursor, cursor + code.size());
      copy_over<8>(to, code.data(), code.size());
    }
  }

  void unpack_cells(std::span<const char*> cursors) override {
    char* to = buffers_[0].room(cursors.size() * width_);
    for (const char*& cursor : cursors) {
      const char* from = cursor;
      const std::int64_t code = take_varint(from);
      if (code == kNullCode) mark_null(length_ + (&cursor - cursors.data()));
      store(to, code == kNullCode ? 0 : index_of(code, from));
      to += width_;
      cursor = from;
    }
    buffers_[0].end_at(to);
    length_ += std::ssize(cursors);
  }

  ArrowArray& finish() override {
    // A placeholder that is no null needs a value to point to.
    if (whole_ == nullptr && values_->length() == 0 && length_ > null_count_) {
      values_->add_defaults(1);
    }
    ArrowArray& built = Codec::finish();
    built.dictionary = whole_ != nullptr ? whole_ : &values_->finish();
    return built;
  }

  void clear() override {
    Codec::clear();
    values_->clear();
    for (const std::int64_t place : used_places_) indexes_[place] = -1;
    used_places_.clear();
    inline_indexes_.clear();
  }

  [[nodiscard]] std::uint64_t built_bytes() const override {
    constexpr std::uint64_t kEntryBytes = 80;  // in the hash table, which has the value again
    return Codec::built_bytes() + 2 * values_->built_bytes() + kEntryBytes * inline_indexes_.size();
  }

  [[nodiscard]] std::int64_t rows_left() const override {
    if (shared_->is_complete) return values_->rows_left();
    return std::min(shared_->capacity - values_->length(), values_->rows_left());
  }

 private:
  // Works out how each entry of a batch's dictionary is packed.
  void code_entries(const ArrowArray& entries) {
    values_->open(entries);
    codes_.assign(1, static_cast<char>(kNullCode));
    code_bounds_.assign(1, codes_.size());
    has_inline_ = false;
    Bytes value;
    std::int64_t next_place = 0;
    for (std::int64_t entry = 0; entry < entries.length; ++entry) {
      value.resize(0);
      values_->pack(entry, 1, value);
      if (const auto place = dictionaries_.place_of(value.view(), *shared_)) {
        append_varint(codes_, kFirstPlaceCode + *place);
        shared_->has_one_order &= *place <= next_place;
        next_place = std::max(next_place, *place + 1);
      } else {
        append_varint(codes_, kInlineCode);
        append_varint(codes_, value.size());
        codes_.append(value);
        has_inline_ = true;
      }
      code_bounds_.push_back(codes_.size());
    }
  }

  // Padded.
  [[nodiscard]] std::string_view code_at(Slot slot) const {
    if (is_null(*array_, slot)) return {codes_.data(), 1};
    const std::uint64_t entry = index_at(buffer_of(*array_, 1), width_, slot);
    if (entry >= code_bounds_.size() - 1) refuse_index(entry, *array_->dictionary);
    return {codes_.data() + code_bounds_[entry], codes_.data() + code_bounds_[entry + 1]};
  }

  // In the dictionary that is being built. It reads what follows the code.
  std::int64_t index_of(std::int64_t code, const char*& from) {
    const std::int64_t place = code - kFirstPlaceCode;
    if (whole_ != nullptr) return place;
    if (code == kInlineCode) return index_of_inline(from);
    if (indexes_.empty()) indexes_.assign(shared_->values.size(), -1);
    if (indexes_[place] < 0) {
      indexes_[place] = add_value(shared_->values[place].data());
      used_places_.push_back(place);
    }
    return indexes_[place];
  }

  std::int64_t index_of_inline(const char*& from) {
    const std::size_t size = take_varint(from);
    const auto [entry, is_new] = inline_indexes_.try_emplace(std::string(from, size));
    if (is_new) entry->second = add_value(from);
    from += size;
    return entry->second;
  }

  std::int64_t add_value(const char* packed) {
    if (values_->length() == shared_->capacity) {
      fail(kLimit, "a dictionary's indexes can tell only {} apart. Cast them to a wider type.",
           counted(shared_->capacity, "value"));
    }
    values_->unpack(packed, 1);
    return values_->length() - 1;
  }

  void pack_values(Slot slot, std::int64_t count, Bytes& out) override {
    for (; count > 0; --count) out.append(code_at(slot++));
  }

  void unpack_values(const char*& from, std::int64_t count) override {
    for (; count > 0; --count) {
      const std::int64_t code = take_varint(from);
      append_index(buffers_[0], width_, index_of(code, from));
    }
  }

  void add_zeros(std::int64_t count) override { append_zeros(buffers_[0], count * width_); }

  Dictionaries& dictionaries_;
  std::shared_ptr<SharedDictionary> shared_;
  std::unique_ptr<Codec> values_;
  std::size_t width_;

  Bytes codes_;  // that of a null, and then each entry's
  Buffer<std::size_t> code_bounds_;
  bool has_inline_ = false;

  ArrowArray* whole_;             // the shared dictionary, if what is built refers to that
  Buffer<std::int64_t> indexes_;  // or else for each of its places; -1 while unused
  Buffer<std::int64_t> used_places_;
  std::unordered_map<std::string, std::int64_t> inline_indexes_;
};

}  // namespace

std::unique_ptr<Codec> make_dictionary_codec(const ArrowSchema& schema,
                                             const CodecContext& context) {
  return std::make_unique<DictionaryCodec>(schema, context);
}

std::shared_ptr<SharedDictionary> Dictionaries::of(const ArrowSchema& field) {
  if (const auto found = shared_.find(&field); found != shared_.end()) return found->second;
  const ValueType index = stored_type(field.format);
  const std::int64_t signed_count = largest_signed(std::min<std::size_t>(index.width, 4)) + 1;
  fields_.push_back(&field);
  return shared_[&field] = std::make_shared<SharedDictionary>(SharedDictionary{
             .capacity = index.storage == Storage::kUnsigned ? 2 * signed_count : signed_count});
}

std::optional<std::int64_t> Dictionaries::place_of(std::string_view value,
                                                   SharedDictionary& dictionary) {
  std::string key(value);
  if (const auto found = dictionary.places.find(key); found != dictionary.places.end()) {
    return found->second;
  }
  // In the hash table, in the array, and among the indexes of those who build.
  const std::uint64_t bytes = 128 + 2 * value.size();
  const std::int64_t place = std::ssize(dictionary.values);
  dictionary.is_complete &= place < dictionary.capacity && used_ + bytes <= room_;
  if (!dictionary.is_complete) return std::nullopt;
  used_ += bytes;
  dictionary.values.emplace_back(dictionary.places.emplace(std::move(key), place).first->first);
  return place;
}

void Dictionaries::seal() {
  for (auto field = fields_.rbegin(); field != fields_.rend(); ++field) {
    SharedDictionary& dictionary = *shared_.at(*field);
    // Many values in no one order are no list of categories, and would burden every batch.
    const bool is_list = dictionary.has_one_order ||
                         dictionary.values.size() <= kMostNarrowValues ||
                         ((*field)->flags & kDictionaryIsOrdered) != 0;
    if (!dictionary.is_complete || dictionary.values.empty() || !is_list) continue;
    dictionary.builder = make_codec(*(*field)->dictionary, {*this});
    for (const std::string_view value : dictionary.values) {
      const char* from = value.data();
      dictionary.builder->unpack(from, 1);
    }
    dictionary.array = &dictionary.builder->finish();
  }
}

}  // namespace rowsort::arrow
