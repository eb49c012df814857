// A sphere kernel for an OpenCL device. It solves from the ray's closest approach, which keeps its digits far
// away.
//
//     raygauge verify --kernel examples/sphere.cl --cflags -cl-fast-relaxed-math

float raygauge_sphere_hit(const float centre[3], float radius, const float origin[3],
                          const float direction[3], float t_min, float t_max) {
    float3 from_centre = vload3(0, origin) - vload3(0, centre);
    float3 along = vload3(0, direction);
    float middle = -dot(from_centre, along) / dot(along, along);
    float3 closest = from_centre + middle * along;
    float room = radius * radius - dot(closest, closest);
    if (room < 0) {
        return t_max;
    }
    float half_chord = sqrt(room);
    float t = middle - half_chord > t_min ? middle - half_chord : middle + half_chord;
    return t > t_min && t < t_max ? t : t_max;
}
