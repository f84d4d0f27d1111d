#include "gnu/orderings/collator.h"

#include <langinfo.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>

#include "base/bytes.h"
#include "base/fail.h"

namespace rowsort::gnu {
namespace {

// An element's id is its set of rules, and then where its weights are.
constexpr unsigned kWeightsBits = 24;
constexpr unsigned kBackwardRule = 2;
constexpr unsigned kPositionRule = 4;

std::int32_t table_word(const char* table, std::size_t index) {
  return load<std::int32_t>(table + index * sizeof(std::int32_t));
}

// A level is its codes, and then this.
constexpr char kLevelEnd = 0;
// Where positions count: before an element that follows some without weights, and before an
// element's later weights.
constexpr char kGap = '\xFE';
constexpr char kSameElement = '\xFF';

std::string_view take_weight(std::string_view& weights) {
  const std::size_t size = std::countl_one(static_cast<unsigned char>(weights[0]));
  const std::string_view weight = weights.substr(0, std::max<std::size_t>(size, 1));
  weights.remove_prefix(weight.size());
  return weight;
}

// Even for a short weight. Another has the odd code of its gap, and must follow that itself.
std::uint8_t code_of(std::string_view weight, const std::vector<std::string_view>& short_weights) {
  const auto found = std::ranges::lower_bound(short_weights, weight);
  const bool is_short = found != short_weights.end() && *found == weight;
  return static_cast<std::uint8_t>(2 * (found - short_weights.begin()) + (is_short ? 2 : 1));
}

// What a byte is before any ASCII, if that is always an element of its own.
std::optional<std::uint32_t> ascii_element(const CollationTable& table, char byte) {
  if (const auto element = table.first_element({&byte, 1})) return element->id;
  std::optional<CollationTable::Element> element;
  for (int next = 0; next < 0x80; ++next) {
    element = table.first_element(std::string{byte, static_cast<char>(next)});
    if (!element || element->size > 1) return std::nullopt;
  }
  return element->id;
}

bool has_backward_ascii(const CollationTable& table, std::size_t level) {
  for (char byte = '\t'; byte <= '~'; ++byte) {
    const std::array terminated = {byte, '\0'};
    const auto element = table.first_element({terminated.data(), terminated.size()});
    if (table.is_backward(element->id, level)) return true;
  }
  return false;
}

// Its place in a backward run must not matter, so there it has the weight of "a" or none. Nor may
// it shift a run.
bool is_plain_on(const CollationTable& table, std::uint32_t id, std::size_t level) {
  std::string_view weights = table.weights(id, level);
  const bool is_backward = table.is_backward(id, level);
  if (table.counts_positions(level) && (weights.empty() || is_backward)) return false;
  if (weights.empty()) return is_backward || !has_backward_ascii(table, level);
  constexpr std::array kTerminated = {'a', '\0'};
  const std::uint32_t letter = table.first_element({kTerminated.data(), kTerminated.size()})->id;
  if (is_backward && weights != table.weights(letter, level)) return false;
  take_weight(weights);
  return weights.empty();
}

// A run becomes its code and its length, which counts down if a greater code follows it. The level
// is padded, and only its last byte is kLevelEnd.
void append_runs(std::string_view level, Bytes& key) {
  constexpr std::size_t kFullRun = 127;
  char* to = key.room(2 * level.size());
  for (const char* from = level.data(); *from != kLevelEnd;) {
    const char* const begin = from;
    const auto code = static_cast<unsigned char>(*from);
    const std::uint64_t eight = 0x0101010101010101U * code;
    while (load<std::uint64_t>(from) == eight) from += sizeof eight;
    from += std::countr_zero(load<std::uint64_t>(from) ^ eight) / 8;
    std::size_t length = from - begin;
    for (; length >= kFullRun; length -= kFullRun) {
      *to++ = *begin;
      *to++ = kFullRun;
    }
    *to++ = *begin;
    *to++ = static_cast<char>(static_cast<unsigned char>(*from) > code ? ~length : length);
  }
  *to++ = kLevelEnd;
  key.end_at(to);
}

}  // namespace

CollationTable::CollationTable()
    : levels_(static_cast<std::uint32_t>(
          std::bit_cast<std::uintptr_t>(nl_langinfo(_NL_COLLATE_NRULES)))),
      rules_(nl_langinfo(_NL_COLLATE_RULESETS)),
      by_first_byte_(nl_langinfo(_NL_COLLATE_TABLEMB)),
      sequences_(nl_langinfo(_NL_COLLATE_EXTRAMB)),
      ranges_(nl_langinfo(_NL_COLLATE_INDIRECTMB)),
      weights_(nl_langinfo(_NL_COLLATE_WEIGHTMB)) {}

// A first byte has an id, or else the negated offset of a list in which the first match wins and
// the last entry always matches. An entry is a word, a length, and that many further bytes. If the
// word is negative they come twice, as the ends of a range, whose ids lie at that negated index.
std::optional<CollationTable::Element> CollationTable::first_element(
    std::string_view prefix) const {
  const std::int32_t first = table_word(by_first_byte_, static_cast<unsigned char>(prefix[0]));
  if (first >= 0) return Element{static_cast<std::uint32_t>(first), 1};
  for (const char* entry = sequences_ - first;;) {
    const std::int32_t word = table_word(entry, 0);
    const std::uint32_t length = static_cast<unsigned char>(entry[4]);
    const std::string_view low(entry + 5, length);
    const std::string_view high(entry + 5 + (word < 0 ? length : 0), length);
    entry += (high.data() + length - entry + 3) / 4 * 4;

    const std::string_view rest = prefix.substr(1, length);
    if (rest < low.substr(0, rest.size()) || rest > high.substr(0, rest.size())) continue;
    if (rest.size() < length) return std::nullopt;
    std::int64_t place = 0;
    for (std::size_t i = 0; i < length; ++i) {
      place =
          256 * place + static_cast<unsigned char>(rest[i]) - static_cast<unsigned char>(low[i]);
    }
    const std::int32_t id = word < 0 ? table_word(ranges_, place - word) : word;
    return Element{static_cast<std::uint32_t>(id), 1 + length};
  }
}

// Each level has a length, and then that many bytes.
std::string_view CollationTable::weights(std::uint32_t id, std::size_t level) const {
  const char* at = weights_ + id % (1U << kWeightsBits);
  for (; level > 0; --level) at += 1 + static_cast<unsigned char>(*at);
  return {at + 1, static_cast<unsigned char>(*at)};
}

bool CollationTable::is_backward(std::uint32_t id, std::size_t level) const {
  return (rules_[(id >> kWeightsBits) * levels_ + level] & kBackwardRule) != 0;
}

bool CollationTable::counts_positions(std::size_t level) const {
  return (rules_[level] & kPositionRule) != 0;
}

Collator::Collator(const CollationTable& table) : table_(table), levels_(table.levels()) {
  codes_.reserve(0);
  choose_codes();
  if (agrees_with_strcoll()) return;
  misreads_runs_ = false;
  for (Level& level : levels_) level.plain.skips = false;
  if (agrees_with_strcoll()) return;
  fail(kUsage, "cannot follow this C library's collation. Set LC_ALL=C, or use its own sort.");
}

void Collator::choose_codes() {
  std::vector<std::pair<unsigned char, std::uint32_t>> plain;
  for (char byte = '\t'; byte <= '~'; byte = byte == '\t' ? ' ' : static_cast<char>(byte + 1)) {
    const std::optional<std::uint32_t> id = ascii_element(table_, byte);
    std::size_t level = 0;
    while (id && level < levels_.size() && is_plain_on(table_, *id, level)) ++level;
    if (level == levels_.size()) plain.emplace_back(byte, *id);
  }
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    Level& level = levels_[i];
    level.counts_positions = table_.counts_positions(i);
    for (const auto& [byte, id] : plain) level.short_weights.push_back(table_.weights(id, i));
    std::erase(level.short_weights, "");
    std::ranges::sort(level.short_weights);
    level.has_runs = i > 0 && !level.counts_positions;
    level.plain.codes.fill(PlainCodes::kNotPlain);
    for (const auto& [byte, id] : plain) {
      const std::string_view weight = table_.weights(id, i);
      level.plain.codes[byte] =
          weight.empty() ? PlainCodes::kNone : code_of(weight, level.short_weights);
      level.plain.is_backward[byte] = table_.is_backward(id, i) ? 1 : 0;
      level.plain.skips |= table_.is_backward(id, i);
    }
  }
}

bool Collator::agrees_with_strcoll() {
  constexpr std::array kTrials = {"1 -a", "1 a", "1a", "1A", "a-b", "ab", "aB", "\xC3\xA9", "\xFF"};
  std::array<Bytes, kTrials.size()> keys;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    Bytes text;
    text.append(std::string_view(kTrials[i]));
    append_key(text.view(), keys[i]);
    if (i == 0) continue;
    if ((keys[i - 1].view() <=> keys[i].view()) != (strcoll(kTrials[i - 1], kTrials[i]) <=> 0)) {
      return false;
    }
  }
  return true;
}

void Collator::append_key(std::string_view text, Bytes& key) {
  // An empty part precedes one without weights, and a last part one that others follow.
  const auto end_part = [&](std::string_view part, bool is_last) {
    key.push_back(static_cast<char>((part.empty() ? 0 : 2) + (is_last ? 0 : 1)));
  };
  if (append_plain(text, key)) return end_part(text, true);
  for (bool is_last = false; !is_last;) {
    const std::string_view part = text.substr(0, text.find('\0'));
    is_last = part.size() == text.size();
    text.remove_prefix(part.size() + (is_last ? 0 : 1));
    append_elements(part, key);
    end_part(part, is_last);
  }
}

// Returns false, and adds nothing, unless every byte is plain.
bool Collator::append_plain(std::string_view text, Bytes& key) {
  for (const Level& level : levels_) {
    level_.clear();
    Bytes& out = level.has_runs ? level_ : key;
    char* const end = write_plain_codes(text, level.plain, out.room(text.size() + 1));
    if (end == nullptr) return false;  // the first level finds that
    *end = kLevelEnd;
    out.end_at(end + 1);
    if (level.has_runs) append_runs(level_.view(), key);
  }
  return true;
}

std::uint32_t Collator::weights_of(std::uint32_t id) {
  const auto [known, is_new] =
      first_weights_.try_emplace(id, static_cast<std::uint32_t>(weights_.size()));
  for (std::size_t i = 0; is_new && i < levels_.size(); ++i) {
    const auto begin = static_cast<std::uint32_t>(codes_.size());
    for (std::string_view weights = table_.weights(id, i); !weights.empty();) {
      if (levels_[i].counts_positions && codes_.size() > begin) codes_.push_back(kSameElement);
      const std::string_view weight = take_weight(weights);
      const std::uint8_t code = code_of(weight, levels_[i].short_weights);
      codes_.push_back(static_cast<char>(code));
      if (code % 2 == 1) codes_.append(weight);
    }
    weights_.push_back(
        {begin, static_cast<std::uint16_t>(codes_.size() - begin), table_.is_backward(id, i)});
  }
  return known->second;
}

Collator::Step Collator::learn(std::string_view prefix) {
  if (const auto element = table_.first_element(prefix)) {
    return {element->size, weights_of(element->id)};
  }
  states_.emplace_back();
  return {0, static_cast<std::uint32_t>(states_.size() - 1)};
}

inline Collator::Step Collator::first_element(std::string_view text) {
  Step step;
  for (std::size_t at = 0; step.size == 0; ++at) {
    const std::uint32_t state = step.index;
    const unsigned char byte = at < text.size() ? text[at] : 0;
    step = states_[state][byte];
    if ((step.size | step.index) != 0) continue;
    std::string prefix(text.substr(0, at + 1));
    prefix.resize(at + 1);
    step = learn(prefix);
    states_[state][byte] = step;
  }
  return step;
}

// A key starts with the first level, whose codes are those of the elements in turn, unless that
// level has rules of its own.
bool Collator::append_key_start(std::string_view text, std::size_t size, Bytes& key) {
  constexpr std::size_t kCopyStep = 16;
  if (levels_[0].counts_positions) return false;
  for (const std::size_t end = key.size() + size; key.size() < end;) {
    if (text.empty() || text[0] == '\0') return false;
    const Step step = first_element(text);
    const Weights weights = weights_[step.index];
    if (weights.is_backward) return false;
    copy_over<kCopyStep>(key.room(weights.size), codes_.data() + weights.begin, weights.size);
    key.end_at(key.end() + weights.size);
    text.remove_prefix(step.size);
  }
  return true;
}

void Collator::find_elements(std::string_view text) {
  elements_.clear();
  std::uint32_t* to = elements_.room(text.size());
  while (!text.empty()) {
    const Step step = first_element(text);
    *to++ = step.index;
    text.remove_prefix(step.size);
  }
  elements_.end_at(to);
}

void Collator::weigh_elements(std::size_t level, Bytes& out) {
  constexpr std::size_t kCopyStep = 16;
  const Weights* const weights = weights_.data() + level;
  const bool counts_positions = levels_[level].counts_positions;
  std::uint32_t gap = 0;
  const auto add = [&](std::size_t element) {
    const Weights each = weights[elements_[element]];
    char* to = out.room(each.size + 1 + sizeof gap);
    if (counts_positions && each.size == 0) {
      ++gap;
    } else if (gap > 0) {
      *to++ = kGap;
      store(to, __builtin_bswap32(std::exchange(gap, 0)));
      to += sizeof gap;
    }
    copy_over<kCopyStep>(to, codes_.data() + each.begin, each.size);
    out.end_at(to + each.size);
  };
  const std::size_t count = elements_.size();
  std::size_t shift = 0;  // forward elements without weights, just before the run
  for (std::size_t begin = 0, end = 0; begin < count; begin = ++end) {
    while (end < count && weights[elements_[end]].is_backward) ++end;
    const bool skips = misreads_runs_ && end < count;
    for (std::size_t element = end; element-- > begin;) {
      if (!skips || element + 2 != end) add(element + 1 == end ? element : element - shift);
    }
    if (end == count) break;
    add(end);
    const bool shifts = misreads_runs_ && begin == end && weights[elements_[end]].size == 0;
    shift = shifts ? shift + 1 : 0;
  }
  out.push_back(kLevelEnd);
}

void Collator::append_elements(std::string_view text, Bytes& key) {
  find_elements(text);
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    const bool has_runs = levels_[level].has_runs;
    level_.clear();
    weigh_elements(level, has_runs ? level_ : key);
    if (has_runs) append_runs(level_.view(), key);
  }
}

}  // namespace rowsort::gnu
