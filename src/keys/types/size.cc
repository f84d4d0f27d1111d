// size: a count of bytes, as in 512 B, 1.5 GiB, 3 kB or 4.0K.
#include <array>

#include "keys/types/marks.h"
#include "keys/types/remark.h"
#include "keys/types/word_table.h"

namespace rowsort::keys {
namespace {

constexpr auto kSizeOpenings = std::to_array<Opening>({{"0123456789.,+-"}});

struct SizeClue {
  enum : Clue {
    kLoneB = kMarkClues,  // 2B: bytes, or billions
    kLoneLetter,          // 950K, 3M or 1T, which may be a count too
    kNoUnit,
    kSurelyBytes,
    kCount
  };
};

constexpr WordTable kSizeUnits(std::to_array<Worded<std::uint64_t>>({
    {"b byte bytes o octet octets Б байт", 1},
    {"kb ko kilobyte kilobytes kbyte kbytes КБ Кб кБ", 1'000},
    {"mb megabyte megabytes mbyte mbytes МБ Мб", 1'000'000},
    {"gb go gigabyte gigabytes gbyte gbytes ГБ Гб", 1'000'000'000},
    {"tb to terabyte terabytes tbyte tbytes ТБ Тб", 1'000'000'000'000},
    {"pb petabyte petabytes", 1'000'000'000'000'000},
    {"eb exabyte exabytes", 1'000'000'000'000'000'000},
    {"k ki kib kio kibibyte kibibytes", 1ULL << 10},
    {"m mi mib mio mebibyte mebibytes", 1ULL << 20},
    {"g gi gib gio gibibyte gibibytes", 1ULL << 30},
    {"t ti tib tio tebibyte tebibytes", 1ULL << 40},
    {"p pi pib pebibyte pebibytes", 1ULL << 50},
    {"e ei eib exbibyte exbibytes", 1ULL << 60},
}));

// Zero if it is no unit of size.
std::uint64_t bytes_in(std::string_view unit) {
  if (unit == "Mo") return 1'000'000;  // but "mo" is months
  const std::uint64_t* bytes = kSizeUnits.find(unit);
  if (bytes == nullptr) return 0;
  // In small letters, m, g and mi are more likely minutes, metres, grams or miles.
  const bool needs_capital = unit.size() <= 2 && to_lower(unit.back()) != 'b' && *bytes > 1024;
  return needs_capital && !is_capital(unit.front()) ? 0 : *bytes;
}

Clue clue_of_size(std::string_view unit, const Magnitude& magnitude) {
  if (unit.empty()) return SizeClue::kNoUnit;
  if (unit == "B") return magnitude.whole == "0" ? SizeClue::kSurelyBytes : SizeClue::kLoneB;
  const bool may_be_scale = unit == "K" || unit == "k" || unit == "M" || unit == "T";
  return may_be_scale ? SizeClue::kLoneLetter : SizeClue::kSurelyBytes;
}

MarkFit read_size(Cell& cell, const ResolvedType& resolved, Bytes& out) {
  Cursor at(cell.text);
  Remark remark;
  const bool qualified = !is_digit(at.peek()) && take_qualifier(at, remark);
  const bool negative = at.take_sign();
  Digits digits;
  if (!take_digits(at, digits)) return {};
  at.take_spaces();
  const std::string_view unit = at.take_while([](char c) { return is_letter(c) || !is_ascii(c); });
  const std::uint64_t factor = unit.empty() ? 1 : bytes_in(unit);
  if (factor == 0) return {};
  // Docker adds "(virtual 5MB)".
  const Clue clue =
      cell.text.ends_with("B)") ? SizeClue::kSurelyBytes : clue_of_size(unit, digits.either());
  at.take_spaces();
  // And it writes what is used as "9MiB / 2GiB".
  if (clue == SizeClue::kSurelyBytes && at.rest().starts_with("/ ") && is_digit(at.peek(2))) {
    remark.text = at.rest();
    at.skip(at.left());
  }
  // With a remark, 950K is left to `number`.
  if ((qualified || !at.done()) &&
      (clue != SizeClue::kSurelyBytes || (!at.done() && !take_remark(at, remark)))) {
    return {};
  }
  cell.stats.add(clue);
  if (clue == SizeClue::kLoneB) cell.note(clue);
  if (!digits.fit.under(resolved.decimal)) return digits.fit;
  const std::size_t begin = out.size();
  ExactSum sum;
  sum.add(digits.under(resolved.decimal), factor);
  sum.move_to(out, negative);
  append_remark(out, begin, remark);
  return digits.fit;
}

bool may_be_billions(const TypeStats& stats) {
  return stats.count(SizeClue::kLoneB) != 0 && stats.count(SizeClue::kSurelyBytes) == 0;
}

class SizeType : public MarkedType {
 public:
  SizeType()
      : MarkedType({.name = "size",
                    .a_value = "a size",
                    .values = "sizes",
                    .openings = kSizeOpenings,
                    .opens_with_qualifier = true,
                    .fits_bare_numbers = true,
                    .clues = SizeClue::kCount},
                   read_size) {}

  [[nodiscard]] bool needs_profile(const ColumnKey& key, const CellRules& /*rules*/,
                                   const ResolvedType& /*resolved*/,
                                   const TypeStats& encoded) const override {
    return key.type.name.empty() && may_be_billions(encoded);
  }

  [[nodiscard]] std::vector<std::string> diagnose(const Column& column,
                                                  const Locate& locate) const override {
    const TypeStats& stats = column.encoded;
    const bool has_others =
        stats.count(SizeClue::kLoneLetter) + stats.count(SizeClue::kNoUnit) != 0;
    if (!column.key.type.name.empty() || !may_be_billions(stats) || !has_others) return {};
    const Example& example = *stats.first(SizeClue::kLoneB);
    return {fmt::format(
        "{0}: {1} is read as sizes, so the B of {2} is bytes. Use {3} if it is billions, or "
        "{4} to confirm.",
        locate(example.offset), label(column.key), in_quotes(example.cell),
        spelling(column.key, "number"), spelling(column.key, "size"))};
  }
};

}  // namespace

const Type& size_type() {
  static const SizeType kType;
  return kType;
}

}  // namespace rowsort::keys
