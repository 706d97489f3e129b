// Real code in quantity: the standard library's containers and algorithms, for KINDS element types.
#include <algorithm>
#include <deque>
#include <map>
#include <numeric>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace {

template <int N> struct Item {
    long key;
    double weights[N % 3 + 1];
    std::string name;
    bool operator<(const Item &other) const
    {
        return key != other.key ? key < other.key : name < other.name;
    }
};

// llc takes time in proportion to the whole module to print each function. Few, large functions keep
// that from deciding the comparison.
template <int N> [[gnu::flatten]] double summarise(std::vector<Item<N>> &items)
{
    std::sort(items.begin(), items.end());
    std::map<std::string, Item<N>> by_name;
    std::unordered_map<long, Item<N>> by_key;
    std::deque<Item<N>> recent;
    for (const Item<N> &item : items) {
        by_name[item.name] = item;
        by_key.emplace(item.key, item);
        recent.push_back(item);
        if (recent.size() > N + 4)
            recent.pop_front();
    }
    items.insert(items.begin(), recent.begin(), recent.end());
    return std::accumulate(by_name.begin(), by_name.end(), 0.0, [&](double sum, auto &entry) {
        return sum + entry.second.weights[0] * by_key.count(entry.second.key + 1);
    });
}

template <int... N> std::vector<void *> instantiate(std::integer_sequence<int, N...>)
{
    return {reinterpret_cast<void *>(&summarise<N>)...};
}

} // namespace

std::vector<void *> entry_points()
{
    return instantiate(std::make_integer_sequence<int, KINDS>{});
}
