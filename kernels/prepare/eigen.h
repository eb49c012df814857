// The eigenvalues and eigenvectors of a symmetric 3 by 3 matrix, by Jacobi's rotations.
#ifndef RG_EIGEN_H
#define RG_EIGEN_H

#include "prepare.h"

typedef struct eigensystem {
    double values[3]; // Each is right to a few 2^-53 of the largest.
    wide3 vectors[3]; // Orthonormal. A diagonal matrix keeps the coordinate axes.
} eigensystem;

eigensystem rg_eigensystem(const wide3 rows[3]);

#endif
