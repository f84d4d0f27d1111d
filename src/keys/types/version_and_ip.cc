// version and ip. The whole column decides whether versions are Debian's.
#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/text.h"
#include "keys/types.h"
#include "values/address.h"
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

class VersionParser : public Parser {
 public:
  VersionParser(bool semver, bool debian) : semver_(semver), debian_(debian) {}

  bool write(Cell& cell, Bytes& out) override {
    if (semver_) {
      const bool fits = values::write_semantic_version(cell.text, out);
      if (fits && is_digit(cell.text.front())) cell.stats.add(VersionStat::kDebian);
      return fits;
    }
    const std::size_t begin = out.size();
    const bool loose = count_version(cell, out);
    if (!debian_) return loose;
    out.resize(begin);
    return values::write_debian_version(cell.text, out);
  }

 private:
  bool semver_;
  bool debian_;
};

class VersionType : public Type {
 public:
  VersionType()
      : Type({.name = "version",
              .a_value = "a version",
              .values = "versions",
              .prefixes = kVersionPrefixes}) {}

  void prepare(TypeSpec& spec) const override {
    if (!choose_argument(spec, {"", "semver", "debian"})) {
      fail(kUsage, "version takes semver or debian, not {}.", in_quotes(spec.argument));
    }
  }

  [[nodiscard]] std::unique_ptr<Parser> parser(const TypeSpec& spec,
                                               const ResolvedType& resolved) const override {
    return std::make_unique<VersionParser>(spec.argument == "semver",
                                           resolved.variant == kDebianOrder);
  }

  bool examine(Cell& cell, Bytes& scratch) const override {
    if (!values::looks_like_a_version(cell.text)) return false;
    count_version(cell, scratch);
    return cell.is_evidence;
  }

  [[nodiscard]] std::uint64_t fitting(std::uint64_t /*counted*/, const CellRules& /*rules*/,
                                      const ColumnStats& stats) const override {
    const bool debian = stats.count(VersionStat::kOnlyDebian) != 0;
    return stats.count(debian ? VersionStat::kDebian : VersionStat::kLoose);
  }

  void resolve(const TypeSpec& spec, const CellRules& /*rules*/, const ColumnStats& stats,
               ResolvedType& resolved) const override {
    if (spec.argument.empty() ? stats.count(VersionStat::kOnlyDebian) != 0
                              : spec.argument == "debian") {
      resolved.variant = kDebianOrder;
    }
  }

  [[nodiscard]] std::string cure(const TypedColumn& column,
                                 std::span<const std::string> misfits) const override {
    const ColumnStats& stats = column.encoded;
    const bool all_fit = stats.count(VersionStat::kDebian) >= stats.values &&
                         std::ranges::all_of(misfits, values::is_debian_version);
    if (!all_fit) return {};
    return fmt::format("Use {} to order them as dpkg does.",
                       spelling(column.key, "version(debian)"));
  }

  [[nodiscard]] std::string detail(const TypedColumn& column) const override {
    return column.resolved.variant == kDebianOrder && column.key.type.argument.empty() ? "debian"
                                                                                       : "";
  }
};

constexpr std::string_view kHexOrColon = "0123456789abcdef:";
constexpr auto kAddressPrefixes =
    std::to_array<PrefixPattern>({{"0123456789:["}, {"abcdef", kHexOrColon, kHexOrColon}});

class AddressParser : public Parser {
 public:
  bool write(Cell& cell, Bytes& out) override { return values::write_ip(cell.text, out); }
};

}  // namespace

const Type& version_type() {
  static const VersionType kType;
  return kType;
}

const Type& ip_type() {
  static const ParsedType<AddressParser> kType({.name = "ip",
                                                .a_value = "an IP address",
                                                .values = "IP addresses",
                                                .prefixes = kAddressPrefixes});
  return kType;
}

}  // namespace rowsort::keys
