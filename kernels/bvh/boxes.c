#include "boxes.h"

#include <math.h>

rg_box rg_box_hull(rg_box a, rg_box b) {
    for (int i = 0; i < 3; i++) {
        a.lower[i] = fminf(a.lower[i], b.lower[i]);
        a.upper[i] = fmaxf(a.upper[i], b.upper[i]);
    }
    return a;
}

rg_box rg_box_grown(rg_box box, double by) {
    for (int i = 0; i < 3 && by > 0; i++) {
        box.lower[i] = nextafterf((float)(box.lower[i] - by), -INFINITY);
        box.upper[i] = nextafterf((float)(box.upper[i] + by), INFINITY);
    }
    return box;
}

double rg_box_diagonal(rg_box box) {
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        sum += ((double)box.upper[i] - box.lower[i]) * ((double)box.upper[i] - box.lower[i]);
    }
    return sqrt(sum);
}

wide3 rg_box_centre(rg_box box) {
    return (wide3){((double)box.lower[0] + box.upper[0]) / 2, ((double)box.lower[1] + box.upper[1]) / 2,
                   ((double)box.lower[2] + box.upper[2]) / 2};
}

bool rg_box_is_bounded(rg_box box) {
    return isfinite(rg_box_diagonal(box));
}
