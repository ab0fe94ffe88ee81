#include "distance/measures/kinds.hpp"

namespace botrys {
namespace {

using Kind = Metric::Kind;
using Layout = Data::Layout;

const char* noun_for(Layout layout) {
  constexpr const char* nouns[] = {"dense rows", "booleans", "sparse rows",
                                   "series",     "strings",  "objects"};
  return layout <= Layout::objects ? nouns[static_cast<size_t>(layout)] : "distances";
}

void require_layouts(const BySide<Input>& inputs, std::initializer_list<Layout> layouts) {
  for (const auto& [data, name] : inputs) {
    require(std::ranges::find(layouts, data.layout) != layouts.end(), name, " holds ",
            noun_for(data.layout), ", but this metric on this data needs ",
            noun_for(*layouts.begin()));
  }
}

size_t columns_of(const Data& data, const Metric& metric) {
  return metric.kind == Kind::dtw && data.layout == Layout::dense ? 1 : data.columns;
}

}  // namespace

std::shared_ptr<const Measure> Measure::make(const BySide<Input>& inputs, const Metric& metric,
                                             Runner& runner) {
  const Input& training = inputs.front();
  for (const auto& [data, name] : inputs) {
    check_row_count(data);
    const char* unit = metric.kind == Kind::dtw ? " channels" : " columns";
    require(data.columns > 0, name, " has 0", unit, ", and at least 1 is needed");
    require(columns_of(data, metric) == columns_of(training.data, metric), name, " has ",
            columns_of(data, metric), unit, ", but ", training.name, " has ",
            columns_of(training.data, metric));
  }
  if (metric.kind == Kind::custom) {
    require_layouts(inputs, {Layout::objects});
    return measure_objects(inputs, metric, runner);
  }
  if (metric.kind == Kind::dtw) {
    require_layouts(inputs, {Layout::series, Layout::dense});
    return measure_series(inputs, metric, runner);
  }
  if (metric.kind == Kind::levenshtein) {
    require_layouts(inputs, {Layout::strings});
    return measure_strings(inputs, runner);
  }
  if (training.data.layout == Layout::sparse) {
    require_layouts(inputs, {Layout::sparse});
    return measure_sparse(inputs, metric, runner);
  }
  if (has_bit_form(metric)) {
    require_layouts(inputs, {Layout::dense, Layout::flags});
  } else {
    require_layouts(inputs, {Layout::dense});
  }
  return measure_table(inputs, metric, runner);
}

std::string Measure::name_pair(const Block& a, size_t a_place, const Block& b,
                               size_t b_place) const {
  if (a.side == b.side) {
    const auto [low, high] = std::minmax(a.rows[a_place], b.rows[b_place]);
    return message("rows ", low, " and ", high, " of ", inputs[a.side].name);
  }
  return message("row ", a.rows[a_place], " of ", inputs[a.side].name, " and row ", b.rows[b_place],
                 " of ", inputs[b.side].name);
}

}  // namespace botrys
