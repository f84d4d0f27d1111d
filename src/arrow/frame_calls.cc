#include "arrow/frame_calls.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "arrow/column_reader.h"
#include "pipeline/key_report.h"

namespace rowsort::arrow {
namespace {

class OrderWriter : public ops::Writer {
 public:
  explicit OrderWriter(std::span<const std::span<RowNumber>> columns) : columns_(columns) {}

 private:
  void commit(const sorting::SortedRows& rows) override {
    std::memcpy(&columns_[0][done_], rows.bytes.data(), rows.bytes.size());
    const auto added = columns_.subspan(1);
    for (std::size_t i = 0; i < rows.size * added.size(); ++i) {
      added[i % added.size()][done_ + i / added.size()] = static_cast<RowNumber>(rows.numbers[i]);
    }
    done_ += rows.size;
  }

  std::span<const std::span<RowNumber>> columns_;
  std::size_t done_ = 0;
};

// What tells the rows apart, under `unique` with no key. It takes a row's number.
ops::RowContent row_content(const FramePlan& plan) {
  return [&plan, content = std::string()](std::string_view number) mutable -> std::string_view {
    content.clear();
    spell_row(plan.columns, load<RowNumber>(number.data()), plan.key.rules.ignore_case, content);
    return content;
  };
}

// Columns have no format to contradict, so the driver's scans cannot fail.
template <class Work>
Report with_driver(const pipeline::Request& request, const FramePlan& plan, Monitor& monitor,
                   Work work) {
  if (plan.rows == 0) return report_on(request, plan, nullptr);
  const FrameSource source(plan);
  const Workload workload{source.size(), source.traits().mean_bytes,
                          plan.key.keys.size() + plan.key.terms.size()};
  pipeline::Driver driver({{&source}, plan.key, tune(request.budget, workload)}, request.selection,
                          monitor, request.selection.compares_rows ? row_content(plan) : nullptr);
  return work(driver);
}

}  // namespace

Report report_on(const pipeline::Request& request, const FramePlan& plan,
                 const pipeline::Driver* driver) {
  Report report;
  report.format = "arrow";
  report.columns = plan.names.size();
  report.column_names = plan.names;
  if (driver == nullptr) return report;
  report.rows = driver->types().encoded().rows;
  const pipeline::RowSet& rows = driver->rows();
  pipeline::report_keys({request, plan.name, rows.key, driver->types(),
                         [&](std::uint64_t offset) { return rows.locate(offset); }},
                        report);
  for (KeyReport& key : report.keys) {
    if (key.position > report.columns) key.position = 0;  // a nested field
  }
  pipeline::enforce_strict(request, report);
  report.disorder = driver->disorder();
  return report;
}

Report argsort(const pipeline::Request& request, const FramePlan& plan, Monitor& monitor,
               std::span<const std::span<RowNumber>> columns) {
  return with_driver(request, plan, monitor, [&](pipeline::Driver& driver) {
    driver.sort();
    Report report = report_on(request, plan, &driver);
    OrderWriter writer(columns);
    report.rows_written = driver.write(writer);
    return report;
  });
}

Report check(const pipeline::Request& request, const FramePlan& plan, Monitor& monitor) {
  return with_driver(request, plan, monitor, [&](pipeline::Driver& driver) {
    driver.check();
    return report_on(request, plan, &driver);
  });
}

Report explain(const pipeline::Request& request, const FramePlan& plan, Monitor& monitor) {
  return with_driver(request, plan, monitor, [&](pipeline::Driver& driver) {
    driver.profile();
    return report_on(request, plan, &driver);
  });
}

}  // namespace rowsort::arrow
