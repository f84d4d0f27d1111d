#include "gnu/modes.h"

#include <unistd.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "gnu/input_file.h"
#include "gnu/line_encoder.h"
#include "gnu/line_ranges.h"
#include "gnu/output.h"
#include "ops/sinks.h"
#include "sort/merger.h"

namespace rowsort::gnu {
namespace {

// For an input that the output will overwrite.
io::Reader::Fill read_copy(InputFile file, char terminator, Resources& resources) {
  const std::uint64_t begin = resources.spool().size();
  spool_lines(file, terminator, resources);
  return io::read_in_order(io::spooled_input({}, resources.spool(), begin, {}), nullptr);
}

class MergedFile : public sorting::MergeSource {
 public:
  // There is an encoder for each thread.
  MergedFile(LineStream lines, bool is_pipe, std::span<LineEncoder> encoders)
      : lines_(std::move(lines)), is_pipe_(is_pipe), encoders_(encoders) {}

  void read(sorting::KeyedBlock& block, std::size_t bytes, unsigned thread) override {
    if (!lines_.read(block.payloads, bytes / growth_ + 1)) return;
    LineEncoder& encoder = encoders_[thread];
    encoder.open(block.payloads.view());
    block.ends.resize(encoder.encode(block.keys));
    const std::uint32_t* key = encoder.key_bounds();
    const std::uint32_t* line = encoder.line_bounds();
    for (sorting::KeyedBlock::Ends& ends : block.ends) ends = {*++key, *++line};
    growth_ = block.bytes() / block.payloads.size() + 1;
  }

  [[nodiscard]] bool may_wait() const override { return is_pipe_; }

 private:
  LineStream lines_;
  bool is_pipe_;
  std::span<LineEncoder> encoders_;
  std::size_t growth_ = 8;  // of a block's bytes over its text
};

}  // namespace

void merge_lines(const Settings& settings, const AdjustTuning& adjust) {
  constexpr std::uint64_t kMaxMemory = 32 * kMiB;
  const char terminator = settings.order.terminator;
  check_readable(settings.files);
  LineWriter writer(settings, std::nullopt);
  Resources resources(settings, adjust);
  resources.widen();
  const Budget& budget = resources.budget();

  // Each thread may need a descriptor.
  const auto threads = static_cast<unsigned>(
      std::min<std::uint64_t>({budget.threads, settings.files.size() + 1,
                               static_cast<std::uint64_t>(sysconf(_SC_OPEN_MAX) / 16 + 1)}));
  std::vector<LineEncoder> encoders;
  encoders.reserve(threads);
  while (encoders.size() < threads) encoders.emplace_back(settings.order);

  // All are opened first, since one writer may feed several FIFOs.
  std::vector<std::unique_ptr<sorting::MergeSource>> sources;
  bool has_standard_input = false;
  for (const std::string& name : settings.files) {
    if (name == "-" && std::exchange(has_standard_input, true)) continue;
    InputFile file(name);
    file.rest();
    const bool is_pipe = !file.is_regular();
    const bool is_output = writer.overwrites(file.status());
    io::Reader::Fill fill =
        is_output ? read_copy(std::move(file), terminator, resources) : read_file(std::move(file));
    sources.push_back(
        std::make_unique<MergedFile>(LineStream(std::move(fill), terminator), is_pipe, encoders));
  }
  const ops::Selection selection{.unique = settings.unique};
  const Options no_callbacks;
  Monitor monitor(no_callbacks);
  const ops::SinkChain sinks(selection, nullptr, false, monitor, writer);
  sorting::merge(sources,
                 {demand_of(selection), std::min(tune(budget).memory / 2, kMaxMemory), threads,
                  [&] { writer.flush(); }},
                 sinks.first());
  writer.finish();
}

std::optional<Disorder> check_lines(const Settings& settings) {
  LineStream lines(read_file(InputFile(settings.files.front())), settings.order.terminator);
  LineEncoder encoder(settings.order);
  const int least = settings.unique ? 1 : 0;  // of a comparison with the line before
  std::uint64_t number = 0;
  Bytes keys;
  std::string saved;
  for (Bytes text; lines.read(text, 128 * kKiB);) {
    encoder.open(text.view());
    const std::size_t count = encoder.encode(keys);
    const std::uint32_t* const bounds = encoder.key_bounds();
    std::string_view before = saved;
    for (std::size_t i = 0; i < count; ++i) {
      const std::string_view key(&keys[bounds[i]], bounds[i + 1] - bounds[i]);
      if (++number > 1 && key.compare(before) < least) {
        const std::uint32_t* const line = encoder.line_bounds() + i;
        return Disorder{number, std::string(text.view().substr(line[0], line[1] - line[0]))};
      }
      before = key;
    }
    saved = before;
  }
  return std::nullopt;
}

}  // namespace rowsort::gnu
