#include "gnu/syntax/values.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <functional>
#include <random>
#include <utility>

#include "base/bytes.h"
#include "base/fail.h"
#include "base/text.h"
#include "gnu/input_file.h"

namespace rowsort::gnu {
namespace {

struct Count {
  std::uint64_t value = 0;  // the greatest, if it overflows
  bool overflows = false;
};

// Takes white space, a plus sign and digits off the front of `text`, if there are digits.
std::optional<Count> take_count(std::string_view& text) {
  std::string_view rest = text.substr(std::min(text.find_first_not_of(" \t\n\v\f\r"), text.size()));
  if (rest.starts_with('+')) rest.remove_prefix(1);
  Count count;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), count.value);
  if (error == std::errc::invalid_argument) return std::nullopt;
  text = rest.substr(end - rest.data());
  return error == std::errc() ? count : Count{UINT64_MAX, true};
}

[[noreturn]] void refuse_argument(std::string_view option, std::string_view text, bool has_digits) {
  fail(kUsage, "invalid {}{} argument {}", has_digits ? "suffix in " : "", option, quote(text));
}

std::uint64_t parse_count(std::string_view option, std::string_view text) {
  std::string_view rest = text;
  const std::optional<Count> count = take_count(rest);
  if (!count || !rest.empty()) refuse_argument(option, text, count.has_value());
  return count->value;
}

// The power of 1024 that a suffix of -S stands for.
std::optional<std::size_t> power_of(std::string_view suffix) {
  if (suffix.size() != 1) return std::nullopt;
  const std::size_t power = std::min(std::string_view("bKMGTPEZYRQ").find(suffix),
                                     std::string_view("bkmgt").find(suffix));
  return power == std::string_view::npos ? std::nullopt : std::optional(power);
}

constexpr std::string_view kOrderingLetters = "bdfghiMnRrV";
constexpr std::string_view kStray = "stray character in field spec";

bool has_letter(std::string_view letters, char letter) {
  return letters.find(letter) != std::string_view::npos;
}

bool take_mark(std::string_view& text, char mark) {
  const bool is_there = text.starts_with(mark);
  if (is_there) text.remove_prefix(1);
  return is_there;
}

std::uint64_t take_number(std::string_view& text, std::string_view where) {
  const std::optional<Count> count = take_count(text);
  if (!count) fail(kUsage, "invalid number {}: invalid count at start of {}", where, quote(text));
  return count->value;
}

void take_letters(std::string_view& text, Position& position, std::string& letters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(kOrderingLetters));
  position.skips_blanks = has_letter(taken, 'b');
  letters += taken;
  text.remove_prefix(taken.size());
}

[[noreturn]] void refuse_key(std::string_view why, std::string_view key) {
  fail(kUsage, "{}: invalid field specification {}", why, quote(key));
}

void check_compatible(std::string_view letters) {
  const auto has = [&](char letter) { return has_letter(letters, letter); };
  const auto orderings = std::ranges::count_if(std::string_view("ghMn"), has) +
                         (std::ranges::any_of(std::string_view("diRV"), has) ? 1 : 0);
  if (orderings < 2) return;
  std::string named;
  for (const char letter : std::string_view("dfghiMnRV")) {
    if (has(letter) && (letter != 'i' || !has('d'))) named += letter;
  }
  fail(kUsage, "options '-{}' are incompatible", named);
}

Key resolve_key(const KeyDefinition& definition) {
  using enum Ordering;
  // Only the last two can be given together, and then the last wins.
  constexpr auto kByLetter = std::to_array<std::pair<char, Ordering>>({{'n', kNumeric},
                                                                       {'g', kGeneral},
                                                                       {'h', kHuman},
                                                                       {'M', kMonth},
                                                                       {'V', kVersion},
                                                                       {'R', kRandom}});
  check_compatible(definition.letters);
  const auto has = [&](char letter) { return has_letter(definition.letters, letter); };
  Key key{definition.start, definition.end};
  for (const auto& [letter, ordering] : kByLetter) {
    if (has(letter)) key.ordering = ordering;
  }
  if (has('i')) key.kept = Kept::kPrintable;
  if (has('d')) key.kept = Kept::kDictionary;
  key.folds_case = has('f');
  key.reverse = has('r');
  return key;
}

}  // namespace

std::string quote(std::string_view text) { return fmt::format("'{}'", printable(text)); }

std::uint64_t parse_memory(std::string_view text) {
  std::string_view suffix = text;
  const std::optional<Count> count = take_count(suffix);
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

char choose(std::string_view option, std::string_view text, std::initializer_list<Choice> choices) {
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

KeyDefinition parse_key(std::string_view text) {
  std::string_view rest = text;
  const auto take_ordinal = [&](std::string_view where, std::string_view what) {
    const std::uint64_t number = take_number(rest, where);
    if (number == 0) refuse_key(fmt::format("{} is zero", what), text);
    return number - 1;
  };
  KeyDefinition key;
  key.start.field = take_ordinal("at field start", "field number");
  if (take_mark(rest, '.')) key.start.bytes = take_ordinal("after '.'", "character offset");
  take_letters(rest, key.start, key.letters);
  if (take_mark(rest, ',')) {
    Position end{take_ordinal("after ','", "field number")};
    if (take_mark(rest, '.')) end.bytes = take_number(rest, "after '.'");
    take_letters(rest, end, key.letters);
    key.end = end;
  }
  if (!rest.empty()) refuse_key(kStray, text);
  return key;
}

std::optional<KeyDefinition> parse_obsolete_start(std::string_view text) {
  const std::optional<Count> field = take_count(text);
  const std::optional<Count> bytes = take_mark(text, '.') ? take_count(text) : Count{};
  if (!field || !bytes) return std::nullopt;
  KeyDefinition key{{field->value, bytes->value}};
  take_letters(text, key.start, key.letters);
  if (!text.empty()) return std::nullopt;
  return key;
}

void parse_obsolete_end(std::string_view word, KeyDefinition& key) {
  std::string_view rest = word.substr(1);
  Position end{take_number(rest, "after '-'")};
  if (take_mark(rest, '.')) end.bytes = take_number(rest, "after '.'");
  if (end.bytes == 0 && end.field > 0) --end.field;
  take_letters(rest, end, key.letters);
  if (!rest.empty()) refuse_key(kStray, word);
  key.end = end;
}

std::vector<Key> resolve_keys(std::vector<KeyDefinition> definitions,
                              const std::string& global_letters) {
  if (definitions.empty() && global_letters.find_first_not_of('r') != std::string::npos) {
    definitions.emplace_back();
  }
  std::vector<Key> keys;
  for (KeyDefinition& key : definitions) {
    if (key.letters.empty()) {
      key.letters = global_letters;
      key.start.skips_blanks = has_letter(global_letters, 'b');
      if (key.end) key.end->skips_blanks = key.start.skips_blanks;
    }
    keys.push_back(resolve_key(key));
  }
  return keys;
}

std::vector<std::string> read_file_list(const std::string& path) {
  std::vector<std::string> names;
  LineStream list(
      [file = std::make_shared<InputFile>(path)](auto into) { return file->read(into); }, '\0');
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
  for (std::span<char> rest = seed; !rest.empty();) {
    const std::size_t size = file.read(rest);
    if (size == 0) fail(kInput, "{}: end of file", quote(*path));
    rest = rest.subspan(size);
  }
  return std::hash<std::string>()(seed);
}

}  // namespace rowsort::gnu
