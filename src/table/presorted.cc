#include "table/presorted.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "pipeline/order_check.h"
#include "sort/merger.h"
#include "table/early_types.h"
#include "table/planner.h"
#include "table/text_writer.h"

namespace rowsort::table {
namespace {

// Null if the input is whole.
io::StreamInput* still_arriving(io::Input& input) {
  return input.is_whole() ? nullptr : dynamic_cast<io::StreamInput*>(&input);
}

// A stream's first lines may all be its top, as in a genome's header. It then needs more.
Layout lay_out_streams(const io::Inputs& inputs, const format::Hints& hints) {
  for (;;) {
    Layout layout = lay_out(inputs, hints);
    bool has_grown = false;
    auto source = layout.sources.begin();
    for (const auto& input : inputs) {
      if (!has_rows(*input)) continue;
      const std::uint64_t top = source++->begin;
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

pipeline::RowSet plan_merge(const pipeline::Request& request, const Layout& layout) {
  // The size of a stream is not known, and the tuning for a large table suits any.
  pipeline::RowSet rows = plan_rows(request, layout, 1024 * kMiB);
  if (rows.key.numbers_rows()) {
    fail(kUsage,
         "row() does not combine with --presorted, which does not count an input's rows before it "
         "reads the next input");
  }
  return rows;
}

class PresortedMerge {
 public:
  PresortedMerge(const pipeline::Request& request, const io::Inputs& inputs,
                 const format::Hints& hints, Layout layout, Monitor& monitor)
      : request_(request),
        monitor_(monitor),
        layout_(std::move(layout)),
        rows_(plan_merge(request, layout_)),
        row_streams_(open_rows(inputs, hints)),
        types_(request, layout_, rows_, monitor, row_streams_) {}

  Report write(io::Output& output);

 private:
  class Input;

  struct Readers {
    BlockReader keyed;
    BlockReader profiler;
  };

  std::vector<RowStream> open_rows(const io::Inputs& inputs, const format::Hints& hints);
  Readers& readers(unsigned thread);
  void count_decoder(int change);
  void end_streams(bool has_read_all);

  const pipeline::Request& request_;
  Monitor& monitor_;
  Layout layout_;
  pipeline::RowSet rows_;
  const Tuning& tuning_ = rows_.tuning;
  std::vector<io::StreamInput*> streams_;  // for each source; null if its input is whole
  bool takes_turns_ = false;
  std::uint64_t decoders_ = 0;  // of streams that no longer take turns
  std::vector<RowStream> row_streams_;
  EarlyTypes types_;
  pipeline::Remarks remarks_{tuning_.temp_dir, layout_.encoding};
  std::vector<std::unique_ptr<Readers>> readers_;  // for each thread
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
         describe_disorder(all_.rows_, inversion, all_.monitor_).message);
  }

 private:
  [[nodiscard]] io::StreamInput* stream() const { return all_.streams_[index_]; }

  // Returns false at the end. The block stays empty if all that it read was remarks.
  bool read_block(sorting::KeyedBlock& block, std::size_t bytes, Readers& readers) {
    RowStream& rows = all_.row_streams_[index_];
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
      all_.remarks_.add(all_.layout_.sources[index_], remarks);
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
           all_.layout_.sources[index_].locate(rows.end()),
           misread.cure.empty() ? "L" : std::string(misread.cure) + ", or l");
    }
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
  rows.reserve(layout_.sources.size());
  for (const auto& input : inputs) {
    if (!has_rows(*input)) continue;
    const auto* const stream = dynamic_cast<const io::StreamInput*>(input.get());
    takes_turns_ = takes_turns_ || (stream != nullptr && stream->takes_turns());
    streams_.push_back(still_arriving(*input));
    rows.emplace_back(layout_.sources[rows.size()], streams_.back(), hints);
  }
  return rows;
}

PresortedMerge::Readers& PresortedMerge::readers(unsigned thread) {
  if (!readers_[thread]) {
    readers_[thread].reset(
        new Readers{{rows_, {.keys = true}}, {rows_, profiling_every_key(rows_.key)}});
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
      layout_.count_footer(layout_.sources[i], *row_streams_[i].footer());
    } else {
      layout_.sources[i].end = streams_[i]->size();
    }
  }
}

Report PresortedMerge::write(io::Output& output) {
  constexpr std::uint64_t kBytesPerSource = 3 * kKiB;
  constexpr std::uint64_t kUsualBytes = 6 * kMiB;
  const ops::Selection& selection = request_.selection;
  const bool is_all_here = std::ranges::count(streams_, nullptr) == std::ssize(streams_);
  monitor_.begin("merging", is_all_here ? layout_.data_bytes() : 0);

  format::Anomalies any;  // may yet be found
  any.fill({.count = 1});
  TableWriter writer({request_, layout_, rows_.key, remarks_, any}, output);
  const ops::SinkChain sinks(selection, content_to_compare(request_, layout_), false, monitor_,
                             writer);
  writer.start(is_all_here && selection.keeps_all() ? std::optional(rows_.size()) : std::nullopt);

  std::vector<std::unique_ptr<sorting::MergeSource>> sources;
  sources.reserve(row_streams_.size());
  for (std::size_t i = 0; i < row_streams_.size(); ++i)
    sources.push_back(std::make_unique<Input>(*this, i));
  const sorting::MergePlan merging{
      .demand = demand_of(selection),
      .memory =
          std::min(std::max(kUsualBytes, kBytesPerSource * sources.size()), tuning_.memory / 3 * 2),
      .threads = takes_turns_ ? 1 : tuning_.threads,
      .flush = [&] { output.flush(); }};
  readers_.resize(merging.threads);
  merge(sources, merging, sinks.first());
  end_streams(!sinks.first().is_full());
  sinks.first().end_ties();

  Report report = types_.report();
  writer.finish();
  report.rows_written = writer.rows();
  return report;
}

}  // namespace

Report merge_presorted(const pipeline::Request& request, const io::Inputs& inputs, Monitor& monitor,
                       io::Output& output) {
  format::Hints hints = hints_for(request);
  for (const bool is_retry : {false, true}) {
    hints.is_retry = is_retry;
    Layout layout = lay_out_streams(inputs, hints);
    if (layout.sources.empty()) return {};
    if (!layout.next_table.empty()) refuse_document(layout.first_name, *layout.format);
    std::optional<PresortedMerge> merge;
    const auto read_first_rows = [&] {
      merge.emplace(request, inputs, hints, std::move(layout), monitor);
    };
    if (!format::is_misread(read_first_rows)) return merge->write(output);
  }
  fail(kInput, "{}: it changed while it was being read.", inputs.front()->name());
}

}  // namespace rowsort::table
