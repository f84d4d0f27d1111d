#include "io/input/input.h"

#include <algorithm>
#include <utility>

namespace rowsort::io {
namespace {

class CallbackInput final : public Input {
 public:
  CallbackInput(std::string name, std::uint64_t size, Encoding encoding, ReadAt read)
      : Input(std::move(name), size, std::move(encoding)), read_(std::move(read)) {}

  void read_at(std::uint64_t offset, std::span<char> into) const override { read_(offset, into); }

 private:
  ReadAt read_;
};

}  // namespace

void Input::gather(std::span<const Range> ranges, char* to) const {
  for (const Range range : ranges) {
    read_at(range.offset, {to, range.size});
    to += range.size;
  }
}

std::unique_ptr<Input> spooled_input(std::string name, const Spool& spool, std::uint64_t begin,
                                     Encoding encoding) {
  return make_input(std::move(name), spool.size() - begin, std::move(encoding),
                    [&spool, begin](std::uint64_t offset, std::span<char> into) {
                      spool.read_at(begin + offset, into);
                    });
}

std::unique_ptr<Input> scattered_input(std::string name, const Spool& spool,
                                       std::span<const Spool::Range> ranges, Encoding encoding) {
  struct Piece {
    std::uint64_t end;  // in the input
    std::uint64_t end_in_spool;
  };
  std::vector<Piece> all;
  all.reserve(ranges.size());
  std::uint64_t size = 0;
  for (const Spool::Range& range : ranges) {
    size += range.size;
    all.push_back({size, range.begin + range.size});
  }
  auto read_at = [&spool, pieces = std::move(all)](std::uint64_t offset, std::span<char> into) {
    for (auto piece = std::ranges::upper_bound(pieces, offset, {}, &Piece::end); !into.empty();
         ++piece) {
      const std::uint64_t left = piece->end - offset;
      const std::size_t count = std::min<std::uint64_t>(left, into.size());
      spool.read_at(piece->end_in_spool - left, into.first(count));
      into = into.subspan(count);
      offset += count;
    }
  };
  return make_input(std::move(name), size, std::move(encoding), std::move(read_at));
}

std::unique_ptr<Input> viewed_input(std::string name, std::string_view bytes, Encoding encoding) {
  return make_input(std::move(name), bytes.size(), std::move(encoding),
                    [bytes](std::uint64_t offset, std::span<char> into) {
                      bytes.copy(into.data(), into.size(), offset);
                    });
}

std::unique_ptr<Input> held_input(std::string name, Bytes bytes, Encoding encoding) {
  const auto held = std::make_shared<Bytes>(std::move(bytes));
  return make_input(std::move(name), held->size(), std::move(encoding),
                    [held](std::uint64_t offset, std::span<char> into) {
                      held->view().copy(into.data(), into.size(), offset);
                    });
}

Reader::Fill read_in_order(std::shared_ptr<const Input> input, Monitor* monitor) {
  return
      [input = std::move(input), monitor, done = std::uint64_t{0}](std::span<char> into) mutable {
        into = into.first(std::min<std::uint64_t>(into.size(), input->size() - done));
        if (!into.empty()) input->read_at(done, into);
        done += into.size();
        if (monitor != nullptr) monitor->poll();
        return into.size();
      };
}

std::unique_ptr<Input> make_input(std::string name, std::uint64_t size, Encoding encoding,
                                  ReadAt read_at) {
  return std::make_unique<CallbackInput>(std::move(name), size, std::move(encoding),
                                         std::move(read_at));
}

}  // namespace rowsort::io
