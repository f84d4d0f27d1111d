// sum     = product {("+" | "-") product}
// product = factor {("*" | "/") factor}
// factor  = ("+" | "-") factor | "(" sum ")" | name "(" [sum {"," sum}] ")" | column | constant
#include "keys/let/definitions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "base/fail.h"
#include "base/regex.h"
#include "base/text.h"
#include "io/encoding.h"
#include "keys/syntax/key_syntax.h"

namespace rowsort::keys {
namespace {

struct Function {
  std::string_view name;
  Op op;
  std::size_t least;
  std::size_t most;
  std::string_view usage;
};

constexpr auto kFunctions = std::to_array<Function>({
    {"abs", Op::kAbs, 1, 1, "abs(x)"},
    {"length", Op::kLength, 1, 1, "length(x)"},
    {"match", Op::kMatch, 2, 2, "match(x, 'REGEX')"},
    {"coalesce", Op::kCoalesce, 1, kMaxTerms, "coalesce(x, y, ...)"},
    {"row", Op::kRow, 0, 0, "row()"},
});

// Those that a word processor puts for quotes and operators are not part of a name.
bool at_typographic_sign(Cursor at) {
  return at.take_any({"‘", "’", "“", "”", "×", "÷", "−", "–"});
}

bool at_name_character(const Cursor& at) {
  const char c = at.peek();
  if (is_ascii(c)) return is_letter(c) || is_digit(c) || c == '_' || c == '.';
  return !Cursor(at).take_space() && !at_typographic_sign(at);
}

// Takes NAME and its equals sign.
std::string take_defined_name(Cursor& at) {
  at.take_while(is_blank);
  const std::optional<std::string> quoted = take_quoted(at);
  const std::string_view bare = trim(at.take_while([](char c) { return c != '='; }));
  if (!at.take('=') || (quoted && !bare.empty())) return "";
  return std::string(quoted ? trim(*quoted) : bare);
}

class DefinitionParser {
 public:
  // `text` must outlive it.
  DefinitionParser(std::string_view text, Definitions& all) : text_(text), at_(text), all_(all) {}

  void parse() {
    std::string name = take_defined_name(at_);
    if (name.empty() || is_digits(name))
      refuse_value("let", "NAME=EXPR, as in total=price*qty", text_);
    if (std::ranges::count(all_.names, name) != 0)
      fail(kUsage, "--let defines {} twice", in_quotes(name));
    const std::size_t earlier_terms = all_.terms.size();
    const std::uint32_t root = sum();
    if (!at_.done()) refuse_after_value("an operator (+ - * /)");
    if (root >= earlier_terms) all_.terms[root].name = name;
    all_.names.push_back(std::move(name));
    all_.roots.push_back(root);
  }

 private:
  [[nodiscard]] std::string place_of(const Cursor& at) const {
    constexpr std::size_t kShown = 16;
    const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
    std::size_t shown = std::min(at.left(), kShown);
    while (!starts_character(at.peek(shown))) ++shown;
    return fmt::format("--let {}, at character {} ({})", in_quotes(text_),
                       1 + std::ranges::count_if(at.since(Cursor(text_)), starts_character),
                       at.done() ? "the end" : in_quotes(at.rest().substr(0, shown)));
  }

  [[noreturn]] void refuse(const Cursor& at, std::string_view why,
                           Error::Kind kind = kUsage) const {
    fail(kind, "{}: {}", place_of(at), why);
  }

  [[noreturn]] void refuse_after_value(std::string_view expected) const {
    if (at_.peek() == ')') refuse(at_, "this bracket closes nothing.");
    if (at_typographic_sign(at_)) refuse(at_, "type quotes and signs in ASCII.");
    if (at_.peek() == '^') refuse(at_, "there are no powers. Multiply, as in (x*x).");
    if (at_.peek() == ':')
      refuse(at_,
             "a type goes in a key. Add the column as a last one, as in -k 'age,born:date(dmy)'.");
    refuse(at_, fmt::format(
                    "{} is expected.{}", expected,
                    at_.done() ? "" : " A name with blanks or signs in it needs double quotes."));
  }

  void skip_blanks() {
    while (at_.take_space() || at_.take_any({"\t", "\n", "\r"})) {
    }
  }

  std::uint32_t add(const Cursor& start, Term term) {
    if (all_.terms.size() == kMaxTerms) {
      refuse(
          start,
          fmt::format("the expressions have more than {} terms between them, which is the limit.",
                      with_commas(kMaxTerms)),
          kLimit);
    }
    term.name = trim(at_.since(start));
    term.place = place_of(start);
    all_.terms.push_back(std::move(term));
    return static_cast<std::uint32_t>(all_.terms.size() - 1);
  }

  std::uint32_t sum() {
    std::uint32_t left = product();
    for (Cursor sign = at_; at_.take('+') || at_.take('-'); sign = at_) {
      const std::uint32_t right = product();
      left = add(sign, {sign.peek() == '+' ? Op::kAdd : Op::kSubtract, false, {left, right}});
    }
    return left;
  }

  std::uint32_t product() {
    std::uint32_t left = factor();
    for (Cursor sign = at_; at_.take('*') || at_.take('/'); sign = at_) {
      const std::uint32_t right = factor();
      left = add(sign, {sign.peek() == '*' ? Op::kMultiply : Op::kDivide, false, {left, right}});
    }
    return left;
  }

  // With the blanks around it.
  std::uint32_t factor() {
    skip_blanks();
    if (depth_++ > kMaxNesting) {
      refuse(at_, fmt::format("this is nested more than {} deep, which is the limit.", kMaxNesting),
             kLimit);
    }
    const std::uint32_t term = bare_factor();
    --depth_;
    skip_blanks();
    return term;
  }

  std::uint32_t bare_factor() {
    const Cursor start = at_;
    const char first = at_.peek();
    if (at_.take('+')) return factor();
    if (at_.take('-')) {
      const std::uint32_t negated = factor();
      return add(start, {Op::kNegate, false, {negated}});
    }
    if (at_.take('(')) {
      const std::uint32_t inner = sum();
      close(start, "an operator or a closing bracket");
      return inner;
    }
    if (first == '\'' || first == '"') return quoted();
    if (at_.take('$')) return position(start);
    if (is_digit(first) || (first == '.' && is_digit(at_.peek(1)))) return number();
    const std::string_view name = take_name();
    if (name.empty()) {
      refuse(start, at_typographic_sign(at_) ? "type quotes and signs in ASCII."
                                             : "a column, a constant or a function is expected.");
    }
    skip_blanks();
    return at_.peek() == '(' ? call(start, name) : column(start, name);
  }

  void close(const Cursor& opening, std::string_view expected) {
    if (at_.done()) refuse(opening, "this bracket is never closed.");
    if (!at_.take(')')) refuse_after_value(expected);
  }

  // It may be a path, such as items[0].price.
  std::string_view take_name() {
    const Cursor start = at_;
    while (at_name_character(at_)) {
      at_.skip(1);
      for (Cursor index = at_; index.take('[') && !index.take_digits().empty() && index.take(']');)
        at_ = index;
    }
    return at_.since(start);
  }

  std::uint32_t column(const Cursor& start, std::string_view name) {
    const auto defined = std::ranges::find(all_.names, name);
    if (defined != all_.names.end())
      return all_.roots[static_cast<std::size_t>(defined - all_.names.begin())];
    return add(start, {.op = Op::kColumn, .is_text = true, .text = std::string(name)});
  }

  std::uint32_t position(const Cursor& start) {
    const std::size_t from_one = Parse{.name = std::string(at_.take_digits())}.position();
    if (from_one == 0) refuse(start, "$ takes a column's position, from 1. A name needs no $.");
    return add(start, {.op = Op::kColumn, .is_text = true, .position = from_one});
  }

  // Text in single quotes, or a name in double ones. A backslash is itself.
  std::uint32_t quoted() {
    const Cursor start = at_;
    const std::optional<std::string> text = take_quoted(at_, start.peek());
    if (!text) refuse(start, "this quote is never closed.");
    if (start.peek() == '\'')
      return add(start, {.op = Op::kString, .is_text = true, .text = *text});
    if (trim(*text).empty()) refuse(start, "this name is empty. Text goes in single quotes.");
    return column(start, trim(*text));
  }

  std::uint32_t number() {
    const Cursor start = at_;
    at_.take_digits();
    if (at_.take('.')) at_.take_digits();
    if (Cursor power = at_; power.take_without_case("e")) {
      power.take_sign();
      if (unsigned size = 0; power.take_number(1, 4, size)) at_ = power;
    }
    if (at_name_character(at_)) {
      refuse(start,
             "this is no number. A name that starts with a digit needs double quotes, and a "
             "value such as '5min' single ones.");
    }
    return add(start, {.op = Op::kNumber, .text = std::string(at_.since(start))});
  }

  std::uint32_t call(const Cursor& start, std::string_view name) {
    const auto* const function = std::ranges::find_if(
        kFunctions, [&](const Function& known) { return equal_without_case(known.name, name); });
    if (function == kFunctions.end()) {
      refuse(start,
             fmt::format("there is no function {}, only {}.", in_quotes(name), function_names()));
    }
    const Cursor opening = at_;
    at_.skip(1);
    skip_blanks();
    Term term{function->op};
    if (!at_.take(')')) {
      do {
        term.arguments.push_back(sum());
      } while (at_.take(','));
      close(opening, "an operator, a comma or a closing bracket");
    }
    if (term.arguments.size() < function->least || term.arguments.size() > function->most)
      refuse(start, fmt::format("write this as {}.", function->usage));

    const auto is_text = [&](std::uint32_t index) { return all_.terms[index].is_text; };
    if (term.op == Op::kCoalesce) term.is_text = std::ranges::all_of(term.arguments, is_text);
    if ((term.op == Op::kLength || term.op == Op::kMatch) && !is_text(term.arguments[0]))
      refuse(start,
             fmt::format("{}() takes a column, such as name or $1, or other text; not a number.",
                         function->name));
    if (term.op == Op::kMatch) take_pattern(term);
    return add(start, std::move(term));
  }

  void take_pattern(Term& match) const {
    const Term& pattern = all_.terms[match.arguments[1]];
    if (pattern.op != Op::kString)
      fail(kUsage, "{}: the pattern of match() goes in single quotes.", pattern.place);
    const auto is_known = [&](const Term& term) {
      return term.op == Op::kMatch && term.text == pattern.text;
    };
    if (std::ranges::none_of(all_.terms, is_known)) {
      static_cast<void>(Regex(pattern.text, pattern.place + ": the pattern"));
    }
    match.text = pattern.text;
    match.is_text = true;
    match.arguments.pop_back();
  }

  std::string_view text_;
  Cursor at_;
  Definitions& all_;
  std::size_t depth_ = 0;
};

}  // namespace

Definitions parse_definitions(std::span<const std::string> texts) {
  if (texts.size() > kMaxTerms) {
    fail(kLimit, "--let is given {} times, but the limit is {}.", with_commas(texts.size()),
         with_commas(kMaxTerms));
  }
  Definitions all;
  for (const std::string& text : texts) {
    if (text.size() > kMaxDefinitionBytes) {
      fail(kLimit, "--let {} is longer than {} bytes, which is the limit.", in_quotes(text),
           with_commas(kMaxDefinitionBytes));
    }
    // What is typed in a Latin-1 terminal is decoded as the header's names are.
    const std::string decoded = io::CellDecoder().decode(text);
    DefinitionParser(decoded, all).parse();
  }
  return all;
}

std::string function_names() {
  std::string names;
  for (const Function& function : kFunctions) {
    if (!names.empty()) names += &function == &kFunctions.back() ? " and " : ", ";
    names += function.name;
  }
  return names;
}

std::string defined_name(std::string_view text) {
  Cursor at(text);
  return take_defined_name(at);
}

}  // namespace rowsort::keys
