#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/text.h"
#include "keys/infer/trial.h"
#include "keys/infer/warnings.h"
#include "keys/types.h"

namespace rowsort::keys {
namespace {

// For a key whose type reads none of its cells.
std::string other_type_cure(const TypedColumn& column, std::span<const std::string> misfits) {
  const auto date = guess_date_type(misfits, column.rules);
  for (const Type* other : inferable_types()) {
    if (date && column.resolved.type == "date") break;  // so 20/01 is no fraction
    const TypeSpec type{.name = std::string(other->name)};
    if (type.name != column.resolved.type && Trial(misfits, type, column.rules).fits_all()) {
      return fmt::format("Use {} to read them as {}.", spelling(column.key, type.name),
                         other->values);
    }
  }
  if (date)
    return fmt::format("Use {} to read them.",
                       spelling(column.key, "date(" + date->argument + ")"));
  const auto has_digit = [](const std::string& cell) {
    return std::ranges::any_of(cell, is_digit);
  };
  if (!std::ranges::all_of(misfits, has_digit)) return {};
  return fmt::format("Use {} to sort them as text with numbers in it.",
                     spelling(column.key, "natural"));
}

// For a mark that the user gave, and that no value needs.
std::string other_mark_cure(const Type& type, const TypedColumn& column,
                            std::span<const std::string> misfits) {
  const char mark = column.rules.decimal;
  if (mark == 0 || !type.marks || column.encoded.has(only_under(*type.marks, mark))) return {};
  ResolvedType other = column.resolved;
  other.decimal = mark == '.' ? ',' : '.';
  if (!Trial(misfits, column.key.type, column.rules, other).fits_all()) return {};
  return fmt::format("Use --decimal {} if that is their mark.", mark == '.' ? "comma" : "point");
}

// It has a digit other than the zeros of 0000-00-00, or alone it would have a type.
bool plainly_has_value(const std::string& cell, const CellRules& rules) {
  return cell.find_first_of("123456789") != std::string::npos ||
         type_named(Trial({&cell, 1}, {}, rules).type()).inferable();
}

std::string missing_cure(const TypedColumn& column, std::span<const std::string> misfits) {
  constexpr std::size_t kMaxOffered = 3;
  constexpr std::size_t kLongest = 40;
  if (column.encoded.values == 0 || misfits.size() > kMaxOffered) return {};
  std::string options;
  for (const std::string& cell : misfits) {
    if (cell.empty() || cell.size() > kLongest || printable(cell) != cell) return {};
    if (plainly_has_value(cell, column.rules)) return {};
    options += fmt::format(" --missing{}{}", cell.front() == '-' ? '=' : ' ', shell_word(cell));
  }
  const bool is_one = misfits.size() == 1;
  return fmt::format("Use{} if {} for no value.", options, is_one ? "that stands" : "those stand");
}

std::string operand_warning(const Type& type, const TypedColumn& column) {
  const ColumnStats& stats = column.encoded;
  const Example& first = *stats.first(CommonStat::kMisfit);
  const std::vector<std::string> misfits = sampled_misfits(stats);
  const bool is_one = stats.misfits == 1;
  std::string cure = other_mark_cure(type, column, misfits);
  if (cure.empty()) cure = missing_cure(column, misfits);
  if (cure.empty()) cure = "Correct the cells, or take out their values with match().";
  return fmt::format("{}: --let reads {} as {}, but {} not ({}{}), and so {} missing. {}",
                     column.locate(first.offset), label(column.key), type.values,
                     is_one ? "1 cell is" : with_commas(stats.misfits) + " cells are",
                     is_one ? "" : "first: ", in_quotes(first.cell), is_one ? "is" : "are", cure);
}

std::string cure_of(const Type& type, const TypedColumn& column) {
  const ColumnStats& stats = column.encoded;
  const std::vector<std::string> misfits = sampled_misfits(stats);
  std::string cure = type.cure != nullptr ? type.cure(column, misfits) : "";
  if (cure.empty()) cure = other_mark_cure(type, column, misfits);
  if (cure.empty() && stats.values == 0) cure = other_type_cure(column, misfits);
  // April, May and June may be people, like the others.
  if (cure.empty() && (&type == &kMonthType || &type == &kWeekdayType) && misfits.size() > 1 &&
      column.key.type.name.empty()) {
    cure = fmt::format("Use {} if these are not {} at all.", spelling(column.key, "alpha"),
                       type.values);
  }
  if (cure.empty()) cure = missing_cure(column, misfits);
  if (!cure.empty()) return cure;
  return fmt::format("Correct {}, or use {} to sort the whole column as text.",
                     stats.misfits == 1 ? "it" : "them", spelling(column.key, "alpha"));
}

// As a file's name among years, and unlike a value that is spelt wrongly.
bool is_stray_word(std::string_view cell) {
  return std::ranges::none_of(cell, is_digit) || (is_letter(cell[0]) && first_word(cell) == cell);
}

}  // namespace

std::string misfit_warning(const Type& type, const TypedColumn& column) {
  if (column.key.use == ColumnKey::Use::kAmount) return operand_warning(type, column);
  const ColumnStats& stats = column.encoded;
  const Example& first = *stats.first(CommonStat::kMisfit);
  const std::string misfits =
      stats.misfits == 1
          ? fmt::format("1 cell is not {} ({}); it sorts", type.a_value, in_quotes(first.cell))
          : fmt::format("{} cells are not {} (first: {}); they sort", with_commas(stats.misfits),
                        type.values, in_quotes(first.cell));
  const std::string kind = type.inferable() ? fmt::format("is {} column", type.a_value)
                                            : fmt::format("is sorted by {}", type.values);
  return fmt::format("{} {}, but {} after the {}. {}", column.subject(first.offset), kind, misfits,
                     type.values, cure_of(type, column));
}

bool are_stray_words(const ColumnKey& key, const CellRules& rules, const ResolvedType& resolved,
                     const ColumnStats& encoded) {
  const std::vector<std::string> misfits = sampled_misfits(encoded);
  if (misfits.empty()) return false;
  const auto trial = [&](std::string_view type) {
    return Trial(misfits, {.name = std::string(type)}, rules);
  };
  if (encoded.values > 0) {
    // April, May and June may be people, like the others.
    if (!key.type.is_lenient && resolved.type == "month") return false;
    return std::ranges::all_of(misfits, is_stray_word) &&
           (key.type.is_lenient || !trial("text").reversed_by(trial("alpha")));
  }
  // -n and -V also ask for the numbers in words to count by value, as they do in `alpha`.
  const auto orders_otherwise = [&](const Type* type) {
    const Trial other = trial(type->name);
    return other.fits_all() && other.reversed_by(trial("alpha"));
  };
  return key.type.is_lenient && (resolved.type == "number" || resolved.type == "version") &&
         std::ranges::none_of(inferable_types(), orders_otherwise);
}

}  // namespace rowsort::keys
