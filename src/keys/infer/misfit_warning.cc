#include "keys/infer/misfit_warning.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/text.h"
#include "keys/cursor.h"
#include "keys/infer/format_guess.h"
#include "keys/infer/trial.h"
#include "keys/types.h"
#include "keys/types/marks.h"

namespace rowsort::keys {
namespace {

// For a key whose type reads none of its cells.
std::string other_type_cure(const Column& column, std::span<const std::string> misfits) {
  const auto date = guess_date_type(misfits, column.rules);
  for (const Type* other : inferable_types()) {
    if (date && column.resolved.type == "date") break;  // so 20/01 is no fraction
    const TypeSpec type{.name = std::string(other->facts().name)};
    if (type.name != column.resolved.type && Trial(misfits, type, column.rules).fits_all()) {
      return fmt::format("Use {} to read them as {}.", spelling(column.key, type.name),
                         other->facts().values);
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
std::string other_mark_cure(const Column& column, std::span<const std::string> misfits) {
  if (column.rules.decimal == 0) return {};
  ResolvedType other = column.resolved;
  other.decimal = column.rules.decimal == '.' ? ',' : '.';
  if (!Trial(misfits, column.key.type, column.rules, other).fits_all()) return {};
  // Only a type that reads marks gets this far, and only such a type has this count.
  if (column.encoded.count(only_under(0, column.rules.decimal)) != 0) return {};
  return fmt::format("Use --decimal {} if that is their mark.",
                     other.decimal == '.' ? "point" : "comma");
}

// It has a digit other than the zeros of 0000-00-00, or alone it would have a type.
bool plainly_has_value(const std::string& cell, const CellRules& rules) {
  return cell.find_first_of("123456789") != std::string::npos ||
         type_named(Trial({&cell, 1}, {}, rules).type()).inferable();
}

std::string missing_cure(std::span<const std::string> misfits, const CellRules& rules) {
  constexpr std::size_t kMaxOffered = 3;
  constexpr std::size_t kLongest = 40;
  if (misfits.size() > kMaxOffered) return {};
  std::string options;
  for (const std::string& cell : misfits) {
    if (cell.empty() || cell.size() > kLongest || printable(cell) != cell) return {};
    if (plainly_has_value(cell, rules)) return {};
    options += fmt::format(" --missing{}{}", cell.front() == '-' ? '=' : ' ', shell_word(cell));
  }
  const bool is_one = misfits.size() == 1;
  return fmt::format("Use{} if {} for no value.", options, is_one ? "that stands" : "those stand");
}

std::string operand_warning(const Type& type, const Column& column, const Locate& locate) {
  const ColumnStats& stats = column.encoded.all();
  const Example& first = *stats.first(CommonClue::kMisfit);
  const std::vector<std::string> misfits = Specimens({stats, 0}, {CommonClue::kMisfit}).cells;
  const bool is_one = stats.misfits == 1;
  std::string cure = other_mark_cure(column, misfits);
  if (cure.empty() && stats.values > 0) cure = missing_cure(misfits, column.rules);
  if (cure.empty()) cure = "Correct the cells, or take out their values with match().";
  return fmt::format("{}: --let reads {} as {}, but {} not ({}{}), and so {} missing. {}",
                     locate(first.offset), label(column.key), type.facts().values,
                     is_one ? "1 cell is" : with_commas(stats.misfits) + " cells are",
                     is_one ? "" : "first: ", in_quotes(first.cell), is_one ? "is" : "are", cure);
}

std::string cure_of(const Type& type, const Column& column) {
  const ColumnStats& stats = column.encoded.all();
  const std::vector<std::string> misfits = Specimens({stats, 0}, {CommonClue::kMisfit}).cells;
  std::string cure = type.cure(column, misfits);
  if (cure.empty()) cure = other_mark_cure(column, misfits);
  if (cure.empty() && stats.values == 0) cure = other_type_cure(column, misfits);
  if (!cure.empty()) return cure;
  // April, May and June may be people, like the others.
  if (type.facts().opens_with_name && type.facts().name != "date" && misfits.size() > 1 &&
      column.key.type.name.empty()) {
    return fmt::format("Use {} if these are not {} at all.", spelling(column.key, "alpha"),
                       type.facts().values);
  }
  if (stats.values != 0) cure = missing_cure(misfits, column.rules);
  if (!cure.empty()) return cure;
  return fmt::format("Correct {}, or use {} to sort the whole column as text.",
                     stats.misfits == 1 ? "it" : "them", spelling(column.key, "alpha"));
}

}  // namespace

std::string misfit_warning(const Type& type, const Column& column, const Locate& locate) {
  if (column.key.use == ColumnKey::Use::kAmount) return operand_warning(type, column, locate);
  const Type::Facts& facts = type.facts();
  const ColumnStats& stats = column.encoded.all();
  const Example& first = *stats.first(CommonClue::kMisfit);
  const std::string misfits =
      stats.misfits == 1
          ? fmt::format("1 cell is not {} ({}); it sorts", facts.a_value, in_quotes(first.cell))
          : fmt::format("{} cells are not {} (first: {}); they sort", with_commas(stats.misfits),
                        facts.values, in_quotes(first.cell));
  const std::string kind = type.inferable() ? fmt::format("is {} column", facts.a_value)
                                            : fmt::format("is sorted by {}", facts.values);
  return fmt::format("{}: {} {}, but {} after the {}. {}", locate(first.offset), label(column.key),
                     kind, misfits, facts.values, cure_of(type, column));
}

}  // namespace rowsort::keys
