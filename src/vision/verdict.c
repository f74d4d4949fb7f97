// Which cameras are no longer where the calibration says.
#include "fusion.h"

// Whether a camera has a good view of a marker at this pose, unless something is in the way.
static bool is_in_view(const struct fusion *fusion, int camera, struct transform pose)
{
    const double easy_square_px = 5;
    const struct lens *lens = &fusion->calibration->cameras[camera].lens;
    struct transform seen =
        transform_compose(fusion->calibration->cameras[camera].camera_from_table, pose);
    double square_px = lens->fx * fusion->marker->square / vec3_norm(seen.t);
    double facing = -vec3_dot(transform_axis(seen, 2), vec3_unit(seen.t));
    double margin = square_px * MAX(fusion->marker->columns, fusion->marker->rows);
    struct pixel middle;
    return square_px * facing >= easy_square_px && lens_project(&middle, lens, seen.t) &&
           middle.x > margin && middle.x < lens->width - margin && middle.y > margin &&
           middle.y < lens->height - margin;
}

// The cameras that are linked to one by markers that they agree on, itself included.
static unsigned allies(const GArray *markers, int camera)
{
    unsigned party = 1U << camera;
    for (unsigned before = 0; before != party;) {
        before = party;
        for (guint i = 0; i < markers->len; i++) {
            const struct sighting *sighting =
                &g_array_index(markers, struct fused_marker, i).sighting;
            if (sighting->cameras & party && !sighting->weak)
                party |= sighting->cameras;
        }
    }
    return party;
}

// Whether `seers` show a marker that `party` should see too: two of its cameras, if it has two.
static bool overlooks(const struct fusion *fusion, const GArray *markers, unsigned party,
                      unsigned seers)
{
    for (guint i = 0; i < markers->len; i++) {
        const struct sighting *sighting = &g_array_index(markers, struct fused_marker, i).sighting;
        int in_view = 0;
        for (int camera = 0; camera < fusion->calibration->count; camera++)
            in_view += camera_set_has(party, camera) && is_in_view(fusion, camera, sighting->pose);
        if ((sighting->cameras & seers) && !(sighting->cameras & party) &&
            in_view >= MIN(camera_set_size(party), 2))
            return true;
    }
    return false;
}

struct verdict fusion_judge(const struct fusion *fusion, const GArray *markers)
{
    struct verdict verdict = {};
    int count = fusion->calibration->count;
    for (int camera = 0; camera < count; camera++) {
        unsigned party = allies(markers, camera);
        for (int other = 0; other < count; other++) {
            unsigned rivals = allies(markers, other);
            if (rivals == party || !overlooks(fusion, markers, party, rivals) ||
                !overlooks(fusion, markers, rivals, party))
                continue;
            if (camera_set_size(rivals) > camera_set_size(party))
                verdict.wrong |= party;
            else if (camera_set_size(rivals) == camera_set_size(party))
                verdict.tied |= party;
        }
    }
    verdict.tied &= ~verdict.wrong;
    return verdict;
}
