// A user's regular expression, in RE2's syntax. Matching takes linear time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rowsort {

// Not for several threads at once: give each a copy, which shares nothing with the original.
class Regex {
 public:
  static constexpr std::uint64_t kMaxMemory = 8 << 20;

  // Throws a usage error that opens with `what`, such as "--pattern", if `pattern` is malformed.
  // It takes `memory`, with all that it learns as it matches; or more, if the pattern needs that.
  Regex(std::string_view pattern, std::string_view what, std::uint64_t memory = kMaxMemory);
  Regex(const Regex& other);
  Regex(Regex&& other) noexcept;
  Regex& operator=(const Regex&) = delete;
  Regex& operator=(Regex&& other) noexcept;
  ~Regex();

  [[nodiscard]] std::uint64_t memory() const;

  // One name for each group in brackets, in order. It is empty if the group has none.
  [[nodiscard]] std::vector<std::string> group_names() const;
  [[nodiscard]] std::size_t group_count() const;

  // Looks for the first match in `text`, and fills `groups` with views of `text`: the whole match,
  // then the groups in order. A group that took no part has null data. Fewer groups are faster.
  // A byte that is not UTF-8 counts as one character that is no letter, digit or blank.
  bool find(std::string_view text, std::span<std::string_view> groups = {});

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace rowsort
