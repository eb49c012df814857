// The kernels as OpenCL C 1.2, made from the text that the host's are compiled from. This needs no OpenCL
// library: you build the source and upload the image. With -cl-fp32-correctly-rounded-divide-sqrt, a device
// that has subnormals gives the host's bits.
//
// The source has two kernels, with one work-item a ray:
//
//     kernel void rg_t(global const void *image, global const float *rays, global float *answers,
//                      uint count, uint stride, uint ends);
//     kernel void rg_full_hit(the same);
//
// Rays and answers are columns of `stride` items. The rays are ox, oy, oz, dx, dy, dz, tmin and tmax; the
// last two are read only if bits 0 and 1 of `ends` are set. rg_t writes t. rg_full_hit writes t, nx, ny, nz,
// steps and primitive, and then three columns of bytes: status, entering and exact.
#ifndef RAYGAUGE_DEVICE_H
#define RAYGAUGE_DEVICE_H

#include <raygauge/march.h>

typedef struct rg_device_shape {
    void *image; // Release it with free().
    size_t size;
    uint32_t program;    // Shapes with the same number share their source.
    const char *problem; // Why there is no image, or NULL.
} rg_device_shape;

// Any simple shape; or a composition that is marched, and has no mesh and no value of your own in it. NULL
// options are the defaults.
RG_API rg_device_shape rg_pack_for_device(const rg_shape *shape, const rg_march_options *options);

// NULL if memory runs out. Release it with free().
RG_API char *rg_device_source(uint32_t program);

#endif
