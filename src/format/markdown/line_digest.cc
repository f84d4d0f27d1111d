#include "format/markdown/line_digest.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/bytes.h"
#include "base/text.h"

namespace rowsort::format {
namespace {

constexpr std::size_t kUsualPipes = 16;

std::size_t next_pipe(std::string_view line, std::size_t from) {
  std::size_t at = line.find('|', from);
  while (at != std::string_view::npos && at > 0 && line[at - 1] == '\\')
    at = line.find('|', at + 1);
  return at;
}

// Its two ends, which may hold a block's marker or close a tag.
void append_piece(std::string_view piece, std::string& digest) {
  constexpr std::size_t kHead = 256;
  constexpr std::size_t kTail = 64;
  if (piece.size() <= kHead + kTail) {
    digest += piece;
    return;
  }
  digest += piece.substr(0, kHead);
  const bool is_escaped = piece[piece.size() - kTail - 1] == '\\';
  digest += piece.substr(piece.size() - kTail - (is_escaped ? 1 : 0));
}

// What would end a block of HTML anywhere in the line.
std::string closers_in(std::string_view line) {
  constexpr auto kClosers = std::to_array<std::string_view>(
      {"-->", "?>", "]]>", "</script>", "</pre>", "</style>", "</textarea>"});
  std::string found;
  for (const std::string_view closer : kClosers) {
    if (line.find(closer) != std::string_view::npos) found += closer;
  }
  return found;
}

}  // namespace

bool may_be_rule(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of("> \t"), line.size()));
  return line.find_first_not_of("|-: \t\v\f") == std::string_view::npos &&
         line.find('-') != std::string_view::npos &&
         line.find_first_of("|:") != std::string_view::npos;
}

std::string LineDigest::too_wide_for_any_rule() { return 'x' + std::string(3 * kUsualPipes, '|'); }

std::string LineDigest::of(std::string_view line) {
  std::size_t pipes = 0;
  std::size_t last_pipe = 0;
  for (std::size_t at = 0; (at = next_pipe(line, at)) != std::string_view::npos; ++at) {
    ++pipes;
    last_pipe = at;
  }
  const std::size_t dropped_above = pipes_ - kept_;
  pipes_ = pipes;
  kept_ = may_be_rule(line) ? std::clamp(left_after(pipes, dropped_above),
                                         std::min(pipes, kUsualPipes / 2), 2 * kUsualPipes)
                            : std::min(pipes, kUsualPipes);

  std::string digest;
  std::size_t begin = 0;
  for (std::size_t pipe = 1; pipe <= kept_; ++pipe) {
    const std::size_t end = next_pipe(line, begin);
    append_piece(line.substr(begin, end - begin), digest);
    digest += '|';
    begin = (pipe == kept_ ? last_pipe : end) + 1;
  }
  append_piece(line.substr(begin), digest);
  if (digest.size() < line.size()) {
    digest.insert(std::min(digest.rfind('|'), digest.size()), closers_in(line));
  }
  // The parser would end a line at a CR, and leave no block for a link's definition.
  for (std::size_t at = 0; at < digest.size(); ++at) {
    if (digest[at] == '\r' || (digest[at] == ':' && at > 0 && digest[at - 1] == ']'))
      digest[at] = 'x';
  }
  return digest;
}

}  // namespace rowsort::format
