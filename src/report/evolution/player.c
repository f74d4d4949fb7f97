// Champions' walks, for player.js to play in the page.
#include "evolution.h"

static const char report_player_script[] = {
#embed "player.js" suffix(, 0)
};

enum { STEPS_PER_LINK = 100 }; // positions are whole hundredths, which keeps the page small

static void append_members(GString *html, const json_t *body, const char *key)
{
    g_string_append_printf(html, " data-%ss=\"", key);
    for (size_t i = 0; i < json_array_size(body); i++)
        g_string_append_printf(
            html, "%s%d", i ? "," : "",
            (int)json_integer_value(json_object_get(json_array_get(body, i), key)));
    g_string_append_c(html, '"');
}

static void append_walk(GString *html, const struct evolution *evolution,
                        const struct evolution_run *run, bool chosen)
{
    struct evolution_walk walk;
    evolution_read_walk(&walk, evolution, run, 1);
    g_string_append_printf(html, "<option%s data-colour=%s data-step=\"%g\"",
                           chosen ? " selected" : "", figure_colour(run->fitness),
                           walk.frame_step_s);
    append_members(html, walk.body, "parent");
    append_members(html, walk.body, "hinge");
    g_string_append(html, " data-frames=\"");
    for (guint i = 0; i < walk.frames->len; i++)
        g_string_append_printf(html, "%s%ld", i ? "," : "",
                               lroundf(g_array_index(walk.frames, float, i) * STEPS_PER_LINK));
    g_string_append_printf(html, "\">%s run %d: d = %.1f, s = %.2f</option>\n",
                           evolution_fitness_names[run->fitness], run->number,
                           run->champions[0].measures.distance, run->champions[0].symmetry);
    evolution_walk_clear(&walk);
}

void evolution_add_player(struct page *page, const struct evolution *evolution)
{
    const struct evolution_run *best = evolution_best_run(evolution, EVOLUTION_FITNESSES);
    g_autoptr(GString) html =
        g_string_new("<figure class=\"player\"><canvas width=\"1440\" height=\"720\" role=\"img\" "
                     "aria-label=\"A champion walking\"></canvas>\n"
                     "<div class=\"controls\"><select aria-label=\"Champion\">\n");
    for (size_t i = 0; i < evolution->run_count; i++) {
        const struct evolution_run *run = &evolution->runs[i];
        if (run == best || (run->champion_count > 0 && run->number <= MOST_RUNS_SHOWN))
            append_walk(html, evolution, run, run == best);
    }
    g_string_append(
        html,
        "</select><button type=\"button\">Play</button>"
        "<input type=\"range\" aria-label=\"Time\" value=\"0\"><output aria-live=\"off\"></output>"
        "</div>\n<figcaption>The start of each run's best walk, in real time, "
        "looking north. Coloured spheres are hinges, and the floor's lines are "
        "one link apart.</figcaption></figure>\n");
    page_markup(page, html->str);
}

void evolution_add_player_script(struct page *page)
{
    page_markup(page, "<script type=\"module\">\n");
    page_markup(page, report_player_script);
    page_markup(page, "</script>\n");
}
