// version: the whole column decides whether they are Debian's.
#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/text.h"
#include "keys/types.h"

#include "values/version.h"

namespace rowsort::keys {
namespace {

constexpr auto kVersionPrefixes = std::to_array<PrefixPattern>({{kDigits}, {"v", kDigits}});

constexpr unsigned kDebianOrder = 1;  // ResolvedType::variant

// Appends the loose reading, if there is one, and returns whether there is.
bool count_version(Cell& cell, Bytes& out) {
  const bool loose = values::write_loose_version(cell.text, out);
  cell.is_evidence = values::looks_like_a_version(cell.text);
  if (!cell.is_evidence) return loose;
  const bool debian = values::is_debian_version(cell.text);
  cell.is_evidence = loose || debian;
  if (loose) cell.stats.add(VersionStat::kLoose);
  if (debian) cell.stats.add(VersionStat::kDebian);
  if (debian && !loose && cell.text.find_first_of(":~") != std::string_view::npos) {
    cell.stats.add(VersionStat::kOnlyDebian);
  }
  return loose;
}

bool write_semver(Cell& cell, Bytes& out) {
  const bool fits = values::write_semantic_version(cell.text, out);
  if (fits && is_digit(cell.text.front())) cell.stats.add(VersionStat::kDebian);
  return fits;
}

bool write_debian(Cell& cell, Bytes& out) {
  const std::size_t begin = out.size();
  count_version(cell, out);
  out.resize(begin);
  return values::write_debian_version(cell.text, out);
}

void prepare_version(TypeSpec& spec) {
  if (!choose_argument(spec, {"", "semver", "debian"})) {
    fail(kUsage, "version takes semver or debian, not {}.", in_quotes(spec.argument));
  }
}

std::unique_ptr<Parser> version_parser(const TypeSpec& spec, const ResolvedType& resolved) {
  if (spec.argument == "semver") return make_parser(write_semver);
  return make_parser(resolved.variant == kDebianOrder ? write_debian : count_version);
}

bool examine_version(Cell& cell, Bytes& scratch) {
  if (!values::looks_like_a_version(cell.text)) return false;
  count_version(cell, scratch);
  return cell.is_evidence;
}

std::uint64_t fitting_versions(const CellRules& /*rules*/, const ColumnStats& stats) {
  const bool debian = stats.has(VersionStat::kOnlyDebian);
  return stats.count(debian ? VersionStat::kDebian : VersionStat::kLoose);
}

void resolve_version(const TypeSpec& spec, const CellRules& /*rules*/, const ColumnStats& stats,
                     ResolvedType& resolved) {
  if (spec.argument.empty() ? stats.has(VersionStat::kOnlyDebian) : spec.argument == "debian") {
    resolved.variant = kDebianOrder;
  }
}

std::string cure_versions(const TypedColumn& column, std::span<const std::string> misfits) {
  const ColumnStats& stats = column.encoded;
  const bool all_fit = stats.count(VersionStat::kDebian) >= stats.values &&
                       std::ranges::all_of(misfits, values::is_debian_version);
  if (!all_fit) return {};
  return fmt::format("Use {} to order them as dpkg does.", spelling(column.key, "version(debian)"));
}

std::string version_detail(const TypedColumn& column) {
  return column.resolved.variant == kDebianOrder && column.key.type.argument.empty() ? "debian"
                                                                                     : "";
}

}  // namespace

constinit const Type kVersionType = {.name = "version",
                                     .a_value = "a version",
                                     .values = "versions",
                                     .prefixes = kVersionPrefixes,
                                     .prepare = prepare_version,
                                     .parser = version_parser,
                                     .examine = examine_version,
                                     .fitting = fitting_versions,
                                     .resolve = resolve_version,
                                     .cure = cure_versions,
                                     .detail = version_detail};

}  // namespace rowsort::keys
