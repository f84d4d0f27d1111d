// order(a,b,...), order(@FILE) and chrom: values in the order of a list.
#include <array>
#include <cstring>

#include "base/text.h"
#include "keys/encode/batch.h"
#include "keys/infer/trial.h"
#include "keys/types/value_list.h"
#include "keys/unicode.h"
#include "values/sortable.h"
#include "values/swar.h"

namespace rowsort::keys {
namespace {

class OrderParser : public Parser {
 public:
  OrderParser(const TypeSpec& spec, const ResolvedType& resolved)
      : listed_(resolved.ignores_case ? spec.listed.folded() : spec.listed),
        ignores_case_(resolved.ignores_case) {}

  bool write(Cell& cell, Bytes& out) override {
    const auto rank = listed_.rank(to_comparable(cell.text, ignores_case_, normal_));
    if (rank) values::append_count(out, *rank);
    return rank.has_value();
  }

  void encode(Batch& batch) override {
    batch.encode_quickly([&](std::string_view cell, char* to) -> char* {
      if (cell.empty() || !swar::is_ascii(cell)) return nullptr;
      const auto rank = listed_.rank(ignores_case_ ? to_comparable(cell, true, normal_) : cell);
      return rank ? values::put_count(to, *rank) : nullptr;
    });
  }

 private:
  const ValueList& listed_;
  bool ignores_case_;
  std::string normal_;
};

// KeyRequest reads a file's values, since it knows the budget.
void prepare_order(TypeSpec& spec) {
  if (!spec.argument.starts_with('@')) spec.listed = parse_value_list(spec.argument);
}

std::string cure_order(const TypedColumn& column, std::span<const std::string> misfits) {
  CellRules rules = column.rules;
  rules.ignore_case = true;
  return Trial(misfits, column.key.type, rules).fits_all() ? "Use -i if case does not count." : "";
}

// chrom: chromosomes in a header's order, then 1, 2, ..., X, Y and M, then the rest naturally.
// Only the same names tie, since tools need each one's records together.
class ChromParser : public Parser {
 public:
  ChromParser(const TypeSpec& spec, const ResolvedType& /*resolved*/) : listed_(spec.listed) {}

  bool write(Cell& cell, Bytes& out) override {
    append_chromosome(to_nfc(cell.text, normal_), out);
    return true;
  }

  // A column has few names, so their bytes are remembered.
  void encode(Batch& batch) override {
    batch.encode_quickly([&](std::string_view cell, char* to) -> char* {
      if (cell.empty() || cell.size() > sizeof(Name)) return nullptr;
      Name name{load<std::uint64_t>(cell.data()), 0};
      if (cell.size() > 8) {
        name[1] = load<std::uint64_t>(cell.data() + 8) & swar::first_bytes(cell.size() - 8);
      } else {
        name[0] &= swar::first_bytes(cell.size());
      }
      Known& known = known_[((name[0] + 31 * name[1]) * 0x9E3779B97F4A7C15) >> (64 - kKnownBits)];
      if (known.name[0] != name[0] || known.name[1] != name[1] || known.name_size != cell.size())
          [[unlikely]] {
        if (!learn(cell, name, known)) return nullptr;
      }
      std::memcpy(to, known.key.data(), known.key.size());
      return to + known.key_size;
    });
  }

 private:
  // After the listed names come the numbers below kLarge, and then these.
  enum Rank : std::uint8_t { kLarge = 100, kX, kY, kMitochondrion, kOther, kUnmapped };
  static constexpr unsigned kKnownBits = 10;

  using Name = std::array<std::uint64_t, 2>;
  struct Known {
    Name name{};
    std::array<char, 8> key{};
    std::uint8_t name_size = 0;
    std::uint8_t key_size = 0;
  };

  bool learn(std::string_view cell, const Name& name, Known& known) {
    if (!swar::is_ascii(cell)) return false;
    scratch_.clear();
    append_chromosome(cell, scratch_);
    if (scratch_.size() > known.key.size()) return false;
    known = {name,
             {},
             static_cast<std::uint8_t>(cell.size()),
             static_cast<std::uint8_t>(scratch_.size())};
    std::ranges::copy(scratch_.view(), known.key.begin());
    return true;
  }

  static std::uint64_t rank_of(std::string_view name) {
    if (is_digits(name)) {
      name = without_leading_zeros(name);
      return name.size() <= 2 ? value_of(name) : std::uint64_t{kLarge};
    }
    if (equal_without_case(name, "x")) return kX;
    if (equal_without_case(name, "y")) return kY;
    if (equal_without_case(name, "m") || equal_without_case(name, "mt")) return kMitochondrion;
    return name == "*" ? kUnmapped : kOther;
  }

  void append_chromosome(std::string_view name, Bytes& out) const {
    if (const auto listed = listed_.rank(name)) return values::append_count(out, *listed);
    const bool has_prefix = name.size() > 3 && equal_without_case(name.substr(0, 3), "chr");
    const std::string_view bare = name.substr(has_prefix ? 3 : 0);
    const std::uint64_t rank = rank_of(bare);
    values::append_count(out, listed_.size() + rank);
    if (rank == kLarge) values::append_digits(out, bare);
    if (rank == kOther) values::append_natural(out, bare);
    // One byte tells the usual spellings apart.
    const bool is_usual = rank != kOther && bare[0] != '0' &&
                          (!has_prefix || name.starts_with("chr")) &&
                          std::ranges::none_of(bare, [](char c) { return c >= 'a'; });
    values::append_count(out, is_usual ? (has_prefix ? 2 : 0) + (bare == "MT" ? 1 : 0) : 4);
    if (!is_usual) values::append_string(out, name);
  }

  const ValueList& listed_;
  std::array<Known, 1U << kKnownBits> known_{};
  Bytes scratch_;
  std::string normal_;
};

// A header may list a million names, so only the first stay in the argument, for display.
void prepare_chrom(TypeSpec& spec) {
  constexpr std::size_t kShown = 3;
  if (spec.argument.empty()) return;
  spec.listed = parse_value_list(spec.argument);
  spec.argument.clear();
  for (std::size_t i = 0; i < std::min(spec.listed.size(), kShown + 1); ++i) {
    spec.argument.append(i == 0 ? "" : ",").append(i < kShown ? spec.listed[i] : "...");
  }
  spec.argument.shrink_to_fit();
}

}  // namespace

constinit const Type kOrderType = {.name = "order",
                                   .a_value = "a listed value",
                                   .values = "listed values",
                                   .may_ignore_case = true,
                                   .prepare = prepare_order,
                                   .parser = new_parser<OrderParser>,
                                   .cure = cure_order};
constinit const Type kChromType = {
    .name = "chrom", .prepare = prepare_chrom, .parser = new_parser<ChromParser>};

}  // namespace rowsort::keys
