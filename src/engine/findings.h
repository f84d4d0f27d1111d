#pragma once

#include <cstdint>
#include <vector>

#include "keys/tally.h"

namespace rowsort::engine {

// Rows of one kind that deserve a warning.
struct Sightings {
  std::uint64_t count = 0;
  std::uint64_t first_place = UINT64_MAX;
  std::uint64_t first_width = 0;

  void add(const Sightings& other) {
    count += other.count;
    if (other.first_place >= first_place) return;
    first_place = other.first_place;
    first_width = other.first_width;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(count, first_place, first_width);
  }
};

// What some rows showed as they were read. Findings add up, so the rows may be cut anywhere.
struct Findings {
  std::uint64_t rows = 0;
  Sightings ragged;
  Sightings repeated_headers;
  std::vector<keys::Tally> tallies;     // for each key
  std::vector<std::uint8_t> has_field;  // for each key

  explicit Findings(std::size_t keys = 0) : tallies(keys), has_field(keys) {}

  void add(const Findings& later) {
    rows += later.rows;
    ragged.add(later.ragged);
    repeated_headers.add(later.repeated_headers);
    for (std::size_t key = 0; key < tallies.size(); ++key) {
      tallies[key].add(later.tallies[key]);
      has_field[key] |= later.has_field[key];
    }
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(rows, ragged, repeated_headers, tallies, has_field);
  }
};

}  // namespace rowsort::engine
