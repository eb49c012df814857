// True answers and the verdict. docs/accuracy.md states the rules; this is how they are asked for.
#ifndef ORACLE_ORACLE_H
#define ORACLE_ORACLE_H

#include "base/answer.h"

#include <raygauge/compose.h>
#include <raygauge/march.h>

#define BINARY32_ROUNDOFF 0x1p-24

// An answer passes if its error, in units of u L, is at most this.
#define ERROR_LIMIT 16.0

typedef enum bound { BOUND_SURFACE, BOUND_FORMULA } bound;

// What a kernel answers for a ray that starts inside a solid.
typedef enum inside_convention { INSIDE_EXIT, INSIDE_MISS, INSIDE_ZERO } inside_convention;

typedef struct rules {
    bound bound;
    bool marched;
    rg_march_options march;
    inside_convention inside;
    bool culls_back_faces;
    bool mpfr_only;        // Skip the double-precision filter.
    bool open_interval;    // The kernel promises never to hit at an end of the interval.
    bool meshes_as_wound;  // It may take a closed mesh's triangles as sheets, each facing as it is wound.
    bool needs_true_start; // On a closed mesh the verdict's start is otherwise a guess, from the first face
                           // ahead.
} rules;

// Stored timings hold sets of these as bits, so a new one goes last.
#define FAULTS(X)                                                                                            \
    X(FAULT_NONE, "none", "is right")                                                                        \
    X(FAULT_NAN, "nan", "gives NaN or `invalid` for a valid ray")                                            \
    X(FAULT_ANSWERED_INVALID, "invalid-ray", "hits with a ray that has NaN or no direction")                 \
    X(FAULT_INTERVAL, "interval", "hits outside the ray's interval")                                         \
    X(FAULT_OFF_SURFACE, "off-surface", "hits off the surface")                                              \
    X(FAULT_FALSE_HIT, "false-hit", "hits where the ray clearly misses")                                     \
    X(FAULT_MISSED, "missed", "misses where the ray clearly hits")                                           \
    X(FAULT_SKIPPED, "skipped", "skips the first crossing")                                                  \
    X(FAULT_CONVENTION, "convention", "breaks its declared convention")                                      \
    X(FAULT_NORMAL, "normal", "gives a wrong normal")                                                        \
    X(FAULT_ENTERING, "entering", "confuses entering and leaving")                                           \
    X(FAULT_PRIMITIVE, "primitive", "names the wrong primitive or face")                                     \
    X(FAULT_PASSED_CLOSE, "passed-close", "marches past a point within half the tolerance")                  \
    X(FAULT_GAVE_UP, "gave-up", "is unresolved without cause")                                               \
    X(FAULT_SKIN, "skin", "hits a skin or an inner wall where faces coincide")                               \
    X(FAULT_LEAK, "leak", "lets rays slip between triangles")                                                \
    X(FAULT_QUALITY, "quality", "has a value that is not the distance or bound that it declares")            \
    X(FAULT_STUCK, "stuck", "gets stuck on a wall")                                                          \
    X(FAULT_NOT_ALTERNATING, "not-alternating", "enters or leaves twice in a row")                           \
    X(FAULT_ENDS_INSIDE, "ends-inside", "loses rays inside the solid")                                       \
    X(FAULT_CRASHED, "crashed", "crashes")                                                                   \
    X(FAULT_HUNG, "hung", "hangs")                                                                           \
    X(FAULT_CHANGED_MODE, "changed-mode", "changes the floating-point mode")                                 \
    X(FAULT_UNANSWERED, "unanswered", "leaves some of a batch's answers unwritten")                          \
    X(FAULT_OVERRUN, "overrun", "writes outside its array of answers")                                       \
    X(FAULT_BARYCENTRICS, "barycentrics", "gives wrong barycentric coordinates")                             \
    X(FAULT_OUTSIDE_BOX, "outside-box", "has a solid that reaches outside its declared box")

#define FAULT_ENUMERATOR(kind, name, words) kind,
typedef enum fault { FAULTS(FAULT_ENUMERATOR) FAULT_COUNT } fault;

const char *fault_name(fault kind);
const char *fault_words(fault kind);

enum { FILTER_BITS = 53 };

// Where a ray starts. On a triangle, inside is a ray that meets its back.
typedef enum start_side { START_OUTSIDE, START_ON_SURFACE, START_INSIDE } start_side;

typedef struct verdict {
    double error; // In units of u L. Infinite where no movement of the ray or surface excuses the answer.
    fault fault;
    bool undecided;   // The highest precision could not place the error on one side of the limit.
    bool forced_hit;  // A miss would be a fault.
    bool forced_miss; // Any hit would be a fault.
    start_side start;
    int bits;         // The precision that decided: FILTER_BITS, or more for MPFR.
    bool invalid_ray; // It means nothing, or is out of range and was refused.
} verdict;

// It keeps what it has worked out about the last scene, and serves one thread at a time. Where a function is
// given null, it opens one for that call alone.
typedef struct oracle oracle;

oracle *open_oracle(void);
void close_oracle(oracle *o);

// Judges the answers to rays on one shape, whatever the floating-point mode.
void judge(oracle *o, const rules *how, const rg_shape *shape, size_t count, const rg_ray *rays,
           const answer *answers, verdict *verdicts);

// False for a ray with NaN, an infinite origin or direction, or a zero direction.
bool is_meaningful(const rg_ray *ray);

// The true first crossing, rounded to binary32. A solid is closed: a ray that only touches it hits.
rg_hit true_hit(oracle *o, const rg_shape *shape, const rg_ray *ray);

// Whether each triangle of a closed mesh is wound so as to face out of its solid, and is given only once.
bool faces_outward(const rg_mesh *mesh);

// False only if one triangle at most comes within epsilon of the ray between these values of t.
bool is_near_many_faces(oracle *o, const rg_mesh *mesh, const rg_ray *ray, float from, float to);

// Frees what all oracles share of the meshes that were judged. None may be open.
void release_mesh_indexes(void);

#endif
