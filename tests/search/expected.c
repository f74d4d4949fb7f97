#include "expected.h"

#include "support.h"

json_t *expected_cases(const char *name)
{
    g_autofree char *path = g_build_filename("tests/search/data", name, nullptr);
    json_t *file = json_load_file(path, 0, nullptr);
    json_t *cases = json_incref(json_object_get(file, "cases"));
    json_decref(file);
    assert_true(json_array_size(cases) > 0);
    return cases;
}

double number_of(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

double item_of(const json_t *object, const char *key, size_t index)
{
    return json_number_value(json_array_get(json_object_get(object, key), index));
}

void load_points(struct points *points, const json_t *rows)
{
    points->count = json_array_size(rows);
    for (size_t i = 0; i < points->count; i++) {
        const json_t *row = json_array_get(rows, i);
        for (size_t axis = 0; axis < json_array_size(row); axis++) {
            points->coordinates[axis * points->stride + i] =
                json_number_value(json_array_get(row, axis));
        }
    }
}

struct gp *expected_gp(const json_t *example)
{
    const json_t *x = json_object_get(example, "x");
    const size_t lengths = json_array_size(json_object_get(example, "length_scales"));
    struct kernel kernel = {.axes = json_array_size(json_array_get(x, 0)),
                            .variance[KERNEL_SHARED] = number_of(example, "signal_variance")};
    for (size_t axis = 0; axis < kernel.axes; axis++) {
        kernel.length[axis] = item_of(example, "length_scales", axis % lengths);
    }
    struct gp *gp = gp_new(&kernel, json_array_size(x));
    load_points(&gp->points, x);
    for (size_t i = 0; i < gp->points.count; i++) {
        gp->values[i] = item_of(example, "y", i);
        gp->noises[i] =
            number_of(example, "noise_variance") + item_of(example, "point_noise_variance", i);
    }
    gp_factor(gp);
    return gp;
}
