// A column of cells, and the steps that the engine takes with one. The fuzzers use it too.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "keys/encode/encoder.h"
#include "keys/infer/inference.h"
#include "keys/syntax/grammar.h"
#include "keys/types.h"
#include "rowsort/error.h"

namespace rowsort::keys::test {

using Strings = std::vector<std::string>;

inline void require(bool holds, const std::string& what) {
  if (!holds) throw std::logic_error(what);
}

// A key on a column named "c", from what follows the name: "", "-" or ":date(dmy) nulls first".
inline ColumnKey key_of(std::string_view modifiers) {
  return KeyRequest(fmt::format("c{}", modifiers)).resolve(Strings{"c"}, 1, "t").front();
}

struct Encoded {
  Strings keys;
  ColumnStats stats;
};

// Each cell is on the line of its number, from 1.
class TestColumn {
 public:
  // What follows each cell in memory is `padding`, over and over.
  TestColumn(const Strings& cells, std::string_view modifiers, CellRules rules = {},
             std::string_view padding = "7")
      : key_(key_of(modifiers)), rules_(std::move(rules)) {
    for (const std::string& whole : cells) {
      const std::string_view cell = reads_untrimmed(key_) ? whole : trim(whole);
      // An allocation each, so that AddressSanitizer sees a read past the padding.
      std::vector<char>& stored = storage_.emplace_back(cell.size() + kPadding);
      for (std::size_t i = 0; i < kPadding; ++i) {
        stored[cell.size() + i] = padding[i % padding.size()];
      }
      std::copy(cell.begin(), cell.end(), stored.begin());
      cells_.emplace_back(stored.data(), cell.size());
      lines_.push_back(static_cast<std::uint32_t>(cells_.size()));
    }
  }

  [[nodiscard]] ColumnStats profile(std::size_t batch_size = 500) const {
    Encoder encoder(key_, {}, rules_);
    return count_batches(
        batch_size, [&](const Cells& batch, ColumnStats& stats) { encoder.profile(batch, stats); });
  }

  [[nodiscard]] ResolvedType resolved() const { return choose(key_, rules_, profile()); }

  [[nodiscard]] Encoded encode(const ResolvedType& as, std::size_t batch_size = 500,
                               decltype(&Encoder::encode) method = &Encoder::encode) const {
    Encoder encoder(key_, as, rules_);
    KeyBytes out;
    Encoded encoded;
    encoded.stats = count_batches(batch_size, [&](const Cells& batch, ColumnStats& stats) {
      (encoder.*method)(batch, out, stats);
      split(out, encoded.keys);
    });
    return encoded;
  }

  [[nodiscard]] Strings keys() const { return encode(resolved()).keys; }

  [[nodiscard]] Strings spellings() const {
    KeyBytes out;
    Encoder(key_, resolved(), rules_).encode_spellings({cells_, 0, lines_.data()}, out);
    Strings all;
    split(out, all);
    return all;
  }

  [[nodiscard]] bool is_confirmed(const ResolvedType& as, const ColumnStats& encoded) const {
    return confirms(key_, rules_, as, encoded);
  }

  // The warnings, or the error with "error: " before it.
  [[nodiscard]] Strings messages(const ResolvedType& as, const ColumnStats& encoded,
                                 const ColumnStats* profiled) const {
    try {
      return diagnose(key_, rules_, as, encoded, profiled,
                      [](std::uint64_t line) { return fmt::format("t:{}", line); });
    } catch (const Error& error) {
      return {fmt::format("error: {}", error.what())};
    }
  }

  [[nodiscard]] Strings messages() const {
    const ColumnStats profiled = profile();
    return messages(resolved(), encode(resolved()).stats, &profiled);
  }

  [[nodiscard]] KeyReport report() const {
    const ColumnStats profiled = profile();
    return describe(key_, rules_, resolved(), encode(resolved()).stats, &profiled);
  }

  // Throws unless the fast paths agree with the plain one under the guess, and unless a guess that
  // is confirmed is the one that a profile gives, with the same messages.
  void check_guess(const ResolvedType& guess, std::size_t batch_size) const {
    const Encoded fast = encode(guess, batch_size);
    const Encoded plain = encode(guess, cells_.size() + 1, &Encoder::encode_plainly);
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      if (fast.keys[i] == plain.keys[i]) continue;
      require(false, fmt::format("{}: paths differ on {}", guess.type, in_quotes(cells_[i])));
    }
    require(own_findings(guess, fast.stats) == own_findings(guess, plain.stats),
            fmt::format("{}: stats differ", guess.type));
    const ColumnStats profiled = profile(batch_size);
    const ResolvedType truth = choose(key_, rules_, profiled);
    require(truth == resolved(), "the profile depends on the batches");
    require(guess != truth ||
                messages(guess, fast.stats, &profiled) == messages(guess, plain.stats, &profiled),
            "the messages depend on the batches");
    if (!is_confirmed(guess, fast.stats)) return;
    require(guess == truth, fmt::format("confirmed {} for {}", guess.type, truth.type));
    require(messages(guess, fast.stats, nullptr) == messages(guess, plain.stats, &profiled),
            "the messages differ");
  }

 private:
  // Two batches make a chunk, with the stats of its own.
  template <class Step>
  [[nodiscard]] ColumnStats count_batches(std::size_t batch_size, Step step) const {
    ColumnStats total;
    for (std::size_t begin = 0; begin < cells_.size();) {
      ColumnStats chunk;
      for (int i = 0; i < 2 && begin < cells_.size(); ++i, begin += batch_size) {
        const std::size_t size = std::min(batch_size, cells_.size() - begin);
        step({std::span(cells_).subspan(begin, size), 0, &lines_[begin]}, chunk);
      }
      total.add(chunk);
    }
    return total;
  }

  static void split(const KeyBytes& bytes, Strings& into) {
    for (std::size_t i = 1; i < bytes.bounds.size(); ++i) {
      into.emplace_back(&bytes.bytes[bytes.bounds[i - 1]], bytes.bounds[i] - bytes.bounds[i - 1]);
    }
  }

  // The part of the stats that does not depend on which cells were examined.
  static std::vector<std::uint64_t> own_findings(const ResolvedType& as, const ColumnStats& stats) {
    std::vector<std::uint64_t> found = {stats.values, stats.misfits, stats.missing};
    // The later stats of a number are counted only as far as is needed.
    static const std::map<std::string, std::pair<Stat, Stat>> kOwnStats = {
        {"number", {NumberStat::kBare, NumberStat::kSurelyBillions}},
        {"date", {NumberStat::kEnd, DateStat::kEnd}},
        {"time", {DateStat::kEnd, TimeStat::kEnd}},
        {"duration", {TimeStat::kEnd, DurationStat::kEnd}},
        {"size", {DurationStat::kEnd, SizeStat::kEnd}},
        {"version", {SizeStat::kEnd, VersionStat::kEnd}},
        {"month", {NameStat::kEnglishMonth, NameStat::kEnglishWeekday}},
        {"weekday", {NameStat::kEnglishWeekday, NameStat::kEnd}}};
    std::vector<Stat> own = {CommonStat::kMisfit};
    if (const auto range = kOwnStats.find(as.type); range != kOwnStats.end()) {
      for (Stat stat = range->second.first; stat < range->second.second; ++stat)
        own.push_back(stat);
    }
    for (const Stat stat : own) {
      found.push_back(stats.count(stat));
      for (const Example* example : {stats.first(stat), stats.first_unlike(stat)}) {
        found.push_back(example == nullptr ? 0 : example->offset);
      }
    }
    return found;
  }

  ColumnKey key_;
  CellRules rules_;
  std::vector<std::vector<char>> storage_;
  std::vector<std::string_view> cells_;
  std::vector<std::uint32_t> lines_;
};

}  // namespace rowsort::keys::test
