#include "ops/presorted.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "ops/early_types.h"
#include "ops/frame.h"
#include "ops/merger.h"
#include "ops/order_check.h"
#include "ops/sinks.h"
#include "plan/added_columns.h"
#include "plan/planner.h"

namespace rowsort::ops {
namespace {

// Null if the input is whole.
io::StreamInput* still_arriving(io::Input& input) {
  return input.is_whole() ? nullptr : dynamic_cast<io::StreamInput*>(&input);
}

// A stream's first lines may all be its top, as in a genome's header. It then needs more.
plan::Layout lay_out_streams(const io::Inputs& inputs, const format::Hints& hints) {
  for (;;) {
    plan::Layout layout = plan::lay_out(inputs, hints);
    bool has_grown = false;
    auto range = layout.ranges.begin();
    for (const auto& input : inputs) {
      if (!plan::has_rows(*input)) continue;
      const std::uint64_t top = range++->data.begin;
      io::StreamInput* const stream = still_arriving(*input);
      if (stream == nullptr || 4 * top < 3 * stream->size()) continue;
      if (top > hints.row_limit) {
        fail(kLimit, "{}: what stands above a stream's first row cannot be longer than {}",
             stream->name(), format::row_limit_advice(hints.row_limit));
      }
      const std::uint64_t size = stream->size();
      for (std::uint64_t bytes = 2 * size;
           stream->size() <= size && !stream->is_whole() && bytes <= 4 * hints.row_limit;
           bytes *= 2) {
        stream->receive_start(UINT64_MAX, bytes, hints.row_limit);
      }
      has_grown = has_grown || stream->size() > size;
    }
    if (!has_grown) return layout;
  }
}

scan::Plan plan_merge(const plan::Request& request, const plan::Layout& layout) {
  scan::Plan plan = plan::make_plan(request, layout);
  if (plan.key.numbers_rows()) {
    fail(kUsage,
         "row() does not combine with --presorted, which does not count an input's rows before it "
         "reads the next input");
  }
  return plan;
}

class PresortedMerge {
 public:
  PresortedMerge(const plan::Request& request, const io::Inputs& inputs, const format::Hints& hints,
                 plan::Layout layout, Monitor& monitor)
      : request_(request),
        monitor_(monitor),
        layout_(std::move(layout)),
        plan_(plan_merge(request, layout_)),
        tuning_(plan_.tune(request.budget, kAnySize)),
        rows_(open_rows(inputs, hints)),
        types_(request, layout_, plan_, tuning_, rows_) {}

  Report write(io::Output& output);

 private:
  class Source;

  // The size of a stream is not known, and the tuning for a large table suits any.
  static constexpr std::uint64_t kAnySize = 1024 * kMiB;

  struct Readers {
    BlockReader keyed;
    BlockReader profiler;
  };

  std::vector<RowStream> open_rows(const io::Inputs& inputs, const format::Hints& hints);
  Readers& readers(unsigned thread);
  void count_decoder(int change);
  void end_streams(bool has_read_all);

  const plan::Request& request_;
  Monitor& monitor_;
  plan::Layout layout_;
  scan::Plan plan_;
  Tuning tuning_;
  std::vector<io::StreamInput*> streams_;  // for each range; null if its input is whole
  bool takes_turns_ = false;
  std::uint64_t decoders_ = 0;  // of streams that no longer take turns
  std::vector<RowStream> rows_;
  EarlyTypes types_;
  plan::Remarks remarks_{tuning_.temp_dir};
  std::vector<std::unique_ptr<Readers>> readers_;  // for each thread
};

class PresortedMerge::Source : public MergeSource {
 public:
  Source(PresortedMerge& all, std::size_t index) : all_(all), index_(index) {}

  void read(KeyedBlock& block, std::size_t bytes, unsigned thread) override {
    while (block.ends.empty() && read_block(block, bytes, all_.readers(thread))) continue;
  }

  [[nodiscard]] bool may_wait() const override {
    return stream() != nullptr && stream()->may_wait();
  }

  void on_disorder(const KeyedBlock& block, std::size_t row) override {
    const auto offset_of = [&](std::size_t each) {
      if (!offsets_.empty()) return offsets_[each];
      return first_offset_ + (each == 0 ? 0 : block.ends[each - 1].payload);
    };
    const scan::Inversion inversion{row == 0 ? offset_before_ : offset_of(row - 1), offset_of(row)};
    const auto explain = [&](std::uint64_t offset) {
      return scan::explain_row(all_.plan_, all_.layout_.rows_at(offset), all_.tuning_);
    };
    fail(kInput, "{}. Leave out --presorted to sort inputs that are not in order.",
         describe_disorder(all_.layout_, all_.plan_.key, explain, inversion).message);
  }

 private:
  [[nodiscard]] io::StreamInput* stream() const { return all_.streams_[index_]; }

  // Returns false at the end. The block stays empty if all that it read was remarks.
  bool read_block(KeyedBlock& block, std::size_t bytes, Readers& readers) {
    RowStream& rows = all_.rows_[index_];
    rows.drop_old_rows();
    const std::uint64_t first_rows = left_after(all_.types_.first_rows_end(index_), rows.end());
    std::uint64_t text_bytes = std::min(
        1 + static_cast<std::uint64_t>(all_.types_.text_share() * static_cast<double>(bytes)),
        all_.tuning_.chunk_bytes);
    if (first_rows > 0) text_bytes = std::min(text_bytes, first_rows);
    const bool has_rows = read_rows(rows, readers.keyed, text_bytes);
    set_has_decoder(has_rows && stream() != nullptr && stream()->takes_turns() &&
                    stream()->has_gaps());
    if (!has_rows) return false;
    if (const std::string_view remarks = readers.keyed.remarks(); !remarks.empty()) {
      all_.remarks_.add(*all_.layout_.ranges[index_].data.input, remarks);
    }
    if (readers.keyed.rows().size == 0) return true;
    all_.types_.take(rows, first_rows > 0, readers.keyed, readers.profiler);
    copy(readers.keyed.rows(), !readers.keyed.remarks().empty(), block);
    all_.monitor_.advance(rows.end() - rows.begin());
    return true;
  }

  bool read_rows(RowStream& rows, BlockReader& reader, std::uint64_t bytes) const {
    try {
      return rows.read(reader, bytes);
    } catch (const format::Misread& misread) {
      fail(kInput,
           "{}: a row here or soon after contradicts the first rows, from which --presorted takes "
           "the format. {}eave out --presorted.",
           all_.layout_.locate(all_.layout_.ranges[index_].first_offset + rows.end()),
           misread.cure.empty() ? "L" : std::string(misread.cure) + ", or l");
    }
  }

  void set_has_decoder(bool has_decoder) {
    if (std::exchange(has_decoder_, has_decoder) == has_decoder) return;
    all_.count_decoder(has_decoder ? 1 : -1);
  }

  void copy(const sorting::KeyedBatch& rows, bool has_gaps, KeyedBlock& block) {
    const std::size_t last = rows.size - 1;
    const std::uint32_t begin = rows.payload_begins[0];
    block.keys.append({rows.keys, rows.key_ends[last]});
    block.ends.resize(rows.size);
    offsets_.clear();
    if (has_gaps) {
      for (std::size_t i = 0; i <= last; ++i) {
        block.payloads.append(rows.payload(i));
        block.ends[i] = {rows.key_ends[i], static_cast<std::uint32_t>(block.payloads.size())};
        offsets_.push_back(rows.offset(i));
      }
    } else {
      block.payloads.append({rows.payloads + begin, rows.payload_ends[last] - begin});
      for (std::size_t i = 0; i <= last; ++i) {
        block.ends[i] = {rows.key_ends[i], rows.payload_ends[i] - begin};
      }
    }
    first_offset_ = rows.offset(0);
    offset_before_ = std::exchange(last_offset_, rows.offset(last));
  }

  PresortedMerge& all_;
  std::size_t index_;
  bool has_decoder_ = false;
  // Of the last block's first and last rows, and of the row before it.
  std::uint64_t first_offset_ = 0;
  std::uint64_t last_offset_ = 0;
  std::uint64_t offset_before_ = 0;
  Buffer<std::uint64_t> offsets_;  // of each of its rows, if remarks lay between them
};

std::vector<RowStream> PresortedMerge::open_rows(const io::Inputs& inputs,
                                                 const format::Hints& hints) {
  std::vector<RowStream> rows;
  rows.reserve(layout_.ranges.size());
  for (const auto& input : inputs) {
    if (!plan::has_rows(*input)) continue;
    const auto* const stream = dynamic_cast<const io::StreamInput*>(input.get());
    takes_turns_ = takes_turns_ || (stream != nullptr && stream->takes_turns());
    streams_.push_back(still_arriving(*input));
    rows.emplace_back(layout_.ranges[rows.size()], streams_.back(), layout_.format_of(*input),
                      hints);
  }
  return rows;
}

PresortedMerge::Readers& PresortedMerge::readers(unsigned thread) {
  if (!readers_[thread]) {
    readers_[thread].reset(new Readers{{plan_, tuning_, {.keys = true}},
                                       {plan_, tuning_, profiling_every_key(plan_.key)}});
  }
  return *readers_[thread];
}

void PresortedMerge::count_decoder(int change) {
  constexpr std::uint64_t kMinDecoderBytes = 384 * kKiB;
  decoders_ += static_cast<std::uint64_t>(change);
  if (decoders_ * kMinDecoderBytes <= std::max(tuning_.memory, kMinBudget / 2)) return;
  fail(kLimit,
       "the rows of more than {} interleave, and each needs memory for its decoder. Give a larger "
       "--memory, or leave out --presorted.",
       counted(decoders_ - 1, "compressed input"));
}

// Whether a stream has ended when a limit is reached is a matter of timing, so it has no footer.
// So is which remarks have been read.
void PresortedMerge::end_streams(bool has_read_all) {
  if (!has_read_all) remarks_.clear();
  for (std::size_t i = 0; i < streams_.size(); ++i) {
    if (streams_[i] == nullptr) continue;
    if (has_read_all) {
      layout_.count_footer(*streams_[i], *rows_[i].footer());
    } else {
      layout_.ranges[i].data.end = streams_[i]->size();
    }
  }
}

Report PresortedMerge::write(io::Output& output) {
  constexpr std::uint64_t kBytesPerSource = 3 * kKiB;
  constexpr std::uint64_t kUsualBytes = 6 * kMiB;
  const plan::Selection& selection = request_.selection;
  const bool is_all_here = std::ranges::count(streams_, nullptr) == std::ssize(streams_);
  if (is_all_here && !selection.unique && !selection.limit) {
    output.expect(layout_.ranges.front().data.begin + layout_.data_bytes());
  }
  monitor_.begin("merging", is_all_here ? layout_.data_bytes() : 0);

  format::Anomalies any;  // may yet be found
  any.fill({.count = 1});
  const auto appender = plan::make_appender(selection, layout_);
  const auto frame =
      open_frame({request_, layout_, plan_.key, remarks_}, any, appender.get(), output);
  std::uint64_t written = 0;
  const auto sink = make_sink(selection, {content_to_compare(request_, layout_), appender.get()},
                              monitor_, *frame, written);

  std::vector<std::unique_ptr<MergeSource>> sources;
  sources.reserve(rows_.size());
  for (std::size_t i = 0; i < rows_.size(); ++i)
    sources.push_back(std::make_unique<Source>(*this, i));
  const MergePlan merging{
      .demand = demand_of(selection),
      .memory =
          std::min(std::max(kUsualBytes, kBytesPerSource * sources.size()), tuning_.memory / 3 * 2),
      .threads = takes_turns_ ? 1 : tuning_.threads,
      .flush = [&] { output.flush(); }};
  readers_.resize(merging.threads);
  merge(sources, merging, *sink);
  end_streams(!sink->is_full());
  sink->end_ties();

  Report report = types_.report();
  frame->commit();
  report.rows_written = written;
  return report;
}

}  // namespace

Report merge_presorted(const plan::Request& request, const io::Inputs& inputs, Monitor& monitor,
                       io::Output& output) {
  format::Hints hints = plan::hints_for(request);
  std::optional<PresortedMerge> merge;
  while (!merge) {
    try {
      plan::Layout layout = lay_out_streams(inputs, hints);
      if (layout.ranges.empty()) return {};
      if (inputs.size() > 1) layout.require_one_table();
      if (!layout.next_table.empty()) refuse_document(layout.first_name);
      merge.emplace(request, inputs, hints, std::move(layout), monitor);
    } catch (const format::Misread&) {
      if (std::exchange(hints.is_retry, true)) throw;
    }
  }
  return merge->write(output);
}

}  // namespace rowsort::ops
