// An OpenMP directive, which a build without OpenMP leaves out.
#ifndef RG_OPENMP_H
#define RG_OPENMP_H

#ifdef _OPENMP
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define OPENMP(...) PRAGMA(omp __VA_ARGS__)
#else
#define OPENMP(...)
#endif

#endif
