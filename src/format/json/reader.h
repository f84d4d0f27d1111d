// Reads a JSON value of any size in little memory, a step at a time, and checks its grammar. It
// tells where things lie, and converts nothing.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "format/json/json_facts.h"
#include "format/text/window.h"

namespace rowsort::format {

// Thrown where the text is no JSON.
struct JsonFault {
  enum Kind : std::uint8_t { kGrammar, kCutShort, kComment, kTooDeep };

  std::uint64_t offset = 0;
  std::string what;  // with advice, and no last full stop
  Kind kind = kGrammar;
};

// An array or an object, as far as it has been read. Its rows are its elements or its members.
struct JsonContainer {
  bool is_array = false;
  JsonKind kind = JsonKind::kNone;  // of its first value that is not null
  std::uint64_t count = 0;          // of rows, with the one in hand
  std::uint64_t bracket = 0;        // the offset of the one that opens it
  // Of all its rows. With none, both follow that bracket.
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::uint64_t keys = 0;  // for JsonKeys
  std::string name{};      // of the member in hand, without escapes; a very long one is cut
  // The comma and blanks after an array's first element; or just a comma, where two blocks meet.
  std::string gap{};
};

class JsonReader {
 public:
  enum Step : std::uint8_t { kScalar, kOpen, kClose, kEnd };

  explicit JsonReader(const Extent& text) : unread_(text), offset_of_end_(text.begin) {}
  // `text` is padded, and must outlive it.
  explicit JsonReader(std::string_view text)
      : at_(text.begin()), end_(text.end()), offset_of_end_(text.size()) {}

  // Ends with the first value. Throws JsonFault.
  Step next();
  // In place of the rest of the innermost open container's rows, which end at `end`.
  void skip_rows(std::uint64_t end);
  // After kEnd: whether more than blanks follow. If so, offset() is where.
  bool has_more() { return skip_spaces() != kNoByte; }

  // Those that enclose the value of the last step, outermost first.
  [[nodiscard]] std::span<JsonContainer> parents() { return {stack_.data(), parents_}; }
  // After kOpen or kClose: that value itself.
  [[nodiscard]] JsonContainer& container() { return stack_[parents_]; }
  [[nodiscard]] std::uint64_t offset() const { return offset_of_end_ - (end_ - at_); }
  [[nodiscard]] bool has_passed_line_end() const { return has_passed_line_end_; }
  [[nodiscard]] bool has_passed_comma() const { return has_passed_comma_; }

 private:
  static constexpr int kNoByte = -1;

  bool fill();
  int skip_spaces();
  int start_row(JsonContainer& in, int first);
  void open(bool is_array);
  void end_value();
  void read_string(std::string* content);
  void read_name(std::string& name);
  void read_word();
  [[noreturn]] void refuse(std::string_view expected, std::uint64_t place, std::string_view read);
  [[noreturn]] void refuse(std::string_view expected) { refuse(expected, offset(), ""); }

  Extent unread_;
  Bytes block_;
  const char* at_ = nullptr;
  const char* end_ = nullptr;
  std::uint64_t offset_of_end_;

  std::vector<JsonContainer> stack_;
  std::size_t open_ = 0;
  std::size_t parents_ = 0;
  std::string word_;
  bool has_begun_ = false;
  bool has_passed_line_end_ = false;
  bool has_passed_comma_ = false;
};

// The path from the first of `parents` to the value in hand, as a key or --at spells it.
std::string json_path(std::span<const JsonContainer> parents);

}  // namespace rowsort::format
