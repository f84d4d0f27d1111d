// version: numbered parts and a suffix. The whole column decides whether they are Debian's.
#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/text.h"
#include "keys/cursor.h"
#include "keys/type.h"
#include "keys/types/version_schemes.h"

namespace rowsort::keys {
namespace {

constexpr auto kVersionOpenings = std::to_array<Opening>({{kDigits}, {"v", kDigits}});

struct VersionClue {
  enum : Clue {
    kLoose,  // the telling cells that each scheme reads
    kDebian,
    kOnlyDebian,  // with an epoch or a tilde
    kCount
  };
};

constexpr unsigned kDebianOrder = 1;  // ResolvedType::variant

// 5.3.2024 or 05.03.24, whether or not there is such a day.
bool is_shaped_like_a_date(std::string_view text) {
  Cursor at(text);
  std::array<std::size_t, 3> sizes{};
  for (std::size_t& size : sizes) {
    size = at.take_digits().size();
    at.take('.');
  }
  const auto [day, month, year] = sizes;
  return at.done() && (year == 4 ? day <= 2 && month <= 2 : year == 2 && day == 2 && month == 2);
}

// Three parts, or two with something that no number has.
bool looks_like_a_version(std::string_view text) {
  Cursor at(text);
  bool is_marked = at.take_without_case("v");
  at.take_digits();
  if (at.take(':')) is_marked = !at.take_digits().empty();
  if (!at.take('.') || at.take_digits().empty()) return false;
  if (at.peek() == '.' && is_digit(at.peek(1))) return !is_shaped_like_a_date(text);
  return is_marked || (at.peek() == '-' && is_digit(at.peek(1))) || at.peek() == '~' ||
         starts_with_stage(at.rest());
}

// Appends the loose reading, if there is one, and returns whether there is.
bool count_version(Cell& cell, Bytes& out) {
  const bool loose = write_loose_version(cell.text, out);
  cell.telling = looks_like_a_version(cell.text);
  if (!cell.telling) return loose;
  const bool debian = is_debian_version(cell.text);
  cell.telling = loose || debian;
  if (loose) cell.stats.add(VersionClue::kLoose);
  if (debian) cell.stats.add(VersionClue::kDebian);
  if (debian && !loose && cell.text.find_first_of(":~") != std::string_view::npos) {
    cell.stats.add(VersionClue::kOnlyDebian);
  }
  return loose;
}

class VersionParser : public Parser {
 public:
  VersionParser(bool semver, bool debian) : semver_(semver), debian_(debian) {}

  bool write(Cell& cell, Bytes& out) override {
    if (semver_) {
      const bool fits = write_semantic_version(cell.text, out);
      if (fits && is_digit(cell.text.front())) cell.stats.add(VersionClue::kDebian);
      return fits;
    }
    const std::size_t begin = out.size();
    const bool loose = count_version(cell, out);
    if (!debian_) return loose;
    out.resize(begin);
    return write_debian_version(cell.text, out);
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
              .openings = kVersionOpenings,
              .clues = VersionClue::kCount}) {}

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
    if (!looks_like_a_version(cell.text)) return false;
    count_version(cell, scratch);
    return cell.telling;
  }

  [[nodiscard]] std::uint64_t fitting(std::uint64_t /*counted*/, const CellRules& /*rules*/,
                                      const TypeStats& stats) const override {
    const bool debian = stats.count(VersionClue::kOnlyDebian) != 0;
    return stats.count(debian ? VersionClue::kDebian : VersionClue::kLoose);
  }

  void resolve(const TypeSpec& spec, const CellRules& /*rules*/, const TypeStats& stats,
               ResolvedType& resolved) const override {
    if (spec.argument.empty() ? stats.count(VersionClue::kOnlyDebian) != 0
                              : spec.argument == "debian") {
      resolved.variant = kDebianOrder;
    }
  }

  [[nodiscard]] std::string cure(const Column& column,
                                 std::span<const std::string> misfits) const override {
    const TypeStats& stats = column.encoded;
    const bool all_fit = stats.count(VersionClue::kDebian) >= stats.all().values &&
                         std::ranges::all_of(misfits, is_debian_version);
    if (!all_fit) return {};
    return fmt::format("Use {} to order them as dpkg does.",
                       spelling(column.key, "version(debian)"));
  }

  [[nodiscard]] std::string detail(const Column& column) const override {
    return column.resolved.variant == kDebianOrder && column.key.type.argument.empty() ? "debian"
                                                                                       : "";
  }
};

}  // namespace

const Type& version_type() {
  static const VersionType kType;
  return kType;
}

}  // namespace rowsort::keys
