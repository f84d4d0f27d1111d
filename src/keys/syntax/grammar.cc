#include "keys/syntax/grammar.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "base/fail.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "keys/syntax/foreign_keys.h"
#include "keys/syntax/key_syntax.h"
#include "keys/unicode.h"

namespace rowsort::keys {
namespace {

struct RequestedKey {
  std::string text;
  std::vector<Parse> parses;         // never empty
  std::vector<std::size_t> slots{};  // for each parse, its name's place among the wanted names
  std::optional<std::size_t> bare_slot{};  // likewise, for the last one's bare name
  // It is the second half of a key such as sort's 2,3n.
  bool ends_range = false;
  std::optional<std::size_t> offset{};  // in the text of all the keys, if it was written there

  [[nodiscard]] const Parse& plainest_name() const {
    return parses.back().has_sort_flags ? parses.front() : parses.back();
  }
  [[nodiscard]] bool is_named() const { return !parses.back().is_position; }
};

// A folded name without blanks and punctuation, after a byte that sets it apart from other names.
void make_bare(std::string& folded) {
  std::erase_if(folded, is_name_filler);
  folded.insert(0, 1, '\xFF');
}

// For each wanted name, the columns that have it when case is ignored, or when it is bare.
using Columns = std::vector<std::vector<std::size_t>>;

void throw_any_type_error(const RequestedKey& key, const Parse& parse) {
  if (!parse.type_error) return;
  const Error& error = *parse.type_error;
  throw Error(error.kind(), fmt::format("in the key {}, {}", in_quotes(key.text), error.what()),
              error.system_code());
}

// Takes what it reads from `room`.
void read_lists(RequestedKey& key, std::uint64_t& room) {
  for (Parse& parse : key.parses) {
    TypeSpec& type = parse.type;
    if (type.name != "order" || !type.argument.starts_with('@')) continue;
    try {
      type.listed = read_value_list(type.argument.substr(1), room);
      room -= std::min(room, type.listed.resident_bytes());
    } catch (const Error& error) {
      parse.type_error = error;
    }
  }
}

RequestedKey request_written(std::string_view text, std::uint64_t& list_room) {
  if (text.empty()) {
    fail(kUsage, "a key is empty. Put one comma between keys, as in -k 'Score-, Name'.");
  }
  RequestedKey key{std::string(text), parses_of(text)};
  read_lists(key, list_room);
  // No name but a far-fetched one starts with a position or a quoted name and goes on with a type.
  const Parse& plainest = key.parses.back();
  if (plainest.is_position || text.starts_with('"')) throw_any_type_error(key, plainest);
  if (key.parses.size() == 1 && plainest.is_position && plainest.position() == 0) {
    fail(kUsage,
         "no column 0: positions start at 1. A name that is all digits needs quotes: -k {}.",
         shell_word(quote_name(text)));
  }
  return key;
}

RequestedKey request_built(const Key& built, std::uint64_t& list_room) {
  if (built.column.empty() && built.position == 0) {
    fail(kUsage, "a key needs a column's name, or a position from 1.");
  }
  Parse parse{.name = built.column.empty() ? std::to_string(built.position)
                                           : std::string(trim(built.column)),
              .is_position = built.column.empty(),
              .descending = built.descending,
              .nulls_first = built.nulls_first};
  if (!built.type.empty() && !parse_type(built.type, parse)) {
    parse.type_error = Error(kUsage, explain_unknown_type(built.type));
  }
  RequestedKey key{parse.name, {parse}};
  read_lists(key, list_room);
  throw_any_type_error(key, key.parses.front());
  return key;
}

// The columns that a key may mean: by position or exact name, or else by name without case, or else
// by bare name. Digits that are no position are a name. With a `width` of zero, none are.
std::vector<Match> matches_of(const RequestedKey& key, const Columns& columns,
                              std::span<const std::string> names, std::size_t width) {
  std::array<std::vector<Match>, 4> levels;
  auto& [exact, caseless, flagged, bare] = levels;
  for (std::size_t i = 0; i < key.parses.size(); ++i) {
    const Parse& parse = key.parses[i];
    if (parse.is_position && parse.position() - 1 < width) {
      (parse.has_sort_flags ? flagged : exact).push_back({&parse, parse.position() - 1});
      continue;
    }
    if (parse.has_sort_flags) continue;
    for (const std::size_t column : columns[key.slots[i]]) {
      (names[column] == parse.name ? exact : caseless).push_back({&parse, column});
    }
  }
  if (key.bare_slot) {
    for (const std::size_t column : columns[*key.bare_slot]) {
      // item:desc is not the column item_desc, if there is a column item.
      const bool is_foreign = key.offset &&
                              has_other_signs(key.parses.back().name, names[column]) &&
                              !explain_foreign_key(key.text, 0, names).empty();
      if (!is_foreign) bare.push_back({&key.parses.back(), column});
    }
  }
  const auto* const best = std::ranges::find_if(levels, [](auto& level) { return !level.empty(); });
  return best == levels.end() ? exact : *best;
}

std::string name_of(std::size_t column, std::span<const std::string> names) {
  return column < names.size() ? names[column] : std::string();
}

// As sort reads 2,4r: the letters of either half hold for each column between. A value ends with
// its first column.
void join_range(std::vector<ColumnKey>& keys, std::span<const std::string> names) {
  const ColumnKey last = keys.back();
  keys.pop_back();
  ColumnKey key = keys.back();
  keys.pop_back();
  if (key.type.name.empty()) key.type = last.type;
  key.descending |= last.descending;
  const bool is_value = !key.type.name.empty() && key.type.name != "nocase";
  const std::size_t end = is_value ? key.column : std::max(key.column, last.column);
  for (; key.column <= end; ++key.column) {
    key.name = name_of(key.column, names);
    keys.push_back(key);
  }
}

ColumnKey column_key(const RequestedKey& key, const Parse& parse, std::size_t column,
                     std::string name) {
  throw_any_type_error(key, parse);
  return {column, std::move(name), parse.type, parse.descending, parse.nulls_first};
}

// A computed column gives way to one of the table only if its own name differs in case.
std::optional<ColumnKey> computed_key(const RequestedKey& key, const Columns& columns,
                                      std::span<const std::string> computed, bool is_in_table) {
  const std::vector<Match> matches = matches_of(key, columns, computed, 0);
  if (matches.empty()) return std::nullopt;
  const auto [parse, index] = matches.front();
  if (is_in_table && computed[index] != parse->name) return std::nullopt;
  ColumnKey found = column_key(key, *parse, 0, computed[index]);
  found.term = static_cast<std::uint32_t>(index);
  return found;
}

std::vector<ColumnKey> every_column(std::span<const std::string> names, std::size_t width,
                                    std::string_view file) {
  if (width > kMaxKeys) {
    fail(kLimit, "{}: with no -k all the columns are keys, but the limit is {} keys. Name some.",
         file, with_commas(kMaxKeys));
  }
  std::vector<ColumnKey> keys(width);
  for (std::size_t i = 0; i < width; ++i) keys[i] = {.column = i, .name = name_of(i, names)};
  return keys;
}

}  // namespace

struct KeyRequest::Parsed {
  std::string text;
  std::vector<RequestedKey> keys;
  std::unordered_map<std::string, std::size_t> wanted;  // folded names, each with its slot
  std::uint64_t list_bytes = 0;

  void add(RequestedKey key) {
    std::string folded;
    for (const Parse& parse : key.parses) {
      fold_case(parse.name, folded);
      key.slots.push_back(wanted.try_emplace(folded, wanted.size()).first->second);
    }
    // A sign before a name is far more often meant for a direction.
    const Parse& plainest = key.parses.back();
    make_bare(folded);
    if (!plainest.is_position && folded.size() > 1 && plainest.name.find_first_of("+-") != 0) {
      key.bare_slot = wanted.try_emplace(folded, wanted.size()).first->second;
    }
    keys.push_back(std::move(key));
  }

  // Keys that are written apart have a blank after their comma, as the command joins them.
  void mark_ranges(std::span<const std::string_view> written) {
    const auto touches = [&](std::size_t i) {
      return i > 0 && i < written.size() && written[i - 1].end() + 1 == written[i].begin();
    };
    const auto is_field = [&](std::size_t i) {
      return is_digits(written[i]) || keys[i].parses.back().has_sort_flags;
    };
    for (std::size_t i = 1; i < written.size(); ++i) {
      if (!touches(i) || touches(i - 1) || touches(i + 1) || !is_field(i - 1) || !is_field(i))
        continue;
      const std::size_t first = keys[i - 1].parses.back().position();
      const std::size_t last = keys[i].parses.back().position();
      const bool are_plain = is_digits(written[i - 1]) && is_digits(written[i]);
      // No one means 2n,3r for one key.
      const bool are_two = !is_digits(written[i - 1]) && !is_digits(written[i]);
      keys[i].ends_range = first == last || (first < last && !are_plain && !are_two);
    }
  }

  [[nodiscard]] std::string foreign_advice(const RequestedKey& key,
                                           std::span<const std::string> names) const {
    return key.offset ? explain_foreign_key(text, *key.offset, names) : "";
  }

  [[nodiscard]] Columns find(std::span<const std::string> names) const {
    Columns columns(wanted.size());
    std::string folded;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const auto note = [&] {
        if (const auto found = wanted.find(folded); found != wanted.end()) {
          columns[found->second].push_back(i);
        }
      };
      fold_case(names[i], folded);
      note();
      make_bare(folded);
      note();
    }
    return columns;
  }
};

KeyRequest::KeyRequest(std::string_view text, std::span<const Key> more, std::uint64_t list_limit) {
  // Keys typed in a Latin-1 terminal are decoded as the header's names are.
  const std::string decoded = io::CellDecoder().decode(trim(text));
  const auto written = decoded.empty() ? std::vector<std::string_view>() : split_keys(decoded);
  if (written.size() + more.size() > kMaxKeys) {
    fail(kLimit, "there are {} keys, but the limit is {}.",
         with_commas(written.size() + more.size()), with_commas(kMaxKeys));
  }
  auto parsed = std::make_shared<Parsed>();
  std::uint64_t room = list_limit;
  parsed->text = decoded;
  for (const std::string_view key : written) {
    parsed->add(request_written(key, room));
    parsed->keys.back().offset = static_cast<std::size_t>(key.data() - decoded.data());
  }
  parsed->mark_ranges(written);
  for (const Key& key : more) parsed->add(request_built(key, room));
  parsed->list_bytes = list_limit - room;
  parsed_ = std::move(parsed);
}

std::uint64_t KeyRequest::list_bytes() const { return parsed_->list_bytes; }

bool KeyRequest::empty() const { return parsed_->keys.empty(); }

std::size_t KeyRequest::named() const {
  return static_cast<std::size_t>(std::ranges::count_if(parsed_->keys, &RequestedKey::is_named));
}

std::size_t KeyRequest::last_position() const {
  std::size_t last = 0;
  for (const RequestedKey& key : parsed_->keys) {
    if (!key.is_named()) last = std::max(last, key.parses.back().position());
  }
  return last;
}

bool KeyRequest::has_range() const {
  return std::ranges::any_of(parsed_->keys, &RequestedKey::ends_range);
}

std::size_t KeyRequest::found_in(std::span<const std::string> names) const {
  const Columns columns = parsed_->find(names);
  const auto is_found = [&](const RequestedKey& key) {
    const auto has = [&](std::size_t slot) { return !columns[slot].empty(); };
    return key.is_named() &&
           (std::ranges::any_of(key.slots, has) || (key.bare_slot && has(*key.bare_slot)));
  };
  return static_cast<std::size_t>(std::ranges::count_if(parsed_->keys, is_found));
}

std::vector<ColumnKey> KeyRequest::resolve(std::span<const std::string> names, std::size_t width,
                                           std::string_view file,
                                           std::span<const std::string> computed) const {
  width = std::max(width, names.size());
  if (empty()) return every_column(names, width, file);
  const Columns columns = parsed_->find(names);
  const Columns computed_columns = parsed_->find(computed);
  std::vector<ColumnKey> keys;
  bool follows_position = false;
  for (const RequestedKey& key : parsed_->keys) {
    const std::vector<Match> matches = matches_of(key, columns, names, width);
    if (auto found = computed_key(key, computed_columns, computed, !matches.empty())) {
      keys.push_back(std::move(*found));
      continue;
    }
    if (matches.empty()) {
      std::vector<std::string> known(names.begin(), names.end());
      if (!names.empty()) known.insert(known.end(), computed.begin(), computed.end());
      fail(kUsage, "{}: {}", file,
           explain_no_match(key.parses.back(), known, width, parsed_->foreign_advice(key, known)));
    }
    if (matches.size() > 1) {
      fail(kUsage, "{}: {}", file,
           explain_many_matches(key.text, matches, names, /*has_positions=*/true));
    }
    const auto [parse, column] = matches.front();
    keys.push_back(column_key(key, *parse, column, name_of(column, names)));
    if (key.ends_range && parse->is_position && follows_position) join_range(keys, names);
    follows_position = parse->is_position;
  }
  return keys;
}

std::vector<ColumnKey> KeyRequest::resolve_paths(std::span<const std::string> paths,
                                                 std::string_view file,
                                                 std::span<const std::string> computed) const {
  if (empty()) return every_column(paths, paths.size(), file);
  const Columns columns = parsed_->find(paths);
  const Columns computed_columns = parsed_->find(computed);
  std::vector<ColumnKey> keys;
  for (const RequestedKey& key : parsed_->keys) {
    const std::vector<Match> matches = matches_of(key, columns, paths, 0);
    if (auto found = computed_key(key, computed_columns, computed, !matches.empty())) {
      keys.push_back(std::move(*found));
      continue;
    }
    if (matches.size() > 1) {
      fail(kUsage, "{}: {}", file,
           explain_many_matches(key.text, matches, paths, /*has_positions=*/false));
    }
    const Parse& parse = matches.empty() ? key.plainest_name() : *matches.front().parse;
    keys.push_back(
        column_key(key, parse, 0, matches.empty() ? parse.name : paths[matches.front().column]));
  }
  return keys;
}

std::string KeyRequest::advice_on(std::string_view name, std::span<const std::string> paths,
                                  std::span<const std::string> computed) const {
  std::vector<std::string> known(paths.begin(), paths.end());
  known.insert(known.end(), computed.begin(), computed.end());
  for (const RequestedKey& key : parsed_->keys) {
    if (!key.is_named() || key.plainest_name().name != name) continue;
    if (const std::string advice = parsed_->foreign_advice(key, known); !advice.empty())
      return ". " + advice;
  }
  return suggestion(name, paths);
}

}  // namespace rowsort::keys
