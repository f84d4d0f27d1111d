#include "format/log/log_appender.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "format/json/fields.h"
#include "format/json/members.h"
#include "format/log/words.h"

namespace rowsort::format {
namespace {

class LogAppender : public CellAppender {
 public:
  LogAppender(const Head& head, std::span<const std::string> names,
              const LineAppender::EndOfLine& end_of_line)
      : CellAppender(names.size(), ""),
        columns_(names.size()),
        end_of_line_(end_of_line),
        cells_(head, names, std::get<LogFacts>(head.facts).separator, end_of_line),
        fields_(make_field_appender(names)) {
    if (std::get<LogFacts>(head.facts).has_pairs) pairs_ = make_pair_appender(names, end_of_line);
  }

  // Passes on runs of rows that are alike.
  void append(const NumberedRows& rows, io::Output& out) override {
    NumberedRows run{rows.text, rows.begin, rows.ends.first(0), rows.numbers};
    CellAppender* of_run = nullptr;
    const auto end_run = [&] {
      if (run.ends.empty()) return;
      of_run->append(run, out);
      run = {rows.text, run.ends.back(), run.ends.last(0),
             run.numbers + columns_ * run.ends.size()};
    };
    std::uint32_t begin = rows.begin;
    for (const std::uint32_t end : rows.ends) {
      const std::string_view row(rows.text + begin, end - begin);
      const std::string_view line = row.substr(0, end_of_line_(row));
      CellAppender* const own = appender_for(line);
      if (own != of_run) end_run();
      of_run = own;
      if (own == fields_.get() && row.find('}', line.size()) != std::string_view::npos) {
        // The lines below have braces too.
        end_run();
        const auto line_end = static_cast<std::uint32_t>(begin + line.size());
        own->append({rows.text, begin, {&line_end, 1}, run.numbers}, out);
        out.write(row.substr(line.size()));
        run = {rows.text, end, {run.ends.data() + 1, std::size_t{0}}, run.numbers + columns_};
      } else {
        run.ends = {run.ends.data(), run.ends.size() + 1};
      }
      begin = end;
    }
    end_run();
  }

 private:
  CellAppender* appender_for(std::string_view line) {
    const std::string_view text = trim(without_bom(line));
    if (text.ends_with('}') && starts_object(text)) return fields_.get();
    return pairs_ && pair_name_size(text) > 0 ? pairs_.get() : &cells_;
  }

  std::size_t columns_;
  LineAppender::EndOfLine end_of_line_;
  LineAppender cells_;
  std::unique_ptr<CellAppender> fields_;
  std::unique_ptr<CellAppender> pairs_;
};

}  // namespace

std::unique_ptr<CellAppender> make_pair_appender(std::span<const std::string> names,
                                                 LineAppender::EndOfLine end_of_first_line) {
  for (const std::string& name : names) {
    if (pair_name_size(name + '=') == name.size()) continue;
    fail(kUsage, "a new pair cannot be called {}. Give a name of letters and digits.",
         in_quotes(name));
  }
  return std::make_unique<LineAppender>(names.size(), ' ' + names.front() + '=',
                                        ' ' + names.back() + '=', std::move(end_of_first_line));
}

std::unique_ptr<CellAppender> make_log_appender(const Head& head,
                                                std::span<const std::string> names,
                                                const LineAppender::EndOfLine& end_of_first_line) {
  return std::make_unique<LogAppender>(head, names, end_of_first_line);
}

}  // namespace rowsort::format
