// The worst errors that the kernels' files state.
#include "support.h"

#include "base/text.h"

#include <stdlib.h>

// Returns the text after the numbers, which are parted by commas, spaces and the slashes of a comment.
static const char *read_numbers(const char *text, float *numbers, int count) {
    for (int i = 0; i < count; i++) {
        const char *start = text + strcspn(text, "-0123456789");
        const char *endless = strstr(text, " inf");
        char *end = nullptr;
        numbers[i] = strtof(endless && endless < start ? endless : start, &end);
        text = end;
    }
    return text;
}

Test(worst_errors, each_kernel_file_gives_the_input_of_its_worst_error) {
    for (rg_kind kind = RG_SPHERE; kind <= RG_LAST_SIMPLE; kind++) {
        char *path = formatted("%s/kernels/shapes/%s.c", SOURCE_FOLDER, shape_name(kind));
        const char *text = strstr(file_text(path), "Worst error seen:");
        cr_assert(text, "%s", path);
        float stated = 0;
        rg_definition given = {0};
        float n[8];
        read_numbers(read_numbers(read_numbers(text, &stated, 1), given.numbers, shape_number_count(kind)), n,
                     8);
        rg_shape shape = rg_make_shape(kind, &given);
        rg_ray ray = {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, n[6], n[7]};
        verdict v = verdict_on((rules){}, shape, ray, (answer){rg_first_hit(&shape, &ray), HAS_RG_HIT});
        cr_expect(v.fault == FAULT_NONE && fabs(v.error - stated) < 0.1, "%s: %g", path, v.error);
        free(path);
    }
}
