// Each marker that is seen may be the wanted one or any of its companions. Every such reading puts
// the body somewhere, and the best is that which explains the most markers.
#include "identify.h"

static constexpr double SAME_PLACE = 0.012;
#define SAME_ANGLE radians(15)

double query_extent(const struct marker_query *query)
{
    double farthest = 0;
    for (size_t i = 0; i < query->companion_count; i++)
        farthest = fmax(farthest, vec3_norm(query->companions[i].t) + SAME_PLACE);
    return query->reach + farthest;
}

static bool same_pose(struct transform a, struct transform b)
{
    return vec3_distance(a.t, b.t) < SAME_PLACE && transform_angle(a, b) < SAME_ANGLE;
}

// Of the two poses that a lone camera may allow, the one nearer to what is expected.
static struct transform likelier_pose(const struct fused_marker *marker, struct transform expected)
{
    struct transform pose = marker->sighting.pose;
    return transform_angle(marker->mirrored, expected) < transform_angle(pose, expected)
               ? marker->mirrored
               : pose;
}

static const struct fused_marker *marker_at(const GArray *markers, struct transform pose)
{
    for (guint i = 0; i < markers->len; i++) {
        const struct fused_marker *marker = &g_array_index(markers, struct fused_marker, i);
        if (same_pose(likelier_pose(marker, pose), pose))
            return marker;
    }
    return nullptr;
}

struct reading {
    struct transform pose;             // of the wanted marker
    const struct fused_marker *wanted; // null if it is not seen
    int explained;                     // markers; 0 if the query rules this reading out
};

// Role 0 is the wanted marker, and the companions follow.
static struct reading read_as(const struct fused_marker *marker, size_t role, const GArray *markers,
                              const struct marker_query *query)
{
    struct transform offset = role ? query->companions[role - 1] : transform_identity();
    struct transform seen = likelier_pose(marker, transform_compose(query->expected, offset));
    struct reading reading = {transform_compose(seen, transform_inverse(offset))};
    if (vec3_distance(reading.pose.t, query->expected.t) > query->reach ||
        (query->turn > 0 && transform_angle(reading.pose, query->expected) > query->turn))
        return reading;
    reading.wanted = role ? marker_at(markers, reading.pose) : marker;
    reading.explained = reading.wanted != nullptr;
    for (size_t i = 0; i < query->companion_count; i++)
        reading.explained +=
            marker_at(markers, transform_compose(reading.pose, query->companions[i])) != nullptr;
    return reading;
}

bool identify_marker(struct sighting *sighting, const GArray *markers,
                     const struct marker_query *query)
{
    struct reading best = {};
    bool rivalled = false;
    for (size_t role = 0; role <= query->companion_count; role++) {
        for (guint i = 0; i < markers->len; i++) {
            struct reading reading =
                read_as(&g_array_index(markers, struct fused_marker, i), role, markers, query);
            if (reading.explained > best.explained) {
                best = reading;
                rivalled = false;
            } else if (reading.explained == best.explained && reading.wanted != best.wanted) {
                rivalled = true;
            }
        }
    }
    if (rivalled || !best.wanted)
        return false;
    *sighting = best.wanted->sighting;
    sighting->pose = likelier_pose(best.wanted, query->expected);
    return true;
}
