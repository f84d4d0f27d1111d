#include "keys/encoder.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "keys/batch.h"
#include "keys/examiner.h"
#include "keys/types.h"

namespace rowsort::keys {
namespace {

void encode_on(Workbench& bench, const Cells& cells, KeyBytes& out, Tally& tally,
               bool plainly = false) {
  Batch batch(bench, cells, out, tally);
  if (plainly) {
    batch.encode_plainly();
  } else {
    bench.parser->encode(batch);
  }
  batch.finish();
}

}  // namespace

class Encoder::State {
 public:
  State(ColumnKey key, Reading reading, CellRules rules)
      : key_(std::move(key)),
        reading_(std::move(reading)),
        rules_(std::move(rules)),
        reader_(rules_),
        examiner_(reader_),
        bench_(bench_for(type_named(reading_.type))) {}

  void encode(const Cells& batch, KeyBytes& out, Tally& tally, bool plainly) {
    const std::uint64_t before = tally.values + tally.misfits;
    encode_on(bench_, batch, out, tally, plainly);
    if (!key_.type.name.empty()) return;

    const std::uint64_t telling = tally.values + tally.misfits - before - bench_.odd_cells.size();
    const auto types = inferable_types();
    const auto own = std::find(types.begin(), types.end(), &bench_.type);
    if (own == types.end()) {
      examiner_.defend_text(batch, telling, tally);
    } else {
      tally.fits[static_cast<std::size_t>(own - types.begin())] += telling;
      examiner_.defend_type(bench_.type, batch, out, bench_.odd_cells, telling, tally);
    }
  }

  void encode_spellings(const Cells& batch, KeyBytes& out) {
    Tally unused;
    encode_on(bench_, batch, out, unused);
    spellings_.assign(batch.cells.begin(), batch.cells.end());
    for (std::size_t i = 0; i < spellings_.size(); ++i) {
      if (!is_value(out, i)) spellings_[i] = spellings_[i].substr(0, 0);
    }
    if (!text_bench_) text_bench_.emplace(bench_for(type_named("text")));
    encode_on(*text_bench_, {.cells = spellings_}, out, unused);
  }

  void survey(const Cells& batch, Tally& tally) { examiner_.survey(batch, tally); }

 private:
  Workbench bench_for(const Type& type) {
    return {key_, type, type.parser(key_.type, reading_), reader_};
  }

  const ColumnKey key_;
  const Reading reading_;
  const CellRules rules_;
  CellReader reader_;
  Examiner examiner_;
  Workbench bench_;
  std::optional<Workbench> text_bench_;
  std::vector<std::string_view> spellings_;
};

Encoder::Encoder(const ColumnKey& key, const Reading& reading, const CellRules& rules)
    : state_(std::make_unique<State>(key, reading, rules)) {}
Encoder::Encoder(Encoder&&) noexcept = default;
Encoder& Encoder::operator=(Encoder&&) noexcept = default;
Encoder::~Encoder() = default;

void Encoder::encode(const Cells& batch, KeyBytes& out, Tally& tally) {
  state_->encode(batch, out, tally, /*plainly=*/false);
}

void Encoder::encode_plainly(const Cells& batch, KeyBytes& out, Tally& tally) {
  state_->encode(batch, out, tally, /*plainly=*/true);
}

void Encoder::encode_spellings(const Cells& batch, KeyBytes& out) {
  state_->encode_spellings(batch, out);
}

void Encoder::survey(const Cells& batch, Tally& tally) { state_->survey(batch, tally); }

}  // namespace rowsort::keys
