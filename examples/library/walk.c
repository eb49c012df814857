// Follows a ray through a ball. This is also C++.
#include <raygauge/raygauge.h>
#include <stdio.h>

int main(void) {
    rg_vec3 centre = {0, 0, 0};
    rg_vec3 from = {-3, 0, 0};
    rg_vec3 along = {1, 0, 0};
    rg_shape ball = rg_make_sphere(centre, 1);
    rg_ray ray = rg_make_ray(from, along);
    for (rg_hit hit = rg_first_hit(&ball, &ray); hit.status == RG_HIT; hit = rg_next_hit(&ball, &ray, &hit)) {
        printf("%s at %g\n", hit.entering ? "enters" : "leaves", hit.t);
    }
    return 0;
}
