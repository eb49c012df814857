// The Open Dynamics Engine: a ray geom collided with one other geom. A contact's depth is its distance along
// the ray. Debian builds it in double precision.
#include "in_interval.h"
#include "last_shape.h"

#include <math.h>
#include <ode/ode.h>
#include <raygauge/plugin.h>

#ifdef dDOUBLE
const char raygauge_conventions[] = "no-tmin double";
#else
const char raygauge_conventions[] = "no-tmin";
#endif

static dGeomID create(int type, const float *numbers) {
    dReal n[7];
    for (int i = 0; i < 7; i++) {
        n[i] = numbers[i];
    }
    if (type == dPlaneClass) {
        dReal length = sqrt(n[3] * n[3] + n[4] * n[4] + n[5] * n[5]);
        return dCreatePlane(nullptr, n[3] / length, n[4] / length, n[5] / length,
                            (n[0] * n[3] + n[1] * n[4] + n[2] * n[5]) / length);
    }
    if (type == dSphereClass) {
        dGeomID sphere = dCreateSphere(nullptr, n[3]);
        dGeomSetPosition(sphere, n[0], n[1], n[2]);
        return sphere;
    }
    dReal span[] = {n[3] - n[0], n[4] - n[1], n[5] - n[2]};
    dReal length = sqrt(span[0] * span[0] + span[1] * span[1] + span[2] * span[2]);
    dGeomID geom = type == dBoxClass
                       ? dCreateBox(nullptr, span[0], span[1], span[2])
                       : (type == dCapsuleClass ? dCreateCapsule : dCreateCylinder)(nullptr, n[6], length);
    dGeomSetPosition(geom, (n[0] + n[3]) / 2, (n[1] + n[4]) / 2, (n[2] + n[5]) / 2);
    if (type != dBoxClass && length > 0) {
        dMatrix3 rotation;
        dRFromZAxis(rotation, span[0] / length, span[1] / length, span[2] / length);
        dGeomSetRotation(geom, rotation);
    }
    return geom;
}

static inline float trace(int type, shape_key key, RAYGAUGE_RAY) {
    (void)t_min;
    static dGeomID ray;
    static dGeomID shape;
    if (!ray) {
        dInitODE2(0);
        dAllocateODEDataForThread((unsigned)dAllocateMaskAll);
        ray = dCreateRay(nullptr, 1);
    }
    if (is_new_shape(type, &key)) {
        if (shape) {
            dGeomDestroy(shape);
        }
        shape = create(type, key.numbers);
    }
    dGeomRaySet(ray, origin[0], origin[1], origin[2], direction[0], direction[1], direction[2]);
    dGeomRaySetLength(ray, t_max);
    dContactGeom contact;
    contact.depth = 0;
    bool hit = dCollide(ray, shape, 1, &contact, sizeof contact) > 0;
    return if_ahead(hit, (float)contact.depth, t_max);
}

float raygauge_sphere_hit(const float centre[3], float radius, RAYGAUGE_RAY) {
    return trace(dSphereClass, ball_key(centre, radius), origin, direction, t_min, t_max);
}

float raygauge_plane_hit(const float point[3], const float normal_of_plane[3], RAYGAUGE_RAY) {
    return trace(dPlaneClass, pair_key(point, normal_of_plane, 0), origin, direction, t_min, t_max);
}

float raygauge_box_hit(const float min[3], const float max[3], RAYGAUGE_RAY) {
    return trace(dBoxClass, pair_key(min, max, 0), origin, direction, t_min, t_max);
}

float raygauge_cylinder_hit(const float a[3], const float b[3], float radius, RAYGAUGE_RAY) {
    return trace(dCylinderClass, pair_key(a, b, radius), origin, direction, t_min, t_max);
}

float raygauge_capsule_hit(const float a[3], const float b[3], float radius, RAYGAUGE_RAY) {
    return trace(dCapsuleClass, pair_key(a, b, radius), origin, direction, t_min, t_max);
}
