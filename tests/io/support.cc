#include "io/support.h"

#include "io/compression/compression.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <random>
#include <sstream>

#include "io/os/machine.h"

namespace rowsort::io {

namespace fs = std::filesystem;

Scratch::Scratch() {
  std::string pattern = default_temp_dir() + "/rowsort-test-XXXXXX";
  EXPECT_NE(mkdtemp(pattern.data()), nullptr);
  root_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string Scratch::put(std::string_view name, std::string_view bytes) {
  fs::create_directories((root_ / name).parent_path());
  std::ofstream(path(name)) << bytes;
  return path(name);
}

std::string Scratch::get(std::string_view name) const {
  std::ostringstream bytes;
  bytes << std::ifstream(path(name)).rdbuf();
  return bytes.str();
}

std::vector<std::string> Scratch::names() const {
  std::vector<std::string> all;
  for (const auto& entry : fs::directory_iterator(root_)) all.push_back(entry.path().filename());
  std::ranges::sort(all);
  return all;
}

int WithoutUnnamedFiles::open(const char* path, int flags, mode_t mode) {
  if ((flags & O_TMPFILE) != O_TMPFILE) return System::open(path, flags, mode);
  errno = EOPNOTSUPP;
  return -1;
}

Pipe::Pipe(int flags) {
  std::array<int, 2> ends{};
  EXPECT_EQ(pipe2(ends.data(), flags), 0);
  reading = Descriptor(ends[0]);
  writing = Descriptor(ends[1]);
}

Opened::Opened(const std::vector<Source>& sources, const std::string& encoding, unsigned threads,
               std::uint64_t memory)
    : spool(memory, default_temp_dir()),
      inputs(open_inputs(sources, {encoding, threads}, spool, monitor)) {}

std::string all_of(const Input& input) {
  std::string bytes(input.size(), '\0');
  input.read_at(0, bytes);
  return bytes;
}

std::string as_input(std::string_view bytes, const std::string& encoding, unsigned threads) {
  return all_of(*Opened({Source::buffer(bytes, "in.csv")}, encoding, threads).inputs[0]);
}

std::string packed(std::string_view bytes, std::string_view extension, unsigned threads,
                   std::size_t piece) {
  std::string archive;
  const auto output = compress(open_output(Target::buffer(archive), {}, 1),
                               *compression_of_name(extension), threads, nullptr);
  for (std::size_t at = 0; at < bytes.size(); at += piece) output->write(bytes.substr(at, piece));
  output->commit();
  return archive;
}

Source trickle(std::string_view bytes, std::size_t piece) {
  return Source::reader([bytes, piece](char* data, std::size_t size) mutable {
    const std::size_t given = bytes.copy(data, std::min(size, piece));
    bytes.remove_prefix(given);
    return given;
  });
}

std::string some_rows(std::size_t size) {
  std::minstd_rand random(size);
  std::string rows;
  while (rows.size() < size) rows += fmt::format("item {},{}\n", rows.size(), random() % 1000);
  rows.resize(size);
  return rows;
}

Error error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error;
  }
  ADD_FAILURE() << "no Error was thrown";
  return {Error::Kind::kUsage, ""};
}

std::string message_of(const std::function<void()>& work) { return error_of(work).what(); }

}  // namespace rowsort::io
