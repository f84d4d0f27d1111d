// One header for several inputs, and for the header lines that stood among their records.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "format/format.h"
#include "format/genomics/standards.h"

namespace rowsort::format::genomics {

// The first input's top, with the lines that it lacks.
class UnitedTop {
 public:
  // Throws if two lines conflict. The arguments must outlive it.
  UnitedTop(const Standard& standard, const Head& head, const Margins& margins);

  // What makes the first top that, with SAM's statement of its order put right.
  [[nodiscard]] std::vector<Edit> edits() const;
  // As the argument of the type chrom; or nothing if they are those of the first top.
  [[nodiscard]] std::optional<std::string> contigs() const;
  // The IDs that two inputs gave to different programs. The later has a new one.
  [[nodiscard]] const std::vector<std::string>& renamed() const { return renamed_; }

 private:
  struct Line {
    std::string text;
    const io::Input* input = nullptr;
    std::optional<Edit> in_first{};  // where it stands there, with no text
    bool is_changed = false;
  };

  // `use` gets each line's text, and the edit that would erase it.
  template <class Use>
  void read_lines(const Extent& extent, Use use) const;
  [[nodiscard]] bool repeats_first(const Extent& top) const;
  void read_first();
  void add_top(const Extent& top);
  void add_late(std::string_view text, const io::Input& input);
  void add(std::string text, const io::Input& input);
  void keep(Line line);
  std::string with_free_id(std::string_view program);
  [[nodiscard]] std::string with_true_order(std::string_view line) const;

  const Standard& standard_;
  const Head& head_;
  const Margins& margins_;
  bool has_first_ = false;  // it is read only once there is something to add
  bool has_new_contig_ = false;
  std::uint64_t bytes_ = 0;
  std::deque<Line> lines_;
  std::unordered_map<std::string, Line*> by_subject_;     // or, for a line with none, by its text
  std::unordered_map<std::string, std::string> new_ids_;  // by the line that had to be renamed
  std::vector<std::string> renamed_;
};

}  // namespace rowsort::format::genomics
