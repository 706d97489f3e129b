#include "table_file.h"

#include <sstream>
#include <unordered_map>

namespace
{

std::string join(Cells::const_iterator first, Cells::const_iterator last, char separator)
{
    std::string text;
    for (auto item = first; item != last; ++item)
        text += (item == first ? "" : std::string(1, separator)) + (item->empty() ? "-" : *item);
    return text;
}

// Remembers, for each column, the first row with a given cell and the first with a given ending.
class RowWriter
{
  public:
    explicit RowWriter(const Table &table)
        : table(table), firstWithCell(table.columns.size()), firstWithEnding(table.columns.size())
    {
    }

    std::string line(size_t number)
    {
        const Cells &row = table.rows[number];
        firstWithKey.emplace(row[0], number);
        Cells written;
        bool finished = false;
        for (size_t i = 0; i < row.size(); i++) {
            std::string ending = join(row.begin() + i, row.end(), '\t');
            size_t sameEnding = firstWithEnding[i].emplace(ending, number).first->second;
            size_t sameCell = firstWithCell[i].emplace(row[i], number).first->second;
            if (finished)
                continue;
            const Cells *above = number ? &table.rows[number - 1] : nullptr;
            if (above && std::equal(row.begin() + i, row.end(), above->begin() + i))
                sameEnding = number - 1;
            if (above && (*above)[i] == row[i])
                sameCell = number - 1;
            std::string shortEnding = shorter(ending, sameEnding, number);
            finished = shortEnding != ending;
            written.push_back(finished ? shortEnding : shorter(row[i], sameCell, number));
        }
        return join(written.begin(), written.end(), '\t');
    }

  private:
    // A key survives a new LLVM release where a row number does not, so it is preferred.
    std::string shorter(const std::string &text, size_t earlier, size_t number) const
    {
        if (earlier == number)
            return text;
        const std::string &key = table.rows[earlier][0];
        bool usableKey = !key.empty() && key.size() <= 48 && firstWithKey.at(key) == earlier;
        std::string reference = earlier + 1 == number ? "^"
                                : usableKey           ? "=" + key
                                                      : "=#" + std::to_string(earlier);
        return reference.size() + 4 < text.size() ? reference : text;
    }

    using FirstRows = std::unordered_map<std::string, size_t>;
    const Table &table;
    FirstRows firstWithKey;
    std::vector<FirstRows> firstWithCell, firstWithEnding;
};

} // namespace

void TableFile::include(const std::string &header)
{
    includes.push_back(header);
}

Table &TableFile::table(const std::string &heading, Cells columns)
{
    return tables.emplace_back(Table{heading, std::move(columns), {}});
}

bool TableFile::empty() const
{
    return tables.empty();
}

std::string TableFile::text() const
{
    std::string text = "# Extracted from LLVM 22 by `make tables`; do not edit.\n"
                       "# The facts here are the work of the LLVM Project's contributors.\n"
                       "# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception\n";
    for (const std::string &header : includes)
        text += "include " + header + "\n";
    for (const Table &table : tables) {
        text += "\ntable " + table.heading + "\n";
        text += join(table.columns.begin(), table.columns.end(), '\t') + "\n";
        RowWriter writer(table);
        for (size_t row = 0; row < table.rows.size(); row++)
            text += writer.line(row) + "\n";
    }
    return text;
}

std::string number(int64_t value)
{
    return value ? std::to_string(value) : "";
}

std::string hex(uint64_t value)
{
    std::ostringstream text;
    text << "0x" << std::hex << value;
    return value ? text.str() : "";
}

std::string list(const Cells &items)
{
    Cells runs;
    for (size_t first = 0, end = 0; first < items.size(); first = end) {
        while (end < items.size() && items[end] == items[first])
            end++;
        std::string item = items[first].empty() ? "0" : items[first];
        runs.push_back(end - first > 1 ? item + "*" + std::to_string(end - first) : item);
    }
    return join(runs.begin(), runs.end(), ',');
}

std::string numberList(const std::vector<int64_t> &values)
{
    Cells items;
    for (size_t first = 0, last = 0; first < values.size(); first = ++last) {
        while (last + 1 < values.size() && values[last + 1] == values[last] + 1)
            last++;
        items.push_back(std::to_string(values[first]) +
                        (last > first ? ".." + std::to_string(values[last]) : ""));
    }
    return list(items);
}

std::string record(const Cells &fields)
{
    Cells kept = fields;
    while (kept.size() > 1 && kept.back().empty())
        kept.pop_back();
    for (std::string &field : kept)
        field = field.empty() ? "0" : field;
    return "{" + join(kept.begin(), kept.end(), ';') + "}";
}
