#include "sort/merger.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "sort/offset_value.h"
#include "sort/read_ahead.h"

namespace rowsort::sorting {
namespace {

// A tree of losers. The codes of the losers on the last winner's path all have that winner as their
// base, and so has the code of the row that follows it in its source.
class Merger {
 public:
  Merger(std::span<const std::unique_ptr<MergeSource>> sources, const MergePlan& plan, Sink& sink)
      : sources_(sources),
        plan_(plan),
        sink_(sink),
        heads_(sources.size()),
        blocks_(sources.size()),
        losers_(sources.size()),
        reader_(sources, plan) {}

  void run() {
    Player winner = build();
    while (winner.code != offset_value::kEnded) {
      Head& head = heads_[winner.source];
      emit(head, winner.code);
      if (bytes_.size() >= kOutputBytes && !write()) return;
      head.begins = *head.ends++;
      if (++head.code == head.last_code) [[unlikely]] {
        if (!refill(winner.source)) return;
      }
      winner = replay({*head.code, winner.source});
    }
    write();
  }

 private:
  static constexpr std::size_t kOutputBytes = 256 * kKiB;

  struct Player {
    std::uint64_t code;
    std::size_t source;
  };

  // A source's first row that has not been written.
  struct Head {
    const char* keys = nullptr;
    const char* payloads = nullptr;
    KeyedBlock::Ends begins{};
    const KeyedBlock::Ends* ends = nullptr;
    const std::uint64_t* code = &offset_value::kEnded;
    const std::uint64_t* last_code = nullptr;

    [[nodiscard]] std::string_view key() const {
      return {keys + begins.key, ends->key - begins.key};
    }
  };

  void load(std::size_t source) {
    CodedBlock& block = blocks_[source];
    reader_.next(source, block);
    heads_[source] = block.ends.empty() ? Head{}
                                        : Head{.keys = block.keys.data(),
                                               .payloads = block.payloads.data(),
                                               .ends = block.ends.data(),
                                               .code = block.codes.begin(),
                                               .last_code = block.codes.end()};
  }

  // Returns whether the sink wants more.
  [[gnu::noinline]] bool refill(std::size_t source) {
    if (sources_[source]->may_wait()) {
      if (!write()) return false;
      if (plan_.flush) plan_.flush();
    }
    last_key_ = saved_key_ = last_key_;
    load(source);
    return true;
  }

  Player build() {
    const std::size_t count = sources_.size();
    std::vector<Player> winners(2 * count);
    for (std::size_t source = 0; source < count; ++source) {
      load(source);
      winners[count + source] = {*heads_[source].code, source};
    }
    for (std::size_t node = count - 1; node > 0; --node) {
      losers_[node] = winners[2 * node];
      winners[node] = play(losers_[node], winners[2 * node + 1]);
    }
    return winners[1];
  }

  Player replay(Player player) {
    Player* const losers = losers_.data();
    for (std::size_t node = (losers_.size() + player.source) / 2; node > 0; node /= 2) {
      player = play(losers[node], player);
    }
    return player;
  }

  // Returns the winner, and leaves the loser at the node.
  Player play(Player& node, Player player) const {
    const Player held = node;
    if (held.code == player.code) [[unlikely]] {
      return break_tie(node, player);
    }
    // Masks, since a branch here would be wrong half of the time.
    const std::uint64_t swaps = 0 - static_cast<std::uint64_t>(held.code < player.code);
    const std::uint64_t codes = (held.code ^ player.code) & swaps;
    const std::size_t sources = (held.source ^ player.source) & swaps;
    node = {held.code ^ codes, held.source ^ sources};
    return {player.code ^ codes, player.source ^ sources};
  }

  Player break_tie(Player& node, Player player) const {
    const std::uint64_t code = player.code;
    const std::size_t early = std::min(node.source, player.source);
    const std::size_t late = std::max(node.source, player.source);
    if (code == offset_value::kSame || code == offset_value::kEnded) {
      node.source = late;
      return {code, early};
    }
    const auto [late_wins, loser_code] =
        offset_value::compare(heads_[late].key(), heads_[early].key(), offset_value::shared(code));
    node = {loser_code, late_wins ? early : late};
    return {code, late_wins ? late : early};
  }

  void emit(const Head& head, std::uint64_t code) {
    constexpr std::size_t kCopyStep = 64;
    const std::size_t size = head.ends->payload - head.begins.payload;
    char* const to = bytes_.room(size);
    copy_over<kCopyStep>(to, head.payloads + head.begins.payload, size);
    bytes_.end_at(to + size);
    ++rows_;
    if (!plan_.demand.boundaries) return;
    ends_.push_back(static_cast<std::uint32_t>(bytes_.size()));
    boundaries_.push_back(boundary_before(head.key(), code));
  }

  Boundary boundary_before(std::string_view key, std::uint64_t code) {
    const std::string_view last_key = std::exchange(last_key_, plan_.demand.tying(key));
    const bool may_tie = code == offset_value::kSame || plan_.demand.orders_ties;
    if (may_tie && last_key_ == last_key) return Boundary::kTie;
    if (!plan_.demand.groups || (!group_.empty() && key.starts_with(group_))) {
      return Boundary::kKey;
    }
    group_ = key.substr(0, noted_size(key));
    return Boundary::kGroup;
  }

  // Returns whether the sink wants more.
  bool write() {
    if (rows_ > 0) {
      sink_.write({rows_, bytes_.view(), bytes_.data(), ends_.data(), boundaries_.data()});
    }
    rows_ = 0;
    bytes_.clear();
    ends_.clear();
    boundaries_.clear();
    return !sink_.is_full();
  }

  std::span<const std::unique_ptr<MergeSource>> sources_;
  const MergePlan& plan_;
  Sink& sink_;
  std::vector<Head> heads_;
  std::vector<CodedBlock> blocks_;
  std::vector<Player> losers_;  // node 1 is the root, and the sources follow the last node
  ReadAhead reader_;

  std::size_t rows_ = 0;
  Bytes bytes_;
  Buffer<std::uint32_t> ends_;
  Buffer<Boundary> boundaries_;
  std::string_view last_key_;  // the part that rows tie on
  std::string saved_key_;      // the last key, once its block has gone
  std::string group_;
};

}  // namespace

void merge(std::span<const std::unique_ptr<MergeSource>> sources, const MergePlan& plan,
           Sink& sink) {
  if (!sources.empty() && !sink.is_full()) Merger(sources, plan, sink).run();
}

}  // namespace rowsort::sorting
