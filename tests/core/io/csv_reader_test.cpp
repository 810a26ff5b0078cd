#include <krene/core/error.hpp>
#include <krene/core/io/csv.hpp>
#include <krene/core/io/csv_reader.hpp>
#include <krene/tests/core/io/files.hpp>

#include <gmock/gmock.h>

#include <random>

namespace krene::test {
namespace {

using Table = std::vector<std::vector<double>>;

Table read(const std::string& text) {
    return io::read_time_table(text, "a.csv", std::vector<std::string>{"p.y", "p.x"});
}

TEST(CsvReader, ReadsTablesAsPeopleSaveThem) {
    for (const char* text : {
             "time,p.x,p.y\n0,1.5,-2\n0.5,1e-3,4\n",
             "\xef\xbb\xbftime,p.x,p.y\r\n0,1.5,-2\r\n0.5,1e-3,4",
             "time,p.x,p.y\r0,1.5,-2\r0.5,1e-3,4\r",
             "\n\n Time , P.X , p.y \n\n 0 , +1.5 , -2 \n,,\n  \n.5,1E-03,4.\n\n",
             "\"time\", \"p.x\",\"p.y\"\n\"0\",\"1.5\", \"-2\" \n\"0.5\",\"0.001\",\"4\"\n",
             "sep=;\ntime;p.x;p.y;\n0;1,5;-2;\n0,5;1,0e-3;4;\n",
             "time;p.x;p.y\n0;1.5;-2\n0.5;0.001;4\n",
             "time\tp.x\tp.y\n0\t1.5\t-2\n0.5\t0.001\t4\n",
             "Run 3, 5\" pipe\n\nnote,p.y,time,p.x\n\"a, \"\"b\"\"\nc\",-2,0,1.5\n# again\n,4,0.5,0.001\n",
         }) {
        EXPECT_EQ(read(text), (Table{{0, -2, 1.5}, {0.5, 4, 0.001}})) << text;
    }
    EXPECT_THAT(read("time,p.x,p.y\n1,,NaN\n").at(0), testing::ElementsAre(1, testing::IsNan(), testing::IsNan()));
}

TEST(CsvReader, FaultsNameTheirLineAndCause) {
    const std::vector<std::array<std::string, 2>> cases{
        {"", "a.csv:1: expected a header with a column \"time\""},
        {"0,1,2\n", "a.csv:1: expected a header"},
        {"title\ntime,p.x\n", R"(a.csv:2: expected one column "p.y", found 0 among "time", "p.x")"},
        {"time,p.x,p.y,p.y\n", "a.csv:1: expected one column \"p.y\", found 2"},
        {"time,p.x,p.y\r\n\r\n0,1\r\n", "a.csv:3: expected 3 cells, as in the header, found 2"},
        {"time,p.x,p.y\n0,1,5,2,5\n", "a.csv:2: expected 3 cells, as in the header, found 5"},
        {"time,p.x,p.y\n0,1 m,2\n", "a.csv:2: p.x is \"1 m\"; expected a plain number"},
        {"time,p.x,p.y\n0,1,inf\n", "a.csv:2: p.y is \"inf\""},
        {"time,p.x,p.y\n0,\"1,234\",2\n", "a.csv:2: p.x is \"1,234\", but this file's decimal mark is '.'"},
        {"time;p.x;p.y\n0,5;1.234;2\n", "a.csv:2: p.x is \"1.234\", but this file's decimal mark is ','"},
        {"time,p.x,p.y\n#N/A,1,2\n", "a.csv:2: time is \"#N/A\""},
        {"time,p.x,p.y\n,1,2\n", "a.csv:2: the time is missing"},
        {"time,p.x,p.y\n0,\"1,2\n1,2,3\n", "a.csv:2: a quotation mark is never closed"},
    };
    for (const auto& fault : cases) {
        EXPECT_THAT(message_of<InputError>([&] { read(fault[0]); }), testing::StartsWith(fault[1]));
    }
}

TEST(CsvReader, ReadsWhatKreneWritesToTheSameBits) {
    const Scratch scratch;
    const std::vector<std::string> columns{"a", "A", "semi;colon", "\"quoted\", and\nbroken", "水"};
    io::TimeTable table(scratch / "probes.csv", columns);
    const std::vector<double> row{0.1, 1.0 / 3, -1e-300, 1.7976931348623157e308, 0, 2e21};
    table.add_row(row[0], std::span(row).subspan(1));
    table.flush();
    EXPECT_EQ(io::read_time_table(read_text(scratch / "probes.csv"), "", columns), Table{row});
}

TEST(CsvReader, DamagedTextIsReadOrRefused) {
    std::mt19937 random(4);
    const std::string letters = ",;\t\"\r\n #+-.e1\xff";
    for (int trial = 0; trial < 5000; ++trial) {
        std::string text = "time,p.x,p.y\n0,1.5,-2\n0.5,1e-3,4\n";
        for (int edit = 0; edit <= trial % 4; ++edit) {
            text.replace(random() % text.size(), random() % 3, random() % 2, letters[random() % letters.size()]);
        }
        const std::string outcome = message_of<InputError>([&] { read(text); });
        ASSERT_TRUE(outcome == "nothing thrown" || outcome.starts_with("a.csv:")) << outcome;
    }
}

} // namespace
} // namespace krene::test
