#include "format/json/rows.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/fail.h"
#include "base/tuning.h"
#include "format/appender.h"
#include "format/json/fields.h"
#include "format/json/syntax.h"

namespace rowsort::format {
namespace {

// These return the size, or more, if the text ends first.
std::size_t after_spaces(std::string_view text, std::size_t at) {
  while (at < text.size() && is_json_space(text[at])) ++at;
  return at;
}

std::size_t after_string(std::string_view text, std::size_t quote) {
  for (std::size_t at = quote + 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    at = find_string_stop(text.data() + at, text.end()) - text.data();
    if (at == text.size()) break;
    if (text[at] == '"') return at + 1;
  }
  return text.size();
}

// It returns `at` if no value starts there.
std::size_t after_value(std::string_view text, std::size_t at) {
  if (text[at] == '{' || text[at] == '[') {
    JsonNesting nesting{text, at};
    nesting.skip_value();
    return nesting.at;
  }
  if (text[at] == '"') return after_string(text, at);
  const std::string_view word(text.begin() + at,
                              std::find_if_not(text.begin() + at, text.end(), is_json_word_byte));
  return word.end() == text.end() || is_json_word(word) ? at + word.size() : at;
}

constexpr std::string_view kMendRow = "Mend it, or take it out";

// Where a wanted cell lies in a row.
struct CellPlace {
  bool is_name = false;
  bool is_value = false;  // all of a member's, or an element that is a scalar
  std::string path{};     // within any other value
};

CellPlace place_of(std::string_view name, const JsonFacts& facts) {
  if (facts.has_members && starts_at_member(name)) {
    if (name == kMemberKey || name == kMemberValue) return {name == kMemberKey, name != kMemberKey};
    name.remove_prefix(kMemberValue.size());
    return {.path = std::string(name.substr(name[0] == '.' ? 1 : 0))};
  }
  std::uint64_t position = 0;
  if (is_digits(name)) std::from_chars(name.begin(), name.end(), position);
  if (position > 0 && facts.kind == JsonKind::kArray)
    return {.path = fmt::format("[{}]", position - 1)};
  const bool is_only_cell = position == 1 && facts.kind == JsonKind::kScalar && !facts.has_members;
  return {false, name == kMemberValue || is_only_cell, std::string(name)};
}

class JsonCutter : public PickedCutter {
 public:
  JsonCutter(std::vector<Wanted> wanted, const Head& head)
      : PickedCutter(std::move(wanted)),
        facts_(std::get<JsonFacts>(head.facts)),
        usual_gap_(head.line_end),
        picker_(find_places(), kMendRow, /*takes_arrays=*/true) {}

  void prepare() override {
    const RowBatch& batch = *batch_;
    const std::size_t count = wanted_.size();
    const bool has_members = facts_.has_members;
    column_.resize(batch.size());
    cells_.resize(batch.size() * count);
    picker_.start(*window_, batch);
    for (std::size_t row = 0; row < batch.size(); ++row) {
      const std::string_view value = has_members ? member_value(text_of(row)) : text_of(row);
      const std::span cells(cells_.data() + row * count, count);
      if (has_paths_ && (value[0] == '{' || value[0] == '[')) {
        picker_.pick(value, cells);
      } else {
        std::ranges::fill(cells, std::string_view());
      }
    }
  }

  std::span<const std::string_view> cut(std::size_t index) override {
    const CellPlace& place = places_[index];
    if (place.is_name || place.is_value) read_own_cells(index);
    return PickedCutter::cut(index);
  }

  [[nodiscard]] bool has_column(std::size_t index) const override {
    return facts_.is_one_of_many || PickedCutter::has_column(index);
  }

  void find_anomalies(std::uint64_t offset, Anomalies& found) const override {
    for (std::size_t row = 0; row < batch_->size(); ++row) {
      const std::string_view gap(text_of(row).end(), batch_->text + batch_->begin(row + 1));
      if (gap != usual_gap_) found[0].add({1, offset + batch_->begin(row)});
    }
  }

  void shrink() override {
    picker_.shrink();
    scratch_.release();
  }

 private:
  // Gives the picker its paths.
  std::span<const Wanted> find_places() {
    for (Wanted& each : wanted_) {
      each.name = places_.emplace_back(place_of(each.name, facts_)).path;
      has_paths_ |= !each.name.empty() || !facts_.has_members;
    }
    return wanted_;
  }

  // Without its gap.
  [[nodiscard]] std::string_view text_of(std::size_t row) const {
    return {batch_->text + batch_->begin(row),
            batch_->text + batch_->marks[batch_->row_marks[row] + 1]};
  }

  // Those that are no fields.
  void read_own_cells(std::size_t index) {
    char* to = scratch_.room(batch_->end() - batch_->begin(0));
    for (std::size_t row = 0; row < column_.size(); ++row) {
      std::string_view text = text_of(row);
      if (facts_.has_members) {
        text = places_[index].is_name ? text.substr(0, after_string(text, 0)) : member_value(text);
      }
      std::string_view& cell = cells_[row * wanted_.size() + index];
      if (text[0] != '{' && text[0] != '[') {
        cell = read_scalar(text, wanted_[index].decimal, to);
      } else if (facts_.has_members) {
        cell = text;
      }
    }
  }

  // As a FieldPicker does.
  std::string_view read_scalar(std::string_view token, char decimal, char*& to) const {
    const std::string_view plain = plain_json_cell(token);
    if (plain.data() != nullptr && (decimal == '.' || token[0] == '"')) return plain;
    char* const begin = to;
    to = token[0] == '"' ? unescape_json(token.substr(1, token.size() - 2), to)
                         : std::ranges::replace_copy(plain, to, '.', decimal).out;
    if (to != nullptr) return {begin, to};
    const auto index = static_cast<std::uint32_t>(token.data() - batch_->text);
    throw BadRow(kInput, fmt::format("{}: this string has a bad escape: {}. {}.",
                                     window_->locate(index), in_quotes(token), kMendRow));
  }

  const JsonFacts& facts_;
  std::string_view usual_gap_;
  std::vector<CellPlace> places_;
  bool has_paths_ = false;
  FieldPicker picker_;
  Bytes scratch_;
};

[[noreturn]] void refuse_new_field(std::string_view rows) {
  fail(kUsage,
       "{} no place for a new field, as only a JSON object has. Leave out the option that adds it, "
       "such as --rank or --count.",
       rows);
}

class ObjectAppender : public CellAppender {
 public:
  explicit ObjectAppender(std::span<const std::string> names)
      : CellAppender(names.size(), ""), fields_(make_field_appender(names)) {}

  void append(const NumberedRows& rows, io::Output& out) override {
    std::uint32_t begin = rows.begin;
    for (const std::uint32_t end : rows.ends) {
      const std::string_view row = without_gap({rows.text + begin, rows.text + end});
      if (!row.ends_with('}')) refuse_new_field("the row " + in_quotes(row) + " has");
      begin = end;
    }
    fields_->append(rows, out);
  }

 private:
  std::unique_ptr<CellAppender> fields_;
};

// Rows come with the gaps that followed them.
class GapOutput : public TableOutput {
 public:
  GapOutput(const Head& head, io::Output& output, bool is_uniform)
      : TableOutput(head, output), is_uniform_(is_uniform) {}

  void write_top(const Margins& margins, std::span<const Edit> /*edits*/) override {
    for (std::size_t i = margins.tops.size(); i-- > 0;) {
      unread_.push_back({margins.tops[i].input, margins.tops[i].end, margins.footers[i].begin});
    }
    copy_bytes({margins.tops[0].input, head_.part_begin, margins.tops[0].end}, output_);
  }

  void write(std::string_view rows) override {
    if (rows.empty()) return;
    if (is_uniform_) {
      if (std::exchange(has_begun_, true)) output_.write(usual_);
      return output_.write(rows.substr(0, rows.size() - usual_.size()));
    }
    for (std::size_t at = 0; at < rows.size();) {
      const JsonRow row = find_json_row(rows, at, has_members_, true);
      if (row.status != JsonRow::kWhole) fail(kInput, "an input changed while it was being read.");
      if (std::exchange(has_begun_, true)) output_.write(next_gap());
      output_.write(rows.substr(at, row.value_end - at));
      at = row.end;
    }
  }

  void write_bottom(const Margins& margins) override {
    copy_bytes(margins.footers[0], output_);
    has_begun_ = false;
  }

 private:
  std::string_view next_gap() {
    for (std::uint64_t size = 64 * kKiB;; size *= 2) {
      const JsonRow row =
          find_json_row(window_.text(), index_, has_members_, window_.reaches_end());
      if (row.status == JsonRow::kWhole) {
        index_ = static_cast<std::uint32_t>(row.end);
        unread_.back().begin = window_.offset(index_);
        return window_.text().substr(row.value_end, row.end - row.value_end);
      }
      while (!unread_.empty() && unread_.back().size() == 0) unread_.pop_back();
      // Only an input that has changed since it was sorted lacks a row here.
      if (unread_.empty() || size > 4 * kMaxRowBytes) return usual_;
      window_.load(unread_.back(), size, usual_, RowEnds::kAny);
      index_ = 0;
    }
  }

  std::string_view usual_ = head_.line_end;
  bool has_members_ = std::get<JsonFacts>(head_.facts).has_members;
  std::vector<Extent> unread_;  // the next is last
  bool is_uniform_;
  bool has_begun_ = false;
  Window window_;
  std::uint32_t index_ = 0;
};

}  // namespace

bool starts_at_member(std::string_view path) {
  return path == kMemberKey || path == kMemberValue || path.starts_with("value.") ||
         path.starts_with("value[");
}

JsonRow find_json_row(std::string_view text, std::size_t begin, bool is_member, bool ends_rows) {
  std::size_t at = begin;
  if (is_member && at < text.size()) {
    if (text[at] != '"') return {JsonRow::kNoValue, at, at};
    at = after_spaces(text, after_string(text, at));
    if (at < text.size() && text[at] != ':') return {JsonRow::kNoValue, at, at};
    at = after_spaces(text, at + 1);
  }
  if (at >= text.size()) return {};
  const std::size_t value_end = after_value(text, at);
  if (value_end == at) return {JsonRow::kNoValue, at, at};
  at = after_spaces(text, value_end);
  if (at >= text.size()) return {};
  if (text[at] != ',') return {JsonRow::kNoComma, value_end, at};
  at = after_spaces(text, at + 1);
  return at < text.size() || ends_rows ? JsonRow{JsonRow::kWhole, value_end, at} : JsonRow{};
}

std::string_view without_gap(std::string_view row) {
  while (!row.empty() && (row.back() == ',' || is_json_space(row.back()))) row.remove_suffix(1);
  return row;
}

std::string_view member_value(std::string_view member) {
  return member.substr(after_spaces(member, after_spaces(member, after_string(member, 0)) + 1));
}

std::unique_ptr<CellCutter> make_json_cutter(std::vector<Wanted> wanted, const Head& head) {
  return std::make_unique<JsonCutter>(std::move(wanted), head);
}

std::unique_ptr<CellAppender> make_json_appender(std::span<const std::string> names,
                                                 const JsonFacts& facts) {
  if (facts.kind == JsonKind::kScalar) refuse_new_field("a string or a number has");
  if (facts.kind == JsonKind::kArray) refuse_new_field("an array has");
  return std::make_unique<ObjectAppender>(names);
}

std::unique_ptr<TableOutput> open_json_output(const Head& head, io::Output& output,
                                              bool is_uniform) {
  return std::make_unique<GapOutput>(head, output, is_uniform);
}

}  // namespace rowsort::format
