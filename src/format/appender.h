// Adds last columns of whole numbers to a table, as --rank and --count do.
#pragma once

#include <charconv>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/buffer.h"
#include "base/fail.h"
#include "base/text.h"
#include "format/format.h"
#include "format/text/dialect.h"
#include "io/input/input.h"
#include "io/output/output.h"

namespace rowsort::format {

// `name` has a character for which the table has no spelling.
[[noreturn]] inline void refuse_name(std::string_view name, char character) {
  fail(kUsage, "a new column cannot be called {}: this table cannot quote {}. Give another name.",
       in_quotes(name), in_quotes({&character, 1}));
}

// Whole rows that lie end to end in padded text, and for each a number for each new column.
struct NumberedRows {
  const char* text = nullptr;
  std::uint32_t begin = 0;
  std::span<const std::uint32_t> ends;
  const std::uint64_t* numbers = nullptr;
};

// Each thread needs its own, and it must not outlive its format.
class CellAppender {
 public:
  virtual ~CellAppender() = default;

  // What names the new columns in the top of the first input, by ascending offset.
  [[nodiscard]] virtual std::vector<Edit> headings(const io::Input& /*first*/) const {
    return headings_;
  }
  // Writes the rows, each with its new cells, whole and a few at a time.
  virtual void append(const NumberedRows& rows, io::Output& out) = 0;

 protected:
  // One row's cells go before its byte `at`. `lead` comes before the first, and is padded.
  struct Place {
    std::size_t at = 0;
    std::string_view lead;
    bool is_left_alone = false;
  };

  // There are one or two columns, and `joint` stands between the two.
  CellAppender(std::size_t columns, std::string joint)
      : columns_(columns), joint_(std::move(joint)) {}

  // Makes `text` follow the header, if there is one.
  void extend_header(const Head& head, std::string text) {
    if (head.header) headings_ = {{head.header->begin + head.header->text.size(), std::move(text)}};
  }

  // It may be called while a Place is found.
  void set_joint(std::string joint) { joint_ = std::move(joint); }

  // `place_in(row, begin)` returns the Place in a row, which starts at text[begin].
  template <class PlaceIn>
  void write(const NumberedRows& rows, io::Output& output, PlaceIn place_in) {
    // Padding can make a row far longer than it was.
    constexpr std::size_t kStepBytes = 512 * kKiB;
    constexpr std::size_t kMaxDigits = 20;
    Bytes& out = numbered_;
    const std::size_t columns = columns_;
    const std::uint64_t* number = rows.numbers;
    std::uint32_t begin = rows.begin;
    for (const std::uint32_t end : rows.ends) {
      if (out.size() >= kStepBytes) [[unlikely]] {
        flush(output);
      }
      const std::string_view row(rows.text + begin, end - begin);
      const Place place = place_in(row, std::exchange(begin, end));
      if (place.is_left_alone) [[unlikely]] {
        out.append(row);
        number += columns;
        continue;
      }
      char* to = out.room(row.size() + place.lead.size() + columns * (kMaxDigits + joint_.size()));
      to = put<64>(to, {row.data(), place.at});
      to = put<16>(to, place.lead);
      to = std::to_chars(to, to + kMaxDigits, *number++).ptr;
      for (std::size_t column = 1; column < columns; ++column) {
        to += joint_.copy(to, joint_.size());
        to = std::to_chars(to, to + kMaxDigits, *number++).ptr;
      }
      out.end_at(put<16>(to, {row.data() + place.at, row.size() - place.at}));
    }
    flush(output);
  }

 private:
  void flush(io::Output& output) {
    output.write(numbered_.view());
    numbered_.clear();
  }

  template <std::size_t Step>
  static char* put(char* to, std::string_view padded) {
    copy_over<Step>(to, padded.data(), padded.size());
    return to + padded.size();
  }

  std::size_t columns_;
  std::string joint_;
  std::vector<Edit> headings_;
  Bytes numbered_;
};

// Puts the new cells at the end of a line: a row's last, unless `end_of_line` finds another's.
class LineAppender : public CellAppender {
 public:
  using EndOfLine = std::function<std::size_t(std::string_view row)>;

  // `lead` comes before the first cell, and `joint` before any second.
  LineAppender(std::size_t columns, std::string_view lead, std::string joint, EndOfLine end_of_line)
      : CellAppender(columns, std::move(joint)), end_of_line_(std::move(end_of_line)) {
    lead_.append(lead);
  }

  // Each cell follows `separator`, and so does its name in any header.
  LineAppender(const Head& head, std::span<const std::string> names, char separator,
               EndOfLine end_of_line = {})
      : LineAppender(names.size(), {&separator, 1}, {separator}, std::move(end_of_line)) {
    std::string heading;
    for (const std::string& name : names) {
      const std::size_t at = name.find_first_of(std::string("\t\r\n") + separator);
      if (head.header && at != std::string::npos) refuse_name(name, name[at]);
      heading += separator + name;
    }
    extend_header(head, std::move(heading));
  }

  void append(const NumberedRows& rows, io::Output& out) override {
    write(rows, out, [&](std::string_view row, std::uint32_t /*begin*/) {
      return Place{end_of_line_ ? end_of_line_(row) : without_line_end(row).size(), lead_.view()};
    });
  }

 private:
  Bytes lead_;
  EndOfLine end_of_line_;
};

}  // namespace rowsort::format
