#include "timer.h"

#include <algorithm>
#include <benchmark/benchmark.h>
#include <cstring>
#include <sstream>

struct timer {
    benchmark::State &state;
};

namespace {

// Keeps the raw rows only: version 1.7's aggregates can hold a wrong median or a bare NaN.
class raw_reporter : public benchmark::JSONReporter {
  public:
    explicit raw_reporter(const timer_settings &given) : settings(given) {}

    void ReportRuns(const std::vector<Run> &runs) override {
        std::vector<Run> rows;
        std::vector<double> times;
        for (Run run : runs) {
            if (run.run_type == Run::RT_Iteration && run.counters.contains("items_per_second")) {
                // The settings are not to show in the case's name.
                run.run_name.min_time = run.run_name.repetitions = run.run_name.time_type = "";
                times.push_back(1e9 / run.counters["items_per_second"]);
                rows.push_back(run);
            }
        }
        if (!rows.empty()) {
            JSONReporter::ReportRuns(rows);
            std::sort(times.begin(), times.end());
            const double median = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
            settings.on_case(rows[0].run_name.function_name.c_str(), median, settings.context);
        }
    }

  private:
    timer_settings settings;
};

struct listed_case {
    std::string name;
    void (*run)(timer *, void *);
    void *context;
};

std::vector<listed_case> &listed_cases() {
    static std::vector<listed_case> cases;
    return cases;
}

} // namespace

bool timer_running(timer *t) {
    return t->state.KeepRunning();
}

void timer_skip(timer *t) {
    t->state.SkipWithError("skipped");
}

void timer_count_items(timer *t, size_t per_repeat) {
    t->state.SetItemsProcessed(t->state.iterations() * static_cast<int64_t>(per_repeat));
}

void timer_note(timer *t, const char *counter, double value) {
    t->state.counters[counter] = value;
}

void timer_add_case(const char *name, void (*run)(timer *, void *), void *context) {
    listed_cases().push_back({name, run, context});
}

char *timer_run_all(const timer_settings *settings) {
    for (const listed_case &c : listed_cases()) {
        auto body = [&c](benchmark::State &state) {
            timer t{state};
            c.run(&t, c.context);
        };
        // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what it registers.
        benchmark::RegisterBenchmark(c.name.c_str(), body)
            ->UseRealTime()
            ->MinTime(settings->seconds)
            ->Repetitions(settings->repetitions);
    }
    std::string program = "raygauge";
    char *arguments[] = {program.data(), nullptr};
    int count = 1;
    benchmark::Initialize(&count, arguments);
    std::ostringstream json;
    raw_reporter reporter(*settings);
    reporter.SetOutputStream(&json);
    benchmark::RunSpecifiedBenchmarks(&reporter, ".");
    benchmark::ClearRegisteredBenchmarks();
    benchmark::Shutdown();
    listed_cases().clear();
    return strdup(json.str().c_str());
}
