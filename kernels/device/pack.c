// A shape and its march's plan as one block of memory with no addresses in it.
#include "composition/instruction.h"
#include "image.h"

#include <raygauge/raygauge.h>
#include <stdlib.h>
#include <string.h>

// With no memory, it only measures.
typedef struct packer {
    char *memory;
    size_t size;
} packer;

// Copies the bytes to the end, and links the pointer that lies at `link` to them.
static size_t append_linked(packer *p, size_t link, const void *bytes, size_t count) {
    size_t at = (p->size + 63) / 64 * 64;
    int64_t distance = bytes ? (int64_t)(at - link) : 0;
    if (p->memory && bytes) {
        memcpy(p->memory + at, bytes, count);
        memcpy(p->memory + link, &distance, sizeof distance);
    }
    p->size = at + count;
    return at;
}

static void append_tape(packer *p, const rg_tape *tape) {
    size_t head = append_linked(p, offsetof(image_head, shape.as.composition), tape, sizeof *tape);
    size_t code =
        append_linked(p, head + offsetof(rg_tape, code), tape->code, tape->length * sizeof *tape->code);
    for (size_t i = 0; i < tape->length; i++) {
        const rg_bvh *tree = tape->code[i].tree;
        if (tree) {
            size_t at = append_linked(p, code + i * sizeof *tape->code + offsetof(instruction, tree), tree,
                                      sizeof *tree);
            append_linked(p, at + offsetof(rg_bvh, nodes), tree->nodes,
                          tree->node_count * sizeof *tree->nodes);
            append_linked(p, at + offsetof(rg_bvh, loose), tree->loose,
                          tree->loose_count * sizeof *tree->loose);
        }
    }
}

static uint32_t depth_at(const instruction *code, uint32_t at) {
    uint32_t deepest = 0;
    for (uint32_t i = at + 1; i < code[at].end; i = code[i].end) {
        uint32_t depth = depth_at(code, i);
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest + 1;
}

static const char *unfit_for_device(const rg_shape *shape, const rg_tape *tape, bool marched) {
    bool stays_on_host = shape->kind == RG_MESH || (tape && shape->as.composition->has_sheets);
    for (uint32_t i = 0; tape && i < tape->length; i++) {
        stays_on_host |= tape->code[i].op == OP_CUSTOM ||
                         (tape->code[i].op == OP_LEAF && tape->code[i].shape.kind == RG_MESH);
    }
    if (shape->kind == RG_NO_SHAPE) {
        return "the shape is not valid";
    }
    if (sizeof(void *) != 8) {
        return "the host must have 64-bit addresses";
    }
    if (stays_on_host) {
        return "meshes and value functions stay on the host";
    }
    if (tape && !marched) {
        return "a device can only march a composition";
    }
    return marched && !rg_can_march(shape->kind) ? "the shape cannot be marched" : nullptr;
}

rg_device_shape rg_pack_for_device(const rg_shape *shape, const rg_march_options *options) {
    rg_march_options chosen = options ? *options : rg_default_march_options();
    const rg_tape *tape = shape->kind == RG_COMPOSITION ? shape->as.composition->tape : nullptr;
    bool marched = chosen.method != RG_EXACT;
    image_head head = {.shape = *shape};
    const char *problem = unfit_for_device(shape, tape, marched);
    if (problem || !rg_plan_march(shape, chosen, &head.plan)) {
        return (rg_device_shape){.problem = problem ? problem : "the march's options are out of range"};
    }
    packer p = {nullptr, sizeof head};
    if (tape) {
        append_tape(&p, tape);
    }
    p = (packer){calloc(p.size, 1), sizeof head};
    if (!p.memory) {
        return (rg_device_shape){.problem = "there is not enough memory"};
    }
    memcpy(p.memory, &head, sizeof head);
    if (tape) {
        append_tape(&p, tape);
    }
    uint32_t depth = tape ? depth_at(tape->code, 0) : 0;
    return (rg_device_shape){p.memory, p.size,
                             shape->kind | (marched ? IS_MARCHED_BIT : 0U) | depth << DEPTH_SHIFT, nullptr};
}
