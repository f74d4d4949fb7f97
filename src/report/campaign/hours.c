// Where the hours went.
#include "campaign.h"

enum use {
    USE_BUILDS,
    USE_SWAPS,
    USE_SEARCH,
    USE_CONFIRMING,
    USE_REFERENCE,
    USE_SPOILED, // time is lost from here on
    USE_FAULT_WAITS,
    USE_PERSON,
    USE_PAUSES,
    USE_OTHER,
    USES,
};

static const char *const use_names[USES] = {
    "Building",
    "Swapping bodies",
    "Search trials",
    "Confirming trials",
    "Reference trials",
    "Spoiled attempts",
    "Waiting out faults",
    "Waiting for a person",
    "Paused",
    "Other",
};

static bool is_spoiled(enum record_outcome outcome)
{
    return outcome == OUTCOME_RIG_FAULT || outcome == OUTCOME_INTERRUPTED;
}

static void charge(double seconds[USES], enum use use, double amount)
{
    if (!(amount > 0))
        return;
    seconds[use] += amount;
    seconds[USE_OTHER] -= amount;
}

static void account(double seconds[USES], const struct record *record)
{
    static const enum use trial_uses[] = {[PURPOSE_SEARCH] = USE_SEARCH,
                                          [PURPOSE_CONFIRM] = USE_CONFIRMING,
                                          [PURPOSE_REFERENCE] = USE_REFERENCE};
    seconds[USE_OTHER] = record->status.elapsed_s;
    for (size_t i = 0; i < record->build_count; i++) {
        const struct record_build *build = &record->builds[i];
        enum use use = build->reused ? USE_SWAPS : USE_BUILDS;
        charge(seconds, is_spoiled(build->outcome) ? USE_SPOILED : use, build->seconds);
    }
    for (size_t i = 0; i < record->trial_count; i++) {
        const struct record_trial *trial = &record->trials[i];
        enum use use = trial_uses[record->iterations[trial->iteration - 1].purpose];
        charge(seconds, is_spoiled(trial->outcome) ? USE_SPOILED : use, trial->seconds);
    }
    for (size_t i = 0; i < record->event_count; i++) {
        const struct record_event *event = &record->events[i];
        if (event->kind == EVENT_WAIT)
            charge(seconds, USE_FAULT_WAITS, event->seconds);
        else if (event->kind == EVENT_OPERATOR)
            charge(seconds, USE_PERSON, event->seconds);
        else if (event->kind == EVENT_PAUSE)
            charge(seconds, USE_PAUSES, event->seconds);
    }
}

void campaign_draw_hours(struct page *page, const struct record *record)
{
    const double negligible_s = 1e-3 * record->status.elapsed_s;
    double seconds[USES] = {}, longest_h = 0;
    account(seconds, record);
    int bars = 0, row = 0;
    for (int use = 0; use < USES; use++)
        bars += seconds[use] > negligible_s;
    struct figure *figure = page_figure(page, "hours", 70 + 28 * bars);
    struct table *table = figure_table(figure, "uses", "row,hours,percent,lost");
    figure_set(figure, "set ytics () scale 0");
    for (int use = 0; use < USES; use++) {
        if (seconds[use] <= negligible_s)
            continue;
        row++;
        TABLE_ADD(table, row, seconds[use] / HOUR_S, 100 * seconds[use] / record->status.elapsed_s,
                  use >= USE_SPOILED);
        figure_tic(figure, "y", row, use_names[use]);
        longest_h = fmax(longest_h, seconds[use] / HOUR_S);
    }
    figure_set(figure,
               "set xrange [0:%.6g]\nset yrange [%d.6:0.4]\nset xlabel 'Time (h)'\nunset key",
               1.25 * longest_h, bars);
    figure_layer(
        figure, table,
        "using (column('hours') / 2):'row':(column('hours') / 2):(0.35):"
        "(column('lost') > 0 ? 0xd55e00 : 0x0072b2) with boxxyerror fillcolor rgb variable");
    figure_layer(figure, table,
                 "using 'hours':'row':(sprintf('%%.2f h, %%.0f%%%%', column('hours'), "
                 "column('percent'))) with labels left offset 0.5,0");
    figure_plot(figure);
    page_heading(page, "Where the hours went");
    page_caption(page, figure, "Time by use",
                 "Blue is work and orange is lost time, of %s h in all. The budget's clock counts "
                 "%s h.",
                 phrase_number(record->status.elapsed_s / HOUR_S, 3).text,
                 phrase_number(record->status.used_s / HOUR_S, 3).text);
}
