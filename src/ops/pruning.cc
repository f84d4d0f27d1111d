#include "ops/pruning.h"

#include <algorithm>
#include <deque>
#include <optional>
#include <vector>

#include "format/formats.h"
#include "format/text/lines.h"
#include "keys/types.h"
#include "ops/early_types.h"
#include "ops/row_choice.h"
#include "plan/planner.h"

namespace rowsort::ops {
namespace {

// Parts of a pipe, end to end in a spool.
class Excerpt final : public io::Input {
 public:
  Excerpt(const io::StreamInput& pipe, io::Spool& spool)
      : Input(pipe.name(), 0, pipe.encoding()), spool_(spool) {}

  void read_at(std::uint64_t offset, std::span<char> into) const override {
    spool_.read_at(offset, into);
  }
  [[nodiscard]] bool has_gaps() const override { return parts_.size() > 1; }
  [[nodiscard]] io::LinePlace line_before(std::uint64_t offset) const override {
    return *--std::ranges::upper_bound(parts_, offset, {}, &io::LinePlace::offset);
  }
  [[nodiscard]] std::uint64_t held_bytes() const { return parts_.size() * sizeof(io::LinePlace); }

  // Parts come in order. `ends` are what ends a line, if one follows a gap.
  void add(const io::StreamInput& pipe, std::uint64_t begin, std::uint64_t end,
           format::RowEnds ends = {}) {
    if (begin != end_) {
      if (const io::LinePlace near = pipe.line_before(begin); near.offset > counted_.offset) {
        counted_ = near;
      }
      counted_ = {begin, format::line_at(pipe, begin, ends, counted_)};
      parts_.push_back({size(), counted_.line});
    }
    for (end_ = begin; end_ < end; end_ += bytes_.size()) {
      bytes_.resize(std::min(end - end_, 256 * kKiB));
      pipe.read_at(end_, bytes_);
      spool_.append(bytes_.view());
    }
    resize(spool_.size());
  }

 private:
  io::Spool& spool_;
  std::vector<io::LinePlace> parts_{1};
  std::uint64_t end_ = 0;  // in the pipe
  io::LinePlace counted_;
  Bytes bytes_;
};

// Takes the counts of some rows off those of more, which then point to no row.
void take_off(scan::ScanStats& all, const scan::ScanStats& some) {
  const auto less = [](std::uint64_t& count, std::uint64_t by) { count = left_after(count, by); };
  less(all.rows, some.rows);
  for (std::size_t kind = 0; kind < all.anomalies.size(); ++kind) {
    all.anomalies[kind] = {left_after(all.anomalies[kind].count, some.anomalies[kind].count)};
  }
  for (std::size_t key = 0; key < all.columns.size(); ++key) {
    keys::ColumnStats& column = all.columns[key];
    const keys::ColumnStats& part = some.columns[key];
    less(column.values, part.values);
    less(column.missing, part.missing);
    less(column.examined, part.examined);
    less(column.unexamined, part.unexamined);
    for (std::size_t i = 0; i < column.fits.size(); ++i) less(column.fits[i], part.fits[i]);
    for (std::size_t i = 0; i < column.counts.size(); ++i) less(column.counts[i], part.counts[i]);
    column.examples.clear();
    column.samples.clear();
  }
}

// How many kinds of cell some stats have met.
std::size_t kinds_in(const scan::ScanStats& profile) {
  std::size_t kinds = 0;
  for (const keys::ColumnStats& column : profile.columns) {
    kinds += column.examples.size();
    for (const std::uint64_t cells : column.counts) kinds += cells > 0 ? 1 : 0;
    for (const std::uint64_t cells : column.fits) {
      kinds += (cells > 0 ? 1 : 0) + (cells < column.examined ? 1 : 0);
    }
  }
  return kinds;
}

bool needs_both_orders(const keys::TextShape& shape) {
  return shape.may_be_codes() && !shape.has_one_pattern();
}

class Pruner {
 public:
  // Throws if the first rows leave the format or the types in doubt.
  Pruner(const plan::Request& request, io::StreamInput& pipe, Excerpt& kept)
      : pipe_(pipe),
        kept_(kept),
        hints_(plan::hints_for(request)),
        layout_(lay_out()),
        omitted_{{plan::make_plan(request, layout_)}},
        tuning_(omitted_.readings[0].tune(request.budget, UINT32_MAX)),
        block_bytes_(std::min(tuning_.chunk_bytes, 128 * kKiB)),
        start_(pipe.size()),
        rows_(layout_.ranges[0], &pipe, *layout_.format, hints_) {
    const EarlyTypes types(request, layout_, omitted_.readings[0], tuning_, {&rows_, 1});
    add_text_readings(types);
    for (const scan::Plan& reading : omitted_.readings) {
      readers_.emplace_back(reading, tuning_, scan::ScanMode{.keys = true});
      choices_.push_back(make_row_choice(request.selection));
    }
    profiler_.emplace(omitted_.readings[0], tuning_, profiling_every_key(key()));
    omitted_.encoded = omitted_.profiled = seen_ = encoded_ = scan::ScanStats(key().keys.size());
  }

  // Takes one block, or returns false if the rest must be kept.
  bool step() {
    constexpr std::uint64_t kFooterBytes = 64 * kKiB;
    rows_.drop_old_rows();
    if (!is_worthwhile() || !rows_.wait_for(2 * block_bytes_ + kFooterBytes)) return false;
    if (!rows_.read(readers_[0], block_bytes_) || pipe_.arrived() - rows_.end() < kFooterBytes) {
      return false;
    }
    is_plain() && rows_.begin() >= start_ ? keep_chosen() : keep_all();
    return true;
  }

  // Of the bytes that have been kept or left out.
  [[nodiscard]] std::uint64_t end() const { return end_; }
  [[nodiscard]] format::RowEnds row_ends() const { return layout_.format->head().dialect.row_ends; }
  [[nodiscard]] const plan::Omitted& omitted() const { return omitted_; }

 private:
  [[nodiscard]] const keys::KeyPlan& key() const { return omitted_.readings[0].key; }

  plan::Layout lay_out() {
    plan::Layout layout = plan::Layout::detect(pipe_, hints_);
    const format::Extent all = format::after_bom(pipe_);
    if (auto head = layout.format->survey({&all, 1}, hints_)) {
      layout.format = format::open_format(std::move(*head));
    }
    layout.add(pipe_, true, hints_);
    layout.format->for_each_table(all, hints_, [&](const format::Head&) { is_document_ = true; });
    return layout;
  }

  // A typed key may turn out to be words, and so may codes or chromosomes; and words may be codes.
  void add_text_readings(const EarlyTypes& types) {
    const scan::Plan first = omitted_.readings[0];
    for (std::size_t i = 0; i < first.key.keys.size(); ++i) {
      const keys::ColumnKey& column = first.key.keys[i];
      if (!column.type.name.empty()) continue;
      keys::ResolvedType other = keys::choose(column, first.key.rules, {});
      if (other == first.key.types[i] && needs_both_orders(types.first_shape(i))) {
        other = keys::choose({.type = {.name = "text"}}, first.key.rules, {});
      }
      if (other == first.key.types[i]) {
        read_as_words_.push_back(i);
        continue;
      }
      omitted_.readings.push_back(first);
      omitted_.readings.back().key.types[i] = std::move(other);
    }
  }

  [[nodiscard]] bool is_typed(std::size_t i) const {
    return keys::type_named(key().types[i].type).inferable();
  }

  [[nodiscard]] bool is_worthwhile() const {
    constexpr std::size_t kMaxReadings = 4;
    constexpr std::size_t kMaxWitnesses = 12;
    std::uint64_t held = kept_.held_bytes();
    for (const auto& choice : choices_) held += choice->held_bytes();
    return !is_document_ && readers_.size() <= kMaxReadings &&
           omitted_.witnesses.size() <= kMaxWitnesses && held <= tuning_.held_limit / 2;
  }

  // Whether the block has no row that a warning may name, or that another dialect would cut
  // differently.
  bool is_plain() {
    const scan::ScanStats& stats = readers_[0].stats();
    if (stats.remarks.count > 0) return false;
    const sorting::KeyedBatch& rows = readers_[0].rows();
    const format::Dialect& dialect = layout_.format->head().dialect;
    const std::string_view text(rows.payloads, rows.payload_ends[rows.size - 1]);
    bool is_new = false;
    for (std::size_t kind = 0; kind < anomalies_.size(); ++kind) {
      is_new = is_new || (stats.anomalies[kind].count > 0 && anomalies_[kind].count == 0);
      anomalies_[kind].add(stats.anomalies[kind]);
    }
    const std::size_t kinds = kinds_in(encoded_);
    encoded_.add(stats);
    is_new = is_new || kinds_in(encoded_) > kinds;
    return !is_new && std::ranges::none_of(stats.columns, &keys::ColumnStats::misfits) &&
           !(dialect.quote_is_tentative && text.find(dialect.quote) != std::string_view::npos);
  }

  // Whether a key that is taken for text has a cell that another type would move.
  [[nodiscard]] bool has_typed_text(const scan::ScanStats& profile) const {
    for (std::size_t i = 0; i < key().keys.size(); ++i) {
      const keys::ColumnStats& column = profile.columns[i];
      if (!key().keys[i].type.name.empty() || is_typed(i)) continue;
      if (std::ranges::max(column.fits) > 0) return true;
      if (column.examined != readers_[0].stats().columns[i].values) return true;
    }
    return false;
  }

  // Whether a key that is read only as words may now be codes, in another order.
  [[nodiscard]] bool lacks_a_reading() const {
    return std::ranges::any_of(read_as_words_, [&](std::size_t i) {
      return needs_both_orders(encoded_.columns[i].shape);
    });
  }

  void keep_all() {
    kept_.add(pipe_, end_, rows_.end(), row_ends());
    end_ = rows_.end();
  }

  void keep_chosen() {
    scan::ScanStats profile = rows_.read_again(*profiler_, rows_.begin(), rows_.end());
    if (has_typed_text(profile) || lacks_a_reading()) return keep_all();
    const std::size_t kinds = kinds_in(seen_);
    seen_.add(profile);
    if (kinds_in(seen_) > kinds || omitted_.witnesses.empty()) {
      keep_all();
      omitted_.witnesses.emplace_back(kept_.size() - (rows_.end() - rows_.begin()), kept_.size());
      return;
    }

    const std::vector<Run> runs = choose_runs();
    if (16 * runs.size() > is_kept_.size()) return keep_all();
    scan::ScanStats encoded = readers_[0].stats();
    scan::ScanStats kept_encoded(key().keys.size());
    scan::ScanStats kept_profile = kept_encoded;
    for (const auto& [begin, end] : runs) {
      kept_encoded.add(rows_.read_again(readers_[0], begin, end));
      kept_profile.add(rows_.read_again(*profiler_, begin, end));
    }
    take_off(encoded, kept_encoded);
    take_off(profile, kept_profile);
    omitted_.encoded.add(encoded);
    omitted_.profiled.add(profile);
    for (const auto& [begin, end] : runs) kept_.add(pipe_, begin, end, row_ends());
    end_ = rows_.end();
  }

  using Run = std::pair<std::uint64_t, std::uint64_t>;

  std::vector<Run> choose_runs() {
    const sorting::KeyedBatch& rows = readers_[0].rows();
    is_kept_.assign(rows.size, 0);
    choices_[0]->mark(rows, is_kept_);
    for (std::size_t i = 1; i < readers_.size(); ++i) {
      std::span<std::uint8_t> rest = is_kept_;
      rows_.read_again(readers_[i], rows_.begin(), rows_.end(), [&] {
        choices_[i]->mark(readers_[i].rows(), rest.first(readers_[i].rows().size));
        rest = rest.subspan(readers_[i].rows().size);
      });
    }
    // Warnings are drawn from a sample of the cells.
    const std::span begins(rows.payload_begins, rows.size);
    for (const keys::ColumnStats& column : seen_.columns) {
      for (const keys::Sampled& sampled : column.samples) {
        if (sampled.offset < rows_.begin()) continue;
        const auto after = std::ranges::upper_bound(begins, sampled.offset - rows.first_offset);
        is_kept_[static_cast<std::size_t>(after - begins.begin()) - 1] = 1;
      }
    }
    std::vector<Run> runs;
    for (std::size_t i = 0; i < rows.size; ++i) {
      if (is_kept_[i] == 0) continue;
      if (i == 0 || is_kept_[i - 1] == 0) runs.emplace_back(rows.offset(i), 0);
      runs.back().second = rows.offset(i) + rows.payload_size(i);
    }
    return runs;
  }

  io::StreamInput& pipe_;
  Excerpt& kept_;
  format::Hints hints_;
  bool is_document_ = false;
  plan::Layout layout_;
  plan::Omitted omitted_;
  Tuning tuning_;
  std::uint64_t block_bytes_;
  std::uint64_t start_;  // what detection reads is kept
  RowStream rows_;
  std::uint64_t end_ = 0;
  std::deque<BlockReader> readers_;  // for each reading
  std::vector<std::unique_ptr<RowChoice>> choices_;
  std::vector<std::size_t> read_as_words_;  // the inferred keys that have no second reading
  std::optional<BlockReader> profiler_;
  scan::ScanStats seen_{0};     // the profile of the witnesses and of the blocks that were pruned
  scan::ScanStats encoded_{0};  // of every block
  format::Anomalies anomalies_{};
  Buffer<std::uint8_t> is_kept_;
};

}  // namespace

bool may_prune(const plan::Request& request) {
  return request.tree_columns.empty() && request.let.names.empty() && !request.hints.indented &&
         make_row_choice(request.selection) != nullptr;
}

Pruned prune(const plan::Request& request, io::StreamInput& pipe, io::Spool& spool,
             Monitor& monitor, const NeedsAll& needs_all) {
  auto kept = std::make_unique<Excerpt>(pipe, spool);
  pipe.receive_start(io::StreamInput::kStartLines, io::StreamInput::kStartBytes,
                     tune(request.budget).row_limit);
  std::optional<Pruner> pruner;
  // A fault only ends the pruning. The pipeline or the pipe will meet it again, and report it.
  format::try_rows([&] {
    try {
      if (!pipe.is_whole() && !needs_all(pipe)) pruner.emplace(request, pipe, *kept);
    } catch (const Error&) {
      return;
    }
    while (pruner && pruner->step()) monitor.poll();
  });

  Pruned result;
  std::uint64_t end = pruner ? pruner->end() : 0;
  const format::RowEnds ends = pruner ? pruner->row_ends() : format::RowEnds();
  if (pruner && pruner->omitted().encoded.rows > 0) {
    result.omitted = std::make_shared<plan::Omitted>(pruner->omitted());
  }
  pruner.reset();
  kept->add(pipe, end, pipe.arrived(), ends);
  for (; !pipe.is_whole(); monitor.poll()) {
    end = pipe.arrived();
    pipe.drop(0, {end});
    pipe.receive(1, kMiB);
    kept->add(pipe, end, pipe.arrived());
  }
  result.input = std::move(kept);
  return result;
}

}  // namespace rowsort::ops
