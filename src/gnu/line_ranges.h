// The inputs of a sort as seekable ranges of lines, and the resources that they call for.
#pragma once

#include <span>
#include <string>

#include "base/tuning.h"
#include "gnu/input_file.h"
#include "gnu/settings.h"
#include "io/input/input.h"
#include "io/input/spool.h"

namespace rowsort::gnu {

// What a run may use: -S, --parallel and -T, within what the machine has. It starts with one thread
// and the least memory, since to ask the machine what it allows takes longer than to sort a small
// input.
class Resources {
 public:
  // `settings` must outlive it.
  Resources(const Settings& settings, const AdjustTuning& adjust);

  // Takes all that the run may use.
  void widen();

  [[nodiscard]] const Budget& budget() const { return budget_; }
  [[nodiscard]] io::Spool& spool() { return spool_; }

 private:
  const Settings& settings_;
  Budget budget_;
  io::Spool spool_;
  bool is_wide_ = false;
};

// Appends the rest of a file, and a terminator if its last line has none.
void spool_lines(InputFile& file, char terminator, Resources& resources);

// A large regular file is read where it lies, and the rest go to the spool, which must outlive
// the result. An input ends a line, with or without a terminator. None is empty.
io::Inputs open_ranges(std::span<const std::string> names, char terminator, Resources& resources);

}  // namespace rowsort::gnu
