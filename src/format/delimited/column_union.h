// The columns of several headers, matched by name: the first's, and then the new ones.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "format/format.h"

namespace rowsort::format {

// The count of columns up to the last that has a name.
std::size_t end_of_names(std::span<const std::string> names);

// Names match as keys do: exactly, else without case, else without blanks and punctuation. The last
// two need a name that is the only one of its kind on both sides. A repeated name matches its
// repeats in turn, and a column with no name goes by where it stands.
class ColumnUnion {
 public:
  explicit ColumnUnion(FoldCase fold_case) : fold_case_(fold_case) {}

  struct Match {
    // For each column. Those of a later header that are not `filled` add none, and so may have no
    // place.
    std::vector<std::uint32_t> places;
    bool shares_a_name = false;
    // A column whose name matches but for a sign, as "Margin %" does "Margin".
    std::optional<std::size_t> doubtful{};
  };
  // About the most memory that it takes, if `names` are added and all are new.
  [[nodiscard]] std::uint64_t bytes_with(std::span<const std::string> names) const;
  // It takes time in proportion to `names` alone.
  Match add(std::span<const std::string> names, std::size_t filled);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
  // What a column is looked up by, from the strictest. An empty one matches nothing.
  using Spellings = std::array<std::string, 3>;
  using Index = std::unordered_map<std::string, std::vector<std::uint32_t>>;

  [[nodiscard]] std::vector<Spellings> spell(std::span<const std::string> names) const;
  void match_exactly(std::span<const Spellings> own, std::vector<std::uint32_t>& places) const;
  void match_loosely(std::span<const std::string> names, std::span<const Spellings> own,
                     std::size_t level, std::vector<std::uint32_t>& places);

  FoldCase fold_case_;
  std::uint64_t bytes_ = 0;
  std::vector<std::string> names_;
  std::vector<std::string> signs_;  // for each column, as the first name with any has them
  std::array<Index, 3> indexes_;
};

}  // namespace rowsort::format
