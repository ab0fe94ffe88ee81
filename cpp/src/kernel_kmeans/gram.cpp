#include "kernel_kmeans/gram.hpp"

#include "base/random.hpp"
#include "base/weights.hpp"

namespace botrys {
namespace {

using Kind = Kernel::Kind;

/// The mean distance within a sample of the rows. The top tenth is capped, so that a stray row does
/// not set the scale.
double typical_distance(const Distances& distances, size_t n, Weights weights, Runner& runner) {
  const size_t count = std::min<size_t>(present_rows(n, weights, runner).size(), 192);
  const std::vector<Index> rows = Random(0).distinct_rows(count, n, weights);
  Block sample;
  distances.load(Rows(rows), sample, runner);
  const size_t stride = round_up(count, strip_rows);
  Buffer<double> tile(stride);
  std::vector<double> gaps;
  for (size_t i = 1; i < count; ++i) {
    distances.tile(sample, {i, i + 1}, sample, {0, count}, tile.data(), stride);
    std::copy_if(tile.data(), tile.data() + i, std::back_inserter(gaps),
                 [](double gap) { return gap > 0; });
  }
  if (gaps.empty()) return 1;
  std::vector<double> ranked = gaps;
  const auto cap = ranked.begin() + static_cast<std::ptrdiff_t>(ranked.size() * 9 / 10);
  std::ranges::nth_element(ranked, cap);
  double sum = 0;
  for (const double gap : gaps) sum += std::min(gap, *cap);
  return sum / static_cast<double>(gaps.size());
}

void require_kernel(const Data& table) {
  const size_t n = table.rows;
  require(table.columns == n, "a precomputed kernel must be square, not ", n, " x ", table.columns);
  with_values(table, [&](const auto* values) {
    for (size_t row = 0; row < n; ++row) {
      for (size_t column = 0; column < row; ++column) {
        const double scale = std::abs(values[row * (n + 1)]) + std::abs(values[column * (n + 1)]);
        if (std::abs(values[row * n + column]) > 0.5001 * scale) {
          refuse(
              "this is no kernel: row ", row, ", column ", column,
              " is larger than their values on the diagonal allow. Is it a matrix of distances?");
        }
        if (std::abs(values[row * n + column] - values[column * n + row]) <= 1e-5 * scale) continue;
        refuse("a kernel must be symmetric, but row ", row, ", column ", column,
               " differs from its mirror image");
      }
    }
  });
}

}  // namespace

Gram::Gram(const Data& training, const Data* queries, const Kernel& kernel, Weights weights,
           Runner& runner)
    : kernel_(kernel),
      runner_(runner),
      size_((queries != nullptr ? *queries : training).rows),
      is_symmetric_(queries == nullptr) {
  const Data& others = queries != nullptr ? *queries : training;
  if (kernel.kind == Kind::precomputed) {
    table_ = Points::checked(others, {}, runner).data();
    if (is_symmetric_) require_kernel(others);
    return;
  }
  require(training.layout == Data::Layout::dense,
          "kernel k-means needs dense points, not sparse ones");
  const Metric metric{.kind = kernel.kind == Kind::laplacian ? Metric::Kind::manhattan
                                                             : Metric::Kind::sqeuclidean};
  const Distances& distances = queries != nullptr
                                   ? distances_.emplace(Input{training, "the training data"},
                                                        Input{others, "X"}, metric, runner)
                                   : distances_.emplace(training, metric, runner);
  distances.load(Rows(Range{0, size_}), others_,
                 queries != nullptr ? Side::queries : Side::training);
  if (kernel.kind == Kind::polynomial) {
    require(kernel.degree >= 1 && kernel.degree <= 100, "degree must be from 1 to 100, not ",
            kernel.degree);
    require(kernel.coef0 >= 0 && kernel.coef0 < infinity,
            "coef0 must be finite and not negative, not ", kernel.coef0);
    const std::vector<double> origin(training.columns);
    for (const Data& data : {training, others}) {
      const Points points(data, {}, runner);
      points.squares(points.all(), origin.data(), nullptr,
                     lengths_.emplace_back(round_up(data.rows, strip_rows)).data());
    }
    gamma_ = kernel.gamma.value_or(1 / static_cast<double>(training.columns));
    for (const auto& lengths : lengths_) {
      require(lengths.empty() || polynomial(std::ranges::max(lengths)) <= largest_value,
              "the polynomial kernel overflows. Rescale X, or lower gamma or degree");
    }
  } else if (kernel.gamma) {
    gamma_ = *kernel.gamma;
  } else {
    require(is_symmetric_, "a prediction needs the gamma of the fit");
    gamma_ = 2 / typical_distance(distances, size_, weights, runner);
  }
  require(gamma_ > 0 && gamma_ < infinity, "gamma must be positive and finite, not ", gamma_);
}

double Gram::polynomial(double product) const {
  const double base = gamma_ * product + kernel_.coef0;
  double value = base;
  for (int i = 1; i < kernel_.degree; ++i) value *= base;
  return value;
}

double Gram::own(size_t row) const {
  if (table_)
    return with_values(*table_,
                       [&](const auto* values) -> double { return values[row * (size_ + 1)]; });
  return kernel_.kind == Kind::polynomial ? polynomial(lengths_.front()[row]) : 1;
}

void Gram::load(Rows rows, Block& block) const {
  if (!table_ && distances_) return distances_->load(rows, block, runner_);
  block.rows.assign(rows.list, rows.list + rows.count);
}

void Gram::tile(const Block& rows, const Range& part, const Range& others, double* out,
                size_t stride) const {
  if (!table_ && distances_) distances_->tile(rows, part, others_, others, out, stride);
  for (size_t place = part.begin; place < part.end; ++place, out += stride) {
    const auto row = static_cast<size_t>(rows.rows[place]);
    if (table_) {
      with_values(*table_, [&, columns = table_->columns](const auto* values) {
        if (is_symmetric_) std::copy_n(values + row * columns + others.begin, others.size(), out);
        for (size_t i = 0; !is_symmetric_ && i < others.size(); ++i)
          out[i] = values[(others.begin + i) * columns + row];
      });
    } else if (kernel_.kind == Kind::polynomial) {
      for (size_t i = 0; i < others.size(); ++i)
        out[i] =
            polynomial((lengths_.front()[row] + lengths_.back()[others.begin + i] - out[i]) / 2);
    } else {
      simd::kernels().soft.decay(out, round_up(others.size(), strip_rows), gamma_);
    }
  }
}

void Gram::tabulate() {
  constexpr size_t most_rows = 4096;
  if (table_ || size_ > most_rows) return;
  kept_.resize(size_ * size_);
  const size_t stride = round_up(size_, strip_rows);
  PerWorker<Buffer<double>> tiles(runner_);
  runner_.ranges(size_, strip_rows, [&](const Range& rows) {
    double* values = room(tiles[rows.worker], rows.size() * stride);
    tile(others_, rows, others_.all(), values, stride);
    for (size_t i = 0; i < rows.size(); ++i)
      std::copy_n(values + i * stride, size_, &kept_[(rows.begin + i) * size_]);
  });
  table_ = dense(kept_.data(), size_, size_);
}

void Gram::add(View<Contribution> contributions, double* sums) const {
  constexpr size_t band = 16;
  constexpr size_t width = 256;
  const size_t count = contributions.size();
  Buffer<Index> rows(count);
  Buffer<double> factors(count);
  std::ranges::transform(contributions, rows.begin(), &Contribution::row);
  std::ranges::transform(contributions, factors.begin(), &Contribution::factor);
  Block block;
  load(Rows(rows), block);
  PerWorker<Buffer<double>> tiles(runner_);
  runner_.ranges(size_, grain_for(4 * count, width), [&](const Range& range) {
    double* values = room(tiles[range.worker], band * width);
    for (size_t left = range.begin; left < range.end; left += width) {
      const Range others{left, std::min(range.end, left + width)};
      for (size_t top = 0, end = 1; top < count; top = end++) {
        const Label cluster = contributions[top].cluster;
        while (end < std::min(count, top + band) && contributions[end].cluster == cluster) ++end;
        if (top / 4096 != end / 4096) runner_.checkpoint();
        tile(block, {top, end}, others, values, width);
        simd::kernels().merges.fold_rows(values, end - top, width, others.size(), &factors[top],
                                         sums + cluster * size_ + left);
      }
    }
  });
}

}  // namespace botrys
