// What a column's cells have in common as text, which tells codes, chromosomes and labels from
// words and numbers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/fields.h"

namespace rowsort::keys {

// Shapes add up, and a cell that is added twice counts once.
class TextShape {
 public:
  // `cell` is padded, undecoded, and not missing.
  void add(std::string_view cell);
  void add(const TextShape& other);

  // No more cells can make them codes, chromosomes or labels.
  [[nodiscard]] bool is_settled() const { return has(kNoCode | kNoChromosome | kNoLabel); }

  // All are ASCII with no blank, and of one length.
  [[nodiscard]] bool may_be_codes() const { return !has(kNoCode); }
  // And one has both a letter and a digit.
  [[nodiscard]] bool is_of_codes() const { return may_be_codes() && has(kMixed); }
  // All have their capitals, small letters, digits and each mark in the same places, as SKU-0012
  // and ABC-9876 do. `alpha` and `text` then order them alike.
  [[nodiscard]] bool has_one_pattern() const { return may_be_codes() && !has(kOtherPattern); }

  // X, Y and M alone may be sexes or sizes, and numbers alone are numbers.
  [[nodiscard]] bool is_of_chromosomes() const {
    return !has(kNoChromosome) && (has(kPrefixed) || has(kNumber | kLetter));
  }
  static bool is_chromosome(std::string_view cell) {
    return chromosome_sign(cell) != kNoChromosome;
  }

  // As seats and flats are: whole numbers with at most one letter, which is not the same in all.
  // One is an A, a C or an F, so that the B of 9B is no billion, and the E of 3E no exabyte.
  [[nodiscard]] bool is_of_labels() const;
  static bool is_label(std::string_view cell);

  ROWSORT_FIELDS(signs_, endings_, length_, pattern_)

 private:
  // What some cell has shown.
  enum Sign : std::uint8_t {
    kNoCode = 1,
    kMixed = 2,
    kOtherPattern = 4,
    kNoChromosome = 8,
    kPrefixed = 16,  // chr1
    kNumber = 32,    // 1
    kLetter = 64,    // X
    kNoLabel = 128,
  };

  [[nodiscard]] bool has(unsigned signs) const { return (signs_ & signs) == signs; }
  static Sign chromosome_sign(std::string_view cell);
  void add_code(std::string_view cell);
  void add_label(std::string_view cell);

  unsigned signs_ = 0;
  std::uint32_t endings_ = 0;  // of labels: a bit for each letter, and one for none
  std::uint64_t length_ = 0;   // of the first cell, if there is one
  std::string pattern_;        // likewise, in whole vectors
};

}  // namespace rowsort::keys
