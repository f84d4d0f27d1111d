#include "table/table.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "base/fail.h"
#include "format/formats.h"
#include "format/text/window.h"
#include "pipeline/driver.h"
#include "table/diagnostics.h"
#include "table/planner.h"
#include "table/text_writer.h"

namespace rowsort::table {
namespace {

// It returns nothing, and has written nothing, if a row contradicts the layout's format.
using Work = std::function<std::optional<Report>(const Layout& layout)>;

pipeline::Driver make_driver(const Table& table, const Layout& layout) {
  const pipeline::Request& request = table.request;
  return {plan_rows(request, layout, request.budget, layout.data_bytes()),
          selection_for(request, layout), table.monitor, content_to_compare(request, layout)};
}

Report report_on(const Table& table, const Layout& layout, const pipeline::Driver& driver) {
  Report report = diagnose(table.request, layout, driver.rows().key, driver.types(),
                           [&](std::uint64_t offset) { return driver.rows().locate(offset); });
  if (auto warning = driver.warning()) report.warnings.push_back(std::move(*warning));
  enforce_strict(table.request, report);
  return report;
}

std::optional<Report> sort_layout(const Table& table, const Layout& layout, GrowingPipe* pipe,
                                  io::Output& output) {
  auto head_start = pipe != nullptr ? pipe->hand_over(layout) : std::nullopt;
  pipeline::Driver driver = make_driver(table, layout);
  if (!driver.sort(std::move(head_start))) return std::nullopt;
  Report report = report_on(table, layout, driver);
  TableWriter writer({table.request, layout, driver.rows().key, driver.remarks(),
                      driver.types().encoded().anomalies},
                     output);
  report.rows_written = driver.write(writer);
  return report;
}

std::optional<Report> check_layout(const Table& table, const Layout& layout) {
  pipeline::Driver driver = make_driver(table, layout);
  if (!driver.check()) return std::nullopt;
  Report report = report_on(table, layout, driver);
  report.disorder = driver.disorder();
  return report;
}

std::optional<Report> explain_layout(const Table& table, const Layout& layout) {
  pipeline::Driver driver = make_driver(table, layout);
  if (!driver.profile()) return std::nullopt;
  Report report = report_on(table, layout, driver);
  const bool is_misread = format::is_misread([&] {
    for (const TextSource& source : layout.sources) {
      table.monitor.poll();
      auto input = source.format->explain({source.input, source.begin, source.end},
                                          driver.rows().tuning.row_limit);
      if (input) report.inputs.push_back(std::move(*input));
    }
  });
  return is_misread ? std::nullopt : std::optional(std::move(report));
}

[[noreturn]] void refuse_changed(const Table& table) {
  fail(kInput, "{}: it changed while it was being read.", table.inputs.front()->name());
}

// Counts lines on from the table in hand, or each message would read the document from its start.
// It also holds the text that follows, since a small table takes many small reads.
class Bookmarked final : public io::Input {
 public:
  explicit Bookmarked(const io::Input& whole)
      : Input(whole.name(), whole.size(), whole.encoding()), whole_(whole) {}

  void read_at(std::uint64_t offset, std::span<char> into) const override {
    if (offset < held_begin_ || offset + into.size() > held_begin_ + held_.size()) {
      return whole_.read_at(offset, into);
    }
    held_.view().copy(into.data(), into.size(), offset - held_begin_);
  }
  [[nodiscard]] io::LinePlace line_before(std::uint64_t offset) const override {
    return offset >= mark_.offset ? mark_ : io::LinePlace();
  }
  void move_to(const format::Head& head) {
    mark_ = {head.part_begin, format::line_at(*this, head.part_begin, head.dialect.row_ends)};
    if (!held_.empty() && head.part_begin - held_begin_ < kHeldBytes / 2) return;
    held_begin_ = head.part_begin;
    held_.resize(std::min(kHeldBytes, size() - held_begin_));
    whole_.read_at(held_begin_, held_);
  }

 private:
  static constexpr std::uint64_t kHeldBytes = 64 * kKiB;

  const io::Input& whole_;
  io::LinePlace mark_;
  std::uint64_t held_begin_ = 0;
  Bytes held_;
};

// The tables of a document are worked on one by one, and reported as one.
Report with_each_table(const Table& table, const Layout& first, const format::Hints& hints,
                       const Work& work) {
  constexpr std::size_t kMaxWarnings = 100;
  Bookmarked input(*table.inputs.front());
  std::optional<Report> all;
  std::uint64_t more_warnings = 0;
  first.format->for_each_table(format::after_bom(input), hints, [&](const format::Head& head) {
    input.move_to(head);
    Layout layout{format::open_format(head), input.name(), input.encoding()};
    layout.add(input, true, hints);
    std::optional<Report> report = work(layout);
    if (!report) refuse_changed(table);
    Report& one = *report;
    if (!all) {
      all = std::move(one);
      return;
    }
    all->rows += one.rows;
    all->rows_written += one.rows_written;
    if (!all->disorder) all->disorder = one.disorder;
    for (std::string& warning : one.warnings) {
      if (all->warnings.size() < kMaxWarnings) {
        all->warnings.push_back(std::move(warning));
      } else {
        ++more_warnings;
      }
    }
  });
  if (more_warnings > 0) {
    all.value().warnings.push_back(fmt::format("{}: later tables bring {} more.", input.name(),
                                               counted(more_warnings, "warning")));
  }
  return std::move(all).value();
}

// Runs `work` if there are rows; and again, under a second detection, if they contradict the first.
// In a document, `check_first` reads every table before that, so a fault in the last leaves no
// output.
Report with_layout(const Table& table, const Work& work, const Work& check_first = nullptr) {
  format::Hints hints = hints_for(table.request);
  for (const bool is_retry : {false, true}) {
    hints.is_retry = is_retry;
    const Layout layout = lay_out(table.inputs, hints, tune(table.request.budget).codec_threads);
    if (layout.sources.empty()) return {};
    if (!layout.next_table.empty()) {
      if (check_first) with_each_table(table, layout, hints, check_first);
      return with_each_table(table, layout, hints, work);
    }
    if (std::optional<Report> report = work(layout)) return std::move(*report);
  }
  refuse_changed(table);
}

}  // namespace

Report sort(const Table& table, GrowingPipe* pipe, io::Output& output) {
  return with_layout(
      table, [&](const Layout& layout) { return sort_layout(table, layout, pipe, output); },
      std::bind_front(check_layout, table));
}

Report check(const Table& table) {
  return with_layout(table, std::bind_front(check_layout, table));
}

Report explain(const Table& table) {
  return with_layout(table, std::bind_front(explain_layout, table));
}

}  // namespace rowsort::table
