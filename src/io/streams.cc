#include "rowsort/streams.h"

#include <istream>
#include <ostream>

#include "io/os/descriptor.h"

namespace rowsort {

Source Source::file(std::string path) { return {Kind::kFile, std::move(path)}; }

Source Source::buffer(std::string_view bytes, std::string name) {
  Source source(Kind::kBuffer, std::move(name));
  source.bytes_ = bytes;
  return source;
}

Source Source::stream(std::istream& stream, std::string name) {
  Read read = [&stream, label = io::FileLabel{io::Role::kInput, name}](char* data,
                                                                       std::size_t size) {
    try {
      stream.read(data, static_cast<std::streamsize>(size));
    } catch (const std::ios_base::failure&) {
      // A stream may be set to throw on the short read at its end, which is no failure here.
      if (!stream.eof()) throw;
    }
    if (stream.bad() || (stream.fail() && !stream.eof())) {
      label.fail(0, "cannot read it: the stream has failed, or was never opened.");
    }
    return static_cast<std::size_t>(stream.gcount());
  };
  return reader(std::move(read), std::move(name));
}

Source Source::descriptor(int descriptor, std::string name) {
  Source source(Kind::kDescriptor, std::move(name));
  source.descriptor_ = descriptor;
  return source;
}

Source Source::reader(Read read, std::string name) {
  Source source(Kind::kReader, std::move(name));
  source.read_ = std::move(read);
  return source;
}

Target Target::file(std::string path) { return {Kind::kFile, std::move(path)}; }

Target Target::buffer(std::string& bytes) {
  return writer([&bytes](std::string_view more) { bytes += more; }, "buffer");
}

Target Target::stream(std::ostream& stream, std::string name) {
  Write write = [&stream, label = io::FileLabel{io::Role::kOutput, name}](std::string_view bytes) {
    // Writes are large, so flushing costs little, and the last one's failure is not missed.
    if (!stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush()) {
      label.fail(0, "cannot write it: the stream has failed, or was never opened.");
    }
  };
  return writer(std::move(write), std::move(name));
}

Target Target::descriptor(int descriptor, std::string name) {
  Target target(Kind::kDescriptor, std::move(name));
  target.descriptor_ = descriptor;
  return target;
}

Target Target::writer(Write write, std::string name) {
  Target target(Kind::kWriter, std::move(name));
  target.write_ = std::move(write);
  return target;
}

}  // namespace rowsort
