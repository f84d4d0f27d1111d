#pragma once

#include <cstdint>
#include <optional>

namespace rowsort::engine {

// Which of the sorted rows are written.
struct Selection {
  bool unique = false;
  std::optional<std::uint64_t> limit{};
  // The limit holds for each group. A key's last noted_size() is then that of its group's prefix.
  bool per_group = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(unique, limit, per_group);
  }
};

}  // namespace rowsort::engine
