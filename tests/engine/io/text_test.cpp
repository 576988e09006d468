// Text from a user's file stays text. recording_test.cpp has the names that ffmpeg is given.
#include "engine/io/file/text.hpp"

#include <nlohmann/json.hpp>

#include "app/bench/report/files.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

using testing::Not;

class UsersText : public InScratchFolder {
 protected:
  static constexpr const char* awkward = "=<b>&\",'\x1b[2J\xff";

  static bench::Report reportFullOf(const std::string& text) {
    using namespace bench;
    Result row{.backend = "cpu",
               .variant = text,
               .size = 2,
               .precision = "single",
               .correct = true,
               .note = text};
    row.timing.medianMs = 1;
    const Result skipped{.backend = "cpu", .skipped = text};
    const std::vector<Chart> charts{{&metric::medianMs}, {&metric::medianMs, &metric::medianMs}};
    return {{{text, text}},
            text,
            "today",
            text,
            {{"suite", "name", "title", "", charts, {row, skipped}}}};
  }

  static void expectPrintable(const std::string& text) {
    EXPECT_EQ(text.find_first_of("\x1b\xff\r\a"), std::string::npos) << printable(text);
    EXPECT_EQ(text.find("\u009b"), std::string::npos);
  }
};

TEST_F(UsersText, OnlyControlCharactersAndStrayBytesAreEscaped) {
  EXPECT_EQ(printable("Pallas ⚴ é 🪐 \\ '\"\n"), "Pallas ⚴ é 🪐 \\ '\"\n");
  EXPECT_EQ(printable(std::string("\0\r\x1b\x7f\u009b", 6)), R"(\x00\x0d\x1b\x7f\xc2\x9b)");
  EXPECT_EQ(printable("caf\xe9 \xc0\xaf \xe2\x82"), R"(caf\xe9 \xc0\xaf \xe2\x82)");
}

TEST_F(UsersText, ACsvFieldIsOneFieldAndNoFormula) {
  EXPECT_EQ(csvField("sor-colored"), "sor-colored");
  for (const std::string formula : {"=1+1", "+1", "-A1", "@SUM(A1)", " =1"})
    EXPECT_EQ(csvField(formula), "\"'" + formula + "\"");
  for (const std::string name : {"a,b", "a;=b", "the \"big\" one", "a # b,"}) {
    const World world = parseTable("name,m,x,y,z\n" + csvField(name) + ",1,0,0,0\n").world;
    EXPECT_EQ(world.names.at(0), name);
  }
  EXPECT_EQ(csvField("a\nb"), "\"a\nb\"");
}

TEST_F(UsersText, AShellGetsBackEachWordAsItWas) {
  for (const std::string word :
       {"", "a b", "it's $(id) `id` \\ ~ *!", "a\nb", "\r\t7\x1b[201~", awkward}) {
    write("command", "printf %s " + shellWord(word));
    expectPrintable(shellWord(word));
    EXPECT_EQ(shell("bash command").out, word);
  }
}

TEST_F(UsersText, StaysTextInEveryReport) {
  const bench::Report report = reportFullOf(awkward);
  const std::string html = toHtml(report);
  EXPECT_THAT(html, Not(HasSubstr("<b>")));
  EXPECT_THAT(html, HasSubstr(R"(<title>cpu =&#60;b&#62;&#38;&#34;,'\x1b[2J\xff)"));
  const std::string csv = toCsv(report);
  EXPECT_THAT(csv, HasSubstr(R"(,"'=<b>&"",'\x1b[2J\xff",2,single,)"));
  const std::string json = toJson(report);
  EXPECT_EQ(nlohmann::json::parse(json)["command"], "=<b>&\",'\x1b[2J\ufffd");
  for (const std::string& text : {html, csv, json, toText(report.experiments[0])})
    expectPrintable(text);
}

TEST_F(UsersText, AnEarlierResultsFileIsOnlyData) {
  write("old.json", toJson(reportFullOf("\x1b[2J\u009b")));
  const std::string described = bench::EarlierResults("old.json").describe({});
  EXPECT_EQ(described, "That run was: \\x1b[2J\\xc2\\x9b\n");

  const std::string deep = std::string(500'000, '[') + std::string(500'000, ']');
  write("old.json", R"({"results": [], "version": )" + deep + "}");
  EXPECT_THAT(failureOf([] { bench::EarlierResults("old.json"); }), HasSubstr("nested more than"));
}

TEST_F(UsersText, ReachesTheTerminalEscaped) {
  write("key.toml", R"("\u001b[2J\u009b" = 1)");
  write("name.toml", R"(body = [{mass = 1, position = [0, 0, 0], name = "\u001b[2J\u009b"}])");
  write("\x1b[2J\xff.csv", "m,x,y,z\n1,0,0,\a\n");
  for (const char* arguments : {"run key.toml", "run name.toml --follow nobody", "info *.csv"}) {
    const Outcome outcome = shell(std::string("$L ") + arguments);
    EXPECT_THAT(outcome.err, HasSubstr(R"(\x1b[2J)"));
    expectPrintable(outcome.out + outcome.err);
  }
  for (const char* arguments : {"info name.toml", "info name.toml --json"}) {
    const Outcome outcome = shell(std::string("$L ") + arguments);
    EXPECT_EQ(outcome.status, 0);
    expectPrintable(outcome.out + outcome.err);
  }
}

}  // namespace
}  // namespace lockstep::test
