#include "gnu/syntax/values.h"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <random>

#include "base/bytes.h"
#include "base/fail.h"
#include "base/text.h"
#include "gnu/input_file.h"

namespace rowsort::gnu {
namespace {

[[noreturn]] void refuse_argument(std::string_view option, std::string_view text, bool has_digits) {
  fail(kUsage, "invalid {}{} argument {}", has_digits ? "suffix in " : "", option, quote(text));
}

std::uint64_t parse_count(std::string_view option, std::string_view text) {
  Cursor at(text);
  const std::optional<Count> count = take_count(at);
  if (!count || !at.done()) refuse_argument(option, text, count.has_value());
  return count->value;
}

// The power of 1024 that a suffix of -S stands for.
std::optional<std::size_t> power_of(std::string_view suffix) {
  if (suffix.size() != 1) return std::nullopt;
  const std::size_t power = std::min(std::string_view("bKMGTPEZYRQ").find(suffix),
                                     std::string_view("bkmgt").find(suffix));
  return power == std::string_view::npos ? std::nullopt : std::optional(power);
}

}  // namespace

std::string quote(std::string_view text) { return fmt::format("'{}'", printable(text)); }

std::optional<Count> take_count(Cursor& at) {
  Cursor ahead = at;
  ahead.take_while([](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); });
  ahead.take('+');
  const std::string_view digits = ahead.take_digits();
  if (digits.empty()) return std::nullopt;
  at = ahead;
  Count count{UINT64_MAX};
  count.overflows = std::from_chars(digits.begin(), digits.end(), count.value).ec != std::errc();
  return count;
}

std::uint64_t parse_memory(std::string_view text) {
  Cursor at(text);
  const std::optional<Count> count = take_count(at);
  const std::string_view suffix = at.rest();
  const std::optional<std::size_t> power = suffix.empty() ? 1 : power_of(suffix);
  const bool is_valid = count ? power || suffix == "%" : power && !suffix.empty() && suffix != "b";
  if (!is_valid) refuse_argument("-S", text, count.has_value());

  auto [bytes, overflows] = count.value_or(Count{1});
  if (!power) {
    const auto percent = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 100;
    overflows |= __builtin_mul_overflow(bytes, percent, &bytes);
  }
  for (std::size_t i = 0; i < power.value_or(0); ++i) {
    overflows |= __builtin_mul_overflow(bytes, kKiB, &bytes);
  }
  if (overflows) fail(kUsage, "-S argument {} too large", quote(text));
  return bytes;
}

std::uint64_t parse_threads(std::string_view text) {
  const std::uint64_t threads = parse_count("--parallel", text);
  if (threads == 0) fail(kUsage, "number in parallel must be nonzero");
  return threads;
}

void check_batch_size(std::string_view text) {
  constexpr std::uint64_t kStandardStreams = 3;
  const std::uint64_t size = parse_count("--batch-size", text);
  const std::uint64_t most = left_after(sysconf(_SC_OPEN_MAX), kStandardStreams);
  if (size < 2) fail(kUsage, "invalid --batch-size argument {}: the least is 2", quote(text));
  if (size > most) {
    fail(kUsage, "--batch-size argument {} too large: ulimit -n allows {}", quote(text), most);
  }
}

char parse_separator(std::string_view text) {
  if (text.empty()) fail(kUsage, "empty tab");
  if (text == "\\0") return '\0';
  if (text.size() > 1) fail(kUsage, "multi-character tab {}", quote(text));
  return text[0];
}

char choose(std::string_view option, std::string_view text, std::span<const Choice> choices) {
  std::string letters;
  std::string words;
  for (const auto& [word, letter] : choices) {
    if (word.starts_with(text) && !letters.ends_with(letter)) letters += letter;
    words += fmt::format("{}{}", words.empty() ? "" : ", ", word);
  }
  if (letters.size() == 1) return letters[0];
  throw UnknownWord(fmt::format("{} argument {} for {}: it takes {}",
                                letters.empty() ? "invalid" : "ambiguous", quote(text),
                                quote(option), words));
}

std::vector<std::string> read_file_list(const std::string& path) {
  std::vector<std::string> names;
  LineStream list(read_file(InputFile(path)), '\0');
  for (Bytes text; list.read(text, 64 * kKiB);) {
    for (const char* name = text.begin(); name != text.end(); name += names.back().size() + 1) {
      names.emplace_back(name);
      if (names.back().empty()) {
        fail(kUsage, "{}:{}: invalid zero-length file name", printable(path), names.size());
      }
      if (names.back() == "-") {
        fail(kUsage, "{}:{}: a list of files cannot name '-'", printable(path), names.size());
      }
    }
  }
  if (names.empty()) fail(kUsage, "no input from {}", quote(path));
  return names;
}

std::uint64_t read_seed(const std::optional<std::string>& path) {
  if (!path) {
    std::random_device device;
    return std::uniform_int_distribution<std::uint64_t>()(device);
  }
  constexpr std::size_t kSeedBytes = 16;  // as many as GNU sort needs
  std::string seed(kSeedBytes, '\0');
  InputFile file(*path == "-" ? "./-" : *path);
  if (io::read_all(file, seed) < kSeedBytes) fail(kInput, "{}: end of file", quote(*path));
  return std::hash<std::string>()(seed);
}

}  // namespace rowsort::gnu
