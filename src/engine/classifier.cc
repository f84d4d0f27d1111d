// Keys are read past their end. That is safe because none is a proper prefix of a splitter: either
// they differ before it ends, or the splitter ends first and only its zeros meet the extra bytes.
#include "engine/classifier.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/classifier.cc"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rowsort::engine::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tree = Classifier::Tree;
using Word = std::int64_t;
using Tag = hn::CappedTag<Word, 8>;
constexpr std::size_t kLanes = hn::MaxLanes(Tag());
constexpr std::size_t kChildren = kLanes + 1;
constexpr std::size_t kMostWords = 8;

HWY_INLINE Word word_at(const char* bytes) { return signed_order(load_ordered(bytes)); }

// How many of a node's splitters are not above the window.
template <std::size_t Words>
HWY_INLINE std::size_t count_reached(const Word* node, const std::array<Word, Words>& window) {
  auto above =
      hn::Lt(hn::Set(Tag(), window[Words - 1]), hn::Load(Tag(), node + (Words - 1) * kLanes));
  for (std::size_t word = Words - 1; word-- > 0;) {
    const auto key = hn::Set(Tag(), window[word]);
    const auto splitters = hn::Load(Tag(), node + word * kLanes);
    above = hn::Or(hn::Lt(key, splitters), hn::And(hn::Eq(key, splitters), above));
  }
  return kLanes - hn::CountTrue(Tag(), above);
}

// The search may be wrong for a key without the prefix, or one that ties with a splitter that is
// cut.
HWY_INLINE bool is_settled(const Tree& tree, const char* key, BucketId id) {
  const std::size_t skipped = tree.prefix.size();
  if (common_prefix(key, tree.prefix.data(), skipped) < skipped) return false;
  if (!tree.cuts_splitters || id == 0) return true;
  const std::string_view below = (*tree.splitters)[id - 1].substr(skipped);
  constexpr std::size_t kWindow = kMostWords * sizeof(Word);
  return below.size() <= kWindow || common_prefix(key + skipped, below.data(), kWindow) < kWindow;
}

// A group of rows goes down the tree a level at a time, so that their loads overlap.
template <std::size_t Words>
void search(const Tree& tree, const KeyedRows& keyed, BucketId* ids) {
  constexpr std::size_t kGroup = 64;
  const KeyedRows rows = keyed;
  const auto last_bucket = static_cast<std::uint32_t>(tree.splitters->buckets() - 1);
  const auto skipped = static_cast<std::uint32_t>(tree.prefix.size());
  std::array<std::array<Word, Words>, kGroup> windows;
  std::array<std::uint32_t, kGroup> nodes;
  for (std::size_t first = 0; first < rows.size; first += kGroup) {
    const std::size_t count = std::min(kGroup, rows.size - first);
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t at =
          std::min(rows.key_begins[first + i] + skipped, rows.key_ends[first + i]);
      for (std::size_t word = 0; word < Words; ++word) {
        windows[i][word] = word_at(rows.keys + at + word * sizeof(Word));
      }
    }
    nodes.fill(0);
    for (const Word* level : tree.levels) {
      for (std::size_t i = 0; i < count; ++i) {
        nodes[i] = static_cast<std::uint32_t>(
            nodes[i] * kChildren + count_reached(level + nodes[i] * Words * kLanes, windows[i]));
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      ids[first + i] = static_cast<BucketId>(std::min(nodes[i], last_bucket));
    }
    if (skipped == 0 && !tree.cuts_splitters) continue;
    for (std::size_t row = first; row < first + count; ++row) {
      if (HWY_LIKELY(is_settled(tree, rows.keys + rows.key_begins[row], ids[row]))) continue;
      ids[row] = tree.splitters->bucket_of(rows.key(row));
    }
  }
}

void fill_level(const Tree& tree, std::size_t node_count, std::size_t stride, Word* level) {
  for (std::size_t slot = 0; slot < node_count * kLanes; ++slot) {
    const std::size_t node = slot / kLanes;
    const std::size_t bucket = (slot + node + 1) * stride;  // the first that is above this slot
    std::array<char, kMostWords * sizeof(Word)> window{};
    if (bucket < tree.splitters->buckets()) {
      (*tree.splitters)[bucket - 1].copy(window.data(), window.size(), tree.prefix.size());
    } else {
      window.fill('\xFF');
    }
    for (std::size_t word = 0; word < tree.words; ++word) {
      level[(node * tree.words + word) * kLanes + slot % kLanes] =
          word_at(&window[word * sizeof(Word)]);
    }
  }
}

}  // namespace

// Takes a tree whose `words` is as many as its splitters need.
void build_kernel(Tree& tree, io::Buffer<Word>& nodes) {
  tree.cuts_splitters = tree.words > kMostWords;
  tree.words = std::clamp<std::size_t>(tree.words > 4 ? (tree.words + 1) / 2 * 2 : tree.words, 1,
                                       kMostWords);
  std::size_t leaves = 1;
  while (leaves < tree.splitters->buckets()) leaves *= kChildren;
  nodes.resize(leaves * tree.words + kLanes);
  Word* level = nodes.data();
  while (std::bit_cast<std::uintptr_t>(level) % (kLanes * sizeof(Word)) != 0) ++level;
  for (std::size_t node_count = 1; node_count < leaves; node_count *= kChildren) {
    fill_level(tree, node_count, leaves / node_count / kChildren, level);
    tree.levels.push_back(level);
    level += node_count * tree.words * kLanes;
  }
}

void classify_kernel(const Tree& tree, const KeyedRows& rows, BucketId* ids) {
  constexpr std::array kByWords = {search<1>, search<2>, search<3>, search<4>,
                                   search<6>, search<6>, search<8>, search<8>};
  kByWords[tree.words - 1](tree, rows, ids);
}

}  // namespace rowsort::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowsort::engine {

Classifier::Classifier(const Splitters& splitters) : tree_{&splitters} {
  constexpr std::size_t kWord = sizeof(std::int64_t);
  const std::size_t count = splitters.buckets() - 1;
  std::size_t longest = 0;
  for (std::size_t i = 0; i < count; ++i) longest = std::max(longest, splitters[i].size());
  const auto words_past = [&](std::size_t skipped) {
    return (longest - skipped + kWord - 1) / kWord;
  };
  if (count > 0) {
    const std::string_view first = splitters[0];
    const std::string_view last = splitters[count - 1];
    const std::size_t shared =
        common_prefix(first.data(), last.data(), std::min(first.size(), last.size()));
    // Skipping has a price, since each key must be checked for the prefix.
    if (words_past(shared) + 1 < words_past(0)) tree_.prefix = first.substr(0, shared);
  }
  tree_.words = words_past(tree_.prefix.size());
  ROWSORT_DISPATCH(build_kernel)(tree_, nodes_);
}

void Classifier::classify(const KeyedRows& rows, BucketId* ids) const {
  ROWSORT_DISPATCH(classify_kernel)(tree_, rows, ids);
}

}  // namespace rowsort::engine
#endif
