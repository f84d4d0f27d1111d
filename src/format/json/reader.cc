#include "format/json/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "format/json/syntax.h"

namespace rowsort::format {
namespace {

constexpr std::size_t kMaxNameBytes = 4 * kKiB;
constexpr std::string_view kCutShortAdvice = "If the file was cut short, write it again";

void append_some(std::string& to, const char* begin, const char* end) {
  to.append(begin, std::min<std::size_t>(end - begin, left_after(kMaxNameBytes, to.size())));
}

}  // namespace

// Blocks start small, since most readers soon stop.
bool JsonReader::fill() {
  if (unread_.size() == 0) return false;
  const std::uint64_t size = std::clamp<std::uint64_t>(4 * block_.size(), kKiB, 64 * kKiB);
  block_.resize(std::min(size, unread_.size()));
  unread_.input->read_at(unread_.begin, block_);
  offset_of_end_ = unread_.begin += block_.size();
  at_ = block_.begin();
  end_ = block_.end();
  return true;
}

inline int JsonReader::skip_spaces() {
  do {
    for (const char* at = at_; at < end_; ++at) {
      if (*at == ' ') continue;
      if (!is_json_space(*at)) return static_cast<unsigned char>(*(at_ = at));
      has_passed_line_end_ |= open_ > 0 && *at != '\t';
    }
    at_ = end_;
  } while (fill());
  return kNoByte;
}

JsonReader::Step JsonReader::next() {
  if (std::exchange(has_begun_, true) && open_ == 0) return kEnd;
  int first = skip_spaces();
  if (open_ > 0) {
    JsonContainer& in = stack_[open_ - 1];
    if (first == (in.is_array ? ']' : '}')) {
      ++at_;
      parents_ = --open_;
      end_value();
      return kClose;
    }
    first = start_row(in, first);
  }
  parents_ = open_;
  if (first == '[' || first == '{') {
    open(first == '[');
    return kOpen;
  }
  first == '"' ? read_string(nullptr) : read_word();
  end_value();
  return kScalar;
}

// Returns the first byte of its value.
inline int JsonReader::start_row(JsonContainer& in, int first) {
  if (in.count > 0) {
    if (first != ',') refuse(in.is_array ? "a comma or ]" : "a comma or }");
    const std::uint64_t comma = offset();
    ++at_;
    has_passed_comma_ = true;
    first = skip_spaces();
    if (first == ']' || first == '}') {
      throw JsonFault{comma, fmt::format("JSON allows no comma before {:c}. Take it out", first)};
    }
  }
  if (in.count == 0) in.begin = offset();
  if (in.count++ == 1 && in.is_array) {
    const std::uint64_t size = offset() - in.end;
    if (size > 1 && in.end >= offset_of_end_ - block_.size()) in.gap.assign(at_ - size, size);
  }
  if (!in.is_array) {
    if (first != '"') refuse("a name in double quotes");
    read_name(in.name);
    if (skip_spaces() != ':') refuse("a colon");
    ++at_;
    first = skip_spaces();
  }
  if (in.kind == JsonKind::kNone && first != kNoByte) in.kind = json_kind(static_cast<char>(first));
  return first;
}

void JsonReader::open(bool is_array) {
  if (open_ == kMaxJsonDepth) {
    throw JsonFault{offset(),
                    fmt::format("it nests more than {} deep here, which is the limit",
                                with_commas(kMaxJsonDepth)),
                    JsonFault::kTooDeep};
  }
  if (stack_.size() == open_) stack_.emplace_back();
  const std::uint64_t bracket = offset();
  ++at_;
  JsonContainer& opened = stack_[open_++];
  opened.is_array = is_array;
  opened.kind = JsonKind::kNone;
  opened.count = opened.keys = 0;
  opened.gap.assign(1, ',');
  opened.bracket = bracket;
  opened.begin = opened.end = bracket + 1;
}

inline void JsonReader::end_value() {
  if (open_ > 0) stack_[open_ - 1].end = offset();
}

void JsonReader::skip_rows(std::uint64_t end) {
  unread_.begin = offset_of_end_ = stack_[open_ - 1].end = end;
  at_ = end_;
}

void JsonReader::read_string(std::string* content) {
  const std::uint64_t quote = offset();
  ++at_;
  for (bool is_escaped = false; at_ < end_ || fill();) {
    const char* const from = at_;
    if (is_escaped && !is_line_end(*at_)) ++at_;
    at_ = find_string_stop(at_, end_);
    const char stop = at_ < end_ ? *at_++ : ' ';
    if (content != nullptr) append_some(*content, from, stop == '"' ? at_ - 1 : at_);
    if (stop == '"') return;
    if (is_line_end(stop)) {
      throw JsonFault{quote, "the string that opens here is not closed on its line. Mend it"};
    }
    is_escaped = stop == '\\';
  }
  throw JsonFault{quote,
                  fmt::format("the string that opens here is never closed. {}", kCutShortAdvice),
                  JsonFault::kCutShort};
}

void JsonReader::read_name(std::string& name) {
  // Most are short and plain.
  if (const char* const stop = find_string_stop(at_ + 1, end_); stop < end_ && *stop == '"') {
    name.clear();
    append_some(name, std::exchange(at_, stop + 1) + 1, stop);
    return;
  }
  word_.clear();
  read_string(&word_);
  name.resize(word_.size());
  const char* const end = unescape_json(word_, name.data());
  name = end == nullptr ? word_ : name.substr(0, end - name.data());
}

void JsonReader::read_word() {
  const std::uint64_t begin = offset();
  const char* from = std::exchange(at_, std::find_if_not(at_, end_, is_json_word_byte));
  std::string_view word(from, at_);
  if (at_ == end_) {
    word_ = word;
    while (at_ == end_ && fill()) {
      from = std::exchange(at_, std::find_if_not(at_, end_, is_json_word_byte));
      append_some(word_, from, at_);
    }
    word = word_;
  }
  if (word.size() >= kMaxNameBytes || is_json_word(word)) return;
  refuse("a value", begin, word);
}

// `read` is what lies between `place` and the byte in hand.
void JsonReader::refuse(std::string_view expected, std::uint64_t place, std::string_view read) {
  constexpr std::size_t kShown = 20;
  if (at_ == end_ && open_ > 0) {
    const JsonContainer& in = stack_[open_ - 1];
    throw JsonFault{in.bracket,
                    fmt::format("the {} that opens here is never closed. {}",
                                in.is_array ? "array" : "object", kCutShortAdvice),
                    JsonFault::kCutShort};
  }
  std::string found(read);
  while (found.size() < kShown && (at_ < end_ || fill()) && !is_line_end(*at_)) found += *at_++;
  throw JsonFault{place, unexpected_json(expected, found),
                  starts_comment(found) ? JsonFault::kComment : JsonFault::kGrammar};
}

std::string json_path(std::span<const JsonContainer> parents) {
  std::string path;
  for (const JsonContainer& in : parents) {
    if (in.is_array) {
      path += fmt::format("[{}]", in.count - 1);
    } else {
      path += (&in == parents.data() ? "" : ".") + in.name;
    }
  }
  return path;
}

}  // namespace rowsort::format
