// duration and size. The decimal mark of a column is the one under which more cells fit.
#include <array>
#include <cstdint>
#include <memory>

#include "keys/types.h"
#include "values/decimal.h"
#include "values/quantities.h"

namespace rowsort::keys {
namespace {

class QuantityType : public Type {
 public:
  // Appends the cell's value as `resolved` reads it, if it fits that mark.
  using Read = values::MarkFit (*)(Cell& cell, const ResolvedType& resolved, Bytes& out);

  QuantityType(const Facts& facts, Read read) : Type(facts), read_(read), marks_(*facts.marks) {}

  [[nodiscard]] std::unique_ptr<Parser> parser(const TypeSpec& /*spec*/,
                                               const ResolvedType& resolved) const override {
    return std::make_unique<QuantityParser>(*this, resolved);
  }

  bool examine(Cell& cell, Bytes& scratch) const override {
    static const ResolvedType kAnyReading;
    return read_and_count(cell, kAnyReading, scratch).any() && cell.is_evidence;
  }

  [[nodiscard]] std::uint64_t fitting(std::uint64_t /*counted*/, const CellRules& rules,
                                      const ColumnStats& stats) const override {
    return count_under(stats, marks_, likelier_mark(rules, stats));
  }

  void resolve(const TypeSpec& /*spec*/, const CellRules& rules, const ColumnStats& stats,
               ResolvedType& resolved) const override {
    resolved.decimal = likelier_mark(rules, stats);
  }

  [[nodiscard]] std::string detail(const TypedColumn& column) const override {
    return column.resolved.decimal == ',' ? "decimal comma" : "";
  }

 private:
  class QuantityParser : public Parser {
   public:
    QuantityParser(const QuantityType& type, const ResolvedType& resolved)
        : type_(type), resolved_(resolved) {}

    bool write(Cell& cell, Bytes& out) override {
      return type_.read_and_count(cell, resolved_, out).under(resolved_.decimal);
    }

   private:
    const QuantityType& type_;
    const ResolvedType& resolved_;
  };

  values::MarkFit read_and_count(Cell& cell, const ResolvedType& as, Bytes& out) const {
    const values::MarkFit fit = read_(cell, as, out);
    if (fit.any() && cell.is_evidence) count_fit(cell.stats, marks_, fit);
    return fit;
  }

  [[nodiscard]] char likelier_mark(const CellRules& rules, const ColumnStats& stats) const {
    if (rules.decimal != 0) return rules.decimal;
    return count_under(stats, marks_, ',') > count_under(stats, marks_, '.') ? ',' : '.';
  }

  Read read_;
  Stat marks_;
};

constexpr auto kDurationPrefixes = std::to_array<PrefixPattern>({{"0123456789.,+-"},
                                                                 {"P", "T0123456789.,"},
                                                                 {"a", " ", "sfmhdwy"},
                                                                 {"aiu", "np", " "},
                                                                 {"vih", "ola", "r c", " ye"}});

// ResolvedType::variant, if "in 2 days" stands beside "3 days ago" and so is the more recent.
constexpr unsigned kFutureIsNegative = 1;

values::MarkFit read_duration(Cell& cell, const ResolvedType& resolved, Bytes& out) {
  const values::DurationFit fit = values::append_duration(
      cell.text, resolved.decimal, resolved.variant == kFutureIsNegative, out);
  cell.is_evidence = fit.is_evidence;
  if (fit.is_past) cell.stats.add(DurationStat::kPast);
  if (fit.is_future) cell.stats.add(DurationStat::kFuture);
  return fit.marks;
}

class DurationType : public QuantityType {
 public:
  DurationType()
      : QuantityType({.name = "duration",
                      .a_value = "a duration",
                      .values = "durations",
                      .prefixes = kDurationPrefixes,
                      .starts_with_qualifier = true,
                      .marks = DurationStat::kMarks},
                     read_duration) {}

  void resolve(const TypeSpec& spec, const CellRules& rules, const ColumnStats& stats,
               ResolvedType& resolved) const override {
    QuantityType::resolve(spec, rules, stats, resolved);
    if (stats.count(DurationStat::kPast) != 0 && stats.count(DurationStat::kFuture) != 0) {
      resolved.variant = kFutureIsNegative;
    }
  }
};

constexpr auto kSizePrefixes = std::to_array<PrefixPattern>({{"0123456789.,+-"}});

values::MarkFit read_size(Cell& cell, const ResolvedType& resolved, Bytes& out) {
  const auto [marks, unit] = values::append_size(cell.text, resolved.decimal, out);
  if (marks.any()) cell.stats.add(SizeStat::kNoUnit + static_cast<Stat>(unit));
  if (unit == values::SizeUnit::kLoneB) cell.note(SizeStat::kLoneB);
  return marks;
}

class SizeType : public QuantityType {
 public:
  SizeType()
      : QuantityType({.name = "size",
                      .a_value = "a size",
                      .values = "sizes",
                      .prefixes = kSizePrefixes,
                      .starts_with_qualifier = true,
                      .fits_bare_numbers = true,
                      .marks = SizeStat::kMarks},
                     read_size) {}

  [[nodiscard]] bool needs_profile(const TypedColumn& column) const override {
    return column.key.type.name.empty() && column.encoded.count(SizeStat::kLoneB) != 0 &&
           column.encoded.count(SizeStat::kSurelyBytes) == 0;
  }

  [[nodiscard]] std::vector<std::string> diagnose(const TypedColumn& column,
                                                  const Locate& locate) const override {
    const ColumnStats& stats = column.encoded;
    const bool has_others =
        stats.count(SizeStat::kLoneLetter) + stats.count(SizeStat::kNoUnit) != 0;
    if (!needs_profile(column) || !has_others) return {};
    const Example& example = *stats.first(SizeStat::kLoneB);
    return {fmt::format("{}: {} is read as sizes, so the B of {} is bytes. {}",
                        locate(example.offset), label(column.key), in_quotes(example.cell),
                        use_or_confirm(column.key, "number", "if it is billions", "size"))};
  }
};

}  // namespace

const Type& duration_type() {
  static const DurationType kType;
  return kType;
}

const Type& size_type() {
  static const SizeType kType;
  return kType;
}

}  // namespace rowsort::keys
