#include "format/log/log_columns.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/fail.h"
#include "format/json/fields.h"
#include "format/log/log_cutter.h"
#include "format/log/words.h"

namespace rowsort::format {
namespace {

// Where entries name their own fields, any name may be a key.
void lay_out_names(std::vector<std::string> named, std::span<const std::string> fields,
                   std::size_t words, bool has_words, Head& head) {
  head.names.assign(has_words ? std::min(words, kMaxColumns) : 0, "");
  for (std::size_t i = 0; i < std::min(head.names.size(), fields.size()); ++i) {
    if (std::ranges::count(kLogColumns, fields[i]) > 0) continue;
    head.names[i] = fields[i];
    std::erase(named, fields[i]);
  }
  head.names.insert(head.names.end(), named.begin(), named.end());
  head.columns = head.widest = has_words ? head.names.size() : 0;
}

std::vector<std::string> names_in(const LogSample& sample, Head& head) {
  std::vector<std::string> pairs;
  std::vector<std::string_view> objects;
  bool has_access = false;
  for (const EntryLine& line : sample.entries) {
    if (line.syntax != Syntax::kJson) {
      has_access = has_access || !read_access_line(line.body, line.stamp).ip.empty();
      if (line.body.find('=') != std::string_view::npos) add_pair_names(line.body, pairs);
    } else if (objects.size() < kRowsCompared) {
      objects.push_back(line.body);
    }
  }
  std::vector<std::string> names(kLogColumns.begin(), kLogColumns.end());
  if (has_access) names.insert(names.end(), kAccessColumns.begin(), kAccessColumns.end());
  if (has_access) head.types["status"] = head.types["bytes"] = "number";
  for (std::string& pair : pairs) {
    const auto is_same = [&](std::string_view name) { return equal_without_case(name, pair); };
    if (std::ranges::none_of(names, is_same)) names.push_back(std::move(pair));
  }
  const std::set<std::string> known(names.begin(), names.end());
  for (std::string& path : json_paths(objects)) {
    if (!known.contains(path)) names.push_back(std::move(path));
  }
  head.has_own_numbers = !objects.empty();
  return names;
}

// A field that is called a level has the scale's order, unless most that were seen are of another.
void learn_levels(const LogSample& sample, Head& head) {
  std::ptrdiff_t lead = 0;
  for (const EntryLine& line : sample.entries) {
    if (line.syntax == Syntax::kText) continue;
    const Level level = line.level(nullptr);
    if (!level.written.empty()) lead += level.name.empty() ? -1 : 1;
  }
  std::get<LogFacts>(head.facts).has_levels = lead > 0 || sample.rules.body.syntax == Syntax::kText;
  if (lead < 0) return;
  head.types["level"] = kLevelType;
  if (sample.rules.body.syntax != Syntax::kPairs || lead == 0) return;
  for (const std::string_view name : kLevelNames) head.types[std::string(name)] = kLevelType;
}

void count_words(const LogSample& sample, LogFacts& facts) {
  std::map<std::size_t, std::size_t> lines;  // by their count of words
  for (const EntryLine& line : sample.entries) {
    std::size_t words = 0;
    for (std::string_view rest = line.text; !take_word(rest).empty();) ++words;
    ++lines[words];
  }
  if (lines.empty()) return;
  facts.words = lines.rbegin()->first;
  facts.usual_words = std::max_element(lines.rbegin(), lines.rend(), [](auto a, auto b) {
                        return a.second < b.second;
                      })->first;
}

}  // namespace

void learn_columns(const LogSample& sample, const Hints& hints, Head& head) {
  LogFacts& facts = std::get<LogFacts>(head.facts);
  const Syntax syntax = sample.rules.body.syntax;
  const bool has_words =
      syntax == Syntax::kText || (syntax == Syntax::kPairs && hints.last_position > 0);
  facts.fields = sample.fields;
  if (has_words) count_words(sample, facts);
  head.default_keys = {"time"};
  head.types = {{"time", "date"}};
  learn_levels(sample, head);
  lay_out_names(names_in(sample, head), facts.fields,
                sample.entries.empty() ? hints.last_position : facts.words, has_words, head);
}

void drop_spare_names(const Head& first, const Hints& hints, Head& later) {
  constexpr std::size_t kNewNames = 12;
  const std::set<std::string_view> known(first.names.begin(), first.names.end());
  std::vector<std::string> kept;
  for (const std::string& name : later.names) {
    if (name.empty() || known.contains(name)) continue;
    if (kept.size() < kNewNames || (hints.names > 0 && hints.count_names({&name, 1}) > 0))
      kept.push_back(name);
  }
  later.names = std::move(kept);
}

void unite_columns(std::span<const Head* const> inputs, const std::string& first_name,
                   const Hints& hints, Head& table) {
  constexpr std::size_t kMaxNames = 10'000;
  std::vector<std::string> named;
  std::set<std::string_view> seen;
  std::span<const std::string> fields = std::get<LogFacts>(inputs[0]->facts).fields;
  std::size_t words = 0;
  std::size_t with_words = 0;
  bool has_levels = false;
  bool has_other_levels = false;
  for (const Head* input : inputs) {
    for (const std::string& name : input->names) {
      if (!name.empty() && named.size() < kMaxNames && seen.insert(name).second)
        named.push_back(name);
    }
    const LogFacts& facts = std::get<LogFacts>(input->facts);
    if (!std::ranges::equal(fields, facts.fields)) fields = {};
    words = std::max(words, facts.words);
    with_words += input->columns > 0 ? 1 : 0;
    has_levels |= facts.has_levels;
    has_other_levels |= !input->types.contains("level");
    table.types.insert(input->types.begin(), input->types.end());
    table.has_own_numbers |= input->has_own_numbers;
    std::get<LogFacts>(table.facts).has_pairs |= facts.has_pairs;
  }
  if (has_other_levels && !has_levels) table.types.erase("level");
  if (words == 0) words = hints.last_position;
  const bool has_words = hints.last_position > 0 ? with_words > 0 : with_words == inputs.size();
  if (has_words && hints.last_position > words) {
    fail(kUsage, "{}: no column {}: the first entries have at most {}, counted from 1.", first_name,
         hints.last_position, counted(words, "word"));
  }
  lay_out_names(std::move(named), fields, words, has_words, table);
}

}  // namespace rowsort::format
