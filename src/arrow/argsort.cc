#include "arrow/argsort.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "arrow/values.h"
#include "keys/infer/inference.h"
#include "keys/unicode.h"
#include "pipeline/driver.h"

namespace rowsort::arrow {
namespace {

class OrderWriter : public ops::Writer {
 public:
  explicit OrderWriter(RowNumber* order) : next_(reinterpret_cast<char*>(order)) {}

 private:
  void commit(const sorting::SortedRows& rows) override {
    next_ = std::ranges::copy(rows.bytes, next_).out;
  }

  char* next_;
};

// What tells the rows apart, under `unique` with no key. It takes a row's number.
ops::RowContent row_content(const FramePlan& plan) {
  return [&plan, value = std::make_shared<Bytes>(), folded = std::string(),
          content = std::string()](std::string_view number) mutable -> std::string_view {
    const auto row = static_cast<std::uint64_t>(load<RowNumber>(number.data()));
    content.clear();
    for (const FramePlan::KeyColumn& source : plan.columns) {
      const Column& column = source.column;
      const ArrayChunk& chunk = column.chunk_at(row);
      Slot slot = kNullSlot;
      column.find_slots(chunk, row, {&slot, 1});
      if (slot == kNullSlot) {
        content += ',';
        continue;
      }
      value->resize(0);
      spell_value(column.type, chunk.values(), slot, *value);
      std::string_view text = value->view();
      if (plan.key.rules.ignore_case && column.type.kind == Kind::kText) {
        keys::fold_case(text, folded);
        text = folded;
      }
      content.append(std::to_string(text.size())).append(1, ':').append(text);
    }
    return content;
  };
}

std::vector<std::string> frame_warnings(const pipeline::Request& request, const FramePlan& plan,
                                        const pipeline::Driver& driver) {
  Report report;
  const keys::KeyPlan& key = driver.rows().key;
  const pipeline::TypeResolver& types = driver.types();
  for (std::size_t i = 0; i < key.keys.size(); ++i) {
    for (std::string& warning :
         keys::diagnose(key.keys[i], key.rules, key.types[i], types.encoded().columns[i],
                        types.profiled(i), [&](std::uint64_t row) { return plan.locate(row); })) {
      report.warnings.push_back(std::move(warning));
    }
    if (request.keys.empty()) continue;
    pipeline::warn_if_all_missing(plan.name, key, i, types.encoded().columns[i], report);
  }
  pipeline::enforce_strict(request, report);
  return std::move(report.warnings);
}

}  // namespace

Ordering argsort(const pipeline::Request& request, const FramePlan& plan, Monitor& monitor,
                 std::span<RowNumber> order) {
  if (plan.rows == 0) return {};
  const FrameSource source(plan);
  const Workload workload{source.size(), source.traits().mean_bytes, plan.columns.size()};
  pipeline::Driver driver({{&source}, plan.key, tune(request.budget, workload)}, request.selection,
                          monitor, request.selection.compares_rows ? row_content(plan) : nullptr);
  driver.sort();  // columns have no format to contradict
  Ordering ordering{.warnings = frame_warnings(request, plan, driver)};
  OrderWriter writer(order.data());
  ordering.rows = driver.write(writer);
  return ordering;
}

}  // namespace rowsort::arrow
