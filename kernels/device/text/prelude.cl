// Begins every program, and lets OpenCL C read the host's text.
#pragma OPENCL FP_CONTRACT OFF

typedef uchar uint8_t;
typedef int int32_t;
typedef uint uint32_t;

// The host's NaN, to the bit.
#undef NAN
#define NAN as_float(0x7fc00000)

// Names that OpenCL has taken.
#undef any
#undef clamp
#undef cross
#undef dot
#undef step
#define any own_any
#define clamp own_clamp
#define cross own_cross
#define dot own_dot
#define step own_step
#define half own_half
#define local own_local

#define PASTE_EXPANDED(a, b) a##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)

// The image lies in global memory. Its types are declared under other names, and then under their own with
// that address space, so that the formulas' pointers need no mark.
#define RG_MEMORY global
#define instruction instruction_fields
#define rg_bvh rg_bvh_fields
#define rg_bvh_node rg_bvh_node_fields
#define rg_prepared rg_prepared_fields
#define rg_shape rg_shape_fields
#define rg_tape rg_tape_fields
#define rotation rotation_fields
typedef struct rg_custom rg_custom;
typedef int rg_quality;
#include "image.h"
#include "instruction.h"
#undef instruction
#undef rg_bvh
#undef rg_bvh_node
#undef rg_prepared
#undef rg_shape
#undef rg_tape
#undef rotation
typedef global instruction_fields instruction;
typedef global rg_bvh_fields rg_bvh;
typedef global rg_bvh_node_fields rg_bvh_node;
typedef global rg_prepared_fields rg_prepared;
typedef global rg_shape_fields rg_shape;
typedef global rg_tape_fields rg_tape;
typedef global rotation_fields rotation;

#define HAS_SIZES(a, b, c, d)                                                                                \
    (sizeof(image_head) == a && sizeof(instruction) == b && sizeof(rg_bvh) == c && sizeof(rg_bvh_node) == d)
#define WITH_ARGUMENTS(macro, list) macro(list)
typedef char the_device_must_have_64_bit_addresses[WITH_ARGUMENTS(HAS_SIZES, HOST_SIZES) ? 1 : -1];

#include "crossing.h"
