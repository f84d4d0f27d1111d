#include "gnu/syntax/command_line.h"

#include <getopt.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "gnu/syntax/keys.h"
#include "gnu/syntax/options.h"
#include "gnu/syntax/values.h"

namespace rowsort::gnu {
namespace {

constexpr int kOperand = 1;  // since the short options start with a hyphen

std::string short_options() {
  std::string letters = "-";
  for (const Option& known : kOptions) {
    if (!known.has_letter()) continue;
    letters += static_cast<char>(known.code);
    if (known.needs_value()) letters += ':';
  }
  return letters;
}

// By name, since getopt_long() lists what an abbreviation may mean in this order.
std::vector<option> long_options() {
  std::vector<option> names;
  for (const Option& known : kOptions) {
    const int unless_needed = known.is_value_optional ? optional_argument : no_argument;
    const int value = known.needs_value() ? required_argument : unless_needed;
    if (!known.name.empty()) names.push_back({known.name.data(), value, nullptr, known.code});
  }
  std::ranges::sort(names, {}, [](const option& each) { return std::string_view(each.name); });
  names.emplace_back();
  return names;
}

// Only the edition of 2001 reads +POS as a file's name.
bool standard_allows_obsolete_keys() {
  const char* const text = std::getenv("_POSIX2_VERSION");
  if (text == nullptr) return true;
  char* end = nullptr;
  const long version = std::strtol(text, &end, 10);
  return *end != '\0' || version < 200112 || version >= 200809;
}

// An option may be repeated, but only with the same value.
template <class T, class Value>
void set_once(std::optional<T>& setting, const Value& value, std::string_view otherwise) {
  if (setting && *setting != value) fail(kUsage, "{}", otherwise);
  setting = value;
}

class Parser {
 public:
  explicit Parser(std::span<char* const> words) : words_(words.begin(), words.end()) {
    words_.insert(words_.begin(), name_.data());
  }

  Settings parse() {
    const std::string letters = short_options();
    const std::vector<option> names = long_options();
    while (!only_files_follow()) {
      const int code = getopt_long(count(), words_.data(), letters.c_str(), names.data(), nullptr);
      if (code == -1) break;
      if (code == kHelpOption || code == kVersionOption) {
        settings_.action = code == kHelpOption ? Action::kHelp : Action::kVersion;
        return std::move(settings_);
      }
      apply(code);
    }
    settings_.files.insert(settings_.files.end(), words_.begin() + optind, words_.end());
    resolve_order();
    resolve_files();
    resolve_action();
    return std::move(settings_);
  }

 private:
  void set_check(char kind) { set_once(check_, kind, "options '-cC' are incompatible"); }

  [[nodiscard]] int count() const { return static_cast<int>(words_.size()); }
  [[nodiscard]] std::string_view next_word() const {
    return optind < count() ? words_[optind] : "";
  }

  // POSIX allows no option after a file, but for the traditional -o.
  bool only_files_follow() {
    if (!is_posix_ || settings_.files.empty()) return false;
    for (; optind < count(); settings_.files.emplace_back(words_[optind++])) {
      const std::string_view word = next_word();
      const bool names_output = word.starts_with("-o") && (word.size() > 2 || optind + 1 < count());
      if (names_output && allows_obsolete_ && !check_) return false;
    }
    return true;
  }

  void add_operand(std::string_view word) {
    const bool has_end = next_word().starts_with('-') && is_digits(next_word().substr(1, 1));
    if (word.starts_with('+')) {
      allows_obsolete_ |= has_end && !is_posix_;
      auto key = allows_obsolete_ ? parse_obsolete_start(word.substr(1)) : std::nullopt;
      if (key && has_end) parse_obsolete_end(words_[optind++], *key);
      if (key) return keys_.push_back(*key);
    }
    settings_.files.emplace_back(word);
  }

  void apply(int code) {
    const std::string_view value = optarg == nullptr ? "" : optarg;
    switch (code) {
      case kOperand:
        return add_operand(value);
      case kSortWord:
        letters_ += choose("--sort", value, kSortWords);
        return;
      case 'c':
        return set_check(optarg == nullptr ? 'c' : choose("--check", value, kCheckWords));
      case 'C':
        return set_check('C');
      case 'k':
        return keys_.push_back(parse_key(value));
      case 'm':
        settings_.action = Action::kMerge;
        return;
      case 'o':
        return set_once(settings_.output, value, "multiple output files specified");
      case 's':
        is_stable_ = true;
        return;
      case 'S':
        settings_.memory = std::max(settings_.memory.value_or(0), parse_memory(value));
        return;
      case 't':
        return set_once(settings_.order.separator, parse_separator(value), "incompatible tabs");
      case 'T':
        if (!settings_.temp_dir) settings_.temp_dir = value;
        return;
      case 'u':
        settings_.unique = true;
        return;
      case 'y':
        // An old hint of a size, ignored. A word of its own belongs to it only if it is a number.
        if (optarg == words_[optind - 1] && !value.empty() && !is_digits(value)) --optind;
        return;
      case 'z':
        settings_.order.terminator = '\0';
        return;
      case kBatchSize:
        return check_batch_size(value);
      case kCompressProgram:
        return set_once(compressor_, value, "multiple compress programs specified");
      case kDebug:
        fail(kUsage, "--debug is not supported: run GNU sort to see what a key covers");
      case kFilesFrom:
        file_list_ = value;
        return;
      case kParallel:
        settings_.threads = parse_threads(value);
        return;
      case kRandomSource:
        return set_once(random_source_, value, "multiple random sources specified");
      case '?':
        throw BadOption();
      default:
        letters_ += static_cast<char>(code);
    }
  }

  void resolve_order() {
    Order& order = settings_.order;
    order.keys = resolve_keys(std::move(keys_), letters_);
    order.last_resort = order.keys.empty() || !(is_stable_ || settings_.unique);
    order.reverse = letters_.find('r') != std::string::npos;
    if (std::ranges::count(order.keys, Ordering::kRandom, &Key::ordering) > 0) {
      order.seed = read_seed(random_source_);
    }
  }

  void resolve_files() {
    std::vector<std::string>& files = settings_.files;
    if (file_list_ && !files.empty()) {
      fail(kUsage, "extra operand {}: --files0-from names all the files", quote(files[0]));
    }
    if (file_list_) files = read_file_list(*file_list_);
    if (files.empty()) files = {"-"};
  }

  void resolve_action() {
    if (!check_) return;
    if (settings_.files.size() > 1) {
      fail(kUsage, "extra operand {} not allowed with -{}", quote(settings_.files[1]), *check_);
    }
    if (settings_.output) fail(kUsage, "options '-{}o' are incompatible", *check_);
    settings_.action = check_ == 'c' ? Action::kCheck : Action::kCheckQuietly;
  }

  std::string name_ = "sort";  // for the messages of getopt_long()
  std::vector<char*> words_;
  bool is_posix_ = std::getenv("POSIXLY_CORRECT") != nullptr;
  bool allows_obsolete_ = standard_allows_obsolete_keys();

  Settings settings_;
  std::vector<KeyDefinition> keys_;
  std::string letters_;
  bool is_stable_ = false;
  std::optional<char> check_;
  std::optional<std::string> compressor_;
  std::optional<std::string> file_list_;
  std::optional<std::string> random_source_;
};

}  // namespace

Settings parse_command_line(std::span<char* const> words) { return Parser(words).parse(); }

bool is_option(std::string_view spelling) {
  return std::ranges::any_of(kOptions, [&](const Option& known) {
    if (spelling.starts_with("--")) return !known.name.empty() && spelling.substr(2) == known.name;
    return spelling.size() == 2 && spelling[1] == known.code;
  });
}

}  // namespace rowsort::gnu
