#include "io/input/input.h"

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

std::unique_ptr<Input> spooled_input(std::string name, const Spool& spool, std::uint64_t begin,
                                     Encoding encoding) {
  return make_input(std::move(name), spool.size() - begin, std::move(encoding),
                    [&spool, begin](std::uint64_t offset, std::span<char> into) {
                      spool.read_at(begin + offset, into);
                    });
}

std::unique_ptr<Input> viewed_input(std::string name, std::string_view bytes, Encoding encoding) {
  return make_input(std::move(name), bytes.size(), std::move(encoding),
                    [bytes](std::uint64_t offset, std::span<char> into) {
                      bytes.copy(into.data(), into.size(), offset);
                    });
}

std::unique_ptr<Input> make_input(std::string name, std::uint64_t size, Encoding encoding,
                                  ReadAt read_at) {
  return std::make_unique<CallbackInput>(std::move(name), size, std::move(encoding),
                                         std::move(read_at));
}

}  // namespace rowsort::io
