// A Gaussian process with a constant mean (Rasmussen and Williams 2006, chapters 2 and 5).
#ifndef MOTHERLAB_SEARCH_GP_H
#define MOTHERLAB_SEARCH_GP_H

#include "kernel.h"

// Row i is `values[i]`, measured at point i with an error of variance `noises[i]`.
struct gp {
    struct kernel kernel;
    double mean;
    struct points points; // its stride is the capacity of every array here
    double *values, *noises;

    double *whitener; // the inverse of the covariance's Cholesky factor; lower, row-major
    double *weights;  // the inverse covariance times (values - mean)
    double jitter;    // added to every noise to make the covariance positive definite
};

// Room for `capacity` rows, holding none.
struct gp *gp_new(const struct kernel *kernel, size_t capacity);
void gp_free(struct gp *gp);

// Adds a row. Nothing can be predicted until gp_factor has run.
void gp_add(struct gp *gp, const struct design *design, double value, double noise);

// Brings the posterior up to date with the rows, kernel and mean, in cubic time.
void gp_factor(struct gp *gp);

// Adds a row to a factored process and keeps it factored, in quadratic time.
void gp_extend(struct gp *gp, const struct design *design, double value, double noise);

// Undoes gp_extend, down to `count` rows.
void gp_truncate(struct gp *gp, size_t count);

// Moves the mean of a factored process to its most probable value, under a normal prior about 0.
void gp_estimate_mean(struct gp *gp, double prior_variance);

// The log marginal likelihood of a factored process.
double gp_log_likelihood(const struct gp *gp);

// Its gradient. `by_noise[i]` gets the plain derivative with respect to `noises[i]`.
void gp_gradient(struct kernel_gradient *by_kernel, double *by_noise, const struct gp *gp);

// Predictions are made for up to this many points at a time.
enum { GP_BLOCK = 128 };

// The posterior of the noise-free function at a block of points.
struct gp_block {
    struct points points;
    double mean[GP_BLOCK], variance[GP_BLOCK];
    double covariance[GP_BLOCK]; // with the reference; 0 without one
    double *cross;               // scratch
};

// One design whose posterior covariance with others is wanted.
struct gp_reference {
    struct points point;
    double mean, variance;
    double *whitened; // the whitener times its prior covariance with each row
};

// A block serves `gp` for as long as that gains no rows.
struct gp_block *gp_block_new(const struct gp *gp);
void gp_block_free(struct gp_block *block);
void gp_block_load(struct gp_block *block, const struct gp *gp, const struct design *designs,
                   size_t count);

struct gp_reference *gp_reference_new(const struct gp *gp, const struct design *design);
void gp_reference_free(struct gp_reference *reference);

// Takes time quadratic in the rows. `reference` may be null.
void gp_predict(struct gp_block *block, const struct gp *gp, const struct gp_reference *reference);

// As gp_predict without a reference, and the covariance of every two points too, in rows of
// kernel_padded(count).
void gp_predict_jointly(double *covariances, struct gp_block *block, const struct gp *gp);

// The posterior mean at a row's own point, in constant time.
double gp_row_mean(const struct gp *gp, size_t row);

#endif
