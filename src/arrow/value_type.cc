#include "arrow/value_type.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "base/bytes.h"
#include "base/text.h"

namespace rowsort::arrow {
namespace {

struct PlainFormat {
  std::string_view format;
  Kind kind;
  Storage storage;
  std::size_t width;
  int scale = 0;
};

// A timestamp's time zone follows its colon.
constexpr auto kPlainFormats = std::to_array<PlainFormat>({
    {"n", Kind::kNull, Storage::kBits, 0},
    {"b", Kind::kBoolean, Storage::kBits, 0},
    {"c", Kind::kNumber, Storage::kSigned, 1},
    {"s", Kind::kNumber, Storage::kSigned, 2},
    {"i", Kind::kNumber, Storage::kSigned, 4},
    {"l", Kind::kNumber, Storage::kSigned, 8},
    {"C", Kind::kNumber, Storage::kUnsigned, 1},
    {"S", Kind::kNumber, Storage::kUnsigned, 2},
    {"I", Kind::kNumber, Storage::kUnsigned, 4},
    {"L", Kind::kNumber, Storage::kUnsigned, 8},
    {"_pli128", Kind::kNumber, Storage::kSigned, 16},  // Polars' own
    {"_plu128", Kind::kNumber, Storage::kUnsigned, 16},
    {"e", Kind::kNumber, Storage::kFloat, 2},
    {"f", Kind::kNumber, Storage::kFloat, 4},
    {"g", Kind::kNumber, Storage::kFloat, 8},
    {"u", Kind::kText, Storage::kOffsets, 4},
    {"U", Kind::kText, Storage::kOffsets, 8},
    {"vu", Kind::kText, Storage::kViews, 16},
    {"z", Kind::kBinary, Storage::kOffsets, 4},
    {"Z", Kind::kBinary, Storage::kOffsets, 8},
    {"vz", Kind::kBinary, Storage::kViews, 16},
    {"tdD", Kind::kDate, Storage::kSigned, 4},
    {"tdm", Kind::kDate, Storage::kSigned, 8, 3},
    {"tts", Kind::kTime, Storage::kSigned, 4},
    {"ttm", Kind::kTime, Storage::kSigned, 4, 3},
    {"ttu", Kind::kTime, Storage::kSigned, 8, 6},
    {"ttn", Kind::kTime, Storage::kSigned, 8, 9},
    {"tss:", Kind::kTimestamp, Storage::kSigned, 8},
    {"tsm:", Kind::kTimestamp, Storage::kSigned, 8, 3},
    {"tsu:", Kind::kTimestamp, Storage::kSigned, 8, 6},
    {"tsn:", Kind::kTimestamp, Storage::kSigned, 8, 9},
    {"tDs", Kind::kDuration, Storage::kSigned, 8},
    {"tDm", Kind::kDuration, Storage::kSigned, 8, 3},
    {"tDu", Kind::kDuration, Storage::kSigned, 8, 6},
    {"tDn", Kind::kDuration, Storage::kSigned, 8, 9},
    {"tin", Kind::kDuration, Storage::kMonthsDaysNanos, 16, 9},
});

// Any other extension may mean something else by its bytes.
constexpr auto kOrderedAsStored = std::to_array<std::string_view>({"", "arrow.json", "arrow.uuid"});

// Takes the next of a list such as "38,2,128".
int take_parameter(std::string_view& list, int absent) {
  int value = absent;
  const char* const end = std::from_chars(list.data(), list.data() + list.size(), value).ptr;
  list.remove_prefix(std::min<std::size_t>(list.size(), end - list.data() + 1));
  return value;
}

std::string describe_format(std::string_view format) {
  if (format == "+s") return "structs";
  if (format == "+m") return "maps";
  if (format == "+r") return "run-end encoded values";
  if (format.starts_with("+u")) return "unions";
  if (format.starts_with('+')) return "lists";
  return fmt::format("values of the Arrow format {}", in_quotes(format));
}

// Metadata is a count of pairs, and then each key and value after its size.
std::string_view extension_name(const char* metadata) {
  if (metadata == nullptr) return {};
  const auto take_size = [&] { return load<std::uint32_t>(std::exchange(metadata, metadata + 4)); };
  const auto take_text = [&] {
    const std::size_t size = take_size();
    return std::string_view(std::exchange(metadata, metadata + size), size);
  };
  for (std::uint32_t pairs = take_size(); pairs > 0; --pairs) {
    const std::string_view key = take_text();
    const std::string_view value = take_text();
    if (key == "ARROW:extension:name") return value;
  }
  return {};
}

ValueType plain_type(const ArrowSchema& schema) {
  const std::string_view extension = extension_name(schema.metadata);
  const std::string_view format = schema.format;
  ValueType type = stored_type(format);
  if (extension == "arrow.bool8" && format == "c") {
    type.kind = Kind::kBoolean;
  } else if (extension == "pandas.period" && format == "l") {
    type.kind = Kind::kDate;
    type.counts_periods = true;
  } else if (std::ranges::count(kOrderedAsStored, extension) == 0) {
    return {.description = fmt::format("values of the extension type {}", in_quotes(extension))};
  }
  return type;
}

}  // namespace

ValueType stored_type(std::string_view format) {
  const std::size_t colon = format.find(':');
  const std::string_view name = colon == format.npos ? format : format.substr(0, colon + 1);
  std::string_view parameters = format.substr(name.size());
  const auto plain = std::ranges::find(kPlainFormats, name, &PlainFormat::format);
  if (plain != kPlainFormats.end()) {
    return {plain->kind,  plain->storage, plain->width,
            plain->scale, name == "tdD",  !parameters.empty()};
  }
  const int first = take_parameter(parameters, 0);
  if (name == "w:" && first >= 0) {
    return {Kind::kBinary, Storage::kFixedBytes, static_cast<std::size_t>(first)};
  }
  const int scale = take_parameter(parameters, 0);
  const int bits = take_parameter(parameters, 128);
  if (name == "d:" && (bits == 32 || bits == 64 || bits == 128 || bits == 256)) {
    return {Kind::kNumber, Storage::kSigned, static_cast<std::size_t>(bits / 8), scale};
  }
  return {.description = describe_format(format)};
}

std::string_view ValueType::key_type() const {
  switch (kind) {
    case Kind::kNumber:
    case Kind::kBoolean:
      return "number";
    case Kind::kDate:
    case Kind::kTimestamp:
      return "date";
    case Kind::kTime:
      return "time";
    case Kind::kDuration:
      return "duration";
    default:
      return {};
  }
}

ValueType value_type(const ArrowSchema& schema) {
  ValueType outer = plain_type(schema);
  if (schema.dictionary == nullptr || outer.kind == Kind::kUnsupported) return outer;
  if (schema.dictionary->dictionary != nullptr) return {.description = "nested dictionaries"};
  ValueType type = plain_type(*schema.dictionary);
  type.index_width = outer.width;
  type.is_ordered = (schema.flags & kDictionaryIsOrdered) != 0;
  return type;
}

}  // namespace rowsort::arrow
