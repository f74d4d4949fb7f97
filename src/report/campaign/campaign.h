// The sections of a campaign's report. Each leaves out what the record cannot show.
#ifndef MOTHERLAB_REPORT_CAMPAIGN_CAMPAIGN_H
#define MOTHERLAB_REPORT_CAMPAIGN_CAMPAIGN_H

#include "motherlab/record/campaign.h"
#include "page/numbers.h"
#include "page/page.h"

// More dots than this only make a figure slow. Its table still holds them all.
enum { MOST_DOTS = 2500 };

struct campaign_view {
    struct record *record;
    const char *label;
    char *fitness_label;
    double *scores;         // of the scored trials, in order
    struct sample *batches; // those of each iteration
};

// Takes over the record.
void campaign_view_init(struct campaign_view *view, struct record *record);
void campaign_view_clear(struct campaign_view *view);

bool same_design(const struct record_design *a, const struct record_design *b);
// The last iteration before the C stage, whose best design seeds it; null without such a stage.
const struct record_iteration *campaign_seed(const struct record *record);
// Draw every this many rows to stay within MOST_DOTS.
size_t dot_stride(const struct table *table);
// Labels an axis, on which a parameter's levels count from 0, with some of their values.
void label_levels(struct figure *figure, const char *axis, const struct record_parameter *parameter,
                  size_t most_labels);
// "offset (mm)", as a literal.
const char *parameter_title(struct figure *figure, const struct record_parameter *parameter);
// Sentences for a caption, each after a space, that name the categories which axes give by number.
// The caller frees them.
char *category_key(const struct record_identity *identity);

void campaign_draw_child(struct page *page, const struct record *record);
void campaign_draw_progress(struct page *page, const struct campaign_view *view);
void campaign_draw_ends(struct page *page, const struct record *record);
void campaign_draw_landscape(struct page *page, const struct campaign_view *view);
void campaign_draw_drift(struct page *page, const struct campaign_view *view);
void campaign_draw_hours(struct page *page, const struct record *record);
void campaign_draw_timeline(struct page *page, const struct record *record);
void campaign_compare(struct page *page, const struct campaign_view *views, size_t count);

#endif
