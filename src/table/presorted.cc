#include "table/presorted.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "pipeline/order_check.h"
#include "pipeline/source_marks.h"
#include "sort/merger.h"
#include "table/planner.h"
#include "table/streamed_table.h"
#include "table/text_writer.h"

namespace rowsort::table {
namespace {

class PresortedMerge {
 public:
  PresortedMerge(const pipeline::Request& request, StreamedTable& table, Monitor& monitor)
      : request_(request), table_(table), monitor_(monitor) {}

  Report write(TableTarget& target);

 private:
  class Input;

  StreamedTable::Readers& readers(unsigned thread);
  void count_decoder(int change);

  const pipeline::Request& request_;
  StreamedTable& table_;
  Monitor& monitor_;
  const Tuning& tuning_ = table_.rows.tuning;
  const ops::Selection selection_ = selection_for(request_, table_.layout);
  std::uint64_t decoders_ = 0;  // of streams that no longer take turns
  std::vector<std::unique_ptr<StreamedTable::Readers>> readers_;  // for each thread
};

class PresortedMerge::Input : public sorting::MergeSource {
 public:
  Input(PresortedMerge& all, std::size_t index) : all_(all), index_(index) {}

  void read(sorting::KeyedBlock& block, std::size_t bytes, unsigned thread) override {
    while (block.ends.empty() && read_block(block, bytes, all_.readers(thread))) continue;
  }

  [[nodiscard]] bool may_wait() const override {
    return stream() != nullptr && stream()->may_wait();
  }

  void on_disorder(const sorting::KeyedBlock& block, std::size_t row) override {
    const auto offset_of = [&](std::size_t each) {
      if (!offsets_.empty()) return offsets_[each];
      return first_offset_ + (each == 0 ? 0 : block.ends[each - 1].payload);
    };
    const pipeline::Inversion inversion{row == 0 ? offset_before_ : offset_of(row - 1),
                                        offset_of(row)};
    fail(kInput, "{}. Leave out --presorted to sort inputs that are not in order.",
         describe_disorder(all_.table_.rows, inversion, all_.monitor_).message);
  }

 private:
  [[nodiscard]] io::StreamInput* stream() const { return all_.table_.streams[index_]; }

  // Returns false at the end. The block stays empty if it read no row that is to be written.
  bool read_block(sorting::KeyedBlock& block, std::size_t bytes, StreamedTable::Readers& readers) {
    StreamedTable& table = all_.table_;
    const auto text_bytes =
        static_cast<std::uint64_t>(table.types.text_share() * static_cast<double>(bytes));
    const bool has_rows = table.read(index_, 1 + text_bytes, readers, all_.monitor_);
    set_has_decoder(has_rows && stream() != nullptr && stream()->takes_turns() &&
                    stream()->has_gaps());
    if (has_rows && readers.keyed.rows().size > 0) {
      copy(readers.keyed.rows(), !readers.keyed.remarks().empty() || all_.selection_.has_window,
           block);
    }
    return has_rows;
  }

  void set_has_decoder(bool has_decoder) {
    if (std::exchange(has_decoder_, has_decoder) == has_decoder) return;
    all_.count_decoder(has_decoder ? 1 : -1);
  }

  void copy(const sorting::KeyedBatch& rows, bool has_gaps, sorting::KeyedBlock& block) {
    const std::size_t last = rows.size - 1;
    const std::uint32_t begin = rows.payload_begins[0];
    block.keys.append({rows.keys, rows.key_ends[last]});
    block.ends.resize(rows.size);
    offsets_.clear();
    const bool marks = all_.selection_.marks_sources;
    const std::uint32_t source = all_.table_.layout.sources[index_].index;
    if (has_gaps || marks || rows.row_begins != nullptr) {
      for (std::size_t i = 0; i <= last; ++i) {
        if (marks) pipeline::append_mark({source, rows.payload_size(i)}, block.payloads);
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
  Buffer<std::uint64_t> offsets_;  // of each of its rows, unless they lie there as in the input
};

StreamedTable::Readers& PresortedMerge::readers(unsigned thread) {
  if (!readers_[thread]) readers_[thread] = std::make_unique<StreamedTable::Readers>(table_.rows);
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

Report PresortedMerge::write(TableTarget& target) {
  constexpr std::uint64_t kBytesPerSource = 3 * kKiB;
  constexpr std::uint64_t kUsualBytes = 6 * kMiB;
  const bool is_all_here =
      std::ranges::count(table_.streams, nullptr) == std::ssize(table_.streams);
  monitor_.begin("merging", is_all_here ? table_.layout.data_bytes() : 0);

  const std::unique_ptr<ops::Writer> writer = target.open_writer(table_.contents(request_));
  const ops::SinkChain sinks(selection_, content_to_compare(request_, table_.layout), false,
                             monitor_, *writer);
  writer->start(is_all_here && selection_.keeps_all() ? std::optional(table_.rows.size())
                                                      : std::nullopt);

  std::vector<std::unique_ptr<sorting::MergeSource>> sources;
  sources.reserve(table_.streams.size());
  for (std::size_t i = 0; i < table_.streams.size(); ++i)
    sources.push_back(std::make_unique<Input>(*this, i));
  const sorting::MergePlan merging{
      .demand = demand_of(selection_),
      .memory =
          std::min(std::max(kUsualBytes, kBytesPerSource * sources.size()), tuning_.memory / 3 * 2),
      .threads = table_.takes_turns ? 1 : tuning_.threads,
      .flush = [&] { writer->flush(); }};
  readers_.resize(merging.threads);
  merge(sources, merging, sinks.first());
  table_.end_streams(!sinks.first().is_full());
  sinks.first().end_ties();

  Report report = table_.types.report();
  writer->finish();
  report.rows_written = writer->rows();
  return report;
}

}  // namespace

Report merge_presorted(const pipeline::Request& request, const io::Inputs& inputs, Monitor& monitor,
                       TableTarget& target) {
  const std::unique_ptr<StreamedTable> table = StreamedTable::open(request, inputs, monitor);
  return table ? PresortedMerge(request, *table, monitor).write(target) : Report();
}

}  // namespace rowsort::table
