#include "format/json/choice.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/suggestion.h"
#include "format/json/fields.h"
#include "format/json/keyed_arrays.h"
#include "format/json/rows.h"
#include "format/json/signs.h"
#include "format/json/syntax.h"

namespace rowsort::format {
namespace {

JsonChoice refusal(Error::Kind kind, std::string message) {
  return {.facts = {.fault = std::move(message), .fault_kind = kind}};
}

// The gaps between rows stay in place, so they are read a second time.
JsonChoice refuse_stream(const io::Input& input) {
  const std::string message = fmt::format(
      "{}: --presorted cannot read a JSON array from a pipe or an archive. Give a plain file, or "
      "write one object a line, as jq -c '.[]' does.",
      input.name());
  if (!input.is_whole()) throw Error(kUsage, message);
  return refusal(kUsage, message);
}

JsonChoice chosen(const JsonPlace& place) {
  using enum JsonFacts::End;
  const JsonContainer& rows = place.rows;
  return {place,
          {!rows.is_array, rows.kind, place.path,
           place.is_guessed ? kGuessed : (rows.is_array && place.is_root ? kOfInput : kKnown),
           rows.end}};
}

// Without jq's dot before it, or its [] after.
std::string_view plain_path(std::string_view at) {
  if (at.ends_with("[]")) at.remove_suffix(2);
  return at.substr(at.starts_with('.') ? 1 : 0);
}

std::string explain_wrong_path(std::string_view path, const JsonOutline& outline) {
  const std::string there =
      outline.followed == 0 ? "the document" : in_quotes(path.substr(0, outline.followed));
  std::string_view rest = path.substr(outline.followed);
  if (outline.tables.count > 1) {
    return fmt::format("{} members have that name. Rename all but one.", outline.tables.count);
  }
  if (outline.reached == JsonKind::kScalar) {
    return fmt::format("{} is a single value. Name an array or an object.", there);
  }
  if (outline.reached == JsonKind::kArray) {
    return fmt::format("{} is an array of {}, and the first is {}.", there,
                       counted(outline.reached_count, "element"),
                       in_quotes(std::string(path.substr(0, outline.followed)) + "[0]"));
  }
  if (rest.starts_with('.')) rest.remove_prefix(1);
  rest = rest.substr(0, rest.find_first_of(".[", 1));
  return fmt::format("{} has no member {}{}", there, in_quotes(rest),
                     suggestion(rest, outline.reached_names));
}

class Chooser {
 public:
  Chooser(const Extent& input, const Hints& hints, const JsonStart& start, bool may_guess)
      : input_(input), hints_(hints), start_(start), may_guess_(may_guess && start.is_whole) {}

  std::optional<JsonChoice> choose() {
    if (!hints_.at.empty()) return follow_path();
    find_keys();
    if (!is_document()) return std::nullopt;
    std::optional<JsonChoice> choice = outline_.fault ? refuse_fault() : find_table();
    if (choice && (!choice->facts.fault.empty() || (choice->facts.has_members && !has_keys()))) {
      choice->names = all_names();
    }
    return choice;
  }

  // Rows confirm a guess only at the table that they are read from.
  [[nodiscard]] bool rests_on_guess(const std::optional<JsonChoice>& choice) const {
    return outline_.has_guess &&
           (!choice || !choice->place.is_guessed || choice->facts.has_other_tables);
  }

 private:
  [[nodiscard]] bool has_keys() const { return !keys_.paths.empty(); }
  [[nodiscard]] bool is_object() const { return start_.bracket == '{'; }
  [[nodiscard]] bool may_be_row() const {
    const bool goes_on = start_.has_second_line && !start_.ends_on_first_line;
    return is_object() && outline_.is_one_line && hints_.format.empty() && !start_.has_comment &&
           (!goes_on || start_.opens_object);
  }
  [[nodiscard]] std::uint64_t filled_arrays() const {
    return outline_.of_objects.count + outline_.of_arrays.count + outline_.of_scalars.count;
  }

  JsonChoice follow_path() {
    std::string_view path = plain_path(hints_.at);
    outline_ = follow_json_path(start_.readable, path, may_guess_);
    // A name may start with a dot.
    if (outline_.followed == 0 && !path.empty() && path != hints_.at) {
      JsonOutline whole = follow_json_path(start_.readable, hints_.at, may_guess_);
      if (whole.tables.count > 0) outline_ = std::move(whole);
    }
    if (outline_.fault) return refuse_fault();
    if (outline_.tables.count == 1) return chosen(outline_.tables.first);
    return refusal(kUsage, fmt::format("{}: {}: {}", input_.input->name(), at_option(hints_.at),
                                       explain_wrong_path(path, outline_)));
  }

  [[nodiscard]] bool members_have_keys() const {
    std::uint64_t found = outline_.root.keys;
    for (std::size_t key = 0; key < std::min(keys_.paths.size(), kMarkedKeys); ++key) {
      if (starts_at_member(keys_.paths[key])) found |= std::uint64_t{1} << key;
    }
    return is_object() && found == key_bits(keys_);
  }

  // Names are matched as they are written, and only failing that without case or punctuation.
  void find_keys() {
    const auto has_found = [&] {
      return outline_.tables.count > 0 || members_have_keys() || (outline_.is_row && may_be_row());
    };
    const auto read = [&](std::vector<std::string> paths) {
      keys_.paths = std::move(paths);
      outline_ = outline_json(start_.readable, keys_, may_guess_);
    };
    read(hints_.has_keys() ? hints_.spell_keys({}, input_.input->name())
                           : std::vector<std::string>());
    if (!hints_.has_keys() || outline_.has_more || (has_keys() && has_found())) return;
    const std::vector<std::string> written = keys_.paths;
    std::vector<std::string> of_members = outline_.member_paths;
    std::erase_if(of_members, starts_at_member);
    of_members.insert(of_members.end(), {std::string(kMemberKey), std::string(kMemberValue)});
    const std::vector<std::vector<std::string>> lists = {
        may_be_row() ? outline_.root_paths : written, outline_.element_paths, of_members};
    for (const std::vector<std::string>& names : lists) {
      std::vector<std::string> paths = hints_.spell_keys(names, input_.input->name());
      if (paths.empty() || paths == written || paths == keys_.paths) continue;
      read(std::move(paths));
      if (has_found()) return;
    }
  }

  [[nodiscard]] bool is_document() const {
    if (!hints_.format.empty()) return true;
    if (may_be_row()) {
      if (outline_.has_more || hints_.indented || hints_.header_rows.value_or(0) > 0) return false;
      if (hints_.has_keys() ? outline_.is_row : !start_.is_named) return false;
      const auto is_rows = [&](const Extent& later) { return starts_with_row(later); };
      if (hints_.any_later_input && hints_.any_later_input(is_rows)) return false;
    }
    if (!outline_.fault || (outline_.fault->kind == JsonFault::kCutShort && !start_.is_whole))
      return true;
    return is_broken_document(input_, start_, outline_);
  }

  [[nodiscard]] bool starts_with_row(const Extent& later) const {
    const std::optional<JsonStart> start = find_json_start(later, hints_);
    if (!start || start->bracket != '{' || !start->ends_on_first_line) return false;
    return start->has_second_line || outline_json(start->readable, keys_, false).is_row;
  }

  [[nodiscard]] JsonChoice refuse_fault() const {
    const JsonFault& fault = *outline_.fault;
    if (!start_.is_whole) return refuse_stream(*input_.input);
    return refusal(fault.kind == JsonFault::kTooDeep ? kLimit : kInput,
                   fmt::format("{}: {}.", locate(*input_.input, fault.offset), fault.what));
  }

  std::optional<JsonChoice> find_table() {
    if (!start_.is_whole) return refuse_stream(*input_.input);
    if (outline_.tables.count > 0) return keyed_arrays();
    const JsonPlace root{.rows = outline_.root, .is_root = true};
    if (!is_object() && (!has_keys() || root.rows.kind != JsonKind::kObject)) return chosen(root);
    if (!is_object()) return refuse_keys();
    if (const JsonPlace* const array = hints_.has_keys() ? array_without_names() : only_array())
      return chosen(*array);
    const bool is_alone = !hints_.has_later_input();
    const bool has_only_empty = outline_.empty.count > 0 && outline_.of_objects.count == 0;
    const bool are_members = !hints_.has_keys() || (has_keys() && members_have_keys());
    if (has_only_empty && !(are_members && is_alone)) return chosen(outline_.empty.first);
    if (are_members && (is_alone || !may_be_row())) return members();
    if (may_be_row() && (are_members || outline_.of_objects.count == 0)) return std::nullopt;
    return refuse_keys();
  }

  [[nodiscard]] JsonChoice keyed_arrays() const {
    const JsonPlace& first = outline_.tables.first;
    JsonChoice choice = chosen(first);
    choice.names = keys_.paths;
    if (!is_object() && first.is_root) return choice;
    JsonFacts& facts = choice.facts;
    facts.has_other_tables = outline_.tables.count > 1 || !outline_.kin.empty();
    if (facts.has_other_tables) facts.keys = {keys_.paths, outline_.kin};
    if (first.is_guessed) facts.keys = {keys_.paths, {first.name}};
    return choice;
  }

  // The one that is meant by no key. Beside other values, the order of an array's scalars may have
  // a meaning, as that of a notebook's cells has.
  [[nodiscard]] const JsonPlace* only_array() const {
    if (filled_arrays() != 1 || std::ranges::count(outline_.root_paths, "nbformat") > 0)
      return nullptr;
    if (outline_.of_objects.count == 1) return &outline_.of_objects.first;
    if (outline_.has_scalar_member) return nullptr;
    return outline_.of_arrays.count == 1 ? &outline_.of_arrays.first : &outline_.of_scalars.first;
  }

  // The one that is meant by positions, or by `value`.
  [[nodiscard]] const JsonPlace* array_without_names() const {
    if (!has_keys()) return nullptr;
    if (std::ranges::all_of(keys_.paths, is_digits) && outline_.of_arrays.count == 1 &&
        !members_have_keys()) {
      return &outline_.of_arrays.first;
    }
    const bool is_scalar =
        keys_.paths.size() == 1 && (keys_.paths[0] == kMemberValue || keys_.paths[0] == "1");
    return is_scalar && outline_.of_scalars.count == 1 ? only_array() : nullptr;
  }

  [[nodiscard]] JsonChoice members() const {
    JsonChoice choice = chosen({.rows = outline_.root, .is_root = true});
    choice.names = keys_.paths;
    if (!hints_.has_keys() && outline_.unsorted) {
      choice.doubt = fmt::format(
          "with no key, this object's members are sorted, and the arrays in it keep their order. "
          "Use {} to sort that one instead, or --at . to confirm.",
          at_option(outline_.of_objects.count > 0 ? outline_.of_objects.first.path
                                                  : *outline_.unsorted));
    }
    return choice;
  }

  [[nodiscard]] std::vector<std::string> all_names() const {
    std::vector<std::string> names = outline_.element_paths;
    if (!is_object()) return names;
    const auto add = [&](std::string_view name) {
      if (std::ranges::find(names, name) == names.end()) names.emplace_back(name);
    };
    add(kMemberKey);
    add(kMemberValue);
    std::ranges::for_each(outline_.member_paths, add);
    return names;
  }

  [[nodiscard]] JsonChoice refuse_keys() const {
    const std::string& file = input_.input->name();
    const std::uint64_t found = outline_.found_keys | outline_.root.keys;
    for (std::size_t key = 0; key < std::min(keys_.paths.size(), kMarkedKeys); ++key) {
      const std::string& path = keys_.paths[key];
      if ((found >> key & 1) != 0 || (is_object() && starts_at_member(path))) continue;
      if (std::ranges::count(outline_.root_paths, path) > 0) {
        return refusal(
            kUsage,
            fmt::format(
                "{}: {} is a member of the document, and no field of its rows. Use --at . -k key "
                "to sort the members, or --at to name an array or an object.",
                file, in_quotes(path)));
      }
      return refusal(kUsage, fmt::format("{}: no row has the field {}{}", file, in_quotes(path),
                                         hints_.advise_on_field(path, all_names())));
    }
    return refusal(kUsage, file + ": no one array has all the keys. Give those of one.");
  }

  const Extent& input_;
  const Hints& hints_;
  const JsonStart& start_;
  bool may_guess_;
  JsonKeys keys_;
  JsonOutline outline_;
};

// An array of objects whose first rows have the keys needs no outline.
std::optional<JsonChoice> choose_bare_array(const Extent& input, const Hints& hints,
                                            const JsonStart& start) {
  if (start.bracket != '[' || !start.opens_object || !hints.at.empty()) return std::nullopt;
  if (!start.is_whole) return refuse_stream(*input.input);
  const std::optional<std::uint64_t> end = end_of_bare_array(input.from(start.rows_begin));
  if (!end) return std::nullopt;
  if (hints.has_keys()) {
    Window window;
    window.load({input.input, start.rows_begin, *end}, 64 * kKiB, ",", RowEnds::kAny);
    const std::string_view text = window.text();
    const JsonRow first = find_json_row(text, 0, false, window.reaches_end());
    const std::string_view object = text.substr(0, first.value_end);
    if (first.status != JsonRow::kWhole || hints.last_position > 0 ||
        hints.count_names(json_paths({&object, 1})) < hints.names) {
      return std::nullopt;
    }
  }
  JsonChoice choice{.facts = {.kind = JsonKind::kObject, .end = *end}};
  choice.place.rows = {.is_array = true, .begin = start.rows_begin, .end = *end};
  return choice;
}

}  // namespace

std::optional<JsonChoice> choose_json(const Extent& input, const Hints& hints) {
  const std::optional<JsonStart> start = find_json_start(input, hints);
  if (!start) {
    if (!hints.format.empty()) refuse_other_text(input, hints);
    return std::nullopt;
  }
  if (hints.format.empty() && hints.at.empty() && start->is_list_of_values(hints))
    return std::nullopt;
  if (auto bare = choose_bare_array(input, hints, *start)) return bare;
  Chooser chooser(input, hints, *start, hints.may_guess);
  std::optional<JsonChoice> choice = chooser.choose();
  return chooser.rests_on_guess(choice) ? Chooser(input, hints, *start, false).choose() : choice;
}

std::string at_option(std::string_view path) {
  return "--at " + shell_word(path.empty() ? "." : path);
}

}  // namespace rowsort::format
