// What --zone, --since and --until say.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rowsort/options.h"
#include "values/date.h"

namespace rowsort::format {

class ZoneOptions {
 public:
  ZoneOptions() = default;
  // Each is ZONE or FILE=ZONE. Throws for a zone that is not known.
  explicit ZoneOptions(std::span<const std::string> given);

  [[nodiscard]] bool empty() const { return rules_.empty(); }
  // Of the last FILE that matches an input's name, or else for_all(). Either may be null.
  [[nodiscard]] std::shared_ptr<const values::LocalZone> of(std::string_view name) const;
  [[nodiscard]] std::shared_ptr<const values::LocalZone> for_all() const;
  // Throws if some FILE matches none of these.
  void require_matches(std::span<const std::string> names) const;

 private:
  struct Rule {
    std::string files;  // empty for all
    std::shared_ptr<const values::LocalZone> zone;
  };

  std::vector<Rule> rules_;
};

// One end of the window, as it was written.
struct TimeBound {
  std::string option;  // "since" or "until"
  std::string text;
  values::Stamp stamp{};  // valid day first. Its zone is explicit, or else was not given
  bool has_day = true;
};

// Throws for what is no time, or may be either of two.
std::vector<TimeBound> read_bounds(const Options& options);

}  // namespace rowsort::format
