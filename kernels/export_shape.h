// Ends each file in shapes/, and makes every form of query from what that file defines:
//   SHAPE                 its name
//   prepare(shape)        see prepare_routine
//   cross(shape, ray)     the first crossing, if HAS_EXACT
//   value(shape, point)   the signed distance at a point measured from the anchor, if HAS_VALUE
// The build sets VARIANT, LANES and which of EXPORT_PREPARE, EXPORT_SINGLE and EXPORT_BATCH are wanted.

#if HAS_VALUE
#include "march_steps.h"
#endif

#ifdef EXPORT_PREPARE
const char *EXPORTED(SHAPE, prepare, VARIANT)(rg_shape *shape) {
    return prepare(shape);
}
#endif

#ifdef EXPORT_SINGLE
#include "single_calls.h"
#endif

#ifdef EXPORT_BATCH
#if HAS_EXACT
#include "batch_exact.h"
#endif
#if HAS_VALUE
#include "batch_march.h"
#endif

const batch_routines EXPORTED(SHAPE, batch, VARIANT) = {
#if HAS_EXACT
    .exact = batch_exact,
#endif
#if HAS_VALUE
    .march = batch_march,
#endif
};
#endif
