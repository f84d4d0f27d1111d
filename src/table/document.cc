#include "table/document.h"

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "format/formats.h"
#include "format/text/window.h"
#include "io/input/spool.h"
#include "table/planner.h"

namespace rowsort::table {
namespace {

// Writes to a spool from an offset on.
class SpoolOutput final : public io::Output {
 public:
  SpoolOutput(io::Spool& spool, std::uint64_t offset) : spool_(spool), offset_(offset) {}

  void write(std::string_view bytes) override {
    spool_.write_at(offset_, bytes);
    offset_ += bytes.size();
  }
  void commit() override {}

 private:
  io::Spool& spool_;
  std::uint64_t offset_;
};

// The document, with the tables that lie in rows sorted as far as they have been. It counts lines
// on from the table in hand, or each message would read it from its start. It also holds the text
// that follows, since a small table takes many small reads.
class Draft final : public io::Input {
 public:
  Draft(const io::Input& whole, std::uint64_t memory, const std::string& temp_dir)
      : Input(whole.name(), whole.size(), whole.encoding()),
        whole_(whole),
        copy_(memory, temp_dir) {}

  void read_at(std::uint64_t offset, std::span<char> into) const override {
    if (!holds(offset, into.size())) return read_far(offset, into);
    held_.view().copy(into.data(), into.size(), offset - held_begin_);
  }
  [[nodiscard]] io::LinePlace line_before(std::uint64_t offset) const override {
    return offset >= mark_.offset ? mark_ : io::LinePlace();
  }

  void move_to(const format::Head& head) {
    const std::uint64_t begin = head.part_begin;
    const format::RowEnds ends = head.dialect.row_ends;
    if (begin >= mark_.offset) {
      mark_ = {begin, format::line_at(*this, begin, ends)};
    } else {
      const io::LinePlace later = std::exchange(mark_, {begin, 0});
      mark_.line = later.line - format::line_at(*this, later.offset, ends);
    }
    if (holds(begin, std::min(kHeldBytes / 2, size() - begin))) return;
    held_begin_ = begin;
    held_.resize(std::min(kHeldBytes, size() - begin));
    read_far(held_begin_, held_);
  }

  // For a table's new text, which follows the copy until it is whole.
  SpoolOutput start_rewriting() {
    if (copy_.size() == 0) {
      SpoolOutput all(copy_, 0);
      format::copy_bytes({&whole_, 0, size()}, all);
    }
    return {copy_, size()};
  }

  // That text is as long as the old.
  void end_rewriting(const format::Head& head) {
    for (std::uint64_t at = head.part_begin; at < head.part_end; at += block_.size()) {
      block_.resize(std::min(kHeldBytes, head.part_end - at));
      copy_.read_at(size() + (at - head.part_begin), block_);
      copy_.write_at(at, block_.view());
      if (holds(at, block_.size())) {
        std::ranges::copy(block_, held_.begin() + (at - held_begin_));
      } else {
        held_.clear();
      }
    }
  }

 private:
  static constexpr std::uint64_t kHeldBytes = 64 * kKiB;

  [[nodiscard]] bool holds(std::uint64_t offset, std::uint64_t bytes) const {
    return offset >= held_begin_ && offset + bytes <= held_begin_ + held_.size();
  }
  void read_far(std::uint64_t offset, std::span<char> into) const {
    copy_.size() == 0 ? whole_.read_at(offset, into) : copy_.read_at(offset, into);
  }

  const io::Input& whole_;
  io::Spool copy_;  // empty until a table is rewritten
  io::LinePlace mark_;
  std::uint64_t held_begin_ = 0;
  Bytes held_;
  Bytes block_;
};

class JoinedReport {
 public:
  void add(Report one, bool is_in_row) {
    constexpr std::size_t kMaxWarnings = 100;
    std::vector<std::string> unfilled;
    for (std::string& warning : std::exchange(one.warnings, {})) {
      if (warning.find(" is missing in every row") != std::string::npos) {
        unfilled.push_back(std::move(warning));
      } else if (warnings_.size() == kMaxWarnings) {
        ++more_warnings_;
      } else if (std::ranges::count(warnings_, warning) == 0) {
        warnings_.push_back(std::move(warning));
      }
    }
    if (one.rows > 0) keep_common(unfilled);
    if (!disorder_) disorder_ = one.disorder;
    if (is_in_row) return;
    if (!all_) {
      all_ = std::move(one);
      return;
    }
    all_->rows += one.rows;
    all_->rows_written += one.rows_written;
  }

  Report finish(const std::string& name) && {
    Report all = std::move(all_).value_or(Report());
    all.disorder = std::move(disorder_);
    all.warnings = std::move(warnings_);
    if (unfilled_) all.warnings.insert(all.warnings.end(), unfilled_->begin(), unfilled_->end());
    if (more_warnings_ > 0) {
      all.warnings.push_back(
          fmt::format("{}: later tables bring {} more.", name, counted(more_warnings_, "warning")));
    }
    return all;
  }

 private:
  void keep_common(const std::vector<std::string>& unfilled) {
    if (!unfilled_) unfilled_ = unfilled;
    std::erase_if(*unfilled_,
                  [&](const auto& each) { return std::ranges::count(unfilled, each) == 0; });
  }

  std::optional<Report> all_;
  // The warnings of a key that has no value, which hold only if every table with rows brings them.
  std::optional<std::vector<std::string>> unfilled_;
  std::optional<Disorder> disorder_;
  std::vector<std::string> warnings_;
  std::uint64_t more_warnings_ = 0;
};

pipeline::Request only_ordering(pipeline::Request request) {
  request.selection = {};
  request.per = 0;
  request.per_key.clear();
  request.ties_on.clear();
  request.hints.window.clear();
  return request;
}

}  // namespace

Report work_on_document(const Table& document, const Layout& first, const format::Hints& hints,
                        const TableWork& work, TableTarget* target) {
  io::Output* const output = target == nullptr ? nullptr : &target->open_document(first);
  const io::Input& whole = *document.inputs.front();
  pipeline::Request request = document.request;
  request.strict = false;  // until the warnings are joined
  // For each of the draft and the result.
  const std::uint64_t memory = std::min(request.budget.memory / 16, 2 * whole.size());
  if (output != nullptr) request.budget.spooled += 2 * memory;
  const pipeline::Request inner = only_ordering(request);
  Draft draft(whole, memory, request.budget.temp_dir);
  io::Spool result(memory, request.budget.temp_dir);
  const auto sorted = io::gather_writes(std::make_unique<SpoolOutput>(result, 0));
  OneOutput in_result(*sorted);

  JoinedReport report;
  std::uint64_t end = 0;
  first.format->for_each_table(format::after_bom(whole), hints, [&](const format::Head& head) {
    draft.move_to(head);
    Layout layout{format::open_format(head), draft.name(), draft.encoding()};
    layout.add(draft, true, hints);
    const Table table{head.is_in_row ? inner : request, document.inputs, document.monitor};
    std::optional<Report> one;
    if (head.is_in_row && output != nullptr) {
      SpoolOutput rewritten = draft.start_rewriting();
      OneOutput in_draft(rewritten);
      one = work(table, layout, &in_draft);
      if (one) draft.end_rewriting(head);
    } else {
      one = work(table, layout, output == nullptr ? nullptr : &in_result);
      end = std::min(head.part_end, whole.size());
    }
    if (!one) refuse_changed(document);
    report.add(std::move(*one), head.is_in_row);
  });
  Report all = std::move(report).finish(whole.name());
  pipeline::enforce_strict(document.request, all);
  if (output != nullptr) {
    sorted->commit();
    const auto text = io::spooled_input(whole.name(), result, 0, whole.encoding());
    format::copy_bytes({text.get(), 0, text->size()}, *output);
    format::copy_bytes({&whole, end, whole.size()}, *output);
  }
  return all;
}

void refuse_changed(const Table& table) {
  fail(kInput, "{}: it changed while it was being read.", table.inputs.front()->name());
}

}  // namespace rowsort::table
