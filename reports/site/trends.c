#include "trends.h"

#include "base/memory.h"
#include "base/statistics.h"
#include "base/text.h"
#include "formats/timings.h"

#include <math.h>
#include <string.h>

// A step in time must be this many standard errors high, which noise reaches in about one series in 20,000;
// and it must matter, and have lasted.
static const double SIGNIFICANT = 5.5;
static const double LEAST_STEP = 0.03;
enum { LEAST_RUNS = 3, FEWEST_FOR_NOISE = 8 };

history *new_history(void) {
    history *h = zeroed(1, sizeof *h);
    h->index = json_object();
    return h;
}

void free_history(history *h) {
    for (series *s = h->all; s && s < h->all + h->count; s++) {
        for (size_t i = 0; i < s->count; i++) {
            json_decref(s->readings[i].commit);
        }
        free(s->readings);
        free(s->name);
        free(s->machine);
    }
    json_decref(h->index);
    free(h->all);
    free(h);
}

void note_in_history(history *h, const char *name, const char *figure, const json_t *context, double value) {
    char *machine = strcmp(figure, "ns") == 0 ? machine_of(context) : formatted("%s", "");
    char *key = formatted("%s\n%s\n%s", name, figure, machine);
    json_t *place = json_object_get(h->index, key);
    if (!place) {
        place = json_integer((json_int_t)h->count);
        json_object_set_new_nocheck(h->index, key, place);
        h->all = with_room(h->all, h->count, sizeof *h->all);
        h->all[h->count++] = (series){formatted("%s", name), formatted("%s", machine), .figure = figure};
    }
    series *s = &h->all[json_integer_value(place)];
    s->readings = with_room(s->readings, s->count, sizeof *s->readings);
    s->readings[s->count] =
        (reading){run_time(context), value, s->count, json_incref(json_object_get(context, "commit"))};
    s->count++;
    free(key);
    free(machine);
}

static double median_between(const double *values, size_t from, size_t to) {
    double *copy = zeroed(to - from, sizeof *copy);
    memcpy(copy, values + from, (to - from) * sizeof *copy);
    double middle = median(copy, to - from);
    free(copy);
    return middle;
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

static void find_noisy_steps(series *s) {
    double *logs = zeroed(s->count, sizeof *logs);
    double *sums = zeroed(s->count + 1, sizeof *sums);
    for (size_t i = 0; i < s->count; i++) {
        logs[i] = log(s->readings[i].value);
    }
    double noise = noise_of(logs, s->count);
    for (size_t i = 0; i < s->count; i++) {
        // One run or two that were disturbed are brought back to their neighbours.
        size_t first = i < 2 ? 0 : i + 3 > s->count ? s->count - 5 : i - 2;
        double usual = median_between(logs, first, first + 5);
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
    if (strcmp(s->figure, "ns") == 0) {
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

static double interest_of(const series *s) {
    return s->step_count > 0 ? 2 + fmax(s->readings[s->steps[s->step_count - 1].at].time, 0)
           : s->count < 2    ? -1
                             : strcmp(s->figure, "ns") == 0;
}

static int by_interest(const void *a, const void *b) {
    const series *first = a;
    const series *second = b;
    int order = by_value(&(double){interest_of(second)}, &(double){interest_of(first)});
    return order ? order : strverscmp(first->name, second->name);
}

size_t analyse_history(history *h) {
    size_t trends = 0;
    for (series *s = h->all; s && s < h->all + h->count; s++) {
        qsort(s->readings, s->count, sizeof *s->readings, by_time);
        find_steps(s);
        trends += s->count > 1;
    }
    if (h->all) {
        qsort(h->all, h->count, sizeof *h->all, by_interest);
    }
    return trends;
}
