#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "format/delimited/first_rows.h"
#include "format/delimited/header.h"
#include "format/delimited/reading.h"
#include "format/delimited/table_head.h"
#include "format/text/line_format.h"
#include "format/text/printed.h"
#include "io/compression/compression.h"

namespace rowsort::format {
namespace {

// A reading, and what its first row shows.
struct JudgedReading : Reading {
  FirstRows first;  // from the header, or from the first row of data
  HeaderSign sign{};

  [[nodiscard]] const Dialect& dialect() const { return outline.dialect; }
  [[nodiscard]] const Widths& widths() const { return outline.widths; }
};

class TableSearch {
 public:
  TableSearch(const Extent& input, const Hints& hints, Candidates& all)
      : input_(input),
        hints_(hints),
        all_(all),
        is_insisted_(!hints.format.empty() || hints.has_dialect()),
        by_name_(hints.names > 0 && hints.header_rows != 0) {
    const std::string extension = io::inner_extension(input.input->name());
    is_named_ = extension == ".csv" || extension == ".tsv";
  }

  void propose() {
    if (const auto given = hints_.delimiter ? hints_.delimiter : declared_delimiter(input_)) {
      JudgedReading table = judge(read(*given), !hints_.delimiter);
      return *given == kBlanks ? add_words(std::move(table)) : add(std::move(table), {});
    }
    if (propose_delimiters()) return;
    propose_one_column();
    const bool are_words_even = propose_words();
    if (by_name_ || (hints_.needs_columns && !are_words_even)) propose_colons();
  }

 private:
  [[nodiscard]] Reading read(char delimiter) const {
    return read_rows(usual_dialect(delimiter, hints_), input_, hints_, hints_.max_rows);
  }

  [[nodiscard]] JudgedReading judge(Reading reading, bool is_declared = false) const {
    const Dialect dialect = reading.outline.dialect;
    const Extent rows = input_.from(reading.header ? reading.header->begin : input_.begin);
    JudgedReading table{std::move(reading), {dialect, rows, hints_}};
    if (!table.header || !table.header->is_complete) return table;
    const bool is_usual = kUsualDelimiters.find(dialect.delimiter) != std::string_view::npos;
    table.sign = find_header_sign(table.first, is_named_ && !dialect.splits_at_blanks,
                                  is_declared || (is_usual && !is_punctuation(table.first)));
    return table;
  }

  [[nodiscard]] bool has_keys(const JudgedReading& table) const {
    if (by_name_) return table.header && table.header->names_found == hints_.names;
    return table.widths().widest() >= hints_.last_position ||
           (table.sign.is_sure() &&
            std::ranges::count(table.header->names, std::to_string(hints_.last_position)) > 0);
  }

  // `finish` may amend the head.
  void add(JudgedReading table, Evidence evidence, std::function<void(Head&)> finish = {}) {
    evidence.has_header = table.sign.is_sure();
    if (!table.sign && !by_name_) table.header.reset();
    all_.push_back({describe_table(table.dialect()),
                    "-d " + shell_word(delimiter_name(table.dialect())), evidence});
    all_.back().head = [&hints = hints_, input = input_, sign = table.sign,
                        reading = Reading{std::move(table.outline), std::move(table.header)},
                        finish = std::move(finish)]() mutable {
      const bool is_named_by_digits = reading.outline.widths.widest() < hints.last_position;
      Head head = table_head(input, hints, std::move(reading));
      head.evidence = sign.evidence;
      if (head.header) {
        head.header->is_assumed = sign.is_custom;
        if (head.header->sign_of_data.empty()) head.header->sign_of_data = sign.doubt;
        head.header->is_certain = is_named_by_digits && hints.names == 0;
      }
      if (finish) finish(head);
      return head;
    };
  }

  // Returns whether one has evidence that no other reading of a table could match.
  bool propose_delimiters() {
    std::vector<Reading> readings;
    for (const char delimiter : delimiters_in(input_)) {
      readings.push_back(read(delimiter));
      if (!is_unbeatable(readings.back())) continue;
      propose_delimiter(std::move(readings.back()));
      return true;
    }
    drop_those_inside_quotes(readings, input_, hints_);
    for (Reading& reading : readings) propose_delimiter(std::move(reading));
    return false;
  }

  // The first row has the keys' names and no quote, and every row is as wide.
  [[nodiscard]] bool is_unbeatable(const Reading& reading) const {
    const auto& [outline, header] = reading;
    return by_name_ && !outline.error && header && header->is_complete && header->row == 0 &&
           header->text.find(hints_.quote.value_or('"')) == std::string::npos &&
           outline.widths.even_rows() == outline.rows.size();
  }

  void propose_delimiter(Reading reading) {
    const Votes votes = count_votes(reading.outline, input_, hints_);
    const auto& header = reading.header;
    const bool has_names = by_name_ && header && header->is_complete && header->names.size() > 1;
    if (!votes.divides_most && !has_names) return;
    JudgedReading table = judge(std::move(reading));
    const char delimiter = table.dialect().delimiter;
    const bool is_prose = is_punctuation(table.first);
    if (!shows_table(table, votes, is_prose)) return;
    const bool are_added = delimiter == '\t' && count_added_cells(input_, hints_) > 0;
    if (votes.divides_most && !is_prose && !are_added) delimiters_ += delimiter;

    Evidence evidence{.has_keys = has_keys(table),
                      .has_name = is_named_,
                      .is_even = votes.is_even,
                      .has_delimiter = !is_prose || table.sign.is_sure(),
                      .even_rows = is_prose ? 0 : votes.even_rows,
                      .has_tabs = delimiter == '\t'};
    // A position past a table's last column is a mistake. Past a listing's, it counts words.
    const bool is_printed = (delimiter == '\t' || delimiter == '|') && !table.sign && !is_named_;
    const bool is_listing = is_prose || are_added || is_printed;
    evidence.has_keys |= !by_name_ && !is_listing;
    if (!table.sign && !is_prose) {
      evidence.typed_columns = table.first.typed_columns();
      evidence.columns = table.widths().usual();
    }
    add(std::move(table), evidence, [input = input_, &hints = hints_, is_printed](Head& head) {
      head.is_list = is_printed && !head.header && !hints.needs_columns && hints.format.empty();
      doubt_decimal_commas(input, hints, head);
    });
  }

  // Whether more than chance puts the delimiter in these rows.
  [[nodiscard]] bool shows_table(const JudgedReading& table, const Votes& votes,
                                 bool is_prose) const {
    if (is_prose && table.dialect().delimiter == '\t') return by_name_ || is_named_;
    if (by_name_ || hints_.needs_columns || table.outline.is_too_wide) return true;
    if (is_named_ || is_insisted_) return !is_prose || table.outline.rows[0].width > 1;
    if (!table.first.has_columns() && !table.first.lines_below().empty()) return false;
    return table.sign.is_sure() || table.first.typed_columns() > 0 ||
           (!is_prose && votes.is_mostly_even);
  }

  // A name is no part of a row that a delimiter divides, nor is it found below one.
  void doubt_header_among_delimiters(JudgedReading& table) const {
    auto& header = table.header;
    if (delimiters_.empty() || !header ||
        (!header->has_content_above &&
         header->text.find_first_of(delimiters_) == std::string::npos)) {
      return;
    }
    table.sign = {};
    header->names_found = 0;
  }

  void propose_one_column() {
    const bool is_asked_for =
        by_name_ || is_named_ || is_insisted_ || hints_.header_rows.value_or(0) > 0;
    if (!is_asked_for && start_with_counts(FirstRows(kLines, input_, hints_))) return;
    JudgedReading table = judge(read(kLines.delimiter));
    const bool has_own_sign = static_cast<bool>(table.sign);
    doubt_header_among_delimiters(table);
    if (!table.sign && !by_name_ && !is_named_ && !is_insisted_) return;
    const bool is_divided = has_own_sign ? !table.sign : is_named_ && !delimiters_.empty();
    const Evidence evidence{
        .has_keys = has_keys(table) && !hints_.needs_columns,
        .is_one_value = !by_name_ && !is_divided && are_single_values(table.first),
        .has_name = is_named_};
    add(std::move(table), evidence);
  }

  // Commands put a few lines of other things above their header.
  void look_further_for_header(JudgedReading& table) const {
    constexpr std::size_t kMaxRowsAbove = 8;
    if (table.sign || by_name_ || hints_.header_rows || !table.header || table.first.is_data() ||
        std::ranges::none_of(table.first.lines_below(), is_padded_line)) {
      return;
    }
    const std::vector<RowShape>& rows = table.outline.rows;
    for (std::size_t row = table.header->row + 1; row < std::min(rows.size(), kMaxRowsAbove);
         ++row) {
      if (!rows[row].is_plain || rows[row].width < 2) continue;
      const FirstRows first(table.dialect(), input_.from(rows[row].begin), hints_);
      if (first.lone_misfits() < 2 || first.count(Fit::kValue) > 0) continue;
      table.sign = {find_header_sign(first).evidence};  // two misfits leave no doubt
      Hints there = hints_;
      there.header_rows = row + 1;
      table.header = find_header(table.dialect(), input_, table.widths().usual(), there);
      if (table.header) table.header->rival.reset();
      return;
    }
  }

  // Returns whether its rows have one width.
  bool propose_words() {
    JudgedReading table = judge(read(kBlanks));
    look_further_for_header(table);
    doubt_header_among_delimiters(table);
    if (table.header && table.header->names.size() < 2) table.sign = {};
    const bool is_even = are_even(word_counts(table));
    if (table.sign || by_name_ || hints_.needs_columns || sorts_word_by_word(table)) {
      add_words(std::move(table));
    }
    return is_even;
  }

  // Without a title such as the total of ls -l.
  static Widths word_counts(const JudgedReading& table) {
    const std::span rows(table.outline.rows);
    const bool has_title =
        !rows.empty() && rows[0].width == 2 && table.header && table.header->row == 1;
    return Widths(rows.subspan(has_title ? 1 : 0));
  }

  static bool are_even(const Widths& widths) {
    return widths.rows() > 0 && widths.even_rows() == widths.rows();
  }

  // With no header, and no key past the first column. Other lines sort whole.
  [[nodiscard]] bool sorts_word_by_word(const JudgedReading& table) const {
    if (are_numbered_in_brackets(table.first)) return false;
    const Fit fit = table.first.fit(0);
    const bool starts_with_value =
        !hints_.first_type.empty() || fit.kind != Fit::kUntyped || fit.is_code;
    const Widths counts = word_counts(table);
    return (starts_with_value && table.widths().widest() > 1) || are_even(counts) ||
           (counts.most_have(counts.usual(2)) && hints_.last_position == 1);
  }

  void add_words(JudgedReading table) {
    const bool is_even = are_even(word_counts(table));
    const Evidence evidence{.has_keys = has_keys(table), .is_even = is_even};
    if (table.sign || by_name_ || hints_.needs_columns) {
      return add(std::move(table), evidence);
    }
    // With no column of values either, these are only the words of a list.
    const bool is_table = is_insisted_ || table.first.typed_columns() > 0;
    if (!is_table) {
      Dialect plain = whole_lines(input_, hints_);
      plain.delimiter = kBlanks;
      plain.splits_at_blanks = true;
      table.outline = outline_rows(plain, input_, hints_.row_limit, hints_.max_rows);
    }
    add(std::move(table), evidence,
        [is_table, is_even, begin = input_.begin, has_keys = hints_.has_keys()](Head& head) {
          head.is_list = true;
          TableFacts& facts = std::get<TableFacts>(head.facts);
          if (!is_even && !has_keys)
            head.columns = facts.width = std::min<std::size_t>(head.widest, 2);
          head.evidence = is_table ? "a column of its words holds values" : "it is a list of words";
          if (is_table) return;
          head.description = "a list";
          head.seeks_footer = facts.doubts_late_comments = false;
          head.top_rows = 0;
          head.data_begin = begin;
        });
  }

  // Times, addresses and sentences hold colons too, so a key must need them.
  void propose_colons() {
    constexpr std::size_t kMoreThanInAStamp = 5;
    if (read_start(input_).find(':') == std::string::npos) return;
    JudgedReading table = judge(read(':'));
    const Widths& widths = table.widths();
    if (!has_keys(table)) return;
    if (by_name_) {
      const Header& header = *table.header;
      if (header.is_complete && header.names.size() > 1 && !header.has_content_above &&
          widths.are_most_divided()) {
        add(std::move(table), {});
      }
      return;
    }
    const Outline words =
        outline_rows(usual_dialect(kBlanks, hints_), input_, hints_.row_limit, hints_.max_rows);
    if (widths.even_rows() == widths.rows() &&
        (words.widths.count(1) > 0 || widths.usual() >= kMoreThanInAStamp)) {
      add(std::move(table), {.is_even = delimiters_.empty()});
    }
  }

  const Extent& input_;
  const Hints& hints_;
  Candidates& all_;
  bool is_insisted_;
  bool by_name_;
  bool is_named_ = false;
  std::string delimiters_;  // that divide most rows
};

}  // namespace

void propose_tables(const Extent& input, const Hints& hints, Candidates& all) {
  TableSearch(input, hints, all).propose();
}

}  // namespace rowsort::format
