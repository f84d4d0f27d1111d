#include "pipeline/key_prefixes.h"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "sort/records.h"

namespace rowsort::pipeline {
namespace {

// Never zero, and even. Two prefixes with one hash only seem to repeat.
std::uint64_t hash_of(std::string_view prefix) {
  return (std::uint64_t{std::hash<std::string_view>()(prefix)} << 2) | 2;
}

}  // namespace

class KeyPrefixes::Cutter : public sorting::BatchConsumer {
 public:
  Cutter(KeyPrefixes& prefixes, std::unique_ptr<BatchConsumer> next)
      : prefixes_(prefixes), next_(std::move(next)) {}

  void prepare(const sorting::KeyedBatch& rows) override {
    passes_on_ = prefixes_.is_settled_ || !prefixes_.may_repeat_;
    if (!passes_on_) return;
    ends_.resize(rows.size);
    for (std::size_t i = 0; i < rows.size; ++i) {
      ends_[i] = rows.key_begins[i] + static_cast<std::uint32_t>(prefixes_.cut(rows.key(i)).size());
    }
    rows_ = rows;
    rows_.key_ends = ends_.data();
    next_->prepare(rows_);
  }
  void accept(const sorting::KeyedBatch& /*rows*/) override {
    if (passes_on_) next_->accept(rows_);
  }
  void finish(const sorting::KeyedBatch& rows) override {
    if (passes_on_) next_->finish(rows_);
    for (std::size_t i = 0; !prefixes_.is_settled_ && i < rows.size; ++i) {
      const std::string_view key = rows.key(i);
      if (key.size() >= prefixes_.size_) prefixes_.note(key.substr(0, prefixes_.size_));
    }
  }
  void make_room(std::uint64_t bytes) override { next_->make_room(bytes); }

 private:
  KeyPrefixes& prefixes_;
  std::unique_ptr<BatchConsumer> next_;
  bool passes_on_ = true;
  Buffer<std::uint32_t> ends_;
  sorting::KeyedBatch rows_;
};

std::size_t KeyPrefixes::size_for(const sorting::KeySample& sample) {
  constexpr std::size_t kMargin = 24;
  constexpr std::size_t kUnsampled = 1024;  // for rows so long that a sample holds hardly any
  std::vector<std::string_view> keys = sample.keys();
  if (keys.size() < 4) return kUnsampled;
  std::ranges::sort(keys);
  std::vector<std::size_t> shared;
  std::size_t bytes = 0;
  for (std::size_t i = 1; i < keys.size(); ++i) {
    const std::size_t most = std::min(keys[i - 1].size(), keys[i].size());
    shared.push_back(sorting::common_prefix(keys[i - 1].data(), keys[i].data(), most));
    bytes += keys[i].size();
  }
  std::ranges::sort(shared);
  // A whole table's neighbours share more than a sample's.
  const std::size_t size = 2 * shared[shared.size() * 7 / 8] + kMargin;
  return 8 * size <= bytes / shared.size() ? size : 0;
}

KeyPrefixes::KeyPrefixes(std::size_t size, std::uint64_t rows, std::uint64_t memory)
    : size_(size), slots_(1 + std::min(4 * rows + 4 * kKiB, memory / sizeof(Slot))) {
  forget();
}

void KeyPrefixes::forget() {
  std::ranges::fill(slots_, 0);
  may_repeat_ = false;
}

// No slot is ever freed, so a prefix that finds no room finds none the next time.
void KeyPrefixes::note(std::string_view prefix) {
  const std::uint64_t hash = hash_of(prefix);
  for (std::size_t probe = 0; probe < kMaxProbes; ++probe) {
    const std::atomic_ref slot(slots_[(hash / 4 + probe) % slots_.size()]);
    Slot found = 0;
    if (slot.compare_exchange_strong(found, hash)) return;
    if ((found & ~kRepeated) != hash) continue;
    slot.store(hash | kRepeated);
    break;
  }
  may_repeat_ = true;
}

bool KeyPrefixes::suffices(std::string_view prefix) const {
  if (!is_settled_) return true;
  const std::uint64_t hash = hash_of(prefix);
  for (std::size_t probe = 0; probe < kMaxProbes; ++probe) {
    const Slot found = slots_[(hash / 4 + probe) % slots_.size()];
    if (found == 0 || (found & ~kRepeated) == hash) return found == hash;
  }
  return false;
}

sorting::Consumers KeyPrefixes::cutting(const sorting::Consumers& next) {
  return
      [this, next](WorkerGroup& workers) { return std::make_unique<Cutter>(*this, next(workers)); };
}

bool KeyPrefixes::settle() {
  is_settled_ = true;
  return !may_repeat_;
}

}  // namespace rowsort::pipeline
