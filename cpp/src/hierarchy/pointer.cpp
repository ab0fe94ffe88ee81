// SLINK and CLINK. Both add one row at a time to a pointer representation: row i stops being the
// last row of its cluster at some height, when it joins the cluster whose last row is its parent.
#include "hierarchy/methods.hpp"

namespace botrys {
namespace {

/// Calls insert(row, its distances from the rows before it) for each row from the second.
template <class Insert>
void insert_rows(const Distances& distances, Runner& runner, const Insert& insert) {
  constexpr size_t batch = 16;
  const size_t n = distances.size();
  const size_t stride = round_up(n, strip_rows);
  Block all;
  distances.load(Rows(Range{0, n}), all, runner);
  Buffer<double> tile(batch * stride);
  runner.stage("inserting rows");
  for (size_t first = 0; first < n; first += batch) {
    runner.advance(square(static_cast<double>(first) / n));
    const Range rows{first, std::min(n, first + batch)};
    runner.ranges(rows.end, grain_for(2 * batch * distances.cost(), 32), [&](const Range& columns) {
      distances.tile(all, rows, all, columns, &tile[columns.begin], stride);
      for (size_t i = 0; i < rows.size(); ++i)
        distances.finish(&tile[i * stride + columns.begin], columns.size());
    });
    for (size_t row = std::max<size_t>(first, 1); row < rows.end; ++row) {
      insert(static_cast<Index>(row), &tile[(row - first) * stride]);
    }
  }
}

bool lighter(const Edge& x, const Edge& y) {
  return x.weight < y.weight || (x.weight == y.weight && std::pair(x.a, x.b) < std::pair(y.a, y.b));
}

}  // namespace

// Sibson (1973). Heights carry the pair of rows that they came from, which orders ties, so that
// every merge is of a closest pair.
Buffer<Edge> slink(const Distances& distances, Runner& runner) {
  const size_t n = distances.size();
  Buffer<Index> parents(n);
  std::iota(parents.begin(), parents.end(), 0);
  Buffer<Edge> heights(n, {none, none, infinity});
  Buffer<Edge> links(n);
  insert_rows(distances, runner, [&](Index added, const double* row) {
    for (Index i = 0; i < added; ++i) links[i] = {added, i, row[i]};
    for (Index i = 0; i < added; ++i) {
      const Index parent = parents[i];
      if (lighter(links[i], heights[i])) {
        std::swap(links[i], heights[i]);
        parents[i] = added;
      }
      if (lighter(links[i], links[parent])) links[parent] = links[i];
    }
    for (Index i = 0; i < added; ++i) {
      if (lighter(heights[parents[i]], heights[i])) parents[i] = added;
    }
  });
  heights.pop_back();
  return heights;
}

// Defays (1977).
Buffer<Edge> clink(const Distances& distances, Runner& runner) {
  const size_t n = distances.size();
  Buffer<Index> parents(n);
  std::iota(parents.begin(), parents.end(), 0);
  Buffer<double> heights(n, infinity);
  insert_rows(distances, runner, [&](Index added, double* gaps) {
    // Carry each gap up to the first cluster that is high enough to take the new row.
    for (Index i = 0; i < added; ++i) {
      if (heights[i] < gaps[i]) {
        gaps[parents[i]] = std::max(gaps[parents[i]], gaps[i]);
        gaps[i] = infinity;
      }
    }
    Index best = added - 1;
    for (Index i = added - 1; i >= 0; --i) {
      if (heights[i] < gaps[parents[i]]) {
        gaps[i] = infinity;
      } else if (gaps[i] < gaps[best]) {
        best = i;
      }
    }
    // The new row becomes the last of every cluster above the one it joins.
    double height = gaps[best];
    for (Index row = best, previous = none; previous != added - 1;) {
      previous = std::exchange(row, parents[row]);
      parents[previous] = added;
      std::swap(height, heights[previous]);
    }
    for (Index i = 0; i < added; ++i) {
      if (parents[parents[i]] == added && heights[i] >= heights[parents[i]]) parents[i] = added;
    }
  });
  Buffer<Edge> edges(n - 1);
  for (size_t row = 0; row < n - 1; ++row)
    edges[row] = {static_cast<Index>(row), parents[row], heights[row]};
  return edges;
}

}  // namespace botrys
