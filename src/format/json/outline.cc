#include "format/json/outline.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "format/json/keyed_arrays.h"
#include "format/json/syntax.h"

namespace rowsort::format {
namespace {

// So much of an array is read before its end is guessed, and so much is searched for that.
constexpr std::uint64_t kBytesBeforeGuess = 32 * kKiB;
constexpr std::uint64_t kTailBytes = 128 * kKiB;

// Where the rows seem to end, of a long array with `depth` parents that is open at the start of
// `rest`. Read backwards, the tail leaves the brackets of all long containers unmatched. The array
// of the guess may be a later one.
std::optional<std::uint64_t> guess_end(const Extent& rest, std::size_t depth) {
  const std::uint64_t begin = rest.end - std::min(rest.size(), kTailBytes);
  const std::string tail = read_some(*rest.input, begin, rest.end - begin);
  std::vector<std::size_t> closers;
  bool is_in_string = false;
  for (std::size_t at = tail.size(); at-- > 1;) {
    const char c = tail[at];
    // Where the backslashes before a quote reach the start, nothing more is read.
    if (c == '"' && (at - tail.find_last_not_of('\\', at - 1)) % 2 == 1) is_in_string ^= true;
    if (is_in_string) continue;
    if (c == ']' || c == '}') closers.push_back(at);
    if ((c == '[' || c == '{') && !closers.empty()) closers.pop_back();
  }
  if (closers.size() <= depth || tail[closers[depth]] != ']') return std::nullopt;
  const std::size_t last = tail.find_last_not_of(kJsonSpaces, closers[depth] - 1);
  if (last == std::string::npos || tail[last] == ',') return std::nullopt;
  return begin + last + 1;
}

// Distinct, and in the order that they are first met.
class FirstPaths {
 public:
  explicit FirstPaths(std::vector<std::string>& paths) : paths_(paths) {}

  void add(std::span<const JsonContainer> steps) {
    constexpr std::size_t kMaxSteps = 9;
    if (steps.empty() || steps.size() > kMaxSteps || bytes_ > 128 * kKiB) return;
    const auto [path, is_new] = seen_.insert(json_path(steps));
    if (is_new) bytes_ += 32 + paths_.emplace_back(*path).size();
  }

 private:
  std::vector<std::string>& paths_;
  std::set<std::string> seen_;
  std::size_t bytes_ = 0;
};

// What both kinds of outline share.
class Outliner {
 public:
  Outliner(const Extent& document, bool may_guess)
      : reader_(document), document_(document), may_guess_(may_guess) {}
  virtual ~Outliner() = default;

  JsonOutline read() && {
    try {
      for (JsonReader::Step step{}; (step = reader_.next()) != JsonReader::kEnd;) take(step);
      outline_.has_more = reader_.has_more();
    } catch (JsonFault& fault) {
      outline_.fault = std::move(fault);
    }
    if (outline_.has_more) {
      outline_.fault = {reader_.offset(), std::string(kMoreAfterJson)};
    }
    outline_.is_one_line = !reader_.has_passed_line_end();
    outline_.has_comma = reader_.has_passed_comma();
    finish();
    return std::move(outline_);
  }

 protected:
  virtual void start_value(bool is_container) = 0;
  virtual void close() = 0;
  // Of the innermost parent, after one of its rows.
  [[nodiscard]] virtual bool seems_only_table() = 0;
  virtual void finish() {}

  // Of the container that has closed.
  [[nodiscard]] JsonPlace place() {
    const JsonContainer& rows = reader_.container();
    return {rows, json_path(reader_.parents()), std::string(name_under(reader_.parents())),
            reader_.parents().empty(), outline_.has_guess && rows.bracket == guessed_};
  }
  void count(JsonTally& tally) {
    if (tally.count++ == 0) tally.first = place();
  }

  JsonReader reader_;
  JsonOutline outline_;

 private:
  void take(JsonReader::Step step) {
    if (step != JsonReader::kClose) return start_value(step == JsonReader::kOpen);
    close();
    if (reader_.parents().empty()) {
      outline_.root = reader_.container();
    } else if (may_guess_) {
      guess(reader_.parents().back());
    }
  }

  void guess(const JsonContainer& array) {
    if (!array.is_array || array.end - array.begin < kBytesBeforeGuess || array.count < 2 ||
        !seems_only_table()) {
      return;
    }
    may_guess_ = false;
    const auto end = guess_end(document_.from(array.end), reader_.parents().size() - 1);
    if (!end) return;
    outline_.has_guess = true;
    guessed_ = array.bracket;
    reader_.skip_rows(*end);
  }

  Extent document_;
  bool may_guess_;
  std::uint64_t guessed_ = 0;  // the array's bracket
};

class KeyOutliner final : public Outliner {
 public:
  KeyOutliner(const Extent& document, const JsonKeys& keys, bool may_guess)
      : Outliner(document, may_guess), keys_(keys) {}

 private:
  // For each open container.
  struct Level {
    std::size_t nearest_array = 0;  // 1 + the index of the innermost, which may be itself; or 0
    bool is_early = true;
    std::uint64_t tables_before = 0;
    std::uint64_t longer_before = 0;
  };

  void start_value(bool is_container) override {
    constexpr std::uint64_t kEarlyRows = 100;
    const std::span<JsonContainer> parents = reader_.parents();
    Level level = levels_.empty() ? Level() : levels_.back();
    if (!parents.empty()) {
      root_keys_ |= mark_keys(keys_, parents);
      const JsonContainer& in = parents.back();
      level.is_early &= in.count <= kEarlyRows || !in.is_array;
      if (level.is_early && !in.is_array && paths_left_ > 0) list(parents, level.nearest_array);
      outline_.has_scalar_member |= !is_container && level.nearest_array == 0;
    }
    if (!is_container) return;
    if (reader_.container().is_array) level.nearest_array = parents.size() + 1;
    level.tables_before = outline_.tables.count;
    level.longer_before = longer_;
    levels_.push_back(level);
  }

  void list(std::span<const JsonContainer> parents, std::size_t nearest_array) {
    --paths_left_;
    if (nearest_array > 0) return element_paths_.add(parents.subspan(nearest_array));
    root_paths_.add(parents);
    member_paths_.add(parents.subspan(1));
  }

  void close() override {
    const Level level = levels_.back();
    levels_.pop_back();
    const JsonContainer& array = reader_.container();
    if (!array.is_array) return;
    if (levels_.empty() || levels_.back().nearest_array == 0) count_outermost(array);
    outline_.found_keys |= array.keys;
    if ((array.keys & 1) == 0) return;
    const bool has_all = array.keys == key_bits(keys_);
    note_name(has_all ? names_with_all_ : names_with_some_);
    if (!has_all) return;
    if (level.tables_before == 0) outline_.tables.first = place();
    outline_.tables.count = level.tables_before + 1 + (longer_ - level.longer_before);
    if (array.count > 1) ++longer_;
  }

  void count_outermost(const JsonContainer& array) {
    using enum JsonKind;
    count(array.kind == kObject  ? outline_.of_objects
          : array.kind == kArray ? outline_.of_arrays
          : array.count > 0      ? outline_.of_scalars
                                 : outline_.empty);
    if (array.count > 1 && !outline_.unsorted) outline_.unsorted = json_path(reader_.parents());
  }

  void note_name(std::vector<std::string>& names) {
    constexpr std::size_t kMaxNames = 64;
    const std::string_view name = name_under(reader_.parents());
    if (!name.empty() && names.size() < kMaxNames && std::ranges::count(names, name) == 0) {
      names.emplace_back(name);
    }
  }

  bool seems_only_table() override {
    const std::size_t depth = reader_.parents().size();
    const JsonContainer& array = reader_.parents().back();
    if (depth > 1 && levels_[depth - 2].nearest_array > 0) return false;
    if (keys_.paths.empty()) return array.kind == JsonKind::kObject;
    return array.keys == key_bits(keys_) && levels_.back().tables_before == 0 && longer_ == 0;
  }

  void finish() override {
    outline_.is_row = !keys_.paths.empty() && root_keys_ == key_bits(keys_);
    for (const std::string& name : names_with_some_) {
      if (std::ranges::count(names_with_all_, name) > 0) outline_.kin.push_back(name);
    }
  }

  const JsonKeys& keys_;
  std::vector<Level> levels_;
  std::uint64_t root_keys_ = 0;
  std::uint64_t longer_ = 0;  // arrays with the keys and several elements
  std::vector<std::string> names_with_all_;
  std::vector<std::string> names_with_some_;  // the first key among them
  FirstPaths root_paths_{outline_.root_paths};
  FirstPaths member_paths_{outline_.member_paths};
  FirstPaths element_paths_{outline_.element_paths};
  std::size_t paths_left_ = 50'000;
};

class PathOutliner final : public Outliner {
 public:
  PathOutliner(const Extent& document, std::string_view path, bool may_guess)
      : Outliner(document, may_guess), path_(path) {}

 private:
  static constexpr std::size_t kAstray = SIZE_MAX;

  // How much of the path leads to the value in hand.
  [[nodiscard]] std::size_t follow() {
    if (followed_.empty()) return 0;
    if (followed_.back() >= path_.size()) return kAstray;
    const JsonContainer& in = reader_.parents().back();
    const std::string step = in.is_array ? fmt::format("[{}]", in.count - 1)
                                         : (followed_.size() == 1 ? "" : ".") + in.name;
    const std::string_view rest = path_.substr(followed_.back());
    if (step.empty() || !rest.starts_with(step)) return kAstray;
    const bool is_whole = rest == step || rest[step.size()] == '.' || rest[step.size()] == '[';
    return is_whole ? followed_.back() + step.size() : kAstray;
  }

  void start_value(bool is_container) override {
    constexpr std::size_t kMaxNames = 1000;
    const std::size_t followed = follow();
    if (!followed_.empty() && followed_.back() == outline_.followed) {
      const JsonContainer& in = reader_.parents().back();
      outline_.reached_count = in.count;
      if (!in.is_array && outline_.reached_names.size() < kMaxNames)
        outline_.reached_names.push_back(in.name);
    }
    if (is_container) followed_.push_back(followed);
    if (followed == kAstray || followed < outline_.followed) return;
    outline_.followed = followed;
    outline_.reached = !is_container                  ? JsonKind::kScalar
                       : reader_.container().is_array ? JsonKind::kArray
                                                      : JsonKind::kObject;
    outline_.reached_count = 0;
    outline_.reached_names.clear();
  }

  // A whole name comes before a nested one, as in a key.
  void close() override {
    const bool is_wanted = followed_.back() == path_.size();
    followed_.pop_back();
    if (!is_wanted || followed_.size() > best_depth_) return;
    if (followed_.size() < std::exchange(best_depth_, followed_.size())) outline_.tables.count = 0;
    count(outline_.tables);
  }

  bool seems_only_table() override { return followed_.back() == path_.size(); }

  std::string_view path_;
  std::vector<std::size_t> followed_;  // for each open container
  std::size_t best_depth_ = SIZE_MAX;
};

}  // namespace

JsonOutline outline_json(const Extent& document, const JsonKeys& keys, bool may_guess) {
  return KeyOutliner(document, keys, may_guess).read();
}

JsonOutline follow_json_path(const Extent& document, std::string_view path, bool may_guess) {
  return PathOutliner(document, path, may_guess).read();
}

}  // namespace rowsort::format
