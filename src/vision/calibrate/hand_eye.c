// Solves base_from_tool * tool_from_marker = base_from_table * table_from_marker.
#include "motherlab/vision/hand_eye.h"

#include <glib.h>
#include <gsl/gsl_linalg.h>

#include "../least_squares.h"

#define LEAST_SECOND_TURN radians(8) // RMS between pairs of poses, about the second main axis
static constexpr double WORST_ERROR = 0.002;
// Angles count as the distance that they make at this radius, which is about a marker's size.
static constexpr double LEVER = 0.05;

struct problem {
    const struct hand_eye_sample *samples;
    size_t count;
    size_t left_out; // `count` for none
};

// Between two samples the tool and the marker make the same turn, which the arm sees in its frame
// and the cameras in theirs. The rotation that takes one kind of axis to the other follows from
// their cross-covariance (Kabsch), whose second singular value tells how well it is determined.
static double align_turns(struct transform *base_from_table, const struct hand_eye_sample *samples,
                          size_t count)
{
    const double largest_turn = radians(170); // near half a turn an axis may come out reversed
    double u[3][3] = {{}};
    const double pairs = (double)count * ((double)count - 1) / 2;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            struct vec3 a = transform_rotation_vector(transform_compose(
                samples[i].base_from_tool, transform_inverse(samples[j].base_from_tool)));
            struct vec3 b = transform_rotation_vector(transform_compose(
                samples[i].table_from_marker, transform_inverse(samples[j].table_from_marker)));
            for (int row = 0; row < 3 && vec3_norm(a) < largest_turn; row++)
                for (int column = 0; column < 3; column++)
                    u[row][column] +=
                        (double[]){a.x, a.y, a.z}[row] * (double[]){b.x, b.y, b.z}[column];
        }
    }
    double v[3][3];
    double strengths[3];
    gsl_matrix_view u_view = gsl_matrix_view_array(u[0], 3, 3);
    gsl_matrix_view v_view = gsl_matrix_view_array(v[0], 3, 3);
    gsl_vector_view strengths_view = gsl_vector_view_array(strengths, 3);
    gsl_linalg_SV_decomp(&u_view.matrix, &v_view.matrix, &strengths_view.vector,
                         &(gsl_vector){.size = 3, .stride = 1, .data = (double[3]){}});
    struct transform frames[2];
    for (int i = 0; i < 2; i++) {
        double (*m)[3] = i ? v : u;
        struct vec3 x = {m[0][0], m[1][0], m[2][0]};
        struct vec3 y = {m[0][1], m[1][1], m[2][1]};
        frames[i] = transform_from_axes((struct vec3){0, 0, 0}, x, y, vec3_cross(x, y));
    }
    *base_from_table = transform_compose(frames[0], transform_inverse(frames[1]));
    return sqrt(strengths[1] / pairs);
}

// The residuals are how far apart the arm and the cameras put the tips of the marker's axes.
static void measure_sample(struct normal_equations *equations, const struct hand_eye *fit,
                           const struct hand_eye_sample *sample)
{
    static const size_t indices[2 * POSE_PARAMETERS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    static const struct vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    struct transform tool_from_base = transform_inverse(sample->base_from_tool);
    for (int tip = 0; tip < 6; tip++) {
        struct vec3 point = vec3_scale(axes[tip / 2], tip % 2 ? LEVER : -LEVER);
        struct vec3 seen = transform_point(fit->base_from_table,
                                           transform_point(sample->table_from_marker, point));
        struct vec3 held = transform_point(fit->tool_from_marker, point);
        struct vec3 gap = vec3_sub(seen, transform_point(sample->base_from_tool, held));
        for (int axis = 0; axis < 3; axis++) {
            double slopes[2 * POSE_PARAMETERS];
            pose_slopes(slopes, vec3_sub(seen, fit->base_from_table.t), axes[axis]);
            pose_slopes(slopes + POSE_PARAMETERS, vec3_sub(held, fit->tool_from_marker.t),
                        vec3_scale(transform_direction(tool_from_base, axes[axis]), -1));
            normal_equations_add(equations, vec3_dot(gap, axes[axis]), slopes, indices,
                                 G_N_ELEMENTS(indices));
        }
    }
}

static void measure(struct normal_equations *equations, const void *state, const void *context)
{
    const struct problem *problem = context;
    for (size_t i = 0; i < problem->count; i++)
        if (i != problem->left_out)
            measure_sample(equations, state, &problem->samples[i]);
}

static void move(void *state, const double *step, [[maybe_unused]] const void *context)
{
    struct hand_eye *fit = state;
    fit->base_from_table = pose_move(fit->base_from_table, step);
    fit->tool_from_marker = pose_move(fit->tool_from_marker, step + POSE_PARAMETERS);
}

static struct hand_eye refine(struct hand_eye fit, struct problem problem)
{
    least_squares_solve(
        &fit, nullptr,
        &(struct least_squares){2 * POSE_PARAMETERS, sizeof fit, measure, move, &problem});
    return fit;
}

bool hand_eye_solve(struct hand_eye *result, const struct hand_eye_sample *samples, size_t count,
                    struct error *error)
{
    if (count < HAND_EYE_MIN_SAMPLES)
        return error_set(error, ERROR_PERSON,
                         "the cameras saw the marker in %zu of the arm's poses, and %d are needed; "
                         "clear their view of the arena",
                         count, HAND_EYE_MIN_SAMPLES);
    struct hand_eye fit = {};
    if (!(align_turns(&fit.base_from_table, samples, count) >= LEAST_SECOND_TURN))
        return error_set(
            error, ERROR_PERSON,
            "the arm's poses turn about one axis only, which leaves the offset along it "
            "unknown; add poses that tilt the marker by 20 degrees in several directions");
    fit.tool_from_marker =
        transform_compose(transform_inverse(samples->base_from_tool),
                          transform_compose(fit.base_from_table, samples->table_from_marker));
    fit.tool_from_marker.t = (struct vec3){0, 0, 0};
    *result = refine(fit, (struct problem){samples, count, count});
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        fit = refine(*result, (struct problem){samples, count, i});
        sum +=
            pow(vec3_distance(transform_point(fit.base_from_table, samples[i].table_from_marker.t),
                              transform_point(samples[i].base_from_tool, fit.tool_from_marker.t)),
                2);
    }
    result->error = sqrt(sum / (double)count);
    return result->error <= WORST_ERROR ||
           error_set(error, ERROR_PERSON,
                     "the arm and the cameras differ by %.1f mm on poses left out of the fit, and "
                     "%.0f mm is the most allowed; check that the cube cannot slip in the jaws and "
                     "that the calibration board's squares have their stated size",
                     result->error * 1000, WORST_ERROR * 1000);
}
