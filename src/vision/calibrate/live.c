// Shots from the cameras themselves, while a person moves the board about.
#include "../capture/capture.h"
#include "shots.h"

static constexpr double PAUSE_S = 0.25;
static constexpr double STILL_PX =
    0.4; // the cameras are not in step, so a board that moves would mislead them
static constexpr double NEW_PLACE =
    0.05; // how far the board must be from all earlier shots, in picture widths
static constexpr double PATIENCE_S = 300.0;

struct session {
    struct loop *loop;
    struct capture *capture;
    struct board_finder finder;
    struct shots *shots;
    struct guide guide;
    // What the worker is asked, and what it answers.
    bool thorough;
    struct shot *found;
};

static void find_boards(void *context)
{
    struct session *session = context;
    for (int i = 0; i < session->shots->rig.count; i++)
        session->found->corners[i] =
            board_finder_find(&session->finder, capture_exposure(session->capture, i)->image,
                              &session->shots->board, session->thorough);
}

static struct shot *take_shot(struct session *session, struct error *error)
{
    loop_sleep(session->loop, PAUSE_S);
    capture_take(session->capture, CAPTURE_ALL);
    for (int i = 0; i < session->shots->rig.count; i++) {
        const struct exposure *exposure = capture_exposure(session->capture, i);
        if (!exposure->image) {
            error_set(error, ERROR_PERSON, "camera %s: %s", session->shots->rig.cameras[i].name,
                      exposure->problem.text);
            return nullptr;
        }
    }
    g_autofree char *name = g_strdup_printf("%u", session->shots->list->len);
    session->found = shot_new(name);
    loop_work(session->loop, find_boards, session);
    return g_steal_pointer(&session->found);
}

// The corners' mean movement, in the camera where it is largest. NAN if no camera saw both shots.
static double movement_px(const struct shots *shots, const struct shot *a, const struct shot *b)
{
    int count = board_corner_count(&shots->board);
    double farthest = NAN;
    for (int camera = 0; camera < shots->rig.count; camera++) {
        if (!a->corners[camera] || !b->corners[camera])
            continue;
        double sum = 0;
        for (int i = 0; i < count; i++)
            sum += pixel_distance(a->corners[camera][i], b->corners[camera][i]);
        farthest = fmax(farthest, sum / count);
    }
    return farthest;
}

static bool is_new_place(const struct shots *shots, const struct shot *shot)
{
    for (guint i = 0; i < shots->list->len; i++)
        if (movement_px(shots, shot, shots_at(shots, i)) <
            NEW_PLACE * shots->rig.cameras[0].lens.width)
            return false;
    return true;
}

// Adds a shot if the board is seen, still and in a new place.
static bool look(struct session *session, struct error *error)
{
    struct shot *before = take_shot(session, error);
    struct shot *shot = before ? take_shot(session, error) : nullptr;
    bool looked = shot != nullptr;
    if (looked && movement_px(session->shots, before, shot) < STILL_PX &&
        is_new_place(session->shots, shot))
        g_ptr_array_add(session->shots->list, g_steal_pointer(&shot));
    shot_free(before);
    shot_free(shot);
    return looked;
}

static bool shoot_table(struct session *session, struct error *error)
{
    const struct board *board = &session->shots->board;
    if (!session->guide.ask(session->guide.context, GUIDE_LAY_BOARD,
                            "Lay the calibration board in the arena, with its middle on the start "
                            "point and its arrow pointing ahead",
                            error))
        return false;
    session->thorough = true;
    if (!look(session, error))
        return false;
    session->thorough = false;
    return session->shots->list->len > 0 ||
           error_set(error, ERROR_PERSON,
                     "no camera sees a whole, still board of %dx%d inner corners; check the light, "
                     "the cameras' aim and cameras.calibration_board",
                     board->columns, board->rows);
}

static bool shoot_around(struct session *session, struct error *error)
{
    const struct spread ample = {.views = 20, .cells = 12, .shared = 8};
    const GPtrArray *list = session->shots->list;
    double progress_s = loop_now(session->loop);
    struct error advice;
    // Past either limit, the calibration itself decides whether what there is will do.
    while (!shots_check_spread(session->shots, ample, &advice) && list->len < MOST_SHOTS &&
           loop_now(session->loop) < progress_s + PATIENCE_S) {
        guint count = list->len;
        g_autofree char *text =
            g_strdup_printf("%u taken. Move the board, then hold it still: %s", count, advice.text);
        if (!session->guide.ask(session->guide.context, GUIDE_MOVE_BOARD, text, error) ||
            !look(session, error))
            return false;
        if (list->len > count)
            progress_s = loop_now(session->loop);
    }
    return true;
}

struct shots *shots_from_cameras(struct loop *loop, const struct cameras_config *config,
                                 struct guide guide, const struct log *log, struct error *error)
{
    struct session session = {.loop = loop,
                              .capture = capture_new(loop, config, log),
                              .shots = shots_new(config),
                              .guide = guide};
    if (!board_finder_open(&session.finder, error) || !shoot_table(&session, error) ||
        !shoot_around(&session, error))
        g_clear_pointer(&session.shots, shots_free);
    board_finder_close(&session.finder);
    capture_free(session.capture);
    return session.shots;
}
