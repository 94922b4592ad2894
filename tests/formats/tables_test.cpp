#include "formats/tables.h"

#include "support/files.h"

namespace welter {
namespace {

using Cells = std::vector<std::vector<std::string>>;

Cells cells_of(std::string_view text) {
    const testing::ScratchFolder folder;
    const Table table(folder.write("army.csv", text), std::vector<std::string>{"name", "x", "y"});
    Cells cells;
    for (const Table::Row& row : table.rows()) {
        cells.emplace_back();
        for (std::size_t i = 0; i < row.cells.size(); ++i) cells.back().push_back(table.with_decimal_point(row, i));
    }
    return cells;
}

std::string error_of(std::string_view text) {
    return testing::input_error_of([&] { std::ignore = cells_of(text); });
}

TEST(Table, ReadsEveryWayOfSavingAlike) {
    const Cells expected{{"a", "1.5", "-2"}, {"b", "1234.25", "0"}};
    for (const char* text : {
             "name,x,y\na,1.5,-2\nb,1234.25,0\n",
             "name,x,y\na,1.5,-2\nb,1234.25,0",
             "\xEF\xBB\xBFName , X,Y\r\n a , 1.5,-2\r\n\r\n,,\r\nb,1234.25,0\r\n",
             "name;x;y\na;1,5;-2\nb;1.234,25;0\n",
             "name\tx\ty\na\t1,5\t\u22122\nb\t1 234,25\t0\n",
             "sep=|\nname|x|y\na|1.5|-2\nb|1,234.25|0\n",
             "The army, by name\nVersion 2,,\n\nname,x,y\na,1.5,-2\nname,x,y\nb,1234.25,0,,\n",
             "\"name\",\"x\",\"y\"\n\"a\",\"1,5\",-2\n\"b\",\"1234,25\",\"0\"\n",
             "# name,x,y\na,1.5,-2\n# the \"rear\nb,1234.25,0\n",
         }) {
        EXPECT_EQ(cells_of(text), expected) << text;
    }
}

TEST(Table, KeepsQuotedAndBracketedCellsTogether) {
    EXPECT_EQ(cells_of("name,x,y\n\"a, \"\"the\"\"\nfirst\",[0, 3, 5],{ keys = [[1, 2]] }\n"),
              (Cells{{"a, \"the\"\nfirst", "[0, 3, 5]", "{ keys = [[1, 2]] }"}}));
}

TEST(Table, ReadsThreeDecimalsAsTheRestOfTheFileTells) {
    EXPECT_EQ(cells_of("name,x\na,1.234\n")[0][1], "1.234");
    EXPECT_EQ(cells_of("name;x\na;1,234\n")[0][1], "1.234");
    EXPECT_EQ(cells_of("name\tx\na\t1,234\nb\t0,5\n")[0][1], "1.234");
    EXPECT_EQ(cells_of("name\tx\na\t1,234\nb\t0.5\n")[0][1], "1234");
    EXPECT_CONTAINS(error_of("name\tx\na\t1,234\n"), "army.csv:2: x '1,234' could be 1234 or 1.234;");
    EXPECT_CONTAINS(error_of("name;x\na;0,5\nb;1.234\n"), "army.csv:3: x '1.234' could be");
}

TEST(Table, NamesTheLineOfEachFault) {
    EXPECT_CONTAINS(error_of("name,x,y\n\"a\nb\",1,2\nc,1,5,2\n"), "army.csv:4: the row has 4 cells");
    EXPECT_CONTAINS(error_of("name,x,y\na,1,2\nb,1"), "army.csv:3: the file ends inside a row");
    EXPECT_CONTAINS(error_of("name,x,y\n\"a,1,2\nb,1,2\n"), "army.csv:2: a quote is never closed");
    EXPECT_CONTAINS(error_of("a,1,2\n"), "has no header");
    EXPECT_CONTAINS(error_of(""), "has no header");
}

}  // namespace
}  // namespace welter
