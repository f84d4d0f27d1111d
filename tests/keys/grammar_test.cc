#include <gmock/gmock.h>

#include <wordexp.h>
#include <filesystem>
#include <fstream>
#include <random>

#include "keys/support.h"

namespace rowsort::keys::test {
namespace {

using ::testing::HasSubstr;

std::string shown(const std::vector<ColumnKey>& keys) {
  std::string text;
  for (const ColumnKey& key : keys) {
    text += fmt::format("{}{}", text.empty() ? "" : " ", key.column + 1);
    if (!key.type.name.empty()) text += fmt::format(":{}", key.type.name);
    if (!key.type.argument.empty()) text += fmt::format("({})", key.type.argument);
    text += fmt::format("{}{}", key.descending ? "-" : "", key.nulls_first ? "^" : "");
  }
  return text;
}

// The keys by position, with ^ for nulls first; or the error. The table is at least three wide.
std::string resolved(std::string_view text, const Strings& names,
                     const std::vector<Key>& more = {}) {
  try {
    return shown(KeyRequest(text, more).resolve(names, 3, "t"));
  } catch (const Error& error) {
    return error.what();
  }
}

Strings listed_by(const ColumnKey& key) {
  Strings values;
  for (std::size_t i = 0; i < key.type.listed.size(); ++i) values.emplace_back(key.type.listed[i]);
  return values;
}

TEST(Grammar, TypesDirectionsAndNulls) {
  const Strings names = {"Score", "Name", "p3"};
  EXPECT_EQ(resolved("Score-, Name+ ,p3 -", names), "1- 2 3-");
  EXPECT_EQ(resolved("score DESC Nulls First,name asc nulls last", names), "1-^ 2");
  EXPECT_EQ(resolved("3:Number-,\"Name\" : natural nulls first", names), "3:number- 2:natural^");
  EXPECT_EQ(resolved("2, 2", names), "2 2");
  EXPECT_EQ(resolved(" ", names), "1 2 3");
}

TEST(Grammar, NamesNeedNoQuotesForPunctuation) {
  const Strings names = {"C++",  "J-D", "Rate (%)", "wait:p-95 ms",
                         "a (b", "c)",  "x:date",   "5\" nail"};
  EXPECT_EQ(resolved("C++,J-D-,Rate (%)+,wait:p-95 ms-", names), "1 2- 3 4-");
  EXPECT_EQ(resolved("C++-,a (b,c),x:date,x:date:text,5\" nail", names), "1- 5 6 7 7:text 8");
}

TEST(Grammar, QuotedNames) {
  const Strings names = {"a, b", "2024", "say \"hi\"", "x:text"};
  EXPECT_EQ(resolved(R"("a, b"-,"2024","say ""hi""":bytes,"x:text")", names), "1- 2 3:bytes 4");
  EXPECT_THAT(resolved("a, b", names), HasSubstr("holds a comma needs quotes: -k '\"a, b\"'"));
  EXPECT_EQ(resolved("2024-", names), "2-");
}

TEST(Grammar, CommasInATypesBrackets) {
  EXPECT_EQ(resolved("1:order(a,b)-,2:date(%b %d, %Y %H:%M),3:locale(de)", {}),
            "1:order(a,b)- 2:date(%b %d, %Y %H:%M) 3:locale(de)");
  EXPECT_EQ(listed_by(key_of(R"x(:order( a , "b,c", ":)", f(x), 5", "q""", t:text ))x")),
            (Strings{"a", "b,c", ":)", "f(x)", "5\"", "q\"", "t:text"}));
}

TEST(Grammar, AnExactNameBeatsOneWithoutCase) {
  EXPECT_EQ(resolved("id,ID", {"ID", "id"}), "2 1");
  EXPECT_EQ(resolved("GRÖSSE,cafe\u0301", {"Größe", "caf\u00E9"}), "1 2");
  EXPECT_THAT(resolved("Id", {"ID", "id"}), HasSubstr("-k '\"ID\"' for column 1, or -k '\"id\"'"));
}

TEST(Grammar, ShowsHowToSayEachMeaning) {
  EXPECT_EQ(resolved("C++", {"C++", "C+"}),
            "t: the key \"C++\" can mean 2 columns. Write -k '\"C++\"' for column 1, or -k "
            "'\"C+\"+' for column 2.");
  EXPECT_THAT(resolved("n-", {"x", "n", "n"}), HasSubstr("-k 2- for column 2, or -k 3-"));
  EXPECT_THAT(resolved("2-", {"2-", "b"}), HasSubstr("can mean 2 columns"));
}

TEST(Grammar, Errors) {
  const Strings names = {"tag", "weight", "unit price"};
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"wieght+", "t: no column \"wieght\"; did you mean \"weight\"?"},
      {"price:number", "did you mean \"unit price\"?"},
      {"zzz", "; the names are \"tag\", \"weight\", \"unit price\"."},
      {"4", "no column 4: the table has 3 columns"},
      {"99999999999999999999999", "the table has 3 columns"},
      {"0", "positions start at 1"},
      {"0-", "counted from 1"},
      {"tag,,weight", "a key is empty"},
      {"tag:nubmer-", "no type \"nubmer\"; did you mean number?"},
      {"2:colour", "The types are number, date,"},
      {"2:int", "write 2:number."},
      {"tag:order(a,b", "the brackets of order must close"},
      {"tag:order()", "needs its values"},
      {"tag:order(\"a\"b)", "follows a closing quote"},
      {"tag:text(x)", "takes nothing in brackets"},
      {"tag:date(ydm)", "date takes dmy, mdy, ymd or a format"},
      {"tag:date(%Q)", "no field \"%Q\""},
      {"tag:date(%Y%)", "no field \"%\""},
      {"tag:locale(qq)", "no locale \"qq\""},
      {"2.3", "use --gnu: here a key is a whole cell"}};
  for (const auto& [text, error] : cases) EXPECT_THAT(resolved(text, names), HasSubstr(error));
  EXPECT_THAT(resolved("tag", {}), HasSubstr("the table has no header"));
}

TEST(Grammar, KeysAsSortSpellsThem) {
  const Strings names = {"a", "b", "c"};
  EXPECT_EQ(resolved("2n", names), "2:number");
  EXPECT_EQ(resolved("2,2", names), "2");
  EXPECT_EQ(resolved("2,2nr, 1,1f", names), "2:number- 1:nocase");
  EXPECT_EQ(resolved("1,3r", names), "1- 2- 3-");
  EXPECT_EQ(resolved("1,3V", names), "1:version");
  EXPECT_EQ(resolved("1,3", names), "1 3");
  EXPECT_EQ(resolved("1n,3r", names), "1:number 3-");
  EXPECT_EQ(resolved("2n", {"2n", "b"}), "1");
}

TEST(Grammar, NamesMatchExactlyThenWithoutCaseThenBare) {
  EXPECT_EQ(resolved("cpu", {"%CPU", "CPU", "cpu"}), "3");
  EXPECT_EQ(resolved("cpu", {"%CPU", "CPU"}), "2");
  EXPECT_EQ(resolved("cpu-, unit_price", {"%CPU", "Unit Price"}), "1- 2");
  EXPECT_THAT(resolved("cpu", {"%CPU", "CPU %"}), HasSubstr("can mean 2 columns"));
}

TEST(Grammar, KeysAsStructsAreTakenLiterally) {
  const Strings names = {"a", "a-", "7"};
  EXPECT_EQ(resolved("1", names,
                     {{.column = "a-"},
                      {.column = "7", .nulls_first = true},
                      {.position = 1, .type = "date(dmy)", .descending = true}}),
            "1 2 3^ 1:date(dmy)-");
  EXPECT_THAT(resolved("", names, {{}}), HasSubstr("needs a column's name"));
  EXPECT_THAT(resolved("", names, {{.column = "a", .type = "dat"}}),
              HasSubstr("did you mean date?"));
}

TEST(Grammar, CountsTheNamesThatARowHolds) {
  const KeyRequest request("a-, 2:number, B, \"3\"");
  EXPECT_EQ(request.named(), 3);
  EXPECT_EQ(request.found_in(Strings{"x", "2"}), 0);
  EXPECT_EQ(request.found_in(Strings{"a", "a", "b"}), 2);
  EXPECT_EQ(request.found_in(Strings{"3", "b", "a-"}), 3);
}

TEST(Grammar, PathsNeedNotHaveBeenSeen) {
  const auto keys = KeyRequest("A.b-,c++,late:date-,2").resolve_paths(Strings{"a.b", "c++"}, "t");
  Strings paths;
  for (const ColumnKey& key : keys) paths.push_back(key.name);
  EXPECT_EQ(paths, (Strings{"a.b", "c++", "late", "2"}));
  EXPECT_EQ(shown(keys), "1- 1 1:date- 1");
}

TEST(Grammar, Limits) {
  Strings names(200'000);
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = fmt::format("n{}", i);
  std::string keys = "n0";
  for (std::size_t i = 1; i < kMaxKeys; ++i) keys += fmt::format(",n{}", i * 20);
  EXPECT_EQ(KeyRequest(keys).resolve(names, names.size(), "t").back().column, 199'980);
  EXPECT_THAT(resolved(keys + ",1", names), HasSubstr("the limit is 10,000"));
  EXPECT_THAT(resolved("", names), HasSubstr("the limit is 10,000 keys"));
}

TEST(Grammar, ReadsAnOrderFromAFile) {
  const std::string path = fmt::format("{}order-{}", ::testing::TempDir(), std::random_device()());
  const std::string type = fmt::format(":order(@{})", path);
  std::ofstream(path) << "\uFEFFlow\r\n\r\n a, b \r\ncaf\xE9\rhigh";
  EXPECT_EQ(listed_by(key_of(type)), (Strings{"low", "a, b", "café", "high"}));
  std::ofstream(path) << "\n";
  EXPECT_THAT(resolved("a" + type, {"a"}), HasSubstr("is empty"));
  std::filesystem::remove(path);
  EXPECT_THAT(resolved("a" + type, {"a"}), HasSubstr(path + ": No such file"));
  EXPECT_THAT(resolved("a:order(@.)", {"a"}), HasSubstr("cannot read the list .: Is a directory"));
}

TEST(Grammar, TheSpellingInAdviceMeansThatColumn) {
  for_all([] {
    const Strings pieces = {"a",  "1", "+", "-",     ":",       ",",
                            "\"", "(", ")", " desc", ":order(", " nulls last"};
    const std::string name(trim(one_of(pieces) + run_of(4, pieces)));
    const std::string said = spelling({.column = 1, .name = name}, "text-");
    wordexp_t words;
    require(wordexp(said.c_str(), &words, WRDE_NOCMD) == 0 && words.we_wordc == 1, said);
    const std::string word = words.we_wordv[0];
    wordfree(&words);
    require(resolved(word + ",1", {"other", name}) == "2:text- 1", said);
  });
}

}  // namespace
}  // namespace rowsort::keys::test
