#include "keys/encode/encoder.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.h"
#include "keys/encode/batch.h"
#include "keys/infer/examiner.h"
#include "keys/infer/inference.h"
#include "keys/types.h"
#include "keys/types/number_parser.h"

namespace rowsort::keys {
namespace {

void encode_with(EncoderState& state, const Cells& cells, KeyBytes& out, ColumnStats& stats,
                 bool plainly = false) {
  Batch batch(state, cells, out, stats);
  if (plainly) {
    batch.encode_plainly();
  } else {
    state.parser->encode(batch);
  }
  batch.finish();
}

// The cell up to so many ASCII letters, if it soon has them. Nothing joins a letter to the ASCII
// after it, so what is left is weighed as it is in the whole.
std::string_view start_of(std::string_view cell, std::size_t letters, bool keeps_utf8) {
  const std::size_t searched = std::min(cell.size(), 16 * letters);
  std::size_t size = 0;
  for (; letters > 0 && size + 1 < searched; ++size) {
    letters -= is_letter(cell[size]) && is_ascii(cell[size + 1]) ? 1 : 0;
  }
  const std::string_view start = cell.substr(0, size);
  // One bad byte changes how a whole cell is decoded.
  return letters == 0 && (swar::is_ascii(start) || (keeps_utf8 && is_utf8(cell))) ? start : cell;
}

}  // namespace

// Its members point at each other, so it stays where it is when the encoder moves.
struct Encoder::State {
  const ColumnKey key;
  const ResolvedType resolved;
  const CellRules rules;
  CellReader reader{rules};
  Examiner examiner{reader};
  EncoderState own = state_for(type_named(resolved.type));
  std::optional<EncoderState> as_text{};
  Buffer<std::string_view> starts{};

  EncoderState state_for(const Type& type) {
    return {key, type, type.parser(spec_of(key, rules, resolved), resolved), reader,
            key.type.is_lenient ? lenient_parser() : nullptr};
  }

  [[nodiscard]] std::unique_ptr<Parser> lenient_parser() const {
    const ResolvedType words = choose_text({}, rules, {});
    auto parser = type_named(words.type).parser(spec_of({}, rules, words), words);
    return key.type.name == "number" ? leading_number_parser(std::move(parser)) : std::move(parser);
  }

  Cells shortened(Cells batch) {
    if (batch.enough_bytes == 0 || !own.type.weighs_in_order || reader.has_named()) return batch;
    starts.clear();
    for (const std::string_view cell : batch.cells) {
      starts.push_back(start_of(cell, batch.enough_bytes, reader.keeps_utf8()));
    }
    batch.cells = starts;
    return batch;
  }

  void encode(const Cells& batch, KeyBytes& out, ColumnStats& stats, bool plainly) {
    const std::uint64_t before = stats.values + stats.misfits;
    encode_with(own, plainly ? batch : shortened(batch), out, stats, plainly);
    if (!key.type.name.empty()) return;
    const std::uint64_t evidence = stats.values + stats.misfits - before - own.non_evidence.size();
    const auto types = inferable_types();
    if (const auto type = std::ranges::find(types, &own.type); type != types.end()) {
      stats.fits[static_cast<std::size_t>(type - types.begin())] += evidence;
      return examiner.verify_type(own.type, batch, out, own.non_evidence, evidence, stats);
    }
    examiner.take_shape(batch, stats);
    if (&own.type != &kChromType) return examiner.verify_text(batch, evidence, stats);
    stats.unexamined += evidence;  // its shape alone decides
  }
};

Encoder::Encoder(const ColumnKey& key, const ResolvedType& resolved, const CellRules& rules)
    : state_(new State{key, resolved, rules}) {}
Encoder::Encoder(Encoder&&) noexcept = default;
Encoder& Encoder::operator=(Encoder&&) noexcept = default;
Encoder::~Encoder() = default;

void Encoder::encode(const Cells& batch, KeyBytes& out, ColumnStats& stats) {
  state_->encode(batch, out, stats, /*plainly=*/false);
}

void Encoder::encode_plainly(const Cells& batch, KeyBytes& out, ColumnStats& stats) {
  state_->encode(batch, out, stats, /*plainly=*/true);
}

void Encoder::encode_spellings(const Cells& batch, KeyBytes& out) {
  ColumnStats unused;
  if (!state_->as_text) state_->as_text.emplace(state_->state_for(kTextType));
  encode_with(*state_->as_text, batch, out, unused);
}

void Encoder::profile(const Cells& batch, ColumnStats& stats) {
  state_->examiner.profile(batch, stats);
}

void Encoder::skim(const Cells& batch, ColumnStats& stats) {
  // A type that was given needs its stats however few cells fit, or else has no use for any.
  if (state_->key.type.name.empty()) return state_->examiner.skim(batch, stats);
  if (type_named(state_->key.type.name).inferable()) profile(batch, stats);
}

void Encoder::take_shape(const Cells& batch, ColumnStats& stats) {
  if (state_->key.type.name.empty()) state_->examiner.take_shape(batch, stats);
}

}  // namespace rowsort::keys
