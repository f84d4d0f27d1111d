#include "keys/tally.h"

namespace rowsort::keys {
namespace {

// More than any message shows of a cell.
constexpr std::size_t kMostKept = 256;

}  // namespace

void MarkCounts::add(const MarkCounts& other) {
  either += other.either;
  only_point += other.only_point;
  only_comma += other.only_comma;
}

void DateCounts::add(const DateCounts& other) {
  either += other.either;
  only_day_first += other.only_day_first;
  only_month_first += other.only_month_first;
  dotted += other.dotted;
  undotted += other.undotted;
}

void Tally::add(const Tally& later) {
  values += later.values;
  misfits += later.misfits;
  missing += later.missing;
  doubtful += later.doubtful;
  examined += later.examined;
  unexamined += later.unexamined;
  for (std::size_t i = 0; i < fits.size(); ++i) fits[i] += later.fits[i];
  bare_numbers.add(later.bare_numbers);
  unit_numbers.add(later.unit_numbers);
  dates.add(later.dates);
  days.add(later.days);
  for (const Example& example : later.examples) {
    note(example.clue, example.place, example.cell, example.label);
  }
}

void Tally::note(Clue clue, std::uint64_t place, std::string_view cell, std::string_view label) {
  Example* rival = nullptr;  // the one with this label, or else the later of two
  int kept = 0;
  for (Example& example : examples) {
    if (example.clue != clue) continue;
    if (example.label == label) {
      rival = &example;
      kept = 2;
      break;
    }
    if (kept++ == 0 || example.place >= rival->place) rival = &example;
  }
  if (kept < 2) {
    rival = &examples.emplace_back();
  } else if (rival->place <= place) {
    return;
  }
  *rival = {clue, place, std::string(cell.substr(0, kMostKept)), std::string(label)};
}

const Example* Tally::first(Clue clue) const {
  const Example* lowest = nullptr;
  for (const Example& example : examples) {
    if (example.clue != clue) continue;
    if (lowest == nullptr || example.place < lowest->place) lowest = &example;
  }
  return lowest;
}

const Example* Tally::first_unlike(Clue clue) const {
  const Example* lowest = first(clue);
  for (const Example& example : examples) {
    if (example.clue == clue && &example != lowest) return &example;
  }
  return nullptr;
}

}  // namespace rowsort::keys
