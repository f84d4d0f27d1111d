#include "format/delimited/united_table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "format/delimited/column_union.h"
#include "format/delimited/decimal_marks.h"
#include "format/delimited/united_margins.h"

namespace rowsort::format {
namespace {

using Places = std::vector<std::uint32_t>;

const TableFacts& table_facts(const Head& head) { return std::get<TableFacts>(head.facts); }

std::string column_label(const Head& table, std::size_t column) {
  return column < table.names.size() && !table.names[column].empty()
             ? in_quotes(table.names[column])
             : std::to_string(column + 1) + " (unnamed)";
}

// What an input's bytes are in, if that is known. Windows-1252 is seldom declared.
std::optional<io::Encoding> evident_encoding(const Style& style, const Style& first) {
  using enum Style::Letters;
  if (style.encoding == io::Encoding()) {
    if (style.letters == kAscii) return std::nullopt;
    static const io::Encoding kWindows1252 = io::named_encoding("windows-1252");
    return style.letters == kLegacy ? kWindows1252 : style.encoding;
  }
  const bool is_single_byte = style.encoding.form == io::Encoding::Form::kSingleByte;
  const bool overrules = is_single_byte && style.letters == kMarked && first.letters != kMarked;
  return overrules ? io::Encoding() : style.encoding;
}

class TableUnion {
 public:
  TableUnion(const Margins& margins, const Hints& hints)
      : margins_(margins),
        hints_(hints),
        heads_(margins.top_heads),
        first_(*heads_[0]),
        table_(first_) {}

  std::optional<UnitedHeads> unite() {
    match_columns();
    if (auto warning = warn_of_lost_title(margins_, hints_)) facts_.warnings.push_back(*warning);
    choose_encoding();
    if (are_alike()) return without_rewriting();
    doubt_encodings();
    choose_dialect();
    find_gaps();
    find_mixed_marks();
    for (std::size_t input = 0; input < heads_.size(); ++input) choose(input, plan_for(input));

    std::vector<const Head*> own;
    own.reserve(heads_.size());
    for (const std::size_t index : united_.chosen) own.push_back(&united_.inputs[index]);
    unite_margins(margins_, hints_, own, table_);
    united_.table = std::move(table_);
    united_.rewrites_rows = true;
    return std::move(united_);
  }

 private:
  [[nodiscard]] const std::string& name_of(std::size_t input) const {
    return margins_.tops[input].input->name();
  }

  void match_columns() {
    if (std::ranges::count(heads_, &first_) == std::ssize(heads_)) {
      columns_ = own_columns(first_);
      Places& places = places_[&first_] = Places(columns_);
      std::iota(places.begin(), places.end(), 0);
      return;
    }
    std::map<const Head*, std::size_t> filled;
    for (std::size_t input = 0; input < heads_.size(); ++input) {
      std::size_t& most = filled[heads_[input]];
      most = std::max(most, margins_.styles[input].filled_columns);
    }
    ColumnUnion all(margins_.fold_case);
    for (std::size_t input = 0; input < heads_.size(); ++input) {
      const Head& head = *heads_[input];
      const auto [known, is_new] = places_.try_emplace(&head);
      if (!is_new) continue;
      std::vector<std::string> names = head.names;
      names.resize(own_columns(head));
      spend(input, all.bytes_with(names));
      ColumnUnion::Match match = all.add(names, filled[&head]);
      if (const auto column = match.doubtful; column && facts_.warnings.empty()) {
        facts_.warnings.push_back(fmt::format(
            "{}: its column {} is joined with {}. If they hold different things, rename one.",
            name_of(input), in_quotes(names[*column]),
            in_quotes(all.names()[match.places[*column]])));
      }
      if (input > 0 && head.header != first_.header) check_match(input, match, all.names().size());
      known->second = std::move(match.places);
    }
    columns_ = all.names().size();
    const std::size_t added = columns_ - own_columns(first_);
    if (added == 0) return;
    table_.names = all.names();
    table_.columns = facts_.width = columns_;
    table_.widest += added;
  }

  // A row's limit is an eighth of the memory.
  void spend(std::size_t input, std::uint64_t bytes) {
    united_.spent_bytes = std::max(united_.spent_bytes, bytes);
    if (bytes <= 3 * hints_.row_limit) return;
    fail(kLimit,
         "{}: the inputs up to this one have more unlike columns than fit in memory. Give a larger "
         "--memory, or the same header to all.",
         name_of(input));
  }

  void check_match(std::size_t input, const ColumnUnion::Match& match, std::size_t columns) const {
    const Head& head = *heads_[input];
    const auto place = [&] {
      return locate(*margins_.tops[input].input, head.header->begin, head.dialect.row_ends);
    };
    if (!match.shares_a_name) {
      fail(kInput,
           "{}: {} names no column of {}. Inputs that are sorted together need a header each, and "
           "a column in common. Use -H if none has a header.",
           place(), in_quotes(head.header->text), name_of(0));
    }
    // Two rows of data may share a cell, and would be torn apart if they were taken for names.
    const std::size_t first_columns = own_columns(first_);
    const auto shared = static_cast<std::size_t>(std::ranges::count_if(
        match.places, [&](std::uint32_t column) { return column < first_columns; }));
    if (first_.header->is_assumed && head.header->is_assumed &&
        shared < std::min(first_columns, match.places.size())) {
      fail(kInput,
           "{}: {} may be data, or a header with other columns than in {}. Use -H if no input has "
           "a header; or else name a key, as in -k {}.",
           place(), in_quotes(head.header->text), name_of(0),
           shell_word(first_.names[*std::ranges::min_element(match.places)]));
    }
    if (columns > kMaxColumns) {
      fail(kLimit, "{}: with this header the inputs have more than {} columns, which is the limit.",
           place(), with_commas(kMaxColumns));
    }
    if (head.root_indent && match.places[0] != 0) {
      fail(kInput, "{}: under --tree indent, its first column must be {}, as in {}.", place(),
           column_label(first_, 0), name_of(0));
    }
  }

  // A first input in ASCII suits any other.
  void choose_encoding() {
    const std::span<const Style> styles = margins_.styles;
    encoding_ = evident_encoding(styles[0], styles[0]);
    for (std::size_t input = 1; input < styles.size() && !encoding_; ++input) {
      const auto own = evident_encoding(styles[input], styles[0]);
      if (own && own->form != io::Encoding::Form::kSingleByte) encoding_ = io::Encoding();
    }
  }

  // Inputs that are transcoded alike are held alike, whatever the order of their bytes.
  [[nodiscard]] bool is_held_otherwise(const io::Encoding& own) const {
    if (!encoding_ || own == *encoding_) return false;
    const bool are_utf16 = own.is_utf16() && encoding_->is_utf16();
    const bool are_charsets =
        own.form == io::Encoding::Form::kCharset && own.form == encoding_->form;
    return !are_utf16 && !are_charsets;
  }

  [[nodiscard]] bool has_other_encoding(std::size_t input) const {
    const Style& style = margins_.styles[input];
    const auto own = evident_encoding(style, margins_.styles[0]);
    // Nothing but valid text can be written in UTF-16.
    return own ? is_held_otherwise(*own) : encoding_ && encoding_->is_transcoded();
  }

  // Text that is not UTF-8 may be in any other encoding, and converting it changes its bytes.
  void doubt_encodings() {
    const std::span<const Style> styles = margins_.styles;
    const auto guessed = std::ranges::find_if(styles, [](const Style& style) {
      return style.encoding == io::Encoding() && style.letters == Style::Letters::kLegacy;
    });
    bool converts = false;
    for (std::size_t input = 0; input < styles.size(); ++input) {
      converts |= styles[input].letters != Style::Letters::kAscii && has_other_encoding(input);
    }
    if (guessed == styles.end() || !converts) return;
    facts_.warnings.push_back(
        fmt::format("{}: it is not UTF-8, and is taken for Windows-1252 to join it with the "
                    "others. If it is in another encoding, convert it with iconv first.",
                    name_of(guessed - styles.begin())));
  }

  [[nodiscard]] bool keeps_columns(const Head& head) const {
    const Places& places = places_.at(&head);
    return places.size() == columns_ && own_columns(head) == columns_ &&
           std::ranges::is_sorted(places);
  }

  // Line ends may mix, as they may in one input.
  [[nodiscard]] bool are_alike() const {
    std::string_view quoting;
    for (std::size_t input = 0; input < heads_.size(); ++input) {
      const Dialect& own = heads_[input]->dialect;
      const std::string& needed = table_facts(*heads_[input]).quoting;
      if (quoting.empty()) quoting = needed;
      const bool has_other_quote = first_.dialect.quote != 0 && own.quote != first_.dialect.quote;
      const bool conflicts = !needed.empty() && (needed != quoting || has_other_quote);
      const auto& below = table_facts(*heads_[input]).sub_headings;
      if (!below.empty() && below != facts_.sub_headings) return false;
      if (conflicts || own.delimiter != first_.dialect.delimiter ||
          own.row_ends != first_.dialect.row_ends || !keeps_columns(*heads_[input]) ||
          has_other_encoding(input)) {
        return false;
      }
    }
    return true;
  }

  std::optional<UnitedHeads> without_rewriting() {
    // The first of Spark's parts may happen to have no quote to escape.
    const auto shows_escapes = [&](const Head* head) {
      return head->dialect.escape != first_.dialect.escape && !table_facts(*head).quoting.empty();
    };
    const auto found = std::ranges::find_if(heads_, shows_escapes);
    if (found != heads_.end()) {
      table_.dialect = (*found)->dialect;
    } else if (facts_.warnings.empty()) {
      return std::nullopt;
    }
    for (std::size_t input = 0; input < heads_.size(); ++input) choose(input, std::nullopt);
    united_.table = std::move(table_);
    return std::move(united_);
  }

  void choose_dialect() {
    Dialect& dialect = table_.dialect;
    dialect.quote_is_tentative = false;
    // A second reading tries Spark's escapes on every input.
    if (dialect.escapes_only_in_quotes && facts_.quoting.empty()) {
      dialect.escape = 0;
      dialect.escapes_only_in_quotes = false;
    }
    // One column shows no delimiter.
    for (const Head* head : heads_) {
      if (!dialect.has_delimiter()) dialect.delimiter = head->dialect.delimiter;
    }
    if (!dialect.has_delimiter() && columns_ > 1) dialect.delimiter = ',';
  }

  void find_gaps() {
    std::vector<std::size_t> holders(columns_);
    std::vector<std::size_t> first_without(columns_);
    for (std::size_t input = 0; input < heads_.size(); ++input) {
      for (const std::uint32_t place : places_.at(heads_[input])) {
        ++holders[place];
        if (first_without[place] == input) ++first_without[place];
      }
    }
    // A delimiter at the end of each row makes no column that could be missed.
    const std::size_t named = end_of_names(first_.names);
    for (std::size_t column = 0; column < columns_; ++column) {
      const bool is_spare = column >= named && column < own_columns(first_);
      if (holders[column] == heads_.size() || is_spare) continue;
      facts_.gaps.push_back(
          {column, name_of(first_without[column]), heads_.size() - holders[column]});
    }
  }

  // The columns where one input has a decimal comma, and another may not.
  void find_mixed_marks() {
    if (margins_.find_marks) margins_.find_marks();
    std::vector<bool> has_commas(columns_);
    std::vector<bool> has_others(columns_);
    for (std::size_t input = 0; input < heads_.size(); ++input) {
      const Places& places = places_.at(heads_[input]);
      const std::string& marks = margins_.styles[input].decimal_marks;
      for (std::size_t own = 0; own < std::min(places.size(), marks.size()); ++own) {
        if (marks[own] == MarkUse::kNone) continue;
        (MarkUse::is_comma(marks[own]) ? has_commas : has_others)[places[own]] = true;
      }
    }
    for (std::size_t column = 0; column < columns_; ++column) {
      has_mixed_marks_.push_back(has_commas[column] && has_others[column]);
    }
  }

  void plan_encoding(std::size_t input, bool is_rewritten, Rewriting& plan) const {
    const Style& style = margins_.styles[input];
    const auto own = evident_encoding(style, margins_.styles[0]);
    // Where the start is ASCII, a later cell may be either; but that alone is not worth a rewrite.
    if (!encoding_ || !(has_other_encoding(input) || (!own && is_rewritten))) {
      plan.from = plan.to = own.value_or(style.encoding);
      return;
    }
    plan.recodes = true;
    plan.from = style.letters == Style::Letters::kMarked && own ? *own : style.encoding;
    plan.to = *encoding_;
    const auto is_single_byte = [](const io::Encoding& encoding) {
      return encoding.form == io::Encoding::Form::kSingleByte;
    };
    plan.recodes_keys = is_single_byte(plan.from) || is_single_byte(margins_.styles[0].encoding);
  }

  [[nodiscard]] Rewriting plan_for(std::size_t input) const {
    const Head& head = *heads_[input];
    const Style& style = margins_.styles[input];
    const Dialect& to = table_.dialect;
    Rewriting plan;
    plan.places = places_.at(&head);
    plan.columns = columns_;
    plan.dialect = to;
    plan.line_end = table_.line_end;
    plan.keeps_columns = keeps_columns(head);
    plan.ends_in_cr = style.line_end == "\r";
    plan.keeps_rows = plan.keeps_columns && head.dialect.delimiter == to.delimiter &&
                      head.dialect.quotes_as(to) && head.dialect.row_ends == to.row_ends &&
                      (input == 0 || style.line_end == table_.line_end) &&
                      !has_other_encoding(input);
    plan_encoding(input, !plan.keeps_rows, plan);
    const std::size_t known = std::min(plan.places.size(), style.decimal_marks.size());
    for (std::size_t own = 0; own < known; ++own) {
      const bool is_mixed = has_mixed_marks_[plan.places[own]];
      plan.decimal_marks += is_mixed ? style.decimal_marks[own] : MarkUse::kNone;
    }
    return plan;
  }

  // Inputs that are read and rewritten alike share a head.
  void choose(std::size_t input, std::optional<Rewriting> plan) {
    constexpr std::size_t kMaxCompared = 16;
    std::vector<std::size_t>& made = made_[heads_[input]];
    for (const std::size_t index : made) {
      if (table_facts(united_.inputs[index]).rewriting != plan) continue;
      united_.chosen.push_back(index);
      return;
    }
    if (made.size() < kMaxCompared) made.push_back(united_.inputs.size());
    united_.chosen.push_back(united_.inputs.size());
    Head& own = united_.inputs.emplace_back(*heads_[input]);
    if (plan && (table_.line_end != "\r" || own.dialect.row_ends == RowEnds::kAny)) {
      own.line_end = table_.line_end;
    }
    std::get<TableFacts>(own.facts).rewriting = std::move(plan);
  }

  const Margins& margins_;
  const Hints& hints_;
  const std::vector<const Head*>& heads_;
  const Head& first_;
  Head table_;
  TableFacts& facts_ = std::get<TableFacts>(table_.facts);
  std::size_t columns_ = 0;
  std::optional<io::Encoding> encoding_;  // none if no input shows more than its own bytes
  std::map<const Head*, Places> places_;
  std::vector<bool> has_mixed_marks_;
  std::map<const Head*, std::vector<std::size_t>> made_;  // of it, in united_.inputs
  UnitedHeads united_;
};

}  // namespace

std::size_t own_columns(const Head& head) {
  return std::max(head.names.size(), table_facts(head).width);
}

std::optional<UnitedHeads> unite_tables(const Margins& margins, const Hints& hints) {
  const Head& first = *margins.top_heads[0];
  // A header that lacks a key is about to be refused.
  if (margins.tops.size() < 2 || first.dialect.splits_at_blanks || first.is_list ||
      (first.header && !first.header->is_complete)) {
    return std::nullopt;
  }
  return TableUnion(margins, hints).unite();
}

void require_in_every_input(const Head& table, std::size_t column) {
  const std::vector<Gap>& gaps = table_facts(table).gaps;
  const auto gap = std::ranges::lower_bound(gaps, column, {}, &Gap::column);
  if (gap == gaps.end() || gap->column != column) return;
  fail(kUsage,
       "{}: it has no column {}, and every input needs the keys. Leave it out, or sort by a column "
       "that all have.",
       gap->first_input, column_label(table, column));
}

std::string describe_gaps(const Head& table) {
  constexpr std::size_t kMaxNamed = 20;
  const std::vector<Gap>& gaps = table_facts(table).gaps;
  if (gaps.empty()) return "";
  std::vector<std::string> parts;
  for (const Gap& gap : std::span(gaps).first(std::min(gaps.size(), kMaxNamed))) {
    const std::string others =
        gap.inputs > 1 ? " and " + counted(gap.inputs - 1, "other input") : "";
    parts.push_back(
        fmt::format("{} in {}{}", column_label(table, gap.column), gap.first_input, others));
  }
  if (gaps.size() > kMaxNamed) parts.push_back(counted(gaps.size() - kMaxNamed, "more column"));
  return fmt::format("a column that an input lacks is left empty: {}.", fmt::join(parts, "; "));
}

}  // namespace rowsort::format
