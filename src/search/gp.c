#include "gp.h"

#include <assert.h>
#include <cblas.h>
#include <f77blas.h>
#include <glib.h>
#include <math.h>
#include <string.h>

// Jitter starts at this share of the prior variance and grows tenfold until the factor exists.
static constexpr double first_jitter = 1e-12;

struct gp *gp_new(const struct kernel *kernel, size_t capacity)
{
    struct gp *gp = g_new0(struct gp, 1);
    gp->kernel = *kernel;
    gp->points = points_new(kernel->axes, MAX(capacity, 1));
    const size_t stride = gp->points.stride;
    gp->values = g_new0(double, stride);
    gp->noises = g_new0(double, stride);
    gp->weights = g_new0(double, stride);
    gp->whitener = g_new0(double, stride *stride);
    return gp;
}

void gp_free(struct gp *gp)
{
    if (gp != nullptr) {
        g_free(gp->points.coordinates);
        g_free(gp->values);
        g_free(gp->noises);
        g_free(gp->weights);
        g_free(gp->whitener);
        g_free(gp);
    }
}

void gp_add(struct gp *gp, const struct design *design, double value, double noise)
{
    assert(gp->points.count < gp->points.stride && isfinite(value) && isfinite(noise));
    gp->values[gp->points.count] = value;
    gp->noises[gp->points.count] = noise;
    points_append(&gp->points, gp->kernel.axes, design);
}

// Multiplies `vector` by the first `count` rows of the whitener, or by their transpose.
static void whiten(double *vector, const struct gp *gp, size_t count, enum CBLAS_TRANSPOSE side)
{
    cblas_dtrmv(CblasRowMajor, CblasLower, side, CblasNonUnit, (blasint)count, gp->whitener,
                (blasint)gp->points.stride, vector, 1);
}

static void solve(double *vector, const struct gp *gp)
{
    whiten(vector, gp, gp->points.count, CblasNoTrans);
    whiten(vector, gp, gp->points.count, CblasTrans);
}

static void update_weights(struct gp *gp)
{
    for (size_t i = 0; i < gp->points.count; i++) {
        gp->weights[i] = gp->values[i] - gp->mean;
    }
    solve(gp->weights, gp);
}

// LAPACK is column-major, so our lower triangle is its upper one.
static bool try_factor(struct gp *gp)
{
    for (size_t i = 0; i < gp->points.count; i++) {
        double *row = gp->whitener + i * gp->points.stride;
        kernel_row(row, &gp->kernel, &gp->points, i, &gp->points, i + 1);
        row[i] += gp->noises[i] + gp->jitter;
    }
    blasint count = (blasint)gp->points.count;
    blasint stride = (blasint)gp->points.stride;
    blasint failed = 0;
    dpotrf_("U", &count, gp->whitener, &stride, &failed);
    if (!failed) {
        dtrtri_("U", "N", &count, gp->whitener, &stride, &failed);
    }
    return !failed;
}

void gp_factor(struct gp *gp)
{
    const double variance = kernel_variance(&gp->kernel);
    gp->jitter = 0;
    while (!try_factor(gp)) {
        assert(gp->jitter < variance);
        gp->jitter = fmax(10 * gp->jitter, first_jitter * variance);
    }
    update_weights(gp);
}

// The factor gains the row (v, d), with v the whitened covariances and d^2 the variance that they
// leave unexplained. Its inverse gains (-v' whitener / d, 1 / d).
void gp_extend(struct gp *gp, const struct design *design, double value, double noise)
{
    const size_t last = gp->points.count;
    gp_add(gp, design, value, noise);
    double *row = gp->whitener + last * gp->points.stride;
    kernel_row(row, &gp->kernel, &gp->points, last, &gp->points, last);
    whiten(row, gp, last, CblasNoTrans);

    const double variance = kernel_variance(&gp->kernel);
    const double unexplained = variance - cblas_ddot((blasint)last, row, 1, row, 1);
    const double pivot = sqrt(fmax(unexplained, first_jitter * variance) + noise + gp->jitter);
    whiten(row, gp, last, CblasTrans);
    cblas_dscal((blasint)last, -1 / pivot, row, 1);
    row[last] = 1 / pivot;
    update_weights(gp);
}

void gp_truncate(struct gp *gp, size_t count)
{
    gp->points.count = count;
    update_weights(gp);
}

void gp_estimate_mean(struct gp *gp, double prior_variance)
{
    g_autofree double *influence = g_new(double, gp->points.stride);
    for (size_t i = 0; i < gp->points.count; i++) {
        influence[i] = 1;
    }
    solve(influence, gp);
    double sum = 0;
    double precision = 1 / prior_variance;
    for (size_t i = 0; i < gp->points.count; i++) {
        sum += influence[i] * gp->values[i];
        precision += influence[i];
    }
    gp->mean = sum / precision;
    update_weights(gp);
}

double gp_log_likelihood(const struct gp *gp)
{
    double sum = -0.5 * log(2 * G_PI) * (double)gp->points.count;
    for (size_t i = 0; i < gp->points.count; i++) {
        sum += log(gp->whitener[i * gp->points.stride + i]) -
               0.5 * (gp->values[i] - gp->mean) * gp->weights[i];
    }
    return sum;
}

// The derivative with respect to the covariance is (weights weights' - inverse) / 2 (eq. 5.9).
void gp_gradient(struct kernel_gradient *by_kernel, double *by_noise, const struct gp *gp)
{
    const size_t stride = gp->points.stride;
    g_autofree double *slopes = g_memdup2(gp->whitener, gp->points.count * stride * sizeof(double));
    blasint count = (blasint)gp->points.count;
    blasint leading = (blasint)stride;
    blasint failed = 0;
    dlauum_("U", &count, slopes, &leading, &failed);

    for (size_t i = 0; i < gp->points.count; i++) {
        double *row = slopes + i * stride;
        for (size_t j = 0; j <= i; j++) {
            row[j] = gp->weights[i] * gp->weights[j] - row[j];
        }
        row[i] /= 2; // the other entries stand for their mirror images too
        by_noise[i] = row[i];
        memset(row + i + 1, 0, (kernel_padded(i + 1) - i - 1) * sizeof *row);
    }
    kernel_weighted_gradient(by_kernel, &gp->kernel, &gp->points, slopes, stride);
}

struct gp_block *gp_block_new(const struct gp *gp)
{
    struct gp_block *block = g_new0(struct gp_block, 1);
    block->points = points_new(gp->kernel.axes, GP_BLOCK);
    block->cross = g_new(double, gp->points.count *GP_BLOCK);
    return block;
}

void gp_block_free(struct gp_block *block)
{
    if (block != nullptr) {
        g_free(block->points.coordinates);
        g_free(block->cross);
        g_free(block);
    }
}

void gp_block_load(struct gp_block *block, const struct gp *gp, const struct design *designs,
                   size_t count)
{
    assert(count <= GP_BLOCK);
    block->points.count = 0;
    for (size_t i = 0; i < count; i++) {
        points_append(&block->points, gp->kernel.axes, &designs[i]);
    }
}

struct gp_reference *gp_reference_new(const struct gp *gp, const struct design *design)
{
    const blasint count = (blasint)gp->points.count;
    struct gp_reference *reference = g_new0(struct gp_reference, 1);
    reference->point = points_new(gp->kernel.axes, 1);
    points_append(&reference->point, gp->kernel.axes, design);

    double *cross = reference->whitened = g_new(double, gp->points.stride);
    kernel_row(cross, &gp->kernel, &reference->point, 0, &gp->points, gp->points.count);
    reference->mean = gp->mean + cblas_ddot(count, cross, 1, gp->weights, 1);
    whiten(cross, gp, gp->points.count, CblasNoTrans);
    reference->variance =
        fmax(0, kernel_variance(&gp->kernel) - cblas_ddot(count, cross, 1, cross, 1));
    return reference;
}

void gp_reference_free(struct gp_reference *reference)
{
    if (reference != nullptr) {
        g_free(reference->point.coordinates);
        g_free(reference->whitened);
        g_free(reference);
    }
}

static void fill(double values[GP_BLOCK], double value)
{
    for (size_t j = 0; j < GP_BLOCK; j++) {
        values[j] = value;
    }
}

// Adds `sign` times `vector'` cross to `sums`.
static void add_product(double *sums, double sign, const double *vector,
                        const struct gp_block *block, const struct gp *gp)
{
    const blasint width = (blasint)kernel_padded(block->points.count);
    cblas_dgemv(CblasRowMajor, CblasTrans, (blasint)gp->points.count, width, sign, block->cross,
                width, vector, 1, 1, sums, 1);
}

void gp_predict(struct gp_block *block, const struct gp *gp, const struct gp_reference *reference)
{
    const size_t rows = gp->points.count;
    const size_t width = kernel_padded(block->points.count);
    if (width == 0) {
        return;
    }
    for (size_t i = 0; i < rows; i++) {
        kernel_row(block->cross + i * width, &gp->kernel, &gp->points, i, &block->points, width);
    }
    fill(block->mean, gp->mean);
    add_product(block->mean, 1, gp->weights, block, gp);

    cblas_dtrmm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, (blasint)rows,
                (blasint)width, 1, gp->whitener, (blasint)gp->points.stride, block->cross,
                (blasint)width);
    fill(block->variance, kernel_variance(&gp->kernel));
    for (size_t i = 0; i < rows; i++) {
        const double *restrict whitened = block->cross + i * width;
#pragma omp simd
        for (size_t j = 0; j < width; j++) {
            block->variance[j] -= whitened[j] * whitened[j];
        }
    }
    for (size_t j = 0; j < width; j++) {
        block->variance[j] = MAX(block->variance[j], 0);
    }

    fill(block->covariance, 0);
    if (reference != nullptr) {
        kernel_row(block->covariance, &gp->kernel, &reference->point, 0, &block->points, width);
        add_product(block->covariance, -1, reference->whitened, block, gp);
    }
}

void gp_predict_jointly(double *covariances, struct gp_block *block, const struct gp *gp)
{
    const size_t count = block->points.count;
    const size_t width = kernel_padded(count);
    gp_predict(block, gp, nullptr);
    for (size_t i = 0; i < count; i++) {
        kernel_row(covariances + i * width, &gp->kernel, &block->points, i, &block->points, count);
    }
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (blasint)count, (blasint)count,
                (blasint)gp->points.count, -1, block->cross, (blasint)width, block->cross,
                (blasint)width, 1, covariances, (blasint)width);
}

double gp_row_mean(const struct gp *gp, size_t row)
{
    return gp->values[row] - (gp->noises[row] + gp->jitter) * gp->weights[row];
}
