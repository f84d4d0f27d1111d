#include "keys/syntax/foreign_keys.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "base/text.h"
#include "keys/let/definitions.h"
#include "keys/syntax/key_syntax.h"

namespace rowsort::keys {
namespace {

// Words of other tools, and the direction or the type that each stands for.
struct Synonyms {
  std::string_view meaning;
  std::string_view words;
};

constexpr auto kSynonyms = std::to_array<Synonyms>({
    {"-", "desc descending descend dsc decreasing down rev reverse reversed"},
    {"+", "asc ascending ascend increasing up"},
    {"number", "int integer uint long bigint float double real decimal num numeric"},
    {"text", "str string utf char varchar lex lexical lexicographic"},
    {"alpha", "alphabetic alphabetical alnum alphanumeric"},
    {"natural", "nat natsort"},
    {"nocase", "ci icase ignorecase casefold lower upper"},
    {"date", "datetime timestamp"},
    {"duration", "timedelta interval"},
    {"size", "human filesize"},
    {"version(semver)", "semver"},
    {"ip", "ipv inet"},
});

// Digits at the end, as in int64, do not count. Empty if the word is none of them.
std::string_view meaning_of(std::string_view word) {
  word = word.substr(0, word.find_last_not_of("0123456789") + 1);
  std::vector<std::string_view> words;
  for (const Synonyms& synonyms : kSynonyms) {
    split_at_blanks(synonyms.words, words);
    if (std::ranges::any_of(words, [&](auto each) { return equal_without_case(each, word); }))
      return synonyms.meaning;
  }
  return "";
}

bool is_direction(std::string_view meaning) { return meaning == "+" || meaning == "-"; }

// The other fillers only part the words of a name.
bool is_syntax_sign(char c) {
  return is_name_filler(c) && std::string_view(" \t_-.").find(c) == std::string_view::npos;
}

bool is_among(std::span<const std::string> names, std::string_view text) {
  const auto bare = [](std::string name) {
    std::erase_if(name, is_name_filler);
    return name;
  };
  const bool may_be_bare =
      !text.starts_with('-') && !text.ends_with('-') && std::ranges::none_of(text, is_syntax_sign);
  const std::string bare_text = may_be_bare ? bare(std::string(text)) : "";
  return !text.empty() && std::ranges::any_of(names, [&](const std::string& name) {
    return equal_without_case(name, text) ||
           (!bare_text.empty() && equal_without_case(bare(name), bare_text));
  });
}

bool names_column(std::span<const std::string> names, std::string_view text) {
  const Parse column = parse_column(text);
  return column.is_position || is_among(names, column.name);
}

// Takes one key apart from the outside in, until a column or an expression is left.
class ForeignKey {
 public:
  ForeignKey(std::string_view text, std::span<const std::string> names)
      : rest_(text), names_(names) {
    while (!(is_column = names_column(names_, rest_)) &&
           (peel_end() || peel_call() || peel_sign())) {
    }
    if (!is_column) find_expression();
  }

  bool is_column = false;
  std::string expression;             // as --let takes it, if that is what is left
  bool calls_other_function = false;  // on a column
  std::string type_fault;
  std::vector<std::string> types;

  [[nodiscard]] bool is_understood() const { return is_column || !expression.empty(); }
  [[nodiscard]] std::string_view column() const { return rest_; }

  [[nodiscard]] std::string spelled(std::string_view name, std::string_view type) const {
    return fmt::format("{}{}{}{}{}", name, type.empty() ? "" : ":", type, direction_, nulls_);
  }

 private:
  bool note(std::string_view meaning) {
    if (is_direction(meaning)) {
      direction_ = meaning;
    } else if (!meaning.empty() && std::ranges::count(types, meaning) == 0) {
      types.emplace(types.begin(), meaning);
    }
    return !meaning.empty();
  }

  // As in csvtk's name:nr.
  bool note_letters(std::string_view word) {
    constexpr std::string_view kLetters = "rngNhVMf";
    constexpr std::array kMeanings{"-",    "number",  "number", "natural",
                                   "size", "version", "month",  "nocase"};
    if (word.size() > 3 || word.find_first_not_of(kLetters) != std::string_view::npos) return false;
    for (const char letter : word) note(kMeanings[kLetters.find(letter)]);
    return true;
  }

  void note_after_colon(std::string_view word) {
    if (Parse typed; parse_type(word, typed)) {
      if (typed.type_error) type_fault = typed.type_error->what();
      note(type_spelling(typed.type.name, typed.type.argument));
    } else if (word == "1" || word == "-1") {
      note(word == "1" ? "+" : "-");
    } else if (!note(meaning_of(word)) && !note_letters(word)) {
      type_fault = explain_unknown_type(word);
    }
  }

  bool keep_first(std::size_t size) {
    rest_ = trim(rest_.substr(0, size));
    return true;
  }

  [[nodiscard]] std::size_t last_colon_outside_brackets() const {
    std::size_t colon = std::string_view::npos;
    int depth = 0;
    for (std::size_t i = 0; i < rest_.size(); ++i) {
      depth += static_cast<int>(rest_[i] == '(') - static_cast<int>(rest_[i] == ')');
      if (depth == 0 && rest_[i] == ':') colon = i;
    }
    return colon;
  }

  // points-, points descending, points.desc(), points:desc, points::int.
  bool peel_end() {
    for (const std::string_view nulls : {" nulls first", " nulls last"}) {
      const std::size_t start = rest_.size() - std::min(rest_.size(), nulls.size());
      if (!equal_without_case(rest_.substr(start), nulls)) continue;
      nulls_ = nulls;
      return keep_first(start);
    }
    if (rest_.ends_with('+') || rest_.ends_with('-')) {
      return note(rest_.substr(rest_.size() - 1)) && keep_first(rest_.size() - 1);
    }
    const std::string_view text = rest_.substr(0, rest_.size() - (rest_.ends_with("()") ? 2 : 0));
    if (const std::size_t gap = text.find_last_of(" .="); gap != std::string_view::npos) {
      const std::string_view meaning = meaning_of(text.substr(gap + 1));
      if (is_direction(meaning)) return note(meaning) && keep_first(gap);
    }
    const std::size_t colon = last_colon_outside_brackets();
    if (colon == std::string_view::npos) return false;
    note_after_colon(trim(rest_.substr(colon + 1)));
    return keep_first(colon);
  }

  // desc(points), int(points).
  bool peel_call() {
    const std::size_t open = rest_.find('(');
    if (open == std::string_view::npos || !rest_.ends_with(')')) return false;
    const std::string_view inner = trim(rest_.substr(open + 1, rest_.size() - open - 2));
    if (inner.find(')') < inner.find('(')) return false;
    if (!note(meaning_of(trim(rest_.substr(0, open))))) {
      calls_other_function = open > 0 && is_among(names_, inner);
      return false;
    }
    rest_ = inner;
    return true;
  }

  // -points. Before an expression, a sign is part of that.
  bool peel_sign() {
    if (rest_.find_first_of("+<-~!^>") != 0 || !names_column(names_, trim(rest_.substr(1))))
      return false;
    note(rest_[0] == '+' || rest_[0] == '<' ? "+" : "-");
    rest_ = trim(rest_.substr(1));
    return true;
  }

  // Keys need no quotes around a name with blanks, and expressions do.
  [[nodiscard]] std::string with_names_quoted() const {
    if (rest_.find_first_of("'\"") != std::string_view::npos) return std::string(rest_);
    std::string out;
    for (std::size_t at = 0; at < rest_.size();) {
      const std::size_t end = std::min(rest_.find_first_of("*/+-(),", at), rest_.size());
      const std::string_view piece = rest_.substr(at, end - at);
      const std::string_view name = trim(piece);
      const bool is_word = std::ranges::none_of(
          name, [](char c) { return is_name_filler(c) && c != '_' && c != '.'; });
      out += !is_word && is_among(names_, name) ? quote_name(name) : std::string(piece);
      out += rest_.substr(end, 1);
      at = end + 1;
    }
    return out;
  }

  void find_expression() {
    std::string text = with_names_quoted();
    std::vector<Term> terms;
    try {
      terms = parse_definitions(std::array{"\"=\"=" + text}).terms;
    } catch (const Error&) {
      return;
    }
    const auto reads_row = [](const Term& term) {
      return term.op == Op::kColumn || term.op == Op::kRow;
    };
    const auto is_unknown = [&](const Term& term) {
      return term.op == Op::kColumn && term.position == 0 && !is_among(names_, term.text);
    };
    if (terms.back().op != Op::kColumn && std::ranges::any_of(terms, reads_row) &&
        std::ranges::none_of(terms, is_unknown)) {
      expression = std::move(text);
    }
  }

  std::string_view rest_;
  std::span<const std::string> names_;
  std::string_view direction_;
  std::string_view nulls_;
};

// The one type that does what several ask for, or empty if none does.
std::string single_type(std::span<const std::string> types) {
  if (types.size() < 2) return types.empty() ? "" : types.front();
  bool reads_numbers = false;
  std::string locale;
  for (const std::string& type : types) {
    if (type == "natural" || type == "alpha") {
      reads_numbers = true;
    } else if (type.starts_with("locale")) {
      locale = std::max(locale, type);
    } else if (type != "nocase") {
      return "";
    }
  }
  if (!reads_numbers) return locale;
  if (!locale.ends_with(')')) return "alpha";
  // Unicode's extension kn makes a collation compare digits by value.
  locale.pop_back();
  std::ranges::replace(locale, '_', '-');
  return locale + (locale.find("-u-") == std::string::npos ? "-u-kn)" : "-kn)");
}

// As split_keys(), but the arguments of a function stay together.
std::vector<std::string_view> whole_keys(std::string_view keys,
                                         std::span<const std::string> names) {
  std::vector<std::string_view> whole;
  const auto is_open = [&](std::string_view key) {
    return std::ranges::count(key, '(') > std::ranges::count(key, ')') &&
           !names_column(names, parses_of(key).back().name);
  };
  for (const std::string_view key : split_keys(keys)) {
    if (!whole.empty() && is_open(whole.back())) {
      whole.back() = {whole.back().begin(), key.end()};
    } else {
      whole.push_back(key);
    }
  }
  return whole;
}

// All the keys, with each foreign one respelled, as words of a command.
std::string respelled(std::string_view keys, std::span<const std::string> names) {
  std::string lets;
  std::string out;
  const char* copied = keys.data();
  int number = 0;
  for (const std::string_view text : whole_keys(keys, names)) {
    const auto is_found = [&](const Parse& parse) { return is_among(names, parse.name); };
    const ForeignKey key(text, names);
    const std::string type = single_type(key.types);
    if (!key.is_understood() || !key.type_fault.empty() || (type.empty() && !key.types.empty()) ||
        std::ranges::any_of(parses_of(text), is_found)) {
      continue;
    }
    std::string name(key.column());
    if (!key.is_column) {
      do {
        name = ++number == 1 ? "computed" : fmt::format("computed{}", number);
      } while (is_among(names, name));
      lets += fmt::format("--let {} ", shell_word(name + '=' + key.expression));
    }
    out.append(copied, text.data()).append(key.spelled(name, type));
    copied = text.data() + text.size();
  }
  out.append(copied, keys.data() + keys.size());
  return lets.empty() ? shell_word(out) : fmt::format("{}-k {}", lets, shell_word(out));
}

}  // namespace

std::string explain_foreign_key(std::string_view keys, std::size_t at,
                                std::span<const std::string> names) {
  constexpr std::size_t kLongestShown = 400;
  if (keys.size() > kLongestShown) {
    const std::string_view alone = split_keys(keys.substr(at, kLongestShown + 1)).front();
    return alone.size() > kLongestShown ? "" : explain_foreign_key(alone, 0, names);
  }
  const std::vector<std::string_view> whole = whole_keys(keys, names);
  const auto text = std::ranges::find(whole, keys.data() + at, &std::string_view::data);
  if (text == whole.end()) return "";
  const ForeignKey key(*text, names);
  if (!key.is_understood()) {
    if (!key.calls_other_function) return "";
    return fmt::format("A key computes nothing, and the functions of --let NAME=EXPR are {}.",
                       function_names());
  }
  if (!key.type_fault.empty()) return "After the colon, " + key.type_fault;
  if (key.types.size() > 1 && single_type(key.types).empty()) {
    return fmt::format("A key has one type: write {} or {}.",
                       shell_word(key.spelled(key.column(), key.types[0])),
                       shell_word(key.spelled(key.column(), key.types[1])));
  }
  const std::string_view why = !key.is_column         ? "To sort by what is computed, name it"
                               : key.types.size() > 1 ? "A key has one type, and this one does both"
                                                      : "A key is COLUMN[:TYPE][+|-]";
  return fmt::format("{}: write {}.", why, respelled(keys, names));
}

bool has_other_signs(std::string_view key, std::string_view name) {
  return std::ranges::any_of(
      key, [&](char c) { return is_syntax_sign(c) && name.find(c) == std::string_view::npos; });
}

}  // namespace rowsort::keys
