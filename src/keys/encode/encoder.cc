#include "keys/encode/encoder.h"

#include <algorithm>
#include <optional>
#include <utility>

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

}  // namespace

class Encoder::Impl {
 public:
  Impl(ColumnKey key, ResolvedType resolved, CellRules rules)
      : key_(std::move(key)),
        resolved_(std::move(resolved)),
        rules_(std::move(rules)),
        reader_(rules_),
        examiner_(reader_),
        state_(state_for(type_named(resolved_.type))) {}

  void encode(const Cells& batch, KeyBytes& out, ColumnStats& stats, bool plainly) {
    const std::uint64_t before = stats.values + stats.misfits;
    encode_with(state_, batch, out, stats, plainly);
    if (!key_.type.name.empty()) return;

    const std::uint64_t evidence =
        stats.values + stats.misfits - before - state_.non_evidence.size();
    const auto types = inferable_types();
    const auto own = std::find(types.begin(), types.end(), &state_.type);
    if (own == types.end()) {
      examiner_.take_shape(batch, stats);
      if (resolved_.type == "chrom") {
        stats.unexamined += evidence;  // its shape alone decides
      } else {
        examiner_.verify_text(batch, evidence, stats);
      }
    } else {
      stats.fits[static_cast<std::size_t>(own - types.begin())] += evidence;
      examiner_.verify_type(state_.type, batch, out, state_.non_evidence, evidence, stats);
    }
  }

  void encode_spellings(const Cells& batch, KeyBytes& out) {
    ColumnStats unused;
    if (!text_state_) text_state_.emplace(state_for(type_named("text")));
    encode_with(*text_state_, batch, out, unused);
  }

  void profile(const Cells& batch, ColumnStats& stats) { examiner_.profile(batch, stats); }
  void skim(const Cells& batch, ColumnStats& stats) {
    // A type that was given needs its stats however few cells fit, or else has no use for any.
    if (key_.type.name.empty()) {
      examiner_.skim(batch, stats);
    } else if (type_named(key_.type.name).inferable()) {
      examiner_.profile(batch, stats);
    }
  }
  void take_shape(const Cells& batch, ColumnStats& stats) {
    if (key_.type.name.empty()) examiner_.take_shape(batch, stats);
  }

 private:
  EncoderState state_for(const Type& type) {
    return {key_, type, type.parser(spec_of(key_, rules_, resolved_), resolved_), reader_,

            key_.type.is_lenient ? lenient_parser() : nullptr};
  }

  [[nodiscard]] std::unique_ptr<Parser> lenient_parser() const {
    const ResolvedType words = choose_text({}, rules_, {});
    auto parser = type_named(words.type).parser(spec_of({}, rules_, words), words);
    return key_.type.name == "number" ? leading_number_parser(std::move(parser))
                                      : std::move(parser);
  }

  const ColumnKey key_;
  const ResolvedType resolved_;
  const CellRules rules_;
  CellReader reader_;
  Examiner examiner_;
  EncoderState state_;
  std::optional<EncoderState> text_state_;
};

Encoder::Encoder(const ColumnKey& key, const ResolvedType& resolved, const CellRules& rules)
    : impl_(std::make_unique<Impl>(key, resolved, rules)) {}
Encoder::Encoder(Encoder&&) noexcept = default;
Encoder& Encoder::operator=(Encoder&&) noexcept = default;
Encoder::~Encoder() = default;

void Encoder::encode(const Cells& batch, KeyBytes& out, ColumnStats& stats) {
  impl_->encode(batch, out, stats, /*plainly=*/false);
}

void Encoder::encode_plainly(const Cells& batch, KeyBytes& out, ColumnStats& stats) {
  impl_->encode(batch, out, stats, /*plainly=*/true);
}

void Encoder::encode_spellings(const Cells& batch, KeyBytes& out) {
  impl_->encode_spellings(batch, out);
}

void Encoder::profile(const Cells& batch, ColumnStats& stats) { impl_->profile(batch, stats); }

void Encoder::skim(const Cells& batch, ColumnStats& stats) { impl_->skim(batch, stats); }

void Encoder::take_shape(const Cells& batch, ColumnStats& stats) {
  impl_->take_shape(batch, stats);
}

}  // namespace rowsort::keys
