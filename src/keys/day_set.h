#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace rowsort::keys {

// The distinct days of a column, kept to learn whether day first and month first order them alike.
// A year takes 76 bytes however many cells fall in it, and there are at most 10,000 years.
class DaySet {
 public:
  // `swappable` is for a cell such as 5/3/2024, given here as read day first.
  void insert(int year, unsigned month, unsigned day, bool swappable);
  void add(const DaySet& other);

  [[nodiscard]] bool order_depends_on_reading() const;

  bool operator==(const DaySet&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    archive(years_);
  }

 private:
  // For each month, a bit for each day.
  struct Year {
    int number = 0;
    std::array<std::uint32_t, 12> fixed{};
    std::array<std::uint16_t, 12> swappable{};

    [[nodiscard]] bool order_depends_on_reading() const;

    bool operator==(const Year&) const = default;
    template <class Archive>
    void serialize(Archive& archive) {
      archive(number, fixed, swappable);
    }
  };

  Year& year_numbered(int number);

  std::vector<Year> years_;  // ascending
};

}  // namespace rowsort::keys
