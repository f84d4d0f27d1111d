// duration and size. The decimal mark of a column is the one under which more cells fit.
#include <array>
#include <cstdint>
#include <memory>

#include "keys/types.h"
#include "values/decimal.h"
#include "values/quantities.h"

namespace rowsort::keys {
namespace {

// Adds the cell to the counts, and appends its value as `resolved` reads it, if it fits that mark.
using ReadQuantity = values::MarkFit(Cell& cell, const ResolvedType& resolved, Bytes& out);

template <ReadQuantity Read>
std::unique_ptr<Parser> quantity_parser(const TypeSpec& /*spec*/, const ResolvedType& resolved) {
  return make_parser([&resolved](Cell& cell, Bytes& out) {
    return Read(cell, resolved, out).under(resolved.decimal);
  });
}

template <ReadQuantity Read>
bool examine_quantity(Cell& cell, Bytes& scratch) {
  static const ResolvedType kAnyReading;
  return Read(cell, kAnyReading, scratch).any() && cell.is_evidence;
}

char likelier_mark(Stat marks, const CellRules& rules, const ColumnStats& stats) {
  if (rules.decimal != 0) return rules.decimal;
  return count_under(stats, marks, ',') > count_under(stats, marks, '.') ? ',' : '.';
}

template <Stat Marks>
std::uint64_t fitting_quantities(const CellRules& rules, const ColumnStats& stats) {
  return count_under(stats, Marks, likelier_mark(Marks, rules, stats));
}

std::string quantity_detail(const TypedColumn& column) {
  return column.resolved.decimal == ',' ? "decimal comma" : "";
}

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
  if (fit.marks.any() && fit.is_evidence) count_fit(cell.stats, DurationStat::kMarks, fit.marks);
  if (fit.is_past) cell.stats.add(DurationStat::kPast);
  if (fit.is_future) cell.stats.add(DurationStat::kFuture);
  return fit.marks;
}

void resolve_duration(const TypeSpec& /*spec*/, const CellRules& rules, const ColumnStats& stats,
                      ResolvedType& resolved) {
  resolved.decimal = likelier_mark(DurationStat::kMarks, rules, stats);
  if (stats.has(DurationStat::kPast) && stats.has(DurationStat::kFuture)) {
    resolved.variant = kFutureIsNegative;
  }
}

constexpr auto kSizePrefixes = std::to_array<PrefixPattern>({{"0123456789.,+-"}});

values::MarkFit read_size(Cell& cell, const ResolvedType& resolved, Bytes& out) {
  const auto [marks, unit] = values::append_size(cell.text, resolved.decimal, out);
  if (!marks.any()) return marks;
  count_fit(cell.stats, SizeStat::kMarks, marks);
  cell.stats.add(SizeStat::kNoUnit + static_cast<Stat>(unit));
  if (unit == values::SizeUnit::kLoneB) cell.note(SizeStat::kLoneB);
  return marks;
}

void resolve_size(const TypeSpec& /*spec*/, const CellRules& rules, const ColumnStats& stats,
                  ResolvedType& resolved) {
  resolved.decimal = likelier_mark(SizeStat::kMarks, rules, stats);
}

bool may_be_billions(const TypedColumn& column) {
  return column.key.type.name.empty() && column.encoded.has(SizeStat::kLoneB) &&
         !column.encoded.has(SizeStat::kSurelyBytes);
}

std::vector<std::string> diagnose_sizes(const TypedColumn& column) {
  const ColumnStats& stats = column.encoded;
  const bool has_others = stats.count(SizeStat::kLoneLetter) + stats.count(SizeStat::kNoUnit) != 0;
  if (!may_be_billions(column) || !has_others) return {};
  const Example& example = *stats.first(SizeStat::kLoneB);
  return {fmt::format("{} is read as sizes, so the B of {} is bytes. {}",
                      column.subject(example.offset), in_quotes(example.cell),
                      use_or_confirm(column.key, "number", "if it is billions", "size"))};
}

}  // namespace

constinit const Type kDurationType = {.name = "duration",
                                      .a_value = "a duration",
                                      .values = "durations",
                                      .prefixes = kDurationPrefixes,
                                      .starts_with_qualifier = true,
                                      .marks = DurationStat::kMarks,
                                      .parser = quantity_parser<read_duration>,
                                      .examine = examine_quantity<read_duration>,
                                      .fitting = fitting_quantities<DurationStat::kMarks>,
                                      .resolve = resolve_duration,
                                      .detail = quantity_detail};

constinit const Type kSizeType = {.name = "size",
                                  .a_value = "a size",
                                  .values = "sizes",
                                  .prefixes = kSizePrefixes,
                                  .starts_with_qualifier = true,
                                  .fits_bare_numbers = true,
                                  .marks = SizeStat::kMarks,
                                  .parser = quantity_parser<read_size>,
                                  .examine = examine_quantity<read_size>,
                                  .fitting = fitting_quantities<SizeStat::kMarks>,
                                  .resolve = resolve_size,
                                  .needs_profile = may_be_billions,
                                  .diagnose = diagnose_sizes,
                                  .detail = quantity_detail};

}  // namespace rowsort::keys
