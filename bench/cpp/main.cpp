// Times the C++ API on generated blobs: botrys_bench [job or "all"] [n] [d] [k]
#include <algorithm>
#include <charconv>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <stdexcept>
#include <string>
#include <utility>

#include "jobs.hpp"

namespace {

constexpr int small_n = 500;
constexpr int default_k = 30;
/// After the warm-up a call is repeated at least this often, and for at least this long.
constexpr int min_runs = 3;
constexpr std::chrono::milliseconds min_time{300};

double best_milliseconds(const bench::Call& call) {
  using Clock = std::chrono::steady_clock;
  auto best = Clock::duration::max();
  const auto end = Clock::now() + min_time;
  for (int run = 0; run < min_runs || Clock::now() < end; ++run) {
    const auto start = Clock::now();
    call();
    best = std::min(best, Clock::now() - start);
  }
  return std::chrono::duration<double, std::milli>(best).count();
}

void report(const bench::Job& job, std::size_t n, std::size_t d, int k) {
  const auto blobs = bench::make_blobs(n, d, k);
  const auto call = job.prepare(blobs);
  const double result = call();
  const double time = best_milliseconds(call);
  std::cout << "| " << job.name << " | " << n << " | " << d << " | " << k << " | "
            << std::setprecision(4) << time << " | " << std::setprecision(12) << result << " |\n"
            << std::flush;
}

int positive(const std::string& text) {
  int value = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, value).ptr != end || value < 1) {
    throw std::invalid_argument(text + " is not a positive integer");
  }
  return value;
}

void run(const std::vector<std::string>& args) {
  const std::string name = args.empty() ? "all" : args[0];
  const auto chosen = [&](const bench::Job& job) { return name == "all" || name == job.name; };
  if (args.size() > 4 || std::ranges::none_of(bench::jobs, chosen)) {
    std::string usage = "usage: botrys_bench [job] [n] [d] [k]\njobs: all";
    for (const auto& job : bench::jobs) usage.append(" ").append(job.name);
    throw std::invalid_argument(usage);
  }
  const auto given = [&](std::size_t i) { return i < args.size() ? positive(args[i]) : 0; };
  const auto n = static_cast<std::size_t>(given(1));
  const auto d = static_cast<std::size_t>(given(2));
  const int k = given(3) > 0 ? given(3) : default_k;
  if (n > 0 && std::cmp_less_equal(n, k)) throw std::invalid_argument("n must exceed k");

  const auto config = botrys::config();
  std::cout << config.simd << ", " << config.n_threads << " threads\n\n"
            << "| Job | n | d | k | Milliseconds | Result |\n|---|---|---|---|---|---|\n";
  for (const auto& job : bench::jobs) {
    if (!chosen(job)) continue;
    const auto columns = d > 0 ? d : job.default_d;
    if (n == 0) report(job, small_n, columns, k);
    report(job, n > 0 ? n : job.large_n, columns, k);
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
