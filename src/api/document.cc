#include "api/document.h"

#include <optional>
#include <utility>

#include "base/fail.h"
#include "format/formats.h"
#include "format/text/lines.h"

namespace rowsort::api {
namespace {

// Counts lines on from the table in hand, or each message would read the document from its start.
class Bookmarked final : public io::Input {
 public:
  explicit Bookmarked(const io::Input& whole)
      : Input(whole.name(), whole.size(), whole.encoding()), whole_(whole) {}

  void read_at(std::uint64_t offset, std::span<char> into) const override {
    whole_.read_at(offset, into);
  }
  [[nodiscard]] io::LinePlace line_before(std::uint64_t offset) const override {
    return offset >= mark_.offset ? mark_ : io::LinePlace();
  }
  void move_to(const format::Head& head) {
    mark_ = {head.part_begin, format::line_at(*this, head.part_begin, head.dialect.row_ends)};
  }

 private:
  const io::Input& whole_;
  io::LinePlace mark_;
};

}  // namespace

Report with_each_table(OpenedTable& opened, const format::Hints& hints, const TableWork& work) {
  constexpr std::size_t kMaxWarnings = 100;
  Bookmarked input(*opened.inputs().front());
  std::optional<Report> all;
  std::uint64_t more_warnings = 0;
  const auto add = [&](const format::Head& head) {
    input.move_to(head);
    plan::Layout layout{format::open_format(head), input.name(), input.encoding()};
    layout.add(input, true, hints);
    plan::Table table(opened.request, std::move(layout), opened.monitor);
    Report one = work(table);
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
  };
  plan::Layout::detect(input, hints).format->for_each_table(format::after_bom(input), hints, add);
  if (more_warnings > 0) {
    all.value().warnings.push_back(fmt::format("{}: later tables bring {} more.", input.name(),
                                               counted(more_warnings, "warning")));
  }
  return std::move(all).value();
}

}  // namespace rowsort::api
