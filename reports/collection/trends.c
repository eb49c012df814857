#include "trends.h"

#include "base/memory.h"
#include "base/statistics.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

// A step in time must be this many standard errors high, which noise reaches in about one series in 20,000;
// and it must matter, and have lasted.
static const double SIGNIFICANT = 5.5;
static const double LEAST_STEP = 0.03;
enum { LEAST_RUNS = 3, FEWEST_FOR_NOISE = 8 };

void free_history(history *h) {
    for (size_t i = 0; i < h->series.count; i++) {
        free(h->series.items[i].readings);
        free(h->series.items[i].name);
    }
    free(h->series.items);
    free_name_set(&h->keys);
    free_name_set(&h->commits);
    free_name_set(&h->machines);
}

static const char *kept_in(name_set *set, const char *name) {
    size_t place = add_name(set, name);
    return set->names.items[place];
}

run_stamp stamp_run(history *h, const run_context *context) {
    char *machine = describe_machine(context);
    run_stamp run = {time_of_run(context), kept_in(&h->commits, context->commit),
                     kept_in(&h->machines, machine)};
    free(machine);
    return run;
}

bool is_timed(const series *s) {
    return strcmp(s->quantity, NANOSECONDS) == 0;
}

void note_in_history(history *h, const char *name, const char *quantity, const run_stamp *run, double value) {
    const char *machine = strcmp(quantity, NANOSECONDS) == 0 ? run->machine : "";
    char *key = formatted("%s\n%s\n%s", name, quantity, machine);
    size_t place = add_name(&h->keys, key);
    free(key);
    if (place == h->series.count) {
        APPEND(h->series, (series){formatted("%s", name), machine, quantity});
    }
    series *s = &h->series.items[place];
    s->readings = with_room(s->readings, s->count, sizeof *s->readings);
    s->readings[s->count] = (reading){run->time, value, s->count, run->commit};
    s->count++;
}

static double median_between(const double *values, size_t from, size_t to) {
    return median_of_copy(values + from, to - from);
}

// From the differences between neighbours, which a few steps hardly touch. The mean of those that are not far
// out is steadier than their median alone.
static double noise_of(const double *logs, size_t count) {
    double *jumps = zeroed(count, sizeof *jumps);
    for (size_t i = 1; i < count; i++) {
        jumps[i - 1] = fabs(logs[i] - logs[i - 1]);
    }
    double cap = 5 * median(jumps, count - 1);
    double sum = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        sum += pow(fmin(jumps[i], cap), 2);
    }
    free(jumps);
    // In a short series the estimate is itself unsure.
    return fmax(sqrt(sum / (double)(2 * (count - 1))) * (1 + 6.0 / (double)count), 1e-4);
}

typedef struct split {
    size_t at;
    double height, score; // The score is the height in standard errors, times the noise.
} split;

static split best_split(const double *sums, size_t from, size_t to) {
    split best = {0};
    for (size_t at = from + LEAST_RUNS; at + LEAST_RUNS <= to; at++) {
        double left = (double)(at - from);
        double right = (double)(to - at);
        double height = fabs((sums[to] - sums[at]) / right - (sums[at] - sums[from]) / left);
        double score = height * sqrt(left * right / (left + right));
        best = score > best.score ? (split){at, height, score} : best;
    }
    return best;
}

// Windows of several lengths find a slow spell that was later mended, which cancels out over the whole
// stretch.
static void split_at_steps(series *s, const double *sums, double noise, size_t from, size_t to) {
    split best = {0};
    for (size_t length = to - from; length >= 2 * (size_t)LEAST_RUNS; length /= 2) {
        for (size_t start = from; start + length <= to; start += length / 2) {
            split found = best_split(sums, start, start + length);
            best = found.score > best.score && found.height >= LEAST_STEP ? found : best;
        }
    }
    if (best.score >= SIGNIFICANT * noise) {
        split_at_steps(s, sums, noise, from, best.at);
        if (s->step_count < MOST_STEPS) {
            s->steps[s->step_count++].at = best.at;
        }
        split_at_steps(s, sums, noise, best.at, to);
    }
}

// Of five neighbours, which at either end are the first five or the last.
static double median_about(const double *values, size_t count, size_t middle) {
    enum { WINDOW = 5 };
    size_t first = middle > WINDOW / 2 ? middle - WINDOW / 2 : 0;
    first = first + WINDOW > count ? count - WINDOW : first;
    return median_between(values, first, first + WINDOW);
}

static void find_noisy_steps(series *s) {
    double *logs = zeroed(s->count, sizeof *logs);
    double *sums = zeroed(s->count + 1, sizeof *sums);
    for (size_t i = 0; i < s->count; i++) {
        logs[i] = log(s->readings[i].value);
    }
    double noise = noise_of(logs, s->count);
    for (size_t i = 0; i < s->count; i++) {
        // One run or two that were disturbed are brought back to their neighbours.
        double usual = median_about(logs, s->count, i);
        sums[i + 1] = sums[i] + fmin(fmax(logs[i], usual - 3 * noise), usual + 3 * noise);
    }
    split_at_steps(s, sums, noise, 0, s->count);
    for (size_t i = 0; i < s->step_count; i++) {
        step_change *step = &s->steps[i];
        size_t from = i > 0 ? step[-1].at : 0;
        size_t to = i + 1 < s->step_count ? step[1].at : s->count;
        size_t at = best_split(sums, from, to).at;
        *step = (step_change){at, exp(median_between(logs, from, at)), exp(median_between(logs, at, to))};
    }
    free(logs);
    free(sums);
}

void find_steps(series *s) {
    s->step_count = 0;
    if (is_timed(s)) {
        if (s->count >= FEWEST_FOR_NOISE) {
            find_noisy_steps(s);
        }
        return;
    }
    for (size_t i = 1; i < s->count; i++) {
        double before = s->readings[i - 1].value;
        double after = s->readings[i].value;
        // The oracle's figures are good to under 1%.
        if (fmax(before, after) > 1.01 * fmin(before, after)) {
            if (s->step_count == MOST_STEPS) {
                memmove(s->steps, s->steps + 1, --s->step_count * sizeof *s->steps);
            }
            s->steps[s->step_count++] = (step_change){i, before, after};
        }
    }
}

static int by_time(const void *a, const void *b) {
    const reading *first = a;
    const reading *second = b;
    return first->time != second->time ? by_value(&first->time, &second->time)
                                       : (first->order > second->order) - (first->order < second->order);
}

// The latest steps, then times, then other quantities, and last what has only one reading.
static double interest_of(const series *s) {
    if (s->step_count > 0) {
        return 2 + fmax(s->readings[s->steps[s->step_count - 1].at].time, 0);
    }
    if (s->count < 2) {
        return -1;
    }
    return is_timed(s) ? 1 : 0;
}

static int by_interest(const void *a, const void *b) {
    const series *first = a;
    const series *second = b;
    int order = by_value(&(double){interest_of(second)}, &(double){interest_of(first)});
    return order ? order : strverscmp(first->name, second->name);
}

void analyse_history(history *h) {
    for (size_t i = 0; i < h->series.count; i++) {
        series *s = &h->series.items[i];
        qsort(s->readings, s->count, sizeof *s->readings, by_time);
        find_steps(s);
        h->trend_count += s->count > 1;
    }
    if (h->series.count > 0) {
        qsort(h->series.items, h->series.count, sizeof *h->series.items, by_interest);
    }
}

char *step_place(const series *s, const step_change *step) {
    const char *commit = s->readings[step->at].commit;
    return *commit ? formatted("commit %s", commit) : formatted("run %zu", step->at + 1);
}
