#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/text.h"
#include "io/compression/compression.h"
#include "io/os/descriptor.h"
#include "io/os/system.h"

namespace rowsort::io {
namespace {

using namespace std::string_view_literals;

bool starts_gzip(std::string_view head) { return head.starts_with("\x1F\x8B"); }

bool starts_zstd(std::string_view head) {
  const bool skippable_frame =
      head.size() >= 4 && (head[0] & 0xF0) == 0x50 && head.substr(1, 3) == "\x2A\x4D\x18";
  return skippable_frame || head.starts_with("\x28\xB5\x2F\xFD");
}

bool starts_xz(std::string_view head) { return head.starts_with("\xFD\x37zXZ\0"sv); }

// "BZh9" could be a column's name, so the mark of a block or of an empty stream must follow.
bool starts_bzip2(std::string_view head) {
  if (head.size() < 10 || !head.starts_with("BZh") || !is_digit(head[3])) return false;
  const std::string_view mark = head.substr(4, 6);
  return mark == "1AY&SY" || mark == "\x17\x72\x45\x38\x50\x90";
}

constexpr std::array<Compression, 4> kCompressions{{
    {"gzip", ".gz", starts_gzip, gzip_decoder, gzip_encoder},
    {"zstd", ".zst", starts_zstd, zstd_decoder, zstd_encoder},
    {"xz", ".xz", starts_xz, xz_decoder, xz_encoder},
    {"bzip2", ".bz2", starts_bzip2, bzip2_decoder, bzip2_encoder},
}};

template <class Predicate>
const Compression* find_compression(Predicate matches) {
  const auto* found = std::ranges::find_if(kCompressions, matches);
  return found == kCompressions.end() ? nullptr : found;
}

}  // namespace

const Compression* compression_of_content(std::string_view head) {
  return find_compression([&](const Compression& each) { return each.starts(head); });
}

const Compression* compression_of_name(std::string_view path) {
  const std::string_view extension = path.substr(std::min(path.rfind('.'), path.size()));
  if (equal_without_case(extension, ".bgz")) return compression_of_name(".gz");
  return find_compression(
      [&](const Compression& each) { return equal_without_case(extension, each.extension); });
}

std::string inner_extension(std::string_view path) {
  const std::filesystem::path name = path;
  std::string extension = (compression_of_name(path) != nullptr ? name.stem() : name).extension();
  std::ranges::transform(extension, extension.begin(), to_lower);
  return extension;
}

const Compression* compression_of_file(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return nullptr;
  const Descriptor file(system().open(path.c_str(), O_RDONLY | O_CLOEXEC, 0));
  if (!file) return nullptr;
  std::array<char, 16> head{};
  const std::size_t size = read_all_at(file.get(), 0, head, {Role::kInput, path});
  return compression_of_content({head.data(), size});
}

}  // namespace rowsort::io
