#include "density/extraction.hpp"

#include <numeric>
#include <optional>
#include <utility>

#include "base/check.hpp"

namespace botrys {
namespace {

/// Places in the plot, both included.
struct Span {
  size_t first;
  size_t last;
};

/// The reachability plot, in which a row of weight w stands as about w equal rows.
struct Plot {
  /// With an infinite height after the last place, which closes the last valley.
  std::vector<double> heights;
  /// The place of each place's predecessor, or -1.
  std::vector<std::int64_t> sources;
  /// The weight before each place, and the total.
  std::vector<double> weight_before{0};
  /// Where in the ordering each place's row is.
  std::vector<Index> steps;

  Plot(const OpticsOrderView& order, const XiOptions& options) {
    const size_t n = order.ordering.size();
    std::vector<std::int64_t> place_of(n, none);
    const auto copies = [&](Index row) {
      // More copies would lengthen a level stretch that is already too long for a steep area.
      return static_cast<size_t>(
          std::min(std::ceil(weight_of(options.weights, row)), options.min_samples + 3.0));
    };
    size_t places = 0;
    for (const Index row : order.ordering) {
      if (copies(row) > 0)
        place_of[row] = static_cast<std::int64_t>(std::exchange(places, places + copies(row)));
    }
    heights.reserve(places + 1);
    sources.reserve(places);
    weight_before.reserve(places + 1);
    steps.reserve(places);
    for (size_t step = 0; step < n; ++step) {
      const Index row = order.ordering[step];
      double height = order.reachability[row];
      std::int64_t source =
          order.predecessor[row] == none ? none : place_of[order.predecessor[row]];
      double weight = weight_of(options.weights, row);
      for (size_t left = copies(row); left > 0; --left) {
        heights.push_back(height);
        sources.push_back(source);
        steps.push_back(static_cast<Index>(step));
        // The last but one copy stands for all those that are not made.
        const double share = left == 2 ? weight - std::min(1.0, weight - 1) : std::min(1.0, weight);
        weight_before.push_back(weight_before.back() + share);
        weight -= share;
        if (left > 1 && !order.core_distances.empty() && order.core_distances[row] < height) {
          height = order.core_distances[row];
          source = place_of[row];
        }
      }
    }
    heights.push_back(infinity);
  }

  [[nodiscard]] size_t size() const { return steps.size(); }
};

/// Pairs each steep rise with the earlier steep falls that nothing high lies after (Ankerst et al.,
/// 1999, section 4.3).
class ValleyFinder {
 public:
  ValleyFinder(const Plot& plot, const XiOptions& options)
      : plot_(plot), heights_(plot.heights), options_(options), keep_(1 - options.xi) {}

  /// Inner valleys first.
  std::vector<Span> run() {
    std::vector<Span> valleys;
    double peak = 0;
    for (size_t place = 0; place < plot_.size(); ++place) {
      peak = std::max(peak, heights_[place]);
      const bool falls = is_steep(place, false);
      if (!falls && !is_steep(place, true)) continue;
      drop_falls_below(std::exchange(peak, 0));
      const Span area = steep_area(place, !falls);
      place = area.last;
      if (falls) {
        falls_.push_back({area, 0});
        continue;
      }
      for (size_t i = falls_.size(); i-- > 0;) {
        if (const auto valley = valley_between(falls_[i], area)) valleys.push_back(*valley);
      }
    }
    return valleys;
  }

 private:
  struct Fall {
    Span area;
    /// The greatest height since.
    double peak;
  };

  /// Not a number between two zeros or two infinities, which is neither up nor down.
  [[nodiscard]] double ratio(size_t place) const { return heights_[place] / heights_[place + 1]; }
  [[nodiscard]] bool is_steep(size_t place, bool upward) const {
    return upward ? ratio(place) <= keep_ : ratio(place) >= 1 / keep_;
  }

  /// From a steep place to the last one before the plot turns or stays gentle for too long.
  [[nodiscard]] Span steep_area(size_t first, bool upward) const {
    Span area{first, first};
    for (size_t place = first + 1; place < plot_.size(); ++place) {
      if (is_steep(place, upward)) {
        area.last = place;
      } else if ((upward ? ratio(place) > 1 : ratio(place) < 1) ||
                 place - area.last > static_cast<size_t>(options_.min_samples)) {
        break;
      }
    }
    return area;
  }

  void drop_falls_below(double peak) {
    std::erase_if(falls_, [&](const Fall& fall) {
      return peak == infinity || !(peak <= heights_[fall.area.first] * keep_);
    });
    for (Fall& fall : falls_) fall.peak = std::max(fall.peak, peak);
  }

  [[nodiscard]] std::optional<Span> valley_between(const Fall& fall, const Span& rise) const {
    const double left = heights_[fall.area.first];
    const double right = heights_[rise.last + 1];
    if (right * keep_ < fall.peak) return {};

    // The higher wall is cut down to the lower.
    Span valley{fall.area.first, rise.last};
    if (left * keep_ >= right) {
      while (heights_[valley.first + 1] > right && valley.first < fall.area.last) ++valley.first;
    } else if (right * keep_ >= left) {
      while (valley.last > rise.first && heights_[valley.last - 1] > left) --valley.last;
    }
    if (options_.predecessor_correction) {
      const auto belongs = [&](size_t place) {
        const auto source = static_cast<size_t>(plot_.sources[place]);
        return heights_[valley.first] > heights_[place] ||
               (source >= valley.first && source < place);
      };
      while (valley.last > valley.first && !belongs(valley.last)) --valley.last;
      if (valley.last == valley.first) return {};
    }
    const int least =
        options_.min_cluster_size > 0 ? options_.min_cluster_size : options_.min_samples;
    const double weight = plot_.weight_before[valley.last + 1] - plot_.weight_before[valley.first];
    if (weight < least || valley.last < rise.first) return {};
    return valley;
  }

  const Plot& plot_;
  const std::vector<double>& heights_;
  const XiOptions& options_;
  /// The share of a height that a steep step leaves at most.
  double keep_;
  std::vector<Fall> falls_;
};

void check_ordering(View<Index> ordering) {
  std::vector<bool> seen(ordering.size());
  for (const Index row : ordering) {
    require(static_cast<size_t>(row) < seen.size() && !seen[row],
            "ordering must hold each row from 0 to ", seen.size() - 1, " once, but has ", row);
    seen[row] = true;
  }
}

void check_length(const char* name, size_t length, size_t n) {
  require(length == n, name, " has ", length, " values, but ordering has ", n);
}

void check_distances(const char* name, View<double> distances, size_t n) {
  check_length(name, distances.size(), n);
  for (size_t row = 0; row < n; ++row) {
    require(distances[row] >= 0, name, " is negative or NaN at row ", row);
  }
}

}  // namespace

void check_xi_options(const XiOptions& options) {
  require_at_least("min_samples", options.min_samples, 1);
  require_at_least("min_cluster_size", options.min_cluster_size, 0);
  require(options.xi >= 0 && options.xi <= 1, "xi must be from 0 to 1, not ", options.xi);
}

void close_gaps(std::span<Label> labels) {
  std::vector<Label> numbers(labels.empty() ? 0 : std::ranges::max(labels) + 1);
  for (const Label label : labels) {
    if (label != noise) numbers[label] = 1;
  }
  std::exclusive_scan(numbers.begin(), numbers.end(), numbers.begin(), 0);
  for (Label& label : labels) {
    if (label != noise) label = numbers[label];
  }
}

XiResult extract_xi(const OpticsOrderView& order, const XiOptions& options) {
  const Plot plot(order, options);
  XiResult result{std::vector<Label>(order.ordering.size(), noise), {}};
  Label next = 0;
  // Valleys come from left to right, so one is innermost if it begins after the last that was.
  size_t free = 0;
  for (const Span& valley : ValleyFinder(plot, options).run()) {
    result.hierarchy.insert(result.hierarchy.end(),
                            {plot.steps[valley.first], plot.steps[valley.last]});
    if (valley.first < free) continue;
    for (size_t place = valley.first; place <= valley.last; ++place)
      result.labels[order.ordering[plot.steps[place]]] = next;
    free = valley.last + 1;
    ++next;
  }
  // Two valleys can share the copies of one row.
  if (!options.weights.empty()) close_gaps(result.labels);
  return result;
}

std::vector<Label> extract_dbscan(const OpticsOrderView& order, double eps) {
  std::vector<Label> labels(order.ordering.size());
  // At an infinite radius, what is infinite is still undefined, and not within it.
  eps = std::min(eps, std::numeric_limits<double>::max());
  Label current = noise;
  for (const Index row : order.ordering) {
    const bool reached = order.reachability[row] <= eps;
    const bool core = order.core_distances[row] <= eps;
    if (!reached && core) ++current;
    labels[row] = reached || core ? current : noise;
  }
  return labels;
}

XiResult cluster_optics_xi(const OpticsOrderView& order, const XiOptions& options) {
  const size_t n = order.ordering.size();
  check_xi_options(options);
  check_ordering(order.ordering);
  check_distances("reachability", order.reachability, n);
  if (!order.core_distances.empty()) check_distances("core_distances", order.core_distances, n);
  check_length("predecessor", order.predecessor.size(), n);
  for (const Index row : order.predecessor) {
    require(row >= none && std::cmp_less(row, n), "predecessor has ", row,
            ", which is neither a row nor -1");
  }
  check_weights(options.weights, n);
  return extract_xi(order, options);
}

std::vector<Label> cluster_optics_dbscan(const OpticsOrderView& order, double eps) {
  require_at_least("eps", eps, 0);
  check_ordering(order.ordering);
  check_distances("reachability", order.reachability, order.ordering.size());
  check_distances("core_distances", order.core_distances, order.ordering.size());
  return extract_dbscan(order, eps);
}

}  // namespace botrys
