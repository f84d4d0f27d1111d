#include "engine/pipeline.h"

#include <algorithm>
#include <numeric>

#include "engine/bucket_sort.h"
#include "engine/frame.h"
#include "engine/order_check.h"
#include "engine/parent_tree.h"
#include "engine/pass.h"
#include "engine/planner.h"
#include "engine/verdict.h"

namespace rowsort::engine {
namespace {

constexpr std::size_t kBucketsInFirstSample = 64;

// One table that has rows, under one dialect.
class Pipeline {
 public:
  Pipeline(const Request& request, Layout layout, io::Monitor& monitor)
      : request_(request),
        monitor_(monitor),
        layout_(std::move(layout)),
        plan_(make_plan(request, layout_)),
        tuning_(tune(request.budget,
                     {layout_.data_bytes(), plan_.mean_row_bytes, plan_.keys.size()})) {}

  Report sort(io::Output& output) {
    if (plan_.has_parent_column()) return sort_by_parent(output);
    guess();
    if (buckets() > kBucketsInFirstSample) {
      sample_ = sample_rows(plan_, layout_.stretches, buckets(), tuning_);
    }
    std::optional<BucketSort> sorter;
    Findings findings;
    settle([&] {
      sorter.reset();
      sorter.emplace(forecast(sample_, plan_, tuning_), tuning_, plan_.selection, monitor_);
      sorter->deal([&](const Tuning& tuning, const StageFactory& dealers) {
        findings = read({.keys = true}, tuning, dealers);
      });
      return findings;
    });
    sample_ = {};
    return write(sorter.value(), output);  // NOLINT(bugprone-unchecked-optional-access)
  }

  Report check() {
    if (plan_.has_parent_column()) {
      report_.disorder = read_tree().disorder(plan_, layout_, tuning_.row_limit);
      return report_;
    }
    guess();
    OrderCheck order(plan_.selection.unique);
    settle([&] {
      order = OrderCheck(plan_.selection.unique);
      return read_keys([&](Crew&) { return order.stage(); });
    });
    if (const auto& first = order.first()) {
      report_.disorder = describe_disorder(plan_, layout_, *first, tuning_.row_limit);
    }
    return report_;
  }

  Report explain() {
    surveys_every_key_ = true;
    if (plan_.has_parent_column()) {
      read_tree();
    } else {
      guess();
      settle([&] { return read_keys(nullptr); });
    }
    return report_;
  }

 private:
  [[nodiscard]] std::size_t buckets() const {
    return likely_buckets(plan_, layout_.data_bytes(), tuning_);
  }

  // Surveying is slow and serial, and about a thousand rows are enough to guess the types.
  void guess() {
    sample_ = sample_rows(plan_, layout_.stretches, kBucketsInFirstSample, tuning_);
    guess_readings(sample_, tuning_, plan_);
  }

  Findings read(const Errand& errand, const Tuning& tuning, const StageFactory& stages) {
    monitor_.begin(passes_++ == 0 ? "reading" : "reading again", layout_.data_bytes());
    return run_pass(plan_, layout_.stretches, errand, tuning, monitor_, stages).findings;
  }

  Findings read_keys(const StageFactory& stages) {
    return read({.keys = true}, fit_chunks(tuning_, forecast(sample_, plan_, tuning_)), stages);
  }

  // Runs `pass` under the sample's readings, and again if the whole table has others. Then makes
  // the report.
  void settle(const std::function<Findings()>& pass) {
    Evidence evidence(pass());
    Errand survey{.surveyed = evidence.unconfirmed(plan_)};
    if (surveys_every_key_) {
      survey.surveyed.resize(plan_.keys.size());
      std::iota(survey.surveyed.begin(), survey.surveyed.end(), 0);
    }
    if (!survey.surveyed.empty() &&
        evidence.take_survey(survey.surveyed, read(survey, tuning_, nullptr), plan_)) {
      evidence.take_second_pass(pass());
    }
    report_ = report_layout(request_, plan_, layout_);
    report_rows(
        plan_, evidence, layout_.stretches.front().data.input->name(),
        [&](std::uint64_t place) { return layout_.locate(place); }, report_);
    enforce_strict(request_, report_);
  }

  ParentTree read_tree() {
    guess();
    const std::uint64_t memory = tuning_.tree_bytes;
    Nodes nodes(memory);
    settle([&] {
      nodes = Nodes(memory);
      return read_keys([&](Crew&) { return nodes.stage(); });
    });
    monitor_.begin("linking", 0);
    ParentTree tree(nodes, plan_, layout_, tuning_.row_limit, report_);
    enforce_strict(request_, report_);
    return tree;
  }

  Report sort_by_parent(io::Output& output) {
    const ParentTree tree = read_tree();
    tuning_.memory -= std::min(tuning_.memory / 2, tree.resident_bytes());
    BucketSort sorter(tree.forecast(buckets(), layout_.data_bytes()), tuning_, tree.selection(),
                      monitor_);
    sorter.deal([&](const Tuning& tuning, const StageFactory& dealers) {
      read({}, tuning, tree.ranked(dealers));
    });
    return write(sorter, output);
  }

  Report write(BucketSort& sorter, io::Output& output) {
    const bool writes_all = !plan_.selection.unique && !plan_.selection.limit;
    if (writes_all) output.expect(layout_.stretches.front().data.begin + layout_.data_bytes());
    write_top(layout_, request_.hides_first_line, output);
    if (plan_.dialect.indented && !writes_all) {
      // The sorter counts threads.
      RowCounter counter(plan_.dialect, output);
      sorter.write(counter);
      report_.rows_written = counter.rows();
    } else {
      const std::uint64_t written = sorter.write(output);
      report_.rows_written = writes_all ? report_.rows : written;
    }
    write_footers(layout_, output);
    return report_;
  }

  const Request& request_;
  io::Monitor& monitor_;
  Layout layout_;
  Plan plan_;
  Tuning tuning_;
  RowSample sample_;
  bool surveys_every_key_ = false;
  int passes_ = 0;
  Report report_;
};

template <class Action>
Report run(const Request& request, const io::Inputs& inputs, io::Monitor& monitor, Action action) {
  table::Hints hints = hints_for(request);
  const auto attempt = [&] {
    Layout layout = lay_out(inputs, hints);
    if (layout.stretches.empty()) return Report();
    Pipeline pipeline(request, std::move(layout), monitor);
    return action(pipeline);
  };
  try {
    return attempt();
  } catch (const table::IllFormedQuotes&) {
    hints.tabs_are_unquoted = true;
    return attempt();
  }
}

}  // namespace

Report sort(const Request& request, const io::Inputs& inputs, io::Output& output,
            io::Monitor& monitor) {
  if (std::ranges::none_of(inputs, [](const auto& input) { return has_rows(*input); })) {
    // There is at most a byte order mark to keep.
    copy_rows({inputs.front().get(), 0, inputs.front()->size()}, "", output);
  }
  return run(request, inputs, monitor, [&](Pipeline& pipeline) { return pipeline.sort(output); });
}

Report check(const Request& request, const io::Inputs& inputs, io::Monitor& monitor) {
  return run(request, inputs, monitor, [](Pipeline& pipeline) { return pipeline.check(); });
}

Report explain(const Request& request, const io::Inputs& inputs, io::Monitor& monitor) {
  return run(request, inputs, monitor, [](Pipeline& pipeline) { return pipeline.explain(); });
}

}  // namespace rowsort::engine
