// What went wrong and when, and which attempts were left out of the results.
#include "campaign.h"

enum { MOST_LISTED = 200 };

enum lane {
    LANE_BUILD,
    LANE_DESIGN_FAILURE,
    LANE_EXCLUDED,
    LANE_FAILED_BUILD,
    LANE_FAULT,
    LANE_WAIT,
    LANE_REQUEST,
    LANE_OPERATOR,
    LANE_PAUSE,
    LANE_NOTE,
    LANES,
};

static const char *const lane_names[LANES] = {
    "Build", "Design failure", "Excluded trial", "Failed build", "Other fault",
    "Wait",  "Request",        "Operator",       "Pause",        "Note",
};

struct incident {
    enum lane lane;
    const char *text;
    double end_s, seconds;
};

static void add(GArray *incidents, enum lane lane, const char *text, double end_s, double seconds)
{
    struct incident incident = {lane, text ? text : "", end_s, seconds > 0 ? seconds : 0};
    g_array_append_val(incidents, incident);
}

static const char *cause_of(enum record_outcome outcome, const char *reason)
{
    return reason ? reason : record_outcome_names[outcome];
}

static int by_kind_then_time(const void *left, const void *right)
{
    const struct incident *a = left, *b = right;
    int order = a->lane != b->lane ? (int)a->lane - (int)b->lane : strcmp(a->text, b->text);
    return order ? order : (a->end_s > b->end_s) - (a->end_s < b->end_s);
}

static GArray *gather(const struct record *record)
{
    static const enum lane event_lanes[] = {
        [EVENT_INFO] = LANE_NOTE,         [EVENT_FAULT] = LANE_FAULT,
        [EVENT_WAIT] = LANE_WAIT,         [EVENT_REQUEST] = LANE_REQUEST,
        [EVENT_OPERATOR] = LANE_OPERATOR, [EVENT_PAUSE] = LANE_PAUSE,
    };
    GArray *incidents = g_array_new(false, false, sizeof(struct incident));
    for (size_t i = 0; i < record->build_count; i++) {
        const struct record_build *build = &record->builds[i];
        if (build->outcome != OUTCOME_OK || !build->reused)
            add(incidents, build->outcome == OUTCOME_OK ? LANE_BUILD : LANE_FAILED_BUILD,
                cause_of(build->outcome, build->reason), build->elapsed_s, build->seconds);
    }
    for (size_t i = 0; i < record->trial_count; i++) {
        const struct record_trial *trial = &record->trials[i];
        if (trial->outcome != OUTCOME_OK)
            add(incidents,
                trial->outcome == OUTCOME_DESIGN_FAILURE ? LANE_DESIGN_FAILURE : LANE_EXCLUDED,
                cause_of(trial->outcome, trial->reason), trial->elapsed_s, trial->seconds);
    }
    for (size_t i = 0; i < record->event_count; i++) {
        const struct record_event *event = &record->events[i];
        add(incidents, event_lanes[event->kind], event->text, event->elapsed_s, event->seconds);
    }
    g_array_sort(incidents, by_kind_then_time);
    return incidents;
}

static void draw(struct page *page, const struct record *record, const struct incident *incidents,
                 size_t count)
{
    int lanes = 0, row = 0;
    for (size_t i = 0; i < count; i++)
        lanes += i == 0 || incidents[i].lane != incidents[i - 1].lane;
    struct figure *figure = page_figure(page, "timeline", 70 + 28 * lanes);
    struct table *table = figure_table(figure, "incidents", "row,start_hours,end_hours,trouble");
    struct span hours = {0, record->status.elapsed_s / HOUR_S};
    figure_set(figure, "set ytics () scale 0");
    for (size_t i = 0; i < count; i++) {
        const struct incident *incident = &incidents[i];
        if (i == 0 || incident->lane != incidents[i - 1].lane)
            figure_tic(figure, "y", ++row, lane_names[incident->lane]);
        TABLE_ADD(table, row, (incident->end_s - incident->seconds) / HOUR_S,
                  incident->end_s / HOUR_S,
                  incident->lane >= LANE_DESIGN_FAILURE && incident->lane <= LANE_REQUEST);
    }
    figure_range(figure, "x", hours);
    figure_set(figure,
               "set yrange [%d.6:0.4]\nset xlabel 'Time since the start (h)'\nunset key\n"
               "set grid ytics linecolor rgb '#dddddd' dashtype solid\nthinnest = %.6g",
               lanes, hours.high / 500);
    figure_layer(
        figure, table,
        "using 'end_hours':'row':(column('start_hours') - thinnest):'end_hours':"
        "(column('row') - 0.3):(column('row') + 0.3):"
        "(column('trouble') > 0 ? 0xd55e00 : 0x0072b2) with boxxyerror fillcolor rgb variable");
    figure_plot(figure);
    page_caption(page, figure, "Timeline of faults and exclusions",
                 "A design failure is a result and counts against its design. An excluded trial "
                 "was spoiled by the rig or interrupted: it stays in the record, is never scored, "
                 "and is repeated.");
}

static void list(struct page *page, const struct incident *incident, const struct incident *end)
{
    page_table(page, "What happened, by cause. Times are hours since the start.",
               "Kind|Cause|>Times|>First|>Last");
    for (int listed = 0; incident < end && listed < MOST_LISTED; listed++) {
        const struct incident *last = incident;
        while (last + 1 < end && last[1].lane == incident->lane &&
               g_str_equal(last[1].text, incident->text))
            last++;
        page_cell(page, "%s", lane_names[incident->lane]);
        page_cell(page, "%s", incident->text);
        page_cell(page, "%td", last - incident + 1);
        page_cell(page, "%.2f", incident->end_s / HOUR_S);
        page_cell(page, "%.2f", last->end_s / HOUR_S);
        incident = last + 1;
    }
    page_table_end(page);
    if (incident < end)
        page_paragraph(page, "The record holds %td more.", end - incident);
}

void campaign_draw_timeline(struct page *page, const struct record *record)
{
    g_autoptr(GArray) all = gather(record);
    const struct incident *incidents = (void *)all->data;
    size_t builds = 0, excluded = 0;
    for (guint i = 0; i < all->len; i++) {
        builds += incidents[i].lane == LANE_BUILD;
        excluded += incidents[i].lane == LANE_EXCLUDED;
    }
    page_heading(page, "Faults and exclusions");
    if (builds == all->len) {
        page_paragraph(page, "Nothing went wrong, and no trial was excluded.");
        return;
    }
    page_paragraph(page, "Excluded trials: %zu of %zu attempts.", excluded, record->trial_count);
    draw(page, record, incidents, all->len);
    list(page, incidents + builds, incidents + all->len);
}
