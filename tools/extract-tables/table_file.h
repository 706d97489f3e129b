// Builds the text of a .tbl file; docs/tables.md has the format.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

using Cells = std::vector<std::string>;

struct Table {
    std::string heading; // NAME TYPE OPTIONS...
    Cells columns;
    std::vector<Cells> rows; // an empty cell is written as "-"

    void add(Cells row)
    {
        rows.push_back(std::move(row));
    }
};

class TableFile
{
  public:
    void include(const std::string &header);
    Table &table(const std::string &heading, Cells columns);
    bool empty() const;
    // Repeated cells and row endings become references to the first row that has them.
    std::string text() const;

  private:
    Cells includes;
    std::deque<Table> tables;
};

// Cell texts. Zero and false are empty, as the generator leaves such fields zeroed.
std::string number(int64_t value);
std::string hex(uint64_t value);
// Comma lists, with runs as "A..B" and repeats as "A*N".
std::string list(const Cells &items);
std::string numberList(const std::vector<int64_t> &values);
// One list item of a struct type.
std::string record(const Cells &fields);
