#include "eigen.h"

#include <math.h>

// Turns the axes p and q until the matrix has no entry between them.
static void rotate_axes(double m[3][3], wide3 vectors[3], int p, int q) {
    int other = 3 - p - q;
    double cotangent = (m[q][q] - m[p][p]) / (2 * m[p][q]); // Of twice the angle.
    double tangent = copysign(1, cotangent) / (fabs(cotangent) + sqrt(cotangent * cotangent + 1));
    double cosine = 1 / sqrt(tangent * tangent + 1);
    double sine = tangent * cosine;
    m[p][p] -= tangent * m[p][q];
    m[q][q] += tangent * m[p][q];
    m[p][q] = m[q][p] = 0;
    double with_p = m[other][p];
    m[other][p] = m[p][other] = cosine * with_p - sine * m[other][q];
    m[other][q] = m[q][other] = sine * with_p + cosine * m[other][q];
    wide3 first = vectors[p];
    vectors[p] = moved(stretched_by(first, cosine), vectors[q], -sine);
    vectors[q] = moved(stretched_by(vectors[q], cosine), first, sine);
}

eigensystem rg_eigensystem(const wide3 rows[3]) {
    // What is off the diagonal shrinks quadratically, and is lost in rounding after five sweeps or so.
    enum { SWEEPS = 8 };
    double m[3][3];
    for (int i = 0; i < 9; i++) {
        m[i / 3][i % 3] = axis_of(rows[i / 3], i % 3);
    }
    eigensystem found = {.vectors = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (int i = 0; i < 3 * SWEEPS; i++) {
        if (m[i % 3][(i + 1) % 3] != 0) {
            rotate_axes(m, found.vectors, i % 3, (i + 1) % 3);
        }
    }
    for (int i = 0; i < 3; i++) {
        found.values[i] = m[i][i];
    }
    return found;
}
