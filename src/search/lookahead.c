#include "lookahead.h"

#include <glib.h>
#include <math.h>

#include "acquisition.h"

struct lookahead *lookahead_new(const struct gp *gp, const struct design *designs, size_t count)
{
    struct lookahead *lookahead = g_new(struct lookahead, 1);
    lookahead->block = gp_block_new(gp);
    lookahead->covariances = g_new(double, count *kernel_padded(count));
    gp_block_load(lookahead->block, gp, designs, count);
    gp_predict_jointly(lookahead->covariances, lookahead->block, gp);
    return lookahead;
}

void lookahead_free(struct lookahead *lookahead)
{
    if (lookahead != nullptr) {
        gp_block_free(lookahead->block);
        g_free(lookahead->covariances);
        g_free(lookahead);
    }
}

// Each design's mean after a surprise z is `height + slope * z`.
struct lines {
    size_t count, top; // `top` is the highest at z = 0
    double height[GP_BLOCK], slope[GP_BLOCK];
};

// The line that next overtakes line `from` as the surprise grows; `count` if none does.
static size_t next_corner(double *surprise, const struct lines *lines, size_t from)
{
    const double parallel = 1e-12; // closer slopes differ by rounding alone
    size_t next = lines->count;
    *surprise = INFINITY;
    for (size_t i = 0; i < lines->count; i++) {
        const double rise = lines->slope[i] - lines->slope[from];
        const double gap = lines->height[from] - lines->height[i];
        if (rise > parallel && gap < *surprise * rise) {
            *surprise = gap / rise;
            next = i;
        }
    }
    return next;
}

static double log_add(double a, double b)
{
    const double larger = fmax(a, b);
    return isinf(larger) ? larger : larger + log1p(exp(-fabs(a - b)));
}

// The part of the acquisition that positive surprises bring. Any surprise past the first corner is
// an improvement, so that corner alone gives the probability of one.
static double log_one_side(const struct lines *lines, enum search_acquisition kind)
{
    const double negligible = 6; // deviations past the first corner
    double total = -INFINITY;
    double first = INFINITY;
    double surprise = 0;
    for (size_t from = lines->top, next = 0;
         (next = next_corner(&surprise, lines, from)) < lines->count; from = next) {
        first = fmin(first, surprise);
        const double rise = lines->slope[next] - lines->slope[from];
        total = log_add(total, acquisition_log(kind, -surprise * rise, rise));
        if (kind == SEARCH_PI || surprise > first + negligible) {
            break;
        }
    }
    return total;
}

double lookahead_log_acquisition(const struct lookahead *lookahead, size_t index,
                                 const struct objective *objective, double margin)
{
    const struct gp_block *block = lookahead->block;
    struct lines lines = {.count = block->points.count};
    const double *covariances = lookahead->covariances + index * kernel_padded(lines.count);
    const double gain = objective->optimism / sqrt(block->variance[index] + objective->noise);
    for (size_t i = 0; i < lines.count; i++) {
        lines.height[i] = block->mean[i];
        lines.slope[i] = gain * covariances[i];
        lines.top = block->mean[i] > block->mean[lines.top] ? i : lines.top;
    }
    lines.height[lines.top] += margin;

    const double upward = log_one_side(&lines, objective->acquisition);
    for (size_t i = 0; i < lines.count; i++) {
        lines.slope[i] = -lines.slope[i];
    }
    const double learned = log_add(upward, log_one_side(&lines, objective->acquisition));

    // Only a tried design can be recommended, so trying one that is expected to lead is a gain
    // in itself.
    const double lead = block->mean[index] - objective->threshold;
    return objective->acquisition == SEARCH_EI && lead > 0 ? log_add(learned, log(lead)) : learned;
}
