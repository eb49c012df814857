// Ray queries in binary32 that keep within 16u of the true answer. This header includes all of the library
// but raster.h, which a build may leave out.
#ifndef RAYGAUGE_RAYGAUGE_H
#define RAYGAUGE_RAYGAUGE_H

#include <raygauge/compose.h>
#include <raygauge/device.h>
#include <raygauge/isa.h>
#include <raygauge/march.h>
#include <raygauge/mesh.h>
#include <raygauge/query.h>
#include <raygauge/ray.h>
#include <raygauge/shape.h>
#include <raygauge/view.h>

#endif
