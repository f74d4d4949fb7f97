#include "corner.h"

#include <string.h>

#include "motherlab/base/vectorized.h"

enum {
    MAX_PATCH_SIZE = (2 * CORNER_MAX_RADIUS + 3) * (2 * CORNER_MAX_RADIUS + 3),
    MAX_STEPS = 12,
};

float corner_contrast(const struct image *image, struct point at, struct cell cell)
{
    const float inset = 0.3F; // of a square: the outer ones are often cut to half their width
    const float faintest = 4;
    const float least_share = 0.35F; // of the whole range of the four
    float a = image_sample(image, cell_point(at, cell, inset, inset));
    float b = image_sample(image, cell_point(at, cell, -inset, -inset));
    float c = image_sample(image, cell_point(at, cell, inset, -inset));
    float d = image_sample(image, cell_point(at, cell, -inset, inset));
    float darker = MIN(c, d) - MAX(a, b);
    float brighter = MIN(a, b) - MAX(c, d);
    float contrast = MAX(darker, brighter);
    float range = -MIN(darker, brighter);
    if (contrast < faintest || contrast < least_share * range)
        return 0;
    return darker > 0 ? contrast : -contrast;
}

// A quadratic B-spline blurs equally wherever it falls between pixels. Linear interpolation does
// not, and would draw sharp corners towards the places where it blurs most.
struct spline {
    int centre;
    float before, at, after;
};

static struct spline spline_at(float place)
{
    int centre = (int)(place + 0.5F);
    float offset = place - (float)centre;
    return (struct spline){centre, (0.5F - offset) * (0.5F - offset) / 2, 0.75F - offset * offset,
                           (0.5F + offset) * (0.5F + offset) / 2};
}

static inline int patch_stride(int half)
{
    return 2 * half + 3;
}

// The square of pixels that reaches `half` each way from a point between pixels. Both passes treat
// their rows as one long one, which suits vector instructions; what wraps round is never used.
VECTORIZED static void sample_patch(float *restrict patch, const struct image *image,
                                    struct point at, int half)
{
    const struct spline x = spline_at(at.x);
    const struct spline y = spline_at(at.y);
    const int stride = patch_stride(half);
    uint8_t pixels[MAX_PATCH_SIZE + 2];
    float smoothed[MAX_PATCH_SIZE];
    const uint8_t *row =
        image->pixels + (y.centre - half - 1) * image->stride + x.centre - half - 1;
    for (int i = 0; i < stride; i++, row += image->stride)
        memcpy(pixels + i * stride, row, (size_t)stride);
    memset(pixels + stride * stride, 0, 2);
    for (int i = 0; i < stride * stride; i++)
        smoothed[i] = x.before * (float)pixels[i] + x.at * (float)pixels[i + 1] +
                      x.after * (float)pixels[i + 2];
    for (int i = 0; i < stride * (stride - 2); i++)
        // NOLINTNEXTLINE(clang-analyzer-*): the stride is positive
        patch[i] = y.before * smoothed[i] + y.at * smoothed[i + stride] +
                   y.after * smoothed[i + 2 * stride];
}

// Weighted least squares for a step, from equations "slope . step = value".
struct step_fit {
    float xx, xy, yy;
    struct point pull;
};

static inline void step_fit_add(struct step_fit *fit, struct point slope, float value, float weight)
{
    fit->xx += weight * slope.x * slope.x;
    fit->xy += weight * slope.x * slope.y;
    fit->yy += weight * slope.y * slope.y;
    fit->pull = point_step(fit->pull, slope, weight * value);
}

// False for a plain edge or line, which fixes only one direction.
static bool step_fit_solve(struct point *step, struct step_fit fit)
{
    const float least_roundness = 0.01F;
    float determinant = fit.xx * fit.yy - fit.xy * fit.xy;
    if (determinant <= least_roundness * (fit.xx + fit.yy) * (fit.xx + fit.yy))
        return false;
    *step = (struct point){(fit.yy * fit.pull.x - fit.xy * fit.pull.y) / determinant,
                           (fit.xx * fit.pull.y - fit.xy * fit.pull.x) / determinant};
    return true;
}

// One Gauss-Newton step on the weighted sum of (I(at + d) - I(at - d))^2.
static bool symmetry_step(struct point *step, const struct image *image, struct point at,
                          float radius)
{
    int half = (int)ceilf(radius);
    int side = patch_stride(half);
    float patch[MAX_PATCH_SIZE];
    sample_patch(patch, image, at, half);
    const float *centre = &patch[half * side + half];
    struct step_fit fit = {};
    for (int y = 0; y < half; y++) {
        for (int x = y == 0 ? 1 : 1 - half; x < half; x++) {
            const float *here = centre + y * side + x;
            const float *opposite = centre - y * side - x;
            struct point slope = {(here[1] - here[-1] - opposite[1] + opposite[-1]) / 2,
                                  (here[side] - here[-side] - opposite[side] + opposite[-side]) /
                                      2};
            step_fit_add(&fit, slope, *opposite - *here,
                         MAX(0, radius * radius - (float)(x * x + y * y)));
        }
    }
    return step_fit_solve(step, fit);
}

bool corner_refine(struct point *corner, const struct image *image, float radius, float reach,
                   float precision)
{
    const float least_radius = 2;
    struct point at = *corner;
    struct point last = {0, 0};
    float gain = 1;
    radius = CLAMP(radius, least_radius, (float)CORNER_MAX_RADIUS);
    for (int steps = 0; steps < MAX_STEPS; steps++) {
        float room = floorf(image_margin(image, at) - 0.5F);
        struct point step;
        if (room < least_radius || !symmetry_step(&step, image, at, MIN(radius, room)))
            return false;
        // Differences understate the slope of a very sharp edge, and the steps then overshoot.
        if (point_dot(step, last) < 0)
            gain *= point_length(last) / (point_length(last) + point_length(step));
        at = point_step(at, step, gain);
        last = step;
        if (point_length(point_sub(at, *corner)) > reach)
            return false;
        if (gain * point_length(step) < precision)
            break;
    }
    *corner = at;
    return true;
}

// An edge through the corner has its gradient at right angles to the line to the corner
// (Foerstner).
void corner_temper(struct point *corner, const struct image *image, float radius)
{
    const float share = 0.4F; // alone, the edges are the less accurate of the two
    const int least_half = 5; // nearer in, blur has rounded the edges off
    const float bell = 2.4F;  // makes the weights nearly a Gaussian that is 1/e at `half`
    int half =
        (int)MIN(MIN(radius, (float)CORNER_MAX_RADIUS) - 1, image_margin(image, *corner) - 2);
    if (half < least_half)
        return;
    int column = (int)(corner->x + 0.5F);
    int row = (int)(corner->y + 0.5F);
    float falloff = 1 / (bell * (float)(half * half));
    struct step_fit fit = {};
    for (int y = row - half; y <= row + half; y++) {
        const uint8_t *pixels = image->pixels + y * image->stride;
        for (int x = column - half; x <= column + half; x++) {
            struct point offset = point_sub((struct point){(float)x, (float)y}, *corner);
            struct point slope = {(float)(pixels[x + 1] - pixels[x - 1]),
                                  (float)(pixels[x + image->stride] - pixels[x - image->stride])};
            float root = 1 - point_dot(offset, offset) * falloff;
            step_fit_add(&fit, slope, point_dot(slope, offset), root * root);
        }
    }
    struct point step;
    if (step_fit_solve(&step, fit))
        *corner = point_step(*corner, step, share);
}
