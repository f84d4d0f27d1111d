#include "base/regex.h"

#include <re2/re2.h>

#include "base/fail.h"
#include "base/text.h"

namespace rowsort {

struct Regex::Compiled {
  Compiled(const std::string& pattern, std::uint64_t memory) : re2(pattern, within(memory)) {}

  static RE2::Options within(std::uint64_t memory) {
    RE2::Options options(RE2::Quiet);
    options.set_max_mem(static_cast<std::int64_t>(memory));
    return options;
  }

  RE2 re2;
  std::vector<re2::StringPiece> found;
  std::string mended;
};

Regex::Regex(std::string_view pattern, std::string_view what, std::uint64_t memory) {
  for (;; memory = std::min(memory + memory / 2, kMaxMemory)) {
    compiled_ = std::make_unique<Compiled>(std::string(pattern), memory);
    if (compiled_->re2.error_code() != RE2::ErrorPatternTooLarge || memory == kMaxMemory) break;
  }
  const RE2& re2 = compiled_->re2;
  if (re2.ok()) return;
  const std::string& part = re2.error_arg();
  const bool needs_backtracking =
      re2.error_code() == RE2::ErrorBadPerlOp ||
      (re2.error_code() == RE2::ErrorBadEscape && part.size() == 2 && is_digit(part[1]));
  fail(kUsage, "{}: {} is not a regular expression: {}{}", what, in_quotes(pattern),
       printable(re2.error()),
       needs_backtracking
           ? ". There is no lookaround or backreference, and a named group is (?P<name>...)"
           : "");
}

Regex::Regex(const Regex& other)
    : compiled_(std::make_unique<Compiled>(other.compiled_->re2.pattern(), other.memory())) {}
Regex::Regex(Regex&& other) noexcept = default;
Regex& Regex::operator=(Regex&& other) noexcept = default;
Regex::~Regex() = default;

std::uint64_t Regex::memory() const {
  return static_cast<std::uint64_t>(compiled_->re2.options().max_mem());
}

std::size_t Regex::group_count() const {
  return static_cast<std::size_t>(compiled_->re2.NumberOfCapturingGroups());
}

std::vector<std::string> Regex::group_names() const {
  std::vector<std::string> names(group_count());
  for (const auto& [number, name] : compiled_->re2.CapturingGroupNames()) {
    names[static_cast<std::size_t>(number) - 1] = name;
  }
  return names;
}

bool Regex::find(std::string_view text, std::span<std::string_view> groups) {
  auto& [re2, found, mended] = *compiled_;
  if (text.empty()) text = "";  // so that an empty match has data
  // In RE2 not even "." matches a stray byte.
  std::string_view subject = text;
  if (!is_utf8(text)) {
    mended = text;
    replace_stray_bytes(mended, '\x1A');
    subject = mended;
  }
  found.resize(groups.size());
  if (!re2.Match({subject.data(), subject.size()}, 0, subject.size(), RE2::UNANCHORED, found.data(),
                 static_cast<int>(found.size()))) {
    return false;
  }
  for (std::size_t i = 0; i < groups.size(); ++i) {
    groups[i] = found[i].data() == nullptr
                    ? std::string_view()
                    : text.substr(static_cast<std::size_t>(found[i].data() - subject.data()),
                                  found[i].size());
  }
  return true;
}

}  // namespace rowsort
