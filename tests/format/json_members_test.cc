// The walk over an object's members finds what was put there, and ends where a line is cut short.
#include "format/json/members.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "base/buffer.h"
#include "support/random.h"

namespace rowsort::format {
namespace {

using Members = std::vector<std::pair<std::string, std::string>>;

std::string random_string(testing::Random& random) {
  std::string text = "\"";
  for (std::size_t parts = random.below(12); parts > 0; --parts) {
    text += random.pick({"a", "time", "\\\"", "\\\\", "}", "{", ",", ":", "é", "\x01#"});
  }
  return text + '"';
}

Members members_of(std::string_view object) {
  Bytes padded;
  padded.append(object);
  Members members;
  for (JsonMembers member(padded.view()); member.next();) {
    members.emplace_back('"' + std::string(member.name()) + '"', member.token());
  }
  return members;
}

TEST(JsonMembers, AreThoseThatWereWritten) {
  testing::Random random(1);
  for (int i = 0; i < 3000; ++i) {
    const std::string blank = random.pick({"", "", " ", " \t"});
    Members members;
    std::string object = "{";
    for (std::size_t count = random.below(6); count > 0; --count) {
      const std::string text = random_string(random);
      const auto& [name, token] = members.emplace_back(
          random_string(random),
          random.pick<std::string>({text, text, "-1.5e3", "null", "[[" + text + "],{}]",
                                    fmt::format("{{{0}: [{0}]}}", text)}));
      for (const std::string& part : {name, std::string(":"), token}) object += blank + part;
      object += blank + (count > 1 ? "," : "");
    }
    object += '}';
    ASSERT_EQ(members_of(object), members) << object;

    const Members before_cut = members_of(object.substr(0, random.between(1, object.size())));
    members.resize(before_cut.size());
    ASSERT_EQ(before_cut, members) << object;
  }
}

}  // namespace
}  // namespace rowsort::format
